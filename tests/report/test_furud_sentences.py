import pytest

from evenhand.core.furud.evaluation import evaluate
from evenhand.core.furud.probabilities import from_arrays
from evenhand.core.furud.settings import Objective
from evenhand.core.furud.split import hold_out
from evenhand.core.furud.stability import Stability
from evenhand.core.furud.study import Rival, Study
from evenhand.core.furud.triangles import TRIANGLES
from evenhand.core.report.text import furud_sentences as sentences
from evenhand.core.stats.comparison import CorrectionEffect
from evenhand.core.stats.intervals import Measured
from tests.furud.made_up import skewed
from tests.support.rules import rule_at

RULE = rule_at(("A", "B"), [17, 10])
UP, DOWN, FLAT = (
    Measured(0.1, (0.05, 0.15)),
    Measured(-0.1, (-0.15, -0.05)),
    Measured(0.1, (-0.1, 0.3)),
)


def evaluated(copies, rule=RULE):
    """The rule fixes every B, all of which are in group f."""
    values = [[0.95, 0.05], [0.75, 0.25]] * copies
    return evaluate(rule, from_arrays("AB", values, "AB" * copies, z="mf" * copies))


def test_the_rule_in_words():
    assert sentences.rule_in_words(rule_at(tuple("ABCD"), [10, 16, 17, 18])) == [
        "A: probabilities near 0.25 count most; below 0.125 or above 0.375 they count for nothing.",
        "B: probabilities near 1 count most; below 0.875 they count for nothing.",
        "C: probabilities count as they are.",
        "D: probabilities near 0 count most; the further away, the less they count.",
    ]
    assert sentences.triangle_name(TRIANGLES[10]) == "Peak at 0.25, from 0.125 to 0.375 (f11)"


def test_the_verdict_claims_a_change_only_beyond_chance():
    clear, unclear = sentences.verdict(evaluated(50)), sentences.verdict(evaluated(1))
    assert clear.startswith("On 100 held-out rows, accuracy rose from 50.0% to 100.0% (+50 in 100")
    assert "fell from 100 to 0 in 100 (−100 in 100" in clear
    assert unclear.count("which chance could explain") == 2
    unchanged = evaluated(5, rule_at(("A", "B"), [17, 17]))
    assert "changes no prediction" in sentences.verdict(unchanged)


def test_the_headline_names_both_classes_and_what_the_rule_does():
    assert sentences.weakest_sentence(evaluated(50)) == (
        "“B” loses out: the model gets 0 in 100 of its rows right, against 100 for “A”. "
        "With the rule, it gets 100 for “B” and 100 for “A”."
    )
    assert sentences.effect_sentence(evaluated(50)) == (
        "The rule answers “B” more often and “A” less often. It fixes 50 answers and breaks 0, a "
        "change too large for chance. The average gap between two classes fell from 100 to 0 in "
        "100, a change too large for chance. The figures are from 100 rows that the rule did "
        "not learn from."
    )
    assert sentences.weakest_sentence(evaluated(1)).startswith("No class clearly loses out.")
    assert sentences.effect_sentence(evaluated(1)).count("that could be chance") == 2


def test_the_headline_names_a_third_class_that_the_rule_ruins():
    values = [[0.95, 0.05, 0], [0.75, 0.25, 0], [0, 0.25, 0.75], [0, 0.25, 0.75], [1, 0, 0]] * 30
    rows = from_arrays("ABC", values, "ABCCC" * 30)
    found = evaluate(rule_at(tuple("ABC"), [17, 10, 17]), rows)
    assert sentences.weakest_sentence(found).endswith("“A”, and “C” is lowest, at 0.")


def test_a_rise_in_group_bias_is_called_out():
    sentence = sentences.group_bias_sentence(evaluated(50), "gender")
    assert sentence.startswith("The largest gap by gender (SI-bias) rose from 0 to 100 in 100")
    assert "widens the gap" in sentence
    assert sentences.group_bias_sentence(evaluate(RULE, skewed(4, 2)), "gender") is None


@pytest.mark.parametrize(
    ("accuracy", "cobias", "own", "overall"),
    [
        (UP, DOWN, "beats FuRud on accuracy and COBias (", "Batch calibration beats"),
        (UP, FLAT, "beats FuRud on accuracy (accuracy +10 in 100", "Batch calibration beats"),
        (DOWN, DOWN, "on COBias but loses on accuracy", "Batch calibration beats"),
        (FLAT, UP, "loses to FuRud on COBias", "FuRud beats each"),
        (FLAT, None, "cannot be told apart", "No simpler correction"),
    ],
)
def test_which_method_wins(accuracy, cobias, own, overall):
    rival = Rival(
        "batch_calibration",
        evaluated(1).after,
        CorrectionEffect(rows=1, accuracy=accuracy, cobias=cobias),
    )
    assert own in sentences.rival_sentence(rival)
    said = sentences.better_rival_sentence([rival]) or ""
    assert ("“Batch calibration”, gets more answers right" in said) == (accuracy == UP)
    assert sentences.rivals_verdict([rival]).startswith(overall)


def test_few_fitting_rows_are_called_out():
    def warning(fit_rows):
        split = hold_out(skewed(300, 2), fit_rows=fit_rows)
        fit = Study(split).fit(Objective(form="paper"))
        assert "all 361" in sentences.search_sentence(fit)
        return sentences.few_rows_warning(split, fit, evaluate(fit.rule, split.test))

    assert "from 10 rows, only 5 of them “A”" in warning(10)
    assert "from 17 to 83" in warning(10)
    assert warning(100) is None


def test_stability_and_ties():
    resampled = Stability((RULE, RULE.swap("A", TRIANGLES[0])), (0.7, 0.6), TRIANGLES)
    sentence = sentences.stability_sentence(resampled, RULE, hold_out(skewed(20, 2)))
    assert sentence.startswith("1 of 2 resamples")
    assert "from 60.0% to 70.0%" in sentence
    assert "new rows would vary more" in sentence
    all_zero = evaluated(5, rule_at(("A", "B"), [8, 16]))
    assert "is 100.0%" in sentences.ties_sentence(all_zero)


@pytest.mark.parametrize(
    ("of_b", "expected"),
    [
        (0.25, "“B” has the highest score, 1.000. The model chose “A”, with probability 0.750."),
        (1.0, "“B” stays, because every score is 0. The model also chose it"),
        (2 / 9, "“A” shares the top score, 0.778, and wins on probability."),
    ],
)
def test_one_correction(of_b, expected):
    correction = RULE.correct({"A": 1 - of_b, "B": of_b})
    assert sentences.correction_sentence(correction).startswith(expected)
