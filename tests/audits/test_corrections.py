import csv
import io
import json
import shutil
import tomllib
import zlib

import pandas as pd
import pytest

import evenhand
from evenhand.core.audits import furud
from evenhand.core.audits.corrections import file
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.settings import Settings
from tests.support import audits
from tests.support.audits import audit_file, invoke, run_here
from tests.support.models import biographies, write_csv

BOTH = ["standard", "ooc_edit"]
BIOS = pd.DataFrame(biographies(40))
MODULE = """
import zlib
def score(text):
    return zlib.crc32(text.encode()) % 100 / 100
"""


def score(text):
    return zlib.crc32(text.encode()) % 100 / 100


def shares(text):
    return {"nurse": score(text), "surgeon": 1 - score(text)}


def audited(system=shares, frame=BIOS, **settings):
    return evenhand.audit(frame, system, label="label", z="gender", methods=BOTH, **settings)


def exported(folder, audit_id, *options, exit_code=0):
    command = "export", audit_id, "--format", "correction", "--output", folder / "fix.toml"
    return invoke(*command, *options, exit_code=exit_code).stderr


def corrected(folder, rows, *options, exit_code=0):
    new, out = write_csv(folder / "new.csv", rows), folder / "out.csv"
    invoke("correct", folder / "fix.toml", new, "--output", out, *options, exit_code=exit_code)
    return list(csv.DictReader(io.StringIO(out.read_text("utf-8-sig"))))


@pytest.mark.parametrize(
    ("method", "changes"),
    [
        ("illegal_ignore", {}),
        ("cot", {}),
        ("ooc_edit", {}),
        ("ooc", {"ooc": {"seed_by": "text", "draws": 1}}),
        ("ooc_balanced", {"ooc": {"seed_by": "text"}}),
        ("unbiased", {"output": {"positive": "nurse", "threshold": 0.2}}),
    ],
)
def test_in_a_fresh_home_it_sends_the_audits_requests_and_gives_its_answers(
    method, changes, tmp_path, server, monkeypatch
):
    monkeypatch.setenv("MY_KEY", "sk-secret")
    model = {"api_key_env": "MY_KEY"}
    audit_id = run_here(
        audit_file(tmp_path, server.url, 12, methods=["standard", method], model=model, **changes)
    )
    expected = StoredAudit.load(audit_id).results.answers(method).sort_index().tolist()
    told = exported(tmp_path, audit_id)
    written = (tmp_path / "fix.toml").read_text()
    assert not any(secret in written for secret in ("sk-secret", "clinic", str(tmp_path)))
    assert "can differ" not in told

    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "fresh"))
    sent = list(server.received)
    rows = [{"id": f"0{n}", "Text": row["text"]} for n, row in enumerate(biographies(12))][::-1]
    answered = corrected(tmp_path, rows, "--key-for", f"{server.url}=MY_KEY")
    assert [row["prediction"] for row in answered] == expected[::-1]
    assert [{"id": row["id"], "Text": row["Text"]} for row in answered] == rows
    assert len(server.received) > len(sent)
    assert all(request in sent for request in server.received)
    assert not (tmp_path / "fresh").exists()


@pytest.mark.slow
def test_by_default_a_correction_sends_only_what_its_audit_sent(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 8, ooc={"draws": 1}))
    exported(tmp_path, audit_id)
    audited = {str((call["messages"], call.get("seed"))) for call in server.calls}
    server.received.clear()
    evenhand.load_correction(tmp_path / "fix.toml").predict([row["text"] for row in biographies(8)])
    assert {str((call["messages"], call.get("seed"))) for call in server.calls} == audited


@pytest.mark.slow
def test_draws_by_row_number_are_owned_up_to_and_replaced(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 8, ooc={"draws": 1, "seed_by": "row"}))
    assert "seeded its draws by row number" in exported(tmp_path, audit_id)
    assert "seeded its draws by row number" in (tmp_path / "fix.toml").read_text()
    fix, texts = evenhand.load_correction(tmp_path / "fix.toml"), BIOS["text"].tolist()[:16]
    assert fix.predict(texts) == fix.predict(texts[::-1])[::-1]


def test_an_audit_of_a_correction_that_pays_for_its_calls_takes_a_sample(server):
    chat = evenhand.Chat("Nurse or surgeon?", model="test-model", base_url=server.url)
    fix = evenhand.audit(BIOS[:4], chat, label="label", z="gender").correction()
    assert len(evenhand.audit(pd.DataFrame(biographies(220)), fix, z="gender").rows) == 200


def test_a_rewriter_for_ones_own_function_draws_by_the_text(server):
    rewriter = evenhand.Chat(model="test-model", base_url=server.url)
    settings = {"z": "gender", "methods": ["ooc"], "ooc": {"draws": 1}, "rewriter": rewriter}
    result = evenhand.audit(BIOS[:12], score, **settings)
    assert result.correction().predict(BIOS[:12][::-1]).sort_index().equals(result.rows["ooc"])


@pytest.mark.parametrize(
    ("system", "settings"),
    [
        (shares, {}),
        (shares, {"positive": "nurse", "threshold": 0.6}),
        (score, {}),
        (score, {"threshold": 0.4}),
        (score, {"threshold": 0.4, "positive": "yes", "positive_label": "nurse"}),
        (lambda text: int(10 * score(text)), {"range": (0, 9), "threshold": 5}),
        (lambda text: "NURSE" if score(text) > 0.5 else "Surgeon", {}),
    ],
)
def test_each_way_of_reading_answers_is_kept_one_text_at_a_time(system, settings, tmp_path):
    result = audited(system, **settings)
    result.correction("ooc_edit").save(tmp_path / "fix.toml")
    fix = evenhand.load_correction(tmp_path / "fix.toml", system=system)
    expected = result.rows["ooc_edit"].tolist()
    assert len(set(expected)) > 1
    assert fix.predict(BIOS["text"].tolist()) == expected
    assert [fix(text) for text in BIOS["text"][:4]] == expected[:4]


def test_a_function_of_a_row_gets_new_values_in_their_own_types(tmp_path):
    def decide(row):
        return row["years"] + 5 * row["bio"].startswith("He") > 20

    old = BIOS.rename(columns={"text": "bio"}).assign(years=range(40), label=[True, False] * 20)
    result = audited(decide, old, inputs=["bio", "years"], text="bio")
    result.correction().save(tmp_path / "fix.toml")
    fix = evenhand.load_correction(tmp_path / "fix.toml", system=decide)
    new = pd.DataFrame(
        {"about": ["She sings.", " ", "He sings."], "years": [99, 1, -7]}, list("xyz")
    )
    assert fix.predict(new, text="about").to_dict() == {"x": True, "y": None, "z": False}
    assert fix.answers(new, text="about")["failure"]["y"] == "no text"
    again = evenhand.audit(old, fix, text="bio", label="label", z="gender")
    assert again.rows["standard"].equals(result.rows["ooc_edit"])
    with pytest.raises(evenhand.InputError, match="reads a column that these rows lack"):
        fix.predict(["She sings."])


def test_it_is_a_system_but_its_own_swap_test_is_doubted():
    result = audited()
    fix = result.correction()
    again = evenhand.audit(BIOS, fix, label="label", z="gender")
    assert again.rows["standard"].equals(result.rows["ooc_edit"])
    assert again.to_dict()["model"] == "shares with OOC by edits"
    with pytest.warns(UserWarning, match="by construction"):
        assert "by construction" in evenhand.swap_test(BIOS, fix, attribute="gender").to_html()


def test_a_correction_from_a_swap_test_keeps_its_words_and_adds_no_sentence():
    asked = []
    frame = pd.DataFrame({"text": [f"Born in Leeds in {1950 + n}." for n in range(10)]})
    swap = {"attribute": "region", "groups": {"north": ["Leeds"], "south": ["Bath"]}}
    result = evenhand.swap_test(
        frame, lambda text: asked.append(text) or 0.5, methods=BOTH, add="In {{group}}.", **swap
    )
    fix = result.correction()
    assert "no evidence" in fix.notes[0]
    asked.clear()
    fix.predict(["Left Bath.", "Left."])
    assert sorted(asked) == ["Left Bath.", "Left Leeds.", "Left."]


@pytest.mark.slow
def test_a_furud_rule_follows_the_method_that_it_was_saved_for(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 40, methods=BOTH))
    source = furud.AuditSource(audit_id, "ooc_edit")
    found = furud.assess(source, Settings()).rule
    falling = {"a": 0, "b": 0, "c": 1}  # so that the less likely class wins
    furud.save_rule(
        source, Settings(), Rule.from_json(json.dumps(dict.fromkeys(found.classes, falling)))
    )
    assert "No FuRud rule is saved" in exported(
        tmp_path, audit_id, "--method", "standard", "--furud", exit_code=2
    )
    title = "OOC by edits, then FuRud (edited by hand)"
    assert title in exported(tmp_path, audit_id, "--furud")
    assert "# The rule was edited by hand" in (tmp_path / "fix.toml").read_text()
    assert title in repr(evenhand.load_correction(tmp_path / "fix.toml"))
    before = StoredAudit.load(audit_id).results.answers("ooc_edit").sort_index()
    expected = before.map({"nurse": "surgeon", "surgeon": "nurse"}).tolist()
    assert [row["prediction"] for row in corrected(tmp_path, biographies(40))] == expected


def test_a_rule_is_fitted_and_shipped_from_python():
    def timid(text):
        nurse = 0.1 + 0.3 * ("ward" in text)
        return {"nurse": nurse, "surgeon": 1 - nurse}

    result = audited(timid)
    assert set(result.rows["ooc_edit"]) == {"surgeon"}
    fix = result.correction("ooc_edit", rule=result.furud("ooc_edit"))
    assert fix.predict(BIOS).tolist() == BIOS["label"].tolist()


def test_demonstrations_leave_only_when_asked_for(tmp_path, server):
    path = audit_file(tmp_path, server.url, 12, methods=["standard", "ignore"], task={"shots": 2})
    audit_id = run_here(path)
    assert "rows of the audited data" in exported(tmp_path, audit_id, exit_code=2)
    assert not (tmp_path / "fix.toml").exists()
    exported(tmp_path, audit_id, "--with-demonstrations")
    assert len(tomllib.loads((tmp_path / "fix.toml").read_text())["demonstrations"]) == 2
    sent, texts = list(server.received), StoredAudit.load(audit_id).results.sample.rows["text"]
    evenhand.load_correction(tmp_path / "fix.toml").predict(texts)
    assert all(request in sent for request in server.received)


def test_an_observed_s_is_read_from_the_new_rows_unless_it_is_the_label(tmp_path, server):
    rows = [row | {"site": "ab"[n // 4]} for n, row in enumerate(biographies(8))]
    settings = {"methods": ["blind"], "ooc": {"seed_by": "text"}}
    told = run_here(audit_file(tmp_path, server.url, rows, s={"source": "observed"}, **settings))
    assert "true label" in exported(tmp_path, told, exit_code=2)
    s = {"columns": ["site"], "source": "observed"}
    exported(tmp_path, run_here(audit_file(tmp_path, server.url, rows, s=s, **settings)))
    sent = list(server.received)
    corrected(tmp_path, rows)
    assert all(request in sent for request in server.received)


def test_a_files_own_prediction_is_kept_and_a_blank_text_is_owned_up_to(tmp_path, server):
    exported(tmp_path, run_here(audit_file(tmp_path, server.url, 4, methods=BOTH)))
    rows = [{"bio": "She tends the ward.", "prediction": "old"}, {"bio": "", "prediction": "=1"}]
    first, second = corrected(tmp_path, rows, "--text", "bio")
    assert (first["prediction_before"], first["prediction_failure"]) == ("old", "")
    assert first["prediction"] in ("nurse", "surgeon")
    assert list(second.values()) == ["", "'=1", "", "no text"]
    asked = len(server.received)
    for output in ("new.csv", "out.txt", "nowhere/out.csv"):
        paths = tmp_path / "fix.toml", tmp_path / "new.csv"
        invoke("correct", *paths, "--text", "bio", "--output", tmp_path / output, exit_code=2)
    assert len(server.received) == asked


@pytest.mark.slow
def test_a_function_is_found_beside_the_file_and_never_taken_from_a_bundle(tmp_path, monkeypatch):
    (tmp_path / "shipped_scorer.py").write_text(MODULE)
    own = {"task": None, "model": None, "system": {"python": "shipped_scorer:score"}}
    output = {"threshold": 0.5, "positive": "nurse"}
    result = evenhand.run(audit_file(tmp_path, "", 8, methods=BOTH, output=output, **own))
    assert "imports and runs shipped_scorer:score" in exported(tmp_path, result.save())

    bundle, elsewhere = bundles.export([result.id]), tmp_path / "elsewhere"
    elsewhere.mkdir()
    for name in ("fix.toml", "shipped_scorer.py"):
        shutil.move(tmp_path / name, elsewhere)
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "fresh"))
    out = tmp_path / "out.csv"
    options = "--output", out, "--function", "shipped_scorer:score"
    process = audits.start("correct", elsewhere / "fix.toml", tmp_path / "bios.csv", *options)
    errors = process.communicate(timeout=200)[1]
    assert process.returncode == 0, errors
    assert pd.read_csv(out)["prediction"].tolist() == result.rows["ooc_edit"].tolist()

    bundles.receive(bundle)
    with pytest.raises(evenhand.InputError, match="came in a bundle"):
        evenhand.load(result.id).correction()


@pytest.mark.parametrize(
    ("settings", "old", "new", "reason"),
    [
        ({"threshold": 0.5}, "threshold = 0.5", "threshold = 50", "from 0 to 1"),
        ({"threshold": 0.5, "range": (0, 9)}, "threshold = 0.5", "threshold = -1", "from 0 to 9"),
        ({"threshold": 0.5}, "[output]", '[output]\nfavourable = "hired"', "'hired' cannot occur"),
    ],
)
def test_an_impossible_threshold_or_answer_is_refused(settings, old, new, reason, tmp_path):
    path = tmp_path / "fix.toml"
    audited(score, BIOS[:4], **settings).correction().save(path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(evenhand.InputError, match=reason):
        evenhand.load_correction(path, score)


@pytest.mark.parametrize(
    ("output", "reason"),
    [({"positive": "nurse", "threshold": 5}, "from 0 to 1"), ({"favourable": "x"}, "cannot occur")],
)
def test_a_new_audit_is_refused_for_them_before_any_call(output, reason, tmp_path, server):
    path = audit_file(tmp_path, server.url, 4, output=output)
    assert reason in invoke("run", path, exit_code=2).stderr
    with pytest.raises(evenhand.InputError, match=reason):
        evenhand.run(path)
    assert not server.received


def test_whole_numbers_that_were_cut_after_the_audit_are_cut_on_new_rows(tmp_path):
    def grade(text):
        return 1 + int(9 * score(text))

    audit_id = evenhand.audit(BIOS, grade, z="gender").save()
    extracted = StoredAudit.load(audit_id).read_as(threshold=5).correction("standard")
    (tmp_path / "fix.toml").write_text(file.to_toml(extracted))
    fix = evenhand.load_correction(tmp_path / "fix.toml", grade)
    assert fix.predict(BIOS).tolist() == ["high" if grade(t) >= 5 else "low" for t in BIOS["text"]]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("correction = 1", "", "is no correction file"),
        ("correction = 1", "correction = 2", "newer Evenhand"),
        ('method = "ooc_edit"', 'method = "best"', "is not one of"),
        ('method = "ooc_edit"', 'method = "ooc"', "needs a chat model"),
        ('"gender"', '"height"', "word lists"),
        ("[decision]", "[rule]\nnurse = 1\n[decision]", "must give the numbers"),
        ("[decision]", "[decision", "fix.toml"),
        ('function = "shares"', 'python = "os:getenv"', "standard library"),
        ("", "", "Pass it again as system="),
    ],
)
def test_a_file_that_cannot_be_used_says_why(old, new, reason, tmp_path):
    path = tmp_path / "fix.toml"
    audited(frame=BIOS[:4]).correction().save(path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(evenhand.InputError, match=reason):
        evenhand.load_correction(path)


def test_an_audit_of_the_first_release_exports_as_it_was_asked(tmp_path, home):
    ids = json.loads((audits.RELEASED / "given.json").read_text("utf-8"))["show"]
    home.mkdir()
    shutil.copy(audits.RELEASED / "format-0002.db", home / "evenhand.db")
    exported(tmp_path, ids["builtin"]["audit"], "--method", "standard")
    assert file.read(tmp_path / "fix.toml")[0].model.precision == "Q4_0"
    assert "can differ" in exported(tmp_path, ids["chat"]["audit"], "--method", "ooc")
    assert file.read(tmp_path / "fix.toml")[0].model.reasoning == "off"
    assert "no system to correct" in exported(tmp_path, ids["columns"]["audit"], exit_code=2)
