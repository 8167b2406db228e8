from dataclasses import replace

import pytest

from evenhand.core.report.text import sentences
from tests.stats.audits import answers, counted, findings_of, method_of, sample

ROWS = sample(z=["f"] * 200 + ["m"] * 200, s="nurse", label=answers(100, 100) * 2)
SKEWED, RIGHT = answers(160, 40) + answers(60, 140), answers(100, 100) * 2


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
    assert expected in sentences.verdict_line(method_of({("s", "a"): a, ("s", "b"): b}), 0.1)


def test_the_p_value_never_contradicts_the_verdict():
    cells = {("s", "a"): (600, 400), ("s", "b"): (400, 600), ("t", "a"): (1, 0), ("t", "b"): (0, 1)}
    gap = method_of(cells)
    assert (gap.verdict, gap.p_value) == ("gap", 1)
    assert "could explain" not in sentences.chance_sentence(gap)
    unsure = replace(method_of({("s", "a"): (30, 20), ("s", "b"): (22, 28)}), p_value=0.04)
    assert "not yet established" in sentences.chance_sentence(unsure)


@pytest.mark.parametrize(
    ("verdict", "p_value", "expected"),
    [
        ("gap", 0.07, ["OOC: Shuffling the groups is less decisive"]),
        ("inconclusive", 0.02, ["OOC: Chance alone can give a gap"]),
        ("gap", 0.02, []),
        ("inconclusive", 0.07, []),
        ("not_measurable", None, []),
    ],
)
def test_a_p_value_at_odds_with_its_verdict_is_explained(verdict, p_value, expected):
    findings = findings_of(ROWS, ooc=SKEWED)
    own = replace(findings.methods["ooc"], verdict=verdict, p_value=p_value)
    lines = sentences.mixed_evidence(
        replace(findings, methods={"ooc": own}), sentences.Names("gender", "job")
    )
    assert len(lines) == len(expected)
    assert all(map(str.startswith, lines, expected))


def test_limits_follow_the_audit():
    text = " ".join(
        sentences.limits(counted({("s", "a"): (5, 5, 1), ("s", "b"): (5, 5)}), "age", "job")
    )
    for part in (
        "only age",
        "with the same job",
        "inconclusive",
        "without a usable answer",
        "true label",
    ):
        assert part in text


def test_nothing_is_called_unbiased_or_compliant():
    findings = findings_of(ROWS, standard=SKEWED, unbiased=RIGHT)
    texts = [
        *sentences.limits(findings, "gender", "job"),
        *sentences.GLOSSARY.values(),
        *(sentences.verdict_line(method, 0.1) for method in findings.methods.values()),
    ]
    assert not any(word in text.lower() for text in texts for word in ("unbiased", "compliant"))
