"""What the first release stored still opens, and what was written against it still works."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

from evenhand.core.audits import furud
from evenhand.core.audits.estimate import estimate
from evenhand.core.audits.exchanges import prompt_of
from evenhand.core.audits.notices import notices
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.engine.keys import call_key
from evenhand.core.records import Message, Request
from evenhand.core.spec import DEFAULT_PRECISION, ModelSpec
from tests.released.comparing import assert_keeps, install, lines_of, printed
from tests.support.audits import invoke

HERE = Path(__file__).parent / "first"
GIVEN = json.loads((HERE / "given.json").read_text("utf-8"))
IDS = {kind: document["audit"] for kind, document in GIVEN["show"].items()}


@pytest.fixture
def released(home):
    install(HERE / "format-0002.db", home)


def test_a_cache_key_is_the_released_one():
    model = ModelSpec(name="test-model", base_url="http://127.0.0.1:18431/v1")
    request = Request((Message("user", "Nurse or surgeon? é"),), 35, 0.7, 12, ("nurse", "surgeon"))
    assert call_key(model.identity, request) == (
        "49bcce81bb9800313cff9f7db414c8d2a417fe01ce2722b60de0e5bbbdc7b94e"
    )


def test_the_first_format_opens_with_its_audit(home):
    install(HERE / "format-0001.db", home)
    then = json.loads((HERE / "format-0001.json").read_text("utf-8"))
    assert_keeps(printed("show", then["audit"]), then)
    assert (home / "backup-format-0001.db").exists()


@pytest.mark.slow
@pytest.mark.usefixtures("released")
def test_the_database_opens_whole():
    for kind, audit_id in IDS.items():
        assert_keeps(printed("show", audit_id), GIVEN["show"][kind])
    assert_keeps(printed("list"), GIVEN["list"])
    assert_keeps(printed("datasets"), GIVEN["datasets"])
    assert_keeps(printed("furud", "--audit", IDS["chat"]), GIVEN["furud"])
    assert StoredAudit.load(IDS["chat"]).reviews()["ooc", 2].note == "It changed the clinic."
    assert furud.latest_rule(IDS["chat"]).rule.to_dict() == json.loads(
        (HERE / "rule.json").read_text()
    )
    for audit_id in IDS.values():
        for row in range(24):
            for made in StoredAudit.load(audit_id).predictions_for(row).values():
                assert all(prompt_of(step.call) for step in made.steps)


@pytest.mark.slow
@pytest.mark.usefixtures("released")
@pytest.mark.parametrize("kind", ["chat", "builtin"])
def test_a_stored_audit_names_its_defaults_and_replays_with_no_call(kind, tmp_path):
    shutil.copy(HERE / "bios.csv", tmp_path)
    invoke("export", IDS[kind], "--format", "toml", "--output", tmp_path / "audit.toml")
    again = printed("run", tmp_path / "audit.toml", "--reuse")
    assert again["calls"]["sent"] == 0
    assert_keeps(again["methods"], GIVEN["show"][kind]["methods"])


@pytest.mark.usefixtures("released")
def test_stored_audits_keep_their_defaults_and_new_ones_get_todays():
    chat, builtin = (
        StoredAudit.load(IDS[kind]).extension(None).spec for kind in ("chat", "builtin")
    )
    assert (chat.model.reasoning, chat.ooc.seed_by, chat.ooc.finish) == ("off", "row", False)
    assert builtin.model.precision == "Q4_0"

    chat, builtin = (read_audit_file(HERE / name).spec for name in ("audit.toml", "builtin.toml"))
    assert (chat.model.reasoning, chat.ooc.seed_by, chat.ooc.finish) == (None, "text", True)
    assert builtin.model.precision == DEFAULT_PRECISION
    assert "Reasoning is left as the server has it" in " ".join(notices(chat))

    exported = read_audit_file(HERE / "exported.toml").spec.ooc
    assert (exported.seed_by, exported.finish) == ("row", False)


@pytest.mark.parametrize("name", ["biographies", "decisions"])
def test_a_bundle_keeps_its_weights_its_seeds_and_its_calls(name):
    (arrival,) = bundles.receive((HERE / f"{name}.evenhand").read_bytes())
    planned = StoredAudit.load(arrival.audit).extension(None)
    assert (planned.spec.model.precision, planned.spec.ooc.finish) == ("Q4_0", False)
    assert estimate(planned).calls == 0


@pytest.mark.usefixtures("released")
@pytest.mark.parametrize("kind", ["chat", "columns"])
def test_exports_keep_their_columns_in_place(kind, tmp_path):
    invoke("export", IDS[kind], "--format", "csv", "--output", tmp_path / "rows.csv")
    then = lines_of(HERE / f"{kind}-rows.csv")
    assert [line[: len(then[0])] for line in lines_of(tmp_path / "rows.csv")] == then


@pytest.mark.slow
@pytest.mark.usefixtures("released")
def test_the_other_exports_keep_their_keys(tmp_path):
    for form in ("jsonl", "toml", "html", "bundle"):
        invoke("export", IDS["chat"], "--format", form, "--output", tmp_path / form)
    first = (tmp_path / "jsonl").read_text().splitlines()[0]
    # A call's id names the model's settings, which gain `reasoning = "off"` in the upgrade.
    now, then = (
        json.loads(re.sub(r'"call": ?"\w+"', '"call": ""', line))
        for line in (first, json.dumps(GIVEN["first_jsonl_row"]))
    )
    assert_keeps(now, then)
    now, then = (path.read_text("utf-8") for path in (tmp_path / "toml", HERE / "exported.toml"))
    assert_keeps(tomllib.loads(now), tomllib.loads(then))


def test_the_bundle_imports_whole():
    assert_keeps(printed("import", HERE / "colleague.evenhand"), GIVEN["import"])
    assert_keeps(printed("show", IDS["imported"]), GIVEN["show"]["imported"])
    assert StoredAudit.load(IDS["imported"]).reviews()["blind", 1].mark == "good"
    assert furud.latest_rule(IDS["imported"])


def test_the_rule_corrects_a_file_as_it_did(tmp_path):
    invoke("apply", HERE / "rule.json", HERE / "decisions.csv", "--output", tmp_path / "out.csv")
    assert lines_of(tmp_path / "out.csv") == lines_of(HERE / "applied.csv")


@pytest.mark.slow
def test_commands_on_files_print_what_they_did():
    assert_keeps(printed("inspect", HERE / "decisions.csv"), GIVEN["inspect"])
    planned, then = printed("run", HERE / "audit.toml", "--dry-run"), GIVEN["dry_run"]
    for guess in ("estimate", "calls"):  # these may improve, and depend on what is stored
        assert planned[guess].keys() >= then[guess].keys()
    assert_keeps(planned, then | {"estimate": {}, "calls": {}})
