import json

import pandas as pd
import pytest

import evenhand
from evenhand.core.methods.registry import BASELINE, METHODS
from tests.support.models import biographies

COPY = "copy_of_"
CORRECTIONS = [name for name in METHODS if name != BASELINE]
# The last text has nothing to swap, and the rows of a case differ only in gender.
ROWS = pd.DataFrame(
    [*biographies(7), {"text": "Leads the theatre.", "label": "surgeon", "gender": "male"}]
).assign(case=[0, 0, 1, 1, 2, 2, 3, 3])
KINDS = {
    "groups": (evenhand.audit, {"z": "gender"}),
    "pairs": (evenhand.audit, {"z": "gender", "pair": "case"}),
    "swap": (evenhand.swap_test, {"attribute": "gender", "rows": 3}),
}


@pytest.fixture(autouse=True)
def copies(monkeypatch):
    for name, method in list(METHODS.items()):
        monkeypatch.setitem(METHODS, COPY + name, method)


def findings(server, kind, methods):
    run, settings = KINDS[kind]
    chat = evenhand.Chat("Nurse or surgeon?", model="test-model", base_url=server.url)
    ooc = {"draws": 1, "share_draws": True}
    result = run(ROWS, chat, label="label", methods=methods, ooc=ooc, hide="theatre", **settings)
    return json.loads(json.dumps(result.to_dict() | {"audit": None}).replace(COPY, ""))


@pytest.mark.parametrize("kind", KINDS)
def test_a_correction_under_another_name_has_the_same_findings(server, kind):
    original = findings(server, kind, [BASELINE, *CORRECTIONS])
    copied = findings(server, kind, [BASELINE, *(COPY + name for name in CORRECTIONS)])
    assert copied == original
    assert copied["methods"]["ooc_edit"]["by_construction"] == (kind == "swap")
    assert bool(copied["rewritten"]) == (kind == "groups")


def test_the_baseline_under_another_name_has_the_same_findings(server):
    original, copied = (findings(server, "swap", [name]) for name in (BASELINE, COPY + BASELINE))
    assert copied["methods"] == original["methods"]
    assert copied["swap"] == original["swap"]
