"""An audit that a release left unfinished ends as it would have, and pays for no call twice."""

import json
from pathlib import Path

import pytest

from evenhand.core.audits.stored import StoredAudit
from tests.released.comparing import assert_keeps, install, printed
from tests.support.audits import work_here

HERE = Path(__file__).parent
FILES = {
    "first": ("unfinished.db", "unfinished.json"),
    "second": ("format-0003.db", "given.json"),
}


@pytest.mark.parametrize(
    ("release", "kind"),
    [("first", "chat"), ("second", "chat"), ("second", "service"), ("second", "function")],
)
def test_an_unfinished_audit_resumes(release, kind, home, server):
    database, document = (HERE / release / name for name in FILES[release])
    given = json.loads(document.read_text("utf-8"))
    before, after = given["unfinished"][kind], given["resumed"][kind]
    install(database, home)

    with work_here():
        StoredAudit.load(before["audit"]).resume({"scorer:nurse_score": str(HERE / "second")})

    shown = printed("show", before["audit"])
    assert shown["status"] == "finished"
    assert shown["calls"]["sent"] == after["calls"]["sent"] > before["calls"]["sent"] > 0
    if kind != "function":
        about_rows = [request for request in server.received if " at " in str(request)]
        assert len(about_rows) == after["calls"]["sent"] - before["calls"]["sent"]
    assert_keeps(shown["methods"], after["methods"])
