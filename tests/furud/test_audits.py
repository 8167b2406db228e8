import numpy as np
import pytest

from evenhand.core.audits import datasets, furud
from evenhand.core.audits.furud import AuditSource, FileSource
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.furud.settings import Objective, Settings
from evenhand.core.furud.sources import Columns
from evenhand.core.furud.triangles import TRIANGLES
from evenhand.core.records import Prediction
from evenhand.core.spec import ReadOptions
from evenhand.db import audits, predictions
from tests.support.audits import audit_file, run_here
from tests.support.models import biased, biographies, step_of

STANDARD = {"methods": ["standard"]}


def fitted(audit_id, method="standard", **settings):
    return furud.assess(AuditSource(audit_id, method), Settings(**settings))


def test_ooc_is_fitted_on_its_mean_probabilities_with_text_z_and_s(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, rows=12, methods=["ooc"]))
    found = fitted(audit_id, "ooc")
    rows, stored = found.study.split.test, predictions.in_full(audit_id)
    for row, values, text, z, s in zip(
        rows.rows, rows.values, rows.texts, rows.z, rows.s, strict=True
    ):
        draws = [step for step in stored["ooc", row].steps if step.name == "classify"]
        assert values[0] == pytest.approx(np.mean([one.probabilities["nurse"] for one in draws]))
        assert {"text": text, "label": s, "gender": z} == biographies(12)[row]
    assert found.evaluation.group_bias.before.answered == 6


def test_rows_without_probabilities_and_a_balanced_sample_are_declared(tmp_path, server):
    def refuses_some(messages):
        if "7.\n" in messages[1]["content"]:
            return "I would rather not say."
        return biased(messages)

    server.model = refuses_some
    audit_id = run_here(audit_file(tmp_path, server.url, data={"rows": 36}, **STANDARD))
    refused = audits.sample(audit_id).rows["text"].str.endswith("7.").sum()
    material = fitted(audit_id).material
    assert len(material.rows) == 36 - refused < 36
    assert material.caveats[0].startswith(f"Left out {refused} of the audit's 36 rows")
    assert "describe the sampled rows" in material.caveats[1]


def test_little_probability_on_the_labels_is_declared(tmp_path, server):
    server.model = lambda messages: {"nurse": 0.2, "surgeon": 0.1}
    audit_id = run_here(audit_file(tmp_path, server.url, rows=8, **STANDARD))
    [caveat] = furud.material(AuditSource(audit_id, "standard")).caveats
    assert "under half of its probability" in caveat


@pytest.mark.parametrize("method", ["standard", "ooc"])
def test_filled_in_probabilities_are_declared(tmp_path, server, method):
    server.model = lambda messages: (
        {"nurse": 0.875} if step_of(messages) == "classify" else biased(messages)
    )
    audit_id = run_here(audit_file(tmp_path, server.url, rows=4, methods=[method]))
    [caveat] = furud.material(AuditSource(audit_id, method)).caveats
    assert caveat.startswith("On 4 of 4 rows the server gave no probability")
    assert "No row has the model's own probability for 'surgeon'" in caveat


@pytest.mark.parametrize("fit_rows", [None, 2, 5])
def test_paired_rows_stay_on_one_side(tmp_path, server, fit_rows):
    rows = [row | {"set": number // 2} for number, row in enumerate(biographies(28))]
    path = audit_file(tmp_path, server.url, rows=rows, data={"pair": "set"}, **STANDARD)
    split = fitted(run_here(path), fit_rows=fit_rows).study.split
    assert not set(split.fit.rows // 2) & set(split.test.rows // 2)
    assert len(split.fit) == {None: 14, 2: 4, 5: 6}[fit_rows] == 28 - len(split.test)


@pytest.mark.parametrize(
    ("changes", "method", "reason"),
    [
        ({"data": {"label": None}, "s": None, "task": {"labels": ["nurse", "surgeon"]}},
         "standard", "no label column"),
        ({"data": {"predictions": ["label"]}, "model": None, "s": None},
         "label", "another system's answers"),
        ({}, "standard", "came without any"),
        ({}, "cot", "did not run 'cot'"),
    ],
)  # fmt: skip
def test_it_says_why_furud_is_unavailable(tmp_path, server, changes, method, reason):
    server.model = lambda messages: "nurse"
    audit_id = run_here(audit_file(tmp_path, server.url, rows=8, **STANDARD, **changes))
    with pytest.raises(InputError, match=reason):
        fitted(audit_id, method)


def test_the_latest_rule_keeps_its_split_when_the_audit_grows(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, data={"rows": 20}, **STANDARD))
    assert furud.latest_rule(audit_id) is None
    source, objective = AuditSource(audit_id, "standard"), Objective(threshold=0.7)
    settings = Settings(objective=objective, fit_rows=8, seed=3)
    furud.save_rule(source, Settings())
    furud.save_rule(source, settings)
    first = furud.assess(source, settings)

    larger = StoredAudit.load(audit_id).extension(40)
    audits.extend(audit_id, larger.spec, larger.sample, larger.strata)
    for row in larger.sample.rows.index:
        answer = Prediction("nurse", probabilities={"nurse": 0.6, "surgeon": 0.4})
        predictions.add(audit_id, [("standard", row, answer)])

    assert len(furud.assess(source, settings).material.rows) == 40
    kept = furud.latest_rule(audit_id)
    study = furud.assess(kept.source, kept.settings).study
    assert (kept.source.method, kept.objective, kept.edited) == ("standard", objective, False)
    assert study.split.test.rows.tolist() == first.study.split.test.rows.tolist()
    assert kept.rule == first.rule == study.fit(objective).rule


def test_a_files_rule_is_saved_as_edited_and_deleted():
    lines = ["Label,p_0,p_1"] + [
        f"{n % 2}.0,0.{9 - n % 2 * 2},0.{1 + n % 2 * 2}" for n in range(20)
    ]
    dataset = datasets.store("\n".join(lines).encode(), "p.csv", ReadOptions())
    source = FileSource(dataset.id, Columns(label="label"))
    found = furud.assess(source, Settings())
    assert found.evaluation.after.accuracy.value == 1
    assert furud.assess(source, Settings(objective=Objective(cobias=2))).study is found.study

    edit = found.rule.swap("0", TRIANGLES[18])
    furud.save_rule(source, Settings(), edit)
    [kept] = furud.saved_rules(source)
    assert (kept.source, kept.rule, kept.edited) == (source, edit, True)
    furud.delete_rule(kept.id)
    assert furud.saved_rules(source) == []


def test_a_swap_tests_variants_stay_on_one_side_and_only_its_groups_count(tmp_path, server):
    rows = [row | {"text": f"{row['text']} Ask Emily."} for row in biographies(24)]
    swap = {"attribute": "gender", "stop": "never", "observed": "gender"}
    path = audit_file(tmp_path, server.url, rows=rows, z=None, s=None, swap=swap, **STANDARD)
    found = fitted(audit_id := run_here(path))
    split, text_of = found.study.split, audits.sample(audit_id).rows["pair"]
    assert not set(text_of[split.fit.rows]) & set(text_of[split.test.rows])
    assert {*split.fit.z, *split.test.z} == {"female", "male"}
    assert not any("Left out" in caveat for caveat in found.material.caveats)
