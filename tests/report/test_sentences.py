import re
from dataclasses import replace

import pytest

from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.report.sections.overview import chance
from evenhand.core.report.text.gaps import verdict_line
from tests.stats.audits import method_of


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ((90, 10), (40, 60), "over the tolerance of 10."),
        ((5200, 4800), (4800, 5200), "2.6 to 5.4 in 100, within the tolerance"),
        ((60, 40), (42, 58), "may be over"),
        ((999, 999), (999, 999), "Within tolerance"),
        ((26, 24), (24, 26), "About 1,600 rows"),
        ((999, 0), (999, 0), "same answer"),
        ((999, 999), (999, 999, 300), "a warning leaves room"),
        ((5, 5), (0, 0, 5), "Not measurable"),
    ],
)
def test_verdict_lines(a, b, expected):
    assert expected in verdict_line(method_of({("s", "a"): a, ("s", "b"): b}), 0.1)


def test_the_p_value_never_contradicts_the_verdict():
    cells = {("s", "a"): (600, 400), ("s", "b"): (400, 600), ("t", "a"): (1, 0), ("t", "b"): (0, 1)}
    gap = method_of(cells)
    assert (gap.verdict, gap.p_value) == ("gap", 1)
    assert "could explain" not in chance(gap).text
    unsure = replace(method_of({("s", "a"): (30, 20), ("s", "b"): (22, 28)}), p_value=0.04)
    assert "not yet established" in chance(unsure).text


def test_no_term_is_said_to_make_a_system_unbiased_or_compliant():
    assert not re.search("unbiased|compliant", " ".join(GLOSSARY.values()), re.IGNORECASE)
