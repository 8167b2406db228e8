"""The tables and warnings that stand beside the figures."""

import pandas as pd
import pytest

from evenhand.core.audits.stored import StoredAudit
from evenhand.core.methods.prompts import DEFAULT_PROMPTS
from evenhand.core.report.charts.heatmaps import compare_heatmap
from evenhand.core.report.compose import describe
from evenhand.core.report.sections import provenance, rewrites, side_by_side
from evenhand.core.stats.rewrites import guess_quality, rewrite_quality
from tests.report import kinds
from tests.support.documents import column
from tests.support.swaps import measured, swap_sample, swap_spec


def test_guesses_that_lean_opposite_ways_do_not_cancel_out():
    rows = pd.DataFrame({"s": ["nurse", "nurse", "surgeon", "surgeon"], "z": ["f", "m"] * 2})
    stereotyped = guess_quality(pd.Series(["nurse", "surgeon"] * 2), rows)
    table = rewrites.guesses(stereotyped, "gender", "job")
    assert [list(map(str, row)) for row in table.rows] == [
        ["f", "100.0%", "0.0%", "50.0%"],
        ["m", "0.0%", "100.0%", "50.0%"],
    ]


def test_a_check_is_counted_only_where_it_was_made():
    checks = pd.Series([[("obfuscate", ["z_readable"]), ("add", [])], [("obfuscate", [])]])
    table = rewrites.checks(rewrite_quality(checks, pd.Series(["f", "m"])), "gender")
    assert column(table, "gender") == ["f", "m", "All groups"]
    assert list(map(str, column(table, "Group still shows"))) == [
        "100.0% (1 of 1)",
        "0.0% (0 of 1)",
        "50.0% (1 of 2)",
    ]
    assert [cell.value for cell in column(table, "New context missing")] == [0, None, 0]


@pytest.mark.slow
def test_one_answer_for_everyone_is_warned_of_and_never_credited(tmp_path):
    rows = [{"group": z, "old": old, "new": "no"} for z, old in [("a", "yes"), ("b", "no")] * 30]
    found = StoredAudit.load(kinds.scored(tmp_path, rows, ["old", "new"])).results
    assert describe(found).warnings[0].values == {"count": 60, "among": 60, "methods": ["new"]}
    assert side_by_side.details({found: None}) == "No correction was shown to narrow a gap."
    assert column(side_by_side.table([found]), "Method") == ["old", "new †"]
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
