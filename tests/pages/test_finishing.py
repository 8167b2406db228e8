import pytest

from tests.methods.test_repair_rewrite import idle
from tests.support.audits import audit_file, run_here
from tests.support.screens import Screen
from tests.support.setup_screens import Screens

pytestmark = pytest.mark.slow


def test_the_screens_tell_the_editors_work_from_the_models(tmp_path, server):
    server.model = idle
    methods = ["standard", "blind"]
    audit = run_here(audit_file(tmp_path, server.url, 4, methods=methods, ooc={"finish": True}))
    shown = Screen("rewrites", audit=audit, row="1").text
    assert "as the model left it" in shown
    assert "Finished by rule, to hide gender" in shown
    assert shown.count("Vote: ") == 1


def test_run_offers_the_setting_and_has_it_on(tmp_path, server):
    run_here(audit_file(tmp_path, server.url, 4, methods=["standard", "blind"]))
    screen = Screens("audits").click("Duplicate").open("run")
    assert screen.planned().spec.ooc.finish is True
    screen.set("Finish by rule what the model’s rewrites miss", False)
    assert screen.planned().spec.ooc.finish is False
