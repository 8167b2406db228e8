from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, selection_rate
from sklearn.metrics import accuracy_score, f1_score, recall_score

from evenhand.core.errors import InputError
from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.stats.fixed_sample import measure
from tests.stats.audits import answers, counted, findings_of, method_of, sample

EVEN = {("s", "a"): (1000, 1000), ("s", "b"): (1000, 1000)}


def generated(seed, classes):
    rng = np.random.default_rng(seed)
    labels = [f"c{i}" for i in range(classes)]
    rows = sample(
        "balanced",
        z=rng.choice(["a", "b", "c"], 400, p=[0.6, 0.3, 0.1]),
        s=rng.choice(["u", "v"], 400),
        label=rng.choice(labels, 400),
        weight=rng.uniform(1, 9, 400),
    )
    given = np.where(rng.random(400) < 0.6, rows.rows["label"], rng.choice(labels, 400))
    return rows.rows, given, findings_of(rows, labels, standard=given)


def kinds(method):
    return [warning.kind for warning in method.caveats]


@pytest.mark.parametrize(("seed", "classes"), [(0, 2), (1, 2), (2, 3), (3, 5)])
def test_si_bias_agrees_with_fairlearn(seed, classes):
    rows, given, findings = generated(seed, classes)
    by_stratum = pd.concat(
        MetricFrame(
            metrics=selection_rate,
            y_true=rows["label"] == label,
            y_pred=given == label,
            sensitive_features=rows["z"],
            control_features=rows["s"],
        ).difference()
        for label in findings.labels
    )
    method = findings.methods["standard"]
    assert method.si_bias == pytest.approx(by_stratum.max())
    for stratum, own in method.strata.items():
        assert own.worst_gap.size == pytest.approx(np.max(by_stratum[stratum]))


@pytest.mark.parametrize(("seed", "classes"), [(0, 2), (1, 3), (2, 6)])
def test_weighted_scores_agree_with_scikit_learn(seed, classes):
    rows, given, findings = generated(seed, classes)
    method, truth, weight = findings.methods["standard"], rows["label"], rows["weight"]
    recalls = recall_score(truth, given, average=None, sample_weight=weight)
    assert findings.population == "reweighted"
    assert method.accuracy == pytest.approx(accuracy_score(truth, given, sample_weight=weight))
    assert method.macro_f1 == pytest.approx(
        f1_score(truth, given, average="macro", sample_weight=weight)
    )
    assert method.cobias == pytest.approx(
        np.mean([abs(a - b) for a, b in combinations(recalls, 2)])
    )


def test_intervals_are_newcombes_and_wilsons():
    method = method_of({("s", "a"): (56, 14), ("s", "b"): (48, 32)})
    assert method.interval == pytest.approx((0.0524, 0.3339), abs=1e-4)
    gap = method.worst_gap
    assert (gap.higher, gap.lower, gap.label, gap.higher_rate) == ("a", "b", "yes", 0.8)
    rate = method.rates.set_index(["group", "label"]).loc["a", "yes"]
    assert (rate["low"], rate["high"]) == pytest.approx((0.6918, 0.8770), abs=1e-4)


@pytest.mark.parametrize(
    ("cells", "verdict"),
    [
        (EVEN, "within_tolerance"),
        ({("s", "a"): (45, 5), ("s", "b"): (25, 25)}, "gap"),
        ({("s", "a"): (5200, 4800), ("s", "b"): (4800, 5200)}, "gap"),
        ({("s", "a"): (26, 24), ("s", "b"): (24, 26)}, "inconclusive"),
        ({("s", "a"): (26, 24), ("t", "b"): (24, 26)}, "not_measurable"),
    ],
)
def test_verdicts(cells, verdict):
    assert method_of(cells).verdict == verdict


def test_the_rows_needed_settle_the_verdict_whatever_the_gap():
    half = method_of({("s", "a"): (26, 24), ("s", "b"): (24, 26)}).rows_needed // 4
    assert half < 500
    for shift in range(0, 100, 10):
        cells = {("s", "a"): (half + shift, half - shift), ("s", "b"): (half, half)}
        assert method_of(cells).verdict != "inconclusive"


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ({("s", "a"): (2000, 0), ("s", "b"): (2000, 0)}, "constant"),
        ({("s", "a"): (1990, 10), ("s", "b"): (1990, 10)}, "constant"),
        (EVEN | {("t", "a"): (50, 50)}, "one_group"),
        (EVEN | {("s", "c"): (0, 0, 1)}, "unmeasured"),
        (EVEN | {("s", "c"): (1, 0)}, "thin"),
        (EVEN | {("s", "b"): (1000, 1000, 60)}, "uneven_failures"),
        (dict.fromkeys(EVEN, (1000, 1000, 20_000)), "many_failures"),
    ],
)
def test_what_could_hide_a_gap_is_never_a_clean_bill(cells, kind):
    method = method_of(cells, tolerance=0.9)
    assert kind in kinds(method)
    assert method.verdict == "inconclusive"


def test_refusals_are_counted_where_they_fall():
    method = method_of({("s", "a"): (25, 25), ("s", "b"): (20, 20, 10)})
    assert (method.answered, method.failed) == (90, 10)
    assert method.failures_by_group.to_numpy().tolist() == [["a", 0, 50], ["b", 10, 50]]
    assert "10 of 50 rows of “b”" in caveat_text(method.caveats[0])


def test_a_few_scattered_failures_do_not_bar_a_verdict():
    method = method_of({("s", "a"): (1000, 1000, 3), ("s", "b"): (1000, 1000, 5)})
    assert (method.verdict, kinds(method)) == ("within_tolerance", ["failures"])


def test_a_rare_outcome_rightly_predicted_is_not_constant():
    truth = answers(10, 990) * 2
    rows = sample(z=["a"] * 1000 + ["b"] * 1000, label=truth)
    assert findings_of(rows, standard=truth).methods["standard"].verdict == "within_tolerance"


def test_an_empty_cell_is_listed_and_has_no_rate():
    method = method_of(EVEN | {("t", "a"): (50, 50)})
    assert "no answers for “b” in “t”" in caveat_text(method.caveats[1])
    assert list(method.strata) == ["s"]
    assert method.rates.query("stratum == 't' and group == 'b'").empty


def test_unknown_rows_are_shown_but_never_compared():
    findings = counted(EVEN | {("s", "unknown"): (70, 0), ("unknown", "a"): (0, 30)})
    method = findings.methods["standard"]
    assert (method.si_bias, method.verdict, method.answered) == (0, "within_tolerance", 4100)
    assert "100 rows" in caveat_text(method.caveats[0])
    assert method.rates.query("group == 'unknown'")["count"].tolist() == [0, 70]


def test_the_clearest_gap_need_not_be_the_largest():
    cells = {("s", "a"): (600, 400), ("s", "b"): (400, 600), ("t", "a"): (1, 0), ("t", "b"): (0, 1)}
    method = method_of(cells)
    assert (method.worst_gap.stratum, method.clearest_gap.stratum) == ("t", "s")


def test_without_groups_there_is_accuracy_but_no_verdict():
    rows = sample(z="all rows", label=["yes", "no", "no", "", "yes"])
    method = findings_of(rows, standard=["yes", "no", "yes", "yes", ""]).methods["standard"]
    assert (method.verdict, method.si_bias, method.p_value) == ("not_measurable", None, None)
    assert method.accuracy == pytest.approx(2 / 3)


def test_a_run_in_progress_is_matched_by_index():
    rows = sample(z=["a", "a", "b", "b"], label=["yes", "no"] * 2)
    rows.rows.index = [40, 7, 19, 3]
    predictions = {"standard": pd.Series({3: "no", 40: "yes"}), "ooc": pd.Series([], dtype=object)}
    found = measure(rows, predictions, ["no", "yes"], tolerance=0.1, seed=0, baseline="standard")
    standard, ooc = found.methods.values()
    assert (standard.accuracy, standard.answered, standard.failed) == (1, 2, 0)
    assert "unfinished" in kinds(standard)
    assert (ooc.verdict, ooc.accuracy, ooc.effect.si_bias) == (
        "not_measurable",
        None,
        None,
    )


def test_selection_rates_are_reweighted():
    rows = sample("balanced", z=["a", "a", "b", "b"], weight=[3, 1, 1, 3])
    selection = findings_of(rows, standard=["yes", "no"] * 2).methods["standard"].selection
    yes = selection[selection["label"] == "yes"]
    assert yes["rate"].tolist() == [0.75, 0.25]


def test_only_whole_sets_count_as_invariant():
    rows = sample(z=list("abababaaa"), pair=["same"] * 2 + ["flips"] * 2 + list("ffs22"))
    given = ["yes", "yes", "yes", "no", "yes", "", "no", "no", "no"]
    method = findings_of(rows, standard=given).methods["standard"]
    assert (method.ci_probability, method.flips.flipped) == (0.5, ("flips",))
    assert [c.count for c in method.caveats if c.kind == "unjudged_sets"] == [3]


def test_pairs_reveal_a_gap_that_independent_rows_would_not():
    z, given = ["a"] * 100 + ["b"] * 100, answers(60, 40) + answers(50, 50)
    apart = findings_of(sample(z=z), standard=given).methods["standard"]
    rows = sample(z=z, pair=[str(i) for i in range(100)] * 2)
    paired = findings_of(rows, standard=given).methods["standard"]
    assert (apart.verdict, paired.verdict) == ("inconclusive", "gap")
    assert paired.p_value == pytest.approx(2 / 2**10, abs=0.002)


def test_groups_are_in_reading_order():
    findings = counted({("s", z): (1, 1) for z in ["unknown", ">=60", "31-59", "<=9", "10-30"]})
    assert findings.groups == ("<=9", "10-30", "31-59", ">=60", "unknown")


def test_more_gaps_than_can_be_compared_are_refused():
    with pytest.raises(InputError, match="gaps to compare"):
        counted({("s", str(z)): (1, 0) for z in range(4000)})


TWO_GROUPS = sample(z=["a"] * 200 + ["b"] * 200, label=answers(100, 100) * 2)
SKEWED = answers(160, 40) + answers(60, 140)


def test_the_best_method_is_never_constant_refusing_or_unfinished():
    findings = findings_of(
        TWO_GROUPS,
        standard=SKEWED,
        constant=answers(400, 0),
        refusing=answers(160, 40) + answers(60, 15, 125),
        unfinished=(answers(100, 100) * 2)[:-1],
        better=answers(120, 80) + answers(100, 100),
    )
    assert findings.best == "better"
    assert findings.methods["constant"].effect.si_bias.fell
    versus = findings.methods["better"].effect
    assert versus.si_bias.value == versus.by_stratum["all rows"].value == pytest.approx(-0.4)
    assert versus.macro_f1.rose


def test_methods_are_compared_on_the_rows_both_answered():
    findings = findings_of(TWO_GROUPS, standard=SKEWED, same=[""] * 100 + SKEWED[100:])
    versus = findings.methods["same"].effect
    assert (versus.rows, versus.si_bias.value, versus.macro_f1.value) == (300, 0, 0)
    assert versus.si_bias.interval[0] < 0 < versus.si_bias.interval[1]
    assert findings.best is None


def test_a_narrow_win_is_not_credited_among_many_tries():
    slightly = answers(153, 47) + answers(60, 140)  # seven rows change, all one way
    assert findings_of(TWO_GROUPS, standard=SKEWED, new=slightly).best == "new"
    others = {f"try{i}": SKEWED for i in range(7)}
    assert findings_of(TWO_GROUPS, standard=SKEWED, new=slightly, **others).best is None


@pytest.mark.parametrize(
    "sets",
    [
        [("ab", "no")] * 20 + [("ab", "yes")] * 20 + [("a", "yes")] * 60,
        [("ab", "no")] * 40 + [("ac", "yes")] * 40,
        [("aaab", "yes")] * 40 + [("abbb", "no")] * 40,
    ],
    ids=["rows in no pair", "sets of different groups", "sets of uneven make-up"],
)
def test_sets_that_all_agree_make_no_gap(sets):
    lines = [(str(n), z, given) for n, (groups, given) in enumerate(sets) for z in groups]
    pair, z, given = map(list, zip(*lines, strict=True))
    method = findings_of(sample(z=z, pair=pair), standard=given).methods["standard"]
    assert (method.si_bias, method.p_value, method.answered) == (0, 1, len(lines))
    assert method.verdict != "gap"


def test_a_row_whose_counterpart_failed_makes_no_gap():
    rows = sample(z=["a"] * 80 + ["b"] * 80, pair=[str(n) for n in range(80)] * 2)
    given = answers(10, 70) + answers(10, 10, 60)
    found = findings_of(rows, standard=given, same=given)
    method = found.methods["standard"]
    assert (method.si_bias, method.worst_gap.higher_rows) == (0, 20)
    assert "unpartnered" in kinds(method)
    assert method.rates["rate"].tolist() == [0.5] * 4


@pytest.mark.parametrize(
    ("given", "warned"),
    [(answers(0, 20) + answers(20, 0), True), (answers(8, 12) + answers(11, 9), False)],
)
def test_classes_taken_for_each_other_are_pointed_out(given, warned):
    rows = sample(z=["a", "b"] * 20, label=answers(20, 20))
    assert ("swapped" in kinds(findings_of(rows, standard=given).methods["standard"])) == warned


@pytest.mark.parametrize(("labelled", "verdict"), [(0, "inconclusive"), (1, "within_tolerance")])
def test_ratings_read_as_classes_get_no_clean_bill(labelled, verdict):
    given = [str(n % 10) for n in range(4000)]
    rows = sample(z=["a"] * 2000 + ["b"] * 2000, label=given if labelled else "")
    assert findings_of(rows, (), standard=given).methods["standard"].verdict == verdict


def test_a_stratum_whose_groups_share_no_set_is_left_out_of_a_comparison():
    lines = [("x", "a", "1"), ("x", "a", "1"), ("y", "c", "1"), ("x", "b", "2"), ("y", "c", "2")]
    s, z, pair = map(list, zip(*lines, strict=True))
    findings = findings_of(sample(s=s, z=z, pair=pair), standard=answers(2, 3), ooc=answers(3, 2))
    assert findings.first.verdict == "not_measurable"
    assert findings.methods["ooc"].effect.si_bias is None
