"""The choice of a server, and of its reasoning, on the Run screen."""

import pytest

from evenhand.core.audits import listing
from tests.support.audits import audit_file, run_here, work_here
from tests.support.screens import Screen

pytestmark = pytest.mark.slow


def audited(folder, server):
    return listing.current(run_here(audit_file(folder, server.url, 4, methods=["standard"])))


def duplicate():
    return Screen("audits").click("Duplicate").open("run")


def test_the_last_server_is_offered(tmp_path, server):
    audited(tmp_path, server)
    screen = duplicate().set("Model", "Built-in model").set("Model", "My own server")
    assert screen.widget("Base URL").value == ""
    screen.app.button(key="model-last").click()
    filled = [screen.run().widget(label).value for label in ("Base URL", "Model name")]
    assert filled == [server.url, "test-model"]


def test_reasoning_is_turned_off_only_when_chosen(tmp_path, server):
    audited(tmp_path, server)
    screen = duplicate()
    assert "Reasoning is left as the server has it" in screen.text
    assert "Reasoning is turned off" in screen.set("Reasoning", "off").text
    with work_here():
        screen.click("Start the audit")
    assert [call.get("reasoning_effort") for call in server.calls] == [None] * 4 + ["none"] * 4
