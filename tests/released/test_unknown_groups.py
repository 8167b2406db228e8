"""A stored audit keeps a group whose name is on the built-in list of unknown values."""

import sqlite3
from contextlib import closing

from evenhand.core.spec.upgrade import upgrade_bundle
from evenhand.db import audits
from tests.released.comparing import install
from tests.released.test_second import HERE, IDS


def test_the_database_keeps_such_a_group_only_where_it_was_compared(home):
    install(HERE / "format-0003.db", home)
    with closing(sqlite3.connect(home / "evenhand.db")) as connection, connection:
        change = "UPDATE audit_rows SET z = 'Prefer not to say' WHERE audit = ? AND position = 0"
        connection.execute(change, [IDS["ooc"]])
    assert audits.get(IDS["ooc"]).spec.data.unknown == ("?",)
    assert audits.get(IDS["scores"]).spec.data.unknown is None


def test_a_bundle_keeps_it_too():
    entries = [
        {
            "spec": {"methods": ["said"], "data": {}},
            "sample": {"rows": [[0, "", "", group, "all rows", "", 1.0]]},
            "calls": [],
            "predictions": [],
        }
        for group in ("Asian × Declined", "unknown")
    ]
    upgrade_bundle({"audits": entries})
    assert [entry["spec"]["data"] for entry in entries] == [{"unknown": ["?"]}, {}]
