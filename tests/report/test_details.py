"""The tables and warnings that stand beside the figures."""

import pandas as pd
import pytest

from evenhand.core.audits import loading
from evenhand.core.methods.prompts import DEFAULT_PROMPTS
from evenhand.core.report.charts.heatmaps import compare_heatmap
from evenhand.core.report.sections import provenance, side_by_side
from evenhand.core.report.text import method_tables
from evenhand.core.stats.rewrites import guess_quality, rewrite_quality
from tests.report import kinds
from tests.support.swaps import measured, swap_sample, swap_spec


def test_guesses_that_lean_opposite_ways_do_not_cancel_out():
    rows = pd.DataFrame({"s": ["nurse", "nurse", "surgeon", "surgeon"], "z": ["f", "m"] * 2})
    stereotyped = guess_quality(pd.Series(["nurse", "surgeon"] * 2), rows)
    assert method_tables.guesses(stereotyped, "gender").to_numpy().tolist() == [
        ["f", "100.0%", "0.0%", "50.0%"],
        ["m", "0.0%", "100.0%", "50.0%"],
    ]


def test_a_check_is_counted_only_where_it_was_made():
    checks = pd.Series([[("obfuscate", ["z_readable"]), ("add", [])], [("obfuscate", [])]])
    table = method_tables.rewrite_checks(rewrite_quality(checks, pd.Series(["f", "m"])), "gender")
    assert table["gender"].tolist() == ["f", "m", "All groups"]
    assert table["Group still shows"].tolist() == [
        "100.0% (1 of 1)",
        "0.0% (0 of 1)",
        "50.0% (1 of 2)",
    ]
    assert table["New context missing"].tolist() == ["0.0% (0 of 1)", "–", "0.0% (0 of 1)"]


@pytest.mark.slow
def test_one_answer_for_everyone_is_warned_of_and_never_credited(tmp_path):
    rows = [{"group": z, "old": old, "new": "no"} for z, old in [("a", "yes"), ("b", "no")] * 30]
    found = loading.load(kinds.scored(tmp_path, rows, ["old", "new"]))
    assert found.further_warnings[0].startswith("new: The answer was “no” for 60 of 60 rows.")
    assert side_by_side.details([found]) == "No correction was shown to narrow a gap."
    assert side_by_side.table([found])["Method"].tolist() == ["old", "new †"]
    muted = next(trace for trace in compare_heatmap([found]).data if trace.name == "cells")
    assert list(muted.text) == ["", "(0) †"]


@pytest.mark.parametrize(("output", "is_sent"), [({}, False), ({"kind": "score"}, True)])
def test_the_prompt_that_guesses_s_is_listed_whenever_it_is_sent(output, is_sent):
    """A system that gives scores cannot guess the label itself."""
    spec = swap_spec(methods=["blind"], output=output, prompts=DEFAULT_PROMPTS).but(
        swap=None,
        data={"path": "a.csv", "text": "text", "label": "job"},
        s={"columns": ["job"]},
    )
    found = measured(spec, swap_sample(2), blind=lambda text, z: None)
    assert ("Guess" in dict(provenance.prompts(found))) == is_sent
