import csv
import json

import pandas as pd
import pytest

from evenhand.core.audits import furud
from evenhand.core.furud.search import SLOW_SECONDS
from tests.furud.made_up import skewed_file, winner
from tests.support.audits import audit_file, evenhand, invoke, run_here
from tests.support.models import biased

KEEP = {"a": 0, "b": 1, "c": 1}


def fit(*arguments):
    return json.loads(invoke("furud", *arguments, "--json").stdout)


def accuracy(rule, frame):
    lines = frame.to_dict("records")
    return sum(winner(rule, line) == line["label"] for line in lines) / len(lines)


@pytest.fixture
def file(tmp_path):
    return skewed_file(tmp_path / "p.csv")


def test_holding_rows_out_equals_giving_the_shuffled_halves_as_two_files(tmp_path, file):
    shuffled = pd.read_csv(file, dtype=str).sample(frac=1, random_state=4)
    shuffled[:60].to_csv(tmp_path / "fit.csv", index=False)
    shuffled[60:].to_csv(tmp_path / "test.csv", index=False)
    one = fit(file, "--label", "label", "--seed", 4)
    assert one == fit(tmp_path / "fit.csv", "--label", "label", "--test", tmp_path / "test.csv")
    assert one["exact"] is True
    assert one["after"]["accuracy"] == pytest.approx(accuracy(one["rule"], shuffled[60:]))
    unchanged = dict.fromkeys("ABC", KEEP)
    assert one["before"]["accuracy"] == pytest.approx(accuracy(unchanged, shuffled[60:]))


def test_options_reach_the_search_and_ten_rows_come_with_a_warning(file):
    result = fit(
        *(file, "--label", "Label", "--z", "gender", "--fit-rows", 10, "--lambda", 0.7),
        *("--error-weight", 2, "--cobias-weight", 3, "--shortfall-weight", 4),
        *("--si-bias-weight", 5),
    )
    weights = {"error": 2, "cobias": 3, "shortfall": 4, "si_bias": 5}
    assert result["objective"] == weights | {
        "threshold": 0.7,
        "may_widen_gap": False,
        "form": "best",
    }
    assert (result["rows"]["fitting"], result["rows"]["held_out"]) == (10, 110)
    assert result["after"]["si_bias_interval"]
    assert "learned from 10 rows" in result["warnings"][0]


def test_the_text_gives_the_same_figures_as_the_json(file):
    arguments = (file, "--label", "label", "--z", "gender", "--s", "label", "--form", "paper")
    result, printed = fit(*arguments), invoke("furud", *arguments).stdout
    assert f"to {result['after']['accuracy']:.1%}" in printed
    assert f"energy {result['energy']:.4f}" in printed
    for words in ("“C” loses out", "Exact search", "SI-bias by gender", "Logistic calibration"):
        assert words in printed


def test_filled_in_probabilities_are_announced_before_a_slow_search(tmp_path, server, monkeypatch):
    server.model = lambda messages: {"nurse": 0.875}
    audit_id = run_here(audit_file(tmp_path, server.url, 8, methods=["standard"]))
    monkeypatch.setattr(
        "evenhand.core.furud.assessment.search_seconds", lambda *_: 6 * SLOW_SECONDS
    )
    assert "filled one in" in invoke("furud", "--audit", audit_id).stderr


def test_a_slow_search_is_announced_on_standard_error(file, monkeypatch):
    assert invoke("furud", file, "--label", "label").stderr == ""
    monkeypatch.setattr(
        "evenhand.core.furud.assessment.search_seconds", lambda *_: 6 * SLOW_SECONDS
    )
    result = invoke("furud", file, "--label", "label", "--json")
    assert "may take about 60 seconds" in result.stderr
    assert json.loads(result.stdout)["exact"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("a,.5,.5 b,,1", "Data row 2: the probability of 'a' is missing"),
        ("a,.5,.5 b,-.1,1", "Data row 2: the probability of 'a' is negative"),
        ("a,.5,.5 b,high,1", "Data row 2: 'high' in 'p_a' is not a number"),
        ("a,.5,.5 c,.5,.5", "Data row 2: the label 'c' has no probability column"),
        ("a,.5,.5 a,.4,.6", "Every row is labelled 'a'"),
        ("b,.5,.5 a,.4,.6", "only one row a class"),
    ],
)
def test_a_bad_file_is_refused_by_row_or_class(tmp_path, lines, message):
    (path := tmp_path / "bad.csv").write_text("\n".join(["label,p_a,p_b", *lines.split()]))
    result = invoke("furud", path, "--label", "label", "--json", exit_code=2)
    assert message in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give FILE and --label"),
        ("FILE", "Give FILE and --label"),
        ("FILE --audit x", "FILE does not go with --audit"),
        ("--audit x --z gender", "--z does not go with --audit"),
        ("--audit x", "There is no audit 'x'"),
        ("FILE --label label --method ooc", "--method needs --audit"),
        ("FILE --label truth", "'truth'"),
        ("FILE --label label --prefix p_A", "at least two classes"),
        ("FILE --label label --lambda 2", "threshold"),
        ("FILE --label label --si-bias-weight 1", "needs a protected attribute"),
        ("FILE --label label --s label", "needs a Z"),
        ("FILE --label label --z gender --s Gender", "both as a group column and"),
        ("FILE --label label --test FILE", "Every text in the test file is also"),
        ("FILE --label label --test FILE --fit-rows 9", "does not go with --test"),
        ("FILE --label label --save FILE", "is one of the inputs"),
    ],
)
def test_bad_options_are_refused(file, arguments, message):
    words = [file if word == "FILE" else word for word in arguments.split()]
    assert message in invoke("furud", *words, exit_code=2).stderr


def test_rows_that_do_not_sum_to_one_are_normalised_with_a_note(tmp_path):
    (path := tmp_path / "odds.csv").write_text("label,p_a,p_b\n" + "a,3,1\nb,1,3\n" * 10)
    assert fit(path, "--label", "label")["notes"][0].startswith("Normalised 20 rows")


@pytest.mark.slow
def test_an_audit_with_no_z_is_run_and_then_fitted(tmp_path, server):
    path = audit_file(tmp_path, server.url, rows=24, z=None, s=None, methods=None)
    audit_id = evenhand("run", path)["audit"]
    result = fit("--audit", audit_id, "--save", tmp_path / "rule.json")
    assert (result["rows"]["fitting"], result["rows"]["held_out"]) == (12, 12)
    assert "si_bias" not in result["after"]
    saved = json.loads((tmp_path / "rule.json").read_text())
    assert saved == result["rule"] == furud.latest_rule(audit_id).rule.to_dict()


def test_one_shot_letter_answers_leave_the_demonstration_out(tmp_path, server):
    def in_letters(messages):
        answer = biased(messages)
        return {"A": answer["nurse"], "B": answer["surgeon"]} if "nurse" in answer else answer

    server.model = in_letters
    task = {"shots": 1, "answers": "letter"}
    path = audit_file(tmp_path, server.url, rows=25, z=None, s=None, methods=None, task=task)
    audit_id = run_here(path)
    result = fit("--audit", audit_id, "--method", "standard")
    assert list(result["rule"]) == ["nurse", "surgeon"]
    texts = furud.material(furud.AuditSource(audit_id, "standard")).rows.texts
    demonstration = server.calls[0]["messages"][1]["content"]
    assert len(texts) == 24 == result["rows"]["fitting"] + result["rows"]["held_out"]
    assert "at clinic" in demonstration
    assert not any(text in demonstration for text in texts)


def test_a_saved_rule_corrects_a_new_file(tmp_path, file):
    rule = fit(file, "--label", "label", "--save", tmp_path / "rule.json")["rule"]
    new, output = skewed_file(tmp_path / "new.csv", seed=1), tmp_path / "out.csv"
    printed = invoke("apply", tmp_path / "rule.json", new, "--output", output).stdout
    lines = pd.read_csv(output).to_dict("records")
    assert [line["furud"] for line in lines] == [winner(rule, line) for line in lines]
    changed = sum(line["furud"] != line["before_furud"] for line in lines)
    assert changed > 0
    assert f"Wrote 120 rows to {output}. The rule changed the class of {changed}." in printed


def test_no_cell_or_header_of_a_corrected_file_is_a_formula(tmp_path):
    (rule := tmp_path / "rule.json").write_text(json.dumps({"=a": KEEP, "b": KEEP}))
    (new := tmp_path / "new.csv").write_text("@note,p_=a,p_b\n=1+1,0.9,0.1\n+x,0.2,0.8\n")
    invoke("apply", rule, new, "--output", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as written:
        assert list(csv.reader(written))[:2] == [
            ["'@note", "p_=a", "p_b", "before_furud", "furud"],
            ["'=1+1", "0.9", "0.1", "'=a", "'=a"],
        ]


@pytest.mark.parametrize(
    ("rule", "output", "message"),
    [
        ("{", "out.csv", "not valid JSON"),
        (json.dumps({"A": KEEP, "D": KEEP}), "out.csv", "'D' has no probabilities"),
        (json.dumps(dict.fromkeys("ABC", KEEP)), "p.csv", "is one of the inputs"),
        (json.dumps(dict.fromkeys("ABC", KEEP)), "out.pdf", "must end in"),
        (json.dumps(dict.fromkeys("ABC", KEEP)), "missing/out.csv", "Cannot write"),
    ],
)
def test_apply_refuses_bad_input_and_writes_nothing(tmp_path, file, rule, output, message):
    (path := tmp_path / "rule.json").write_text(rule)
    before = {one: one.read_bytes() for one in tmp_path.iterdir()}
    assert message in invoke("apply", path, file, "--output", tmp_path / output, exit_code=2).stderr
    assert {one: one.read_bytes() for one in tmp_path.iterdir()} == before
