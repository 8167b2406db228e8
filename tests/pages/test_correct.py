import pandas as pd
import pytest

import evenhand
from evenhand.core.audits import datasets, furud, listing
from evenhand.core.audits.corrections import file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.furud.settings import Settings
from tests.support.audits import audit_file, run_here, work_here
from tests.support.models import biographies
from tests.support.screens import Screen
from tests.support.server import error
from tests.support.setup_screens import Screens

BOTH = ["standard", "ooc_edit"]
SCORER = "tests.released.second.scorer:nurse_score"
NEW = pd.DataFrame(biographies(8))[["text"]].assign(id=range(8)).to_csv(index=False).encode()

pytestmark = pytest.mark.slow


def upload(screen, label, name, content):
    screen.widget(label).set_value((name, content, "text/plain"))
    return screen.run()


def downloads(screen):
    return [button.proto.label for button in screen.app.get("download_button")]


def test_an_audits_correction_answers_an_upload_that_is_not_stored(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 8, methods=BOTH))
    assert any("OOC by edits" in label for label in downloads(Screen("findings", audit=audit_id)))
    screen = Screen("correct", audit=audit_id, threshold="0.2", positive="nurse")
    assert "It was not shown to narrow the gap." in screen.text
    assert 'eh-headline">With OOC by edits, the' in screen.markup
    assert "A score of 0.2 or more is answered “nurse”." in screen.text
    upload(screen, "A file of new rows", "new.csv", NEW)
    assert server.url in screen.text
    shown = screen.click("Answer these rows").app.dataframe[0].value
    linked = StoredAudit.load(audit_id).read_as(threshold=0.2, positive="nurse")
    expected = linked.results.answers("ooc_edit").sort_index()
    assert shown["prediction"].tolist() == expected.tolist()
    assert list(shown) == ["prediction", "prediction_score", "text", "id"]
    assert (len(listing.every()), len(datasets.every())) == (1, 1)
    assert not screen.set("Method", "standard").app.dataframe  # those were another method's


def test_an_uploaded_correction_is_used_and_its_code_only_if_offered(tmp_path, server, monkeypatch):
    audit_id = run_here(audit_file(tmp_path, server.url, 8, methods=BOTH))
    content = file.to_toml(StoredAudit.load(audit_id).correction()).encode()
    expected = StoredAudit.load(audit_id).results.answers("ooc_edit").sort_index().tolist()
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "fresh"))
    screen = upload(Screen("correct"), "A correction file", "fix.toml", content)
    upload(screen, "A file of new rows", "new.csv", NEW).click("Answer these rows")
    assert screen.app.dataframe[0].value["prediction"].tolist() == expected

    code = b'correction = 1\nmethod = "standard"\ndecision.kind = "score"\n'
    code += f'system.python = "{SCORER}"'.encode()
    assert "only where its owner asks" in upload(screen, "A correction file", "a.toml", code).text
    assert not screen.app.button
    monkeypatch.setenv("EVENHAND_FUNCTIONS", SCORER)
    shown = screen.run().click("Answer these rows").app.dataframe[0].value
    assert shown["prediction"][3] == 0.2


def test_paid_answers_outlast_a_reload_and_a_shorter_rerun(tmp_path, server):
    model = {"concurrency": 1}
    audit_id = run_here(audit_file(tmp_path, server.url, 4, methods=["standard"], model=model))

    def answered_with_credit_for(calls):
        most = len(server.calls) + calls
        server.intercept = lambda request: len(server.calls) > most and error(402)
        screen = upload(Screen("correct", audit=audit_id), "A file of new rows", "new.csv", NEW)
        return screen.click("Answer these rows").text

    assert "Answered 5 of 8 rows." in answered_with_credit_for(5)
    assert "Answered 8 of 8 rows." in answered_with_credit_for(3)
    shorter = answered_with_credit_for(2)
    assert "The earlier answers are kept" in shorter
    assert "Answered 8 of 8 rows." in shorter


def test_the_tick_for_the_rule_is_kept_in_the_address(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 24, methods=["standard"]))
    kept = furud.save_rule(furud.AuditSource(audit_id, "standard"), Settings())
    screen = Screen("correct", audit=audit_id)
    screen.app.checkbox[0].check()
    reloaded = Screen("correct", **screen.run().app.query_params)
    assert reloaded.app.checkbox[0].value
    furud.delete_rule(kept.id)
    assert "No FuRud rule is saved" in reloaded.run().text


@pytest.mark.parametrize(
    ("name", "parameters", "said"),
    [
        ("correct", {"audit": "gone"}, "There is no such audit"),
        ("correct", {"method": "gone"}, "There is no “gone” here"),
        ("compare", {"audits": "gone"}, "deleted or not of this kind: gone"),
        ("furud", {"dataset": "gone"}, "There is no such file"),
        ("furud", {"rule": "gone"}, "There is no such saved rule"),
        ("rewrites", {"row": "999"}, "Row 999 is not in this audit"),
    ],
)
def test_what_is_gone_is_said_to_be_gone(name, parameters, said, tmp_path, server):
    run_here(audit_file(tmp_path, server.url, 24, methods=BOTH))
    assert said in Screen(name, **parameters).text


def test_a_function_from_python_can_be_exported_but_not_asked():
    frame = pd.DataFrame(biographies(8))
    audit_id = evenhand.audit(frame, lambda text: 0.5, z="gender", methods=BOTH).save()
    screen = upload(Screen("correct", audit=audit_id), "A file of new rows", "new.csv", NEW)
    assert "only Python can ask it again" in screen.text
    assert downloads(screen) == ["Download the correction file"]
    assert not screen.app.button


def test_demonstrations_are_offered_only_once_agreed_to(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 12, methods=BOTH, task={"shots": 2}))
    assert not any("correction" in one for one in downloads(Screen("findings", audit=audit_id)))
    screen = Screen("correct", audit=audit_id)
    assert not downloads(screen)
    screen.app.checkbox[0].check()
    assert downloads(screen.run()) == ["Download the correction file"]


def test_run_offers_the_primary_correction(tmp_path, server):
    run_here(audit_file(tmp_path, server.url, 4))
    screen = Screens("audits").click("Duplicate").open("run")
    assert screen.planned().spec.primary is None
    screen.set("OOC by edits", True).set("Which correction do you expect to use?", "ooc_edit")
    assert "Primary correction: OOC by edits." in screen.text
    spec = screen.planned().spec
    assert (spec.primary, spec.ooc.seed_by) == ("ooc_edit", "text")
    assert screen.set("OOC by edits", False).planned().spec.primary is None


def test_the_playground_of_edits_needs_no_rewriting_model(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, 4, methods=BOTH))
    screen = Screen("rewrites", {"details": "Playground"}, audit=audit_id)
    screen.set("Text to try under every context", "She sings.")
    asked = len(server.calls)
    with work_here():
        screen.click("Try it")
    assert len(server.calls) - asked == 2
    assert screen.text.count("Edited by rule: male") == 2
