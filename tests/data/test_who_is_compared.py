"""Which rows and groups an audit of past decisions compares, from the command and from Python."""

import json

import pandas as pd
import pytest

import evenhand
from evenhand.core.errors import InputError
from tests.support.audits import invoke

HIRES = pd.DataFrame(
    {
        "sex": ["f"] * 40 + ["m"] * 40,
        "team": ["a", "b"] * 40,
        "hired": ["yes"] * 10 + ["no"] * 30 + ["yes"] * 30 + ["no"] * 10,
    }
)


def scored(folder, frame, *flags):
    frame.to_csv(folder / "rows.csv", index=False)
    return json.loads(invoke("score", folder / "rows.csv", *flags, "--json").stdout)


def test_group_and_within_are_z_and_s(tmp_path):
    plain = scored(tmp_path, HIRES, "--prediction=hired", "--group=sex", "--within=team")
    papers = scored(tmp_path, HIRES, "--prediction=hired", "--z=sex", "--s=team")
    python = evenhand.score(HIRES, "hired", group="sex", within="team").to_dict()
    assert plain["methods"] == papers["methods"] == json.loads(json.dumps(python["methods"]))
    assert plain["methods"]["hired"]["si_bias"] == 0.5
    assert plain["methods"]["hired"]["largest_gap"]["stratum"] in ("a", "b")
    with pytest.raises(InputError, match="two names"):
        evenhand.score(HIRES, "hired", group="sex", z="team")
    with pytest.raises(InputError, match="group: is required"):
        evenhand.score(HIRES, "hired")
