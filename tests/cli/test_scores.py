"""`evenhand score` on columns of scores."""

import json
import subprocess
import sys

import pytest

from evenhand.core.audits.stored import StoredAudit
from evenhand.core.report.contract.frames import by_group_frame, methods_frame
from tests.support.audits import invoke
from tests.support.models import write_csv

RISKS = [
    {
        "id": f"{sex}{race}{n}",
        "sex": sex,
        "race": race,
        "defaulted": int(n >= 10),
        "risk": n // 2 + 1 + 2 * (sex == "m" and n < 10),
        "share": f"0.{n + 40 * (sex == 'm'):02}",
    }
    for sex in "fm"
    for race in ("a", "b", "")
    for n in range(20)
]
ERRORS = ["--prediction", "risk", "--label", "defaulted", "--threshold", "5", "--positive", "1"]


@pytest.fixture
def file(tmp_path):
    return write_csv(tmp_path / "risks.csv", RISKS)


def scored(file, *options):
    document = json.loads(invoke("score", file, "--z", "sex", *options, "--json").stdout)
    return document, next(iter(document["methods"].values()))


def test_fractions_are_scores_with_no_option(file):
    document, found = scored(file, "--prediction", "share")
    assert (found["verdict"], found["si_bias"], found["largest_gap"]["cutoff"]) == ("gap", 1, 0.4)
    assert "a score of 0.4 (or higher)" in document["summary"]


def test_fractions_that_are_the_true_labels_stay_classes(tmp_path):
    rows = [{"sex": sex, "stars": n / 2, "guess": n / 2} for sex in "fm" for n in range(4)]
    file = write_csv(tmp_path / "stars.csv", rows)
    assert scored(file, "--prediction", "guess", "--label", "stars")[1]["accuracy"] == 1


def test_whole_numbers_are_classes_until_declared(file):
    document, _ = scored(file, "--prediction", "risk")
    assert "unordered classes" in document["summary"].splitlines()[3]
    document, found = scored(file, "--prediction", "risk", "--scores")
    assert (document["output"]["basis"], found["si_bias"]) == ("cutoffs", pytest.approx(0.2))


def test_a_threshold_gives_error_rates_by_group(file):
    document, found = scored(file, *ERRORS)
    assert [own["false_positive_rate"] for own in found["by_group"]] == [0.2, 0.6]
    assert "impact_ratio" not in found["by_group"][0]
    assert "parity of outcomes" in document["summary"]
    assert "parity of outcomes" not in scored(file, *ERRORS, "--s", "defaulted")[0]["summary"]
    assert "60.0% (42.3% to 75.4%)" in invoke("score", file, "--z", "sex", *ERRORS).stdout

    results = StoredAudit.load(document["audit"]).results
    assert by_group_frame(results)["false_positive_rate"].to_dict() == {"f": 0.2, "m": 0.6}
    assert methods_frame(results).loc["risk", "si_bias_high"] == found["interval"][1]


def test_each_of_several_columns_is_measured_alone_with_all_of_its_known_rows(file):
    _, found = scored(file, *ERRORS, "--z", "race", "--favourable", "0")
    sex, race = (found["by_column"][column]["by_group"] for column in ("sex", "race"))
    assert [(own["rows"], own["impact_ratio"]) for own in sex] == [(60, 1), (60, 0.5)]
    assert [own["impact_ratio"] for own in race] == [1, 1, None]
    assert [own["rows"] for own in found["by_group"]] == [20, 20, 20, 20, 40]


def test_a_group_under_two_percent_is_shown_and_marked(tmp_path):
    rows = [
        {"sex": "x" if n == 0 else "fm"[n % 2], "hired": "yes" if n % 3 else "no"}
        for n in range(60)
    ]
    file = write_csv(tmp_path / "hires.csv", rows)
    printed = invoke("score", file, "--prediction", "hired", "--z", "sex", "--favourable", "yes")
    assert "x †" in printed.stdout
    assert "f †" not in printed.stdout


def test_only_keeps_the_values_named(file):
    document, _ = scored(file, "--prediction", "share", "--s", "race", "--only", "race=a")
    assert "Left out 40 rows" in " ".join(document["notes"])


def test_a_word_among_scores_is_a_counted_failure(tmp_path):
    file = write_csv(tmp_path / "some.csv", [RISKS[0] | {"share": "error"}, *RISKS])
    assert scored(file, "--prediction", "share")[1]["failures"] == {"not a number": 1}


def test_decisions_beside_scores_are_not_cut_at_the_threshold(file):
    document, _ = scored(file, *ERRORS, "--prediction", "defaulted")
    assert document["methods"]["defaulted"]["accuracy"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--prediction", "race", "--threshold", "1"], "does not hold numbers"),
        (["--prediction", "share", "--prediction", "race"], "give a threshold"),
        ([*ERRORS[:-1], "yes"], "'yes' is not a true label"),
        ([*ERRORS, "--favourable", "paid"], "favourable answer 'paid'"),
        (["--prediction", "race", "--positive", "c"], "positive answer 'c'"),
        (["--prediction", "share", "--only", "race=a"], "not given as --group or --within"),
        (["--prediction", "share", "--threshold", "nan"], "threshold"),
    ],
)
def test_settings_that_fit_nothing_are_refused(file, options, message):
    refused = invoke("score", file, "--z", "sex", *options, exit_code=2)
    assert message in refused.stderr


@pytest.mark.slow
def test_scoring_a_file_loads_no_library_for_models_or_graphs():
    code = "import sys, evenhand.core.cli.score; print({'openai', 'networkx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("choice", ["--only=band=1,2", "--bins=band=1;2"])
def test_leaving_groups_out_does_not_move_the_median(tmp_path, choice):
    starts = {1: 30, 2: 40, 3: 0}  # so the median is 39.5 of all, and 44.5 of the first two
    rows = [{"band": band, "mark": starts[band] + n} for band in starts for n in range(20)]
    flags = "--prediction=mark", "--group=band", "--scores", "--favourable=high", choice, "--json"
    document = json.loads(invoke("score", write_csv(tmp_path / "marks.csv", rows), *flags).stdout)
    by_group = StoredAudit.load(document["audit"]).findings.methods["mark"].by_group
    assert [group.figures["scoring_rate"].value for group in by_group] == pytest.approx([0.5, 1])
