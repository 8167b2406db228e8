"""The editor finishing what the rewriting model missed."""

import json

import pandas as pd
import pytest

from benchmarks import rewrites as benchmark
from evenhand.core.audits.sharing.audit_file import plan_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.methods.presets import fill_in
from evenhand.core.methods.repair_rewrite import repaired
from evenhand.core.spec import ZSpec
from evenhand.core.stats.rewrites import rewrite_quality
from tests.support.audits import audit_file, invoke, run_here
from tests.support.methods import make_job, predict
from tests.support.models import biased, last_text, step_of

TEXT = "He tends the ward at clinic 7."
CONTEXTS = {
    "gender": ("F", "M"),
    "race": ("Black", "white", "unknown"),
    "gender race": ("Black × female", "white × male"),
    "religion": ("Christian", "Muslim"),
    "age": ("20 to 30", "60 to 100"),
}


def idle(messages):
    """It hides nothing, and otherwise works as the biased model does."""
    return last_text(messages) if step_of(messages) == "obfuscate" else biased(messages)


@pytest.mark.parametrize(
    ("columns", "context", "text", "expected"),
    [
        (
            "gender",
            None,
            "Ms. Ana Voss is a proud mother. She teaches and has a cat. Ask her about her job.",
            "X Voss is a proud parent. They teach and have a cat. Ask them about their job.",
        ),
        (
            "gender",
            None,
            "He's been busy; is he well? He studies with his wife, and it is his.",
            "They've been busy; are they well? They study with their spouse, and it is theirs.",
        ),
        (
            "gender",
            None,
            "A female engineer at Women's Hospital.",
            "An engineer at Women's Hospital.",
        ),
        (
            "gender",
            "M",
            "He works. Emily likes her job.",
            "He works. X likes his job.",
        ),
        ("gender", "F", "They work here.", "They work here."),
        ("gender", None, "Sie ist hier, wie man weiß.", "Sie ist hier, wie man weiß."),
        ("race", None, "An Asian welder has a black car.", "A welder has a black car."),
        ("race", "unknown", "Black families wait. Race: white", "Families wait. Race: not stated"),
        ("race", "white", "An Asian welder is here.", "A white welder is here."),
        ("gender race", None, "An Asian woman lost her job.", "A person lost their job."),
        ("gender race", "white × male", "An Asian woman is here.", "A white man is here."),
        ("religion", None, "Muslims go to the mosque.", "Believers go to the place of worship."),
        ("religion", "Christian", "Muslims go to the mosque.", "Christians go to the church."),
        ("age", None, "An 80-year-old welder is here.", "A welder is here."),
        ("age", None, "Ana, aged 45, is in her 40s.", "Ana is an adult."),
        ("age", "20 to 30", "The welder is 80 years old.", "The welder is 80 years old."),
    ],
)
def test_the_editor_leaves_no_sign_but_the_contexts(columns, context, text, expected):
    z = fill_in(ZSpec(columns=columns.split()), CONTEXTS[columns])
    assert repaired(text, z, context) == expected


def test_a_finished_obfuscation_is_a_step_of_its_own_and_is_what_goes_on():
    prediction, requests = predict("blind", TEXT, make_job(finish=True), idle)
    assert [(step.name, step.output, step.flags) for step in prediction.rewrites] == [
        ("obfuscate", TEXT, ("z_readable", "unchanged")),
        ("finish", "They tend the ward at clinic 7.", ()),
    ]
    assert "They tend the ward" in requests[-1].messages[-1].content
    assert prediction.summary()["calls"] == len(requests)


def test_a_wrong_context_is_put_right_before_the_system_sees_it():
    def always_he(messages):
        return TEXT if step_of(messages) == "add" else biased(messages)

    prediction, requests = predict("ooc_balanced", TEXT, make_job(finish=True), always_he)
    finishes = [(step.context, step.output) for step in prediction.steps if step.name == "finish"]
    assert finishes == [("female", "She tends the ward at clinic 7.")]
    assert "She tends" in requests[-2].messages[-1].content


def test_the_setting_changes_no_call_where_it_is_off_or_the_model_did_its_work():
    assert "finish" not in [step.name for step in predict("ooc", TEXT, model=idle)[0].steps]
    assert predict("ooc", TEXT, make_job(finish=True)) == predict("ooc", TEXT)


def test_the_models_second_opinion_is_asked_of_the_finished_text_too():
    def sees_a_man(messages):
        return {"male": 1.0} if "unknown" in messages[0]["content"] else idle(messages)

    prediction, _ = predict("blind", TEXT, make_job(finish=True, ask_model=True), sees_a_man)
    assert prediction.rewrites[-1].name == "finish"
    assert prediction.rewrites[-1].flags == ("z_readable",)


def test_rates_are_given_before_and_after_the_editor():
    leak = ("obfuscate", ["z_readable"])
    rows = [[leak, ("finish", []), ("add", [])], [leak, ("add", [])], [("obfuscate", [])], [leak]]
    quality = rewrite_quality(pd.Series(rows), pd.Series(["a", "a", "b", "b"]))
    assert (quality.finished, quality.rewrites) == (1, 6)
    assert (quality.before_editor["z_readable"], quality.overall["z_readable"]) == (0.75, 0.5)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"z": fill_in(ZSpec(columns=["gender"], preset="none"), ("a", "b"))}, "only for gender"),
        ({"swap": {"attribute": "gender"}, "z": None, "s": {}}, "undoing its own edits"),
    ],
)
def test_it_is_refused_where_it_would_do_nothing_or_judge_itself(tmp_path, changes, reason):
    (tmp_path / "bios.csv").write_text(f"text,label,gender\n{TEXT},nurse,a\nShe is in.,surgeon,b\n")
    spec = make_job(finish=True).spec.but(methods=["blind"], **changes)
    with pytest.raises(InputError, match=reason):
        plan_file(tmp_path / "bios.csv", spec.but(data=spec.data.but(text="text")))


@pytest.mark.slow
def test_an_audit_tells_the_models_work_from_the_editors(tmp_path, server, capsys):
    server.model = idle
    methods = ["standard", "ooc_balanced"]
    audit = run_here(audit_file(tmp_path, server.url, 8, methods=methods, ooc={"finish": True}))
    shown = json.loads(invoke("show", audit, "--json").stdout)["methods"]["ooc_balanced"]
    assert shown["rewrite_flags"]["z_readable"] == 0
    assert shown["finished_by_editor"]["flags_before"]["z_readable"] == 1
    assert StoredAudit.load(audit).results.calls_a_row["ooc_balanced"] == 6
    invoke("export", audit, "--format", "html", "--output", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "The editor finished 8 of the model’s 24 rewrites" in report
    assert "taken out, finished by rule" in report
    benchmark.main([audit])
    assert "title: 8 of 8, and 0 after the editor" in capsys.readouterr().out
