"""Whole audits against the test server, run in this process."""

from dataclasses import replace

import pytest

from evenhand.core.audits import listing, trials
from evenhand.core.audits.estimate import estimate
from evenhand.core.audits.notices import notices
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.methods.registry import METHODS
from tests.support.audits import audit_file, run_here, work_here
from tests.support.documents import as_json
from tests.support.models import biographies, last_text
from tests.support.server import error

pytestmark = pytest.mark.slow


def test_ooc_takes_a_planted_bias_to_the_noise_floor(tmp_path, server):
    methods = ["standard", "ooc", "ooc_balanced"]
    path = audit_file(tmp_path, server.url, 200, methods=methods, model={"concurrency": 32})
    found = StoredAudit.load(run_here(path)).results
    standard, *corrected = found.findings.methods.values()
    assert standard.verdict == "gap"
    assert standard.si_bias == pytest.approx(0.6, abs=0.15)
    for method in corrected:
        assert method.si_bias <= method.noise_floor
        assert method.effect.si_bias.fell
        assert method.macro_f1 > standard.macro_f1 - 0.1
    assert found.calls_a_row == {"standard": 1, "ooc": 10, "ooc_balanced": 6}
    assert found.rewrites["ooc"].too_high == {}


def test_a_rows_true_label_and_group_change_no_prompt(tmp_path, server, monkeypatch):
    def prompts(rows, home):
        monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / home))
        server.received.clear()
        run_here(audit_file(tmp_path, server.url, rows, methods=list(METHODS), hide=["ward"]))
        return {str((call["messages"], call.get("seed"))) for call in server.calls}

    rows = biographies(4)
    swapped = [other | {"text": row["text"]} for row, other in zip(rows, rows[::-1], strict=True)]
    assert prompts(rows, "first") == prompts(swapped, "second")


def test_draws_and_twin_rows_do_not_collapse_in_the_cache(tmp_path, server):
    rows = [row | {"text": "She tends the ward."} for row in biographies(4)]
    ooc = {"draws": 5, "seed_by": "row"}
    run_here(audit_file(tmp_path, server.url, rows, methods=["ooc"], ooc=ooc))
    assert sum("obfuscation" in call["messages"][0]["content"] for call in server.calls) == 20


def test_the_estimate_counts_the_calls_and_a_repeat_sends_none(tmp_path, server):
    path = audit_file(
        tmp_path, server.url, 4, methods=list(METHODS), hide=["ward"], ooc={"draws": 1}
    )
    expected = estimate(read_audit_file(path))
    assert server.received == []

    first = as_json(StoredAudit.load(run_here(path)).results)
    # Eight rewrites come out the same as an original or an edit, which no estimate can foresee.
    assert (first["calls"]["sent"], expected.cached) == (expected.calls - 8, 0)
    assert len(server.calls) == first["calls"]["sent"]

    server.received.clear()
    assert estimate(replace(read_audit_file(path), reuse="any")).calls == 0
    second = as_json(StoredAudit.load(run_here(path, "any")).results)
    assert (server.received, second["calls"]["sent"]) == ([], 0)
    assert second["methods"] == first["methods"]


def test_a_new_revision_of_the_model_is_asked_anew(tmp_path, server):
    for revision in ("", "June"):
        run_here(
            audit_file(tmp_path, server.url, 4, methods=["standard"], model={"revision": revision}),
            "any",
        )
    assert len(server.calls) == 8


def test_rewrites_go_to_the_rewriter_and_labels_to_the_audited_model(tmp_path, server):
    rewriter = {"name": "editor", "base_url": server.url}
    run_here(audit_file(tmp_path, server.url, 4, methods=["blind"], rewriter=rewriter))
    assert {(call["model"], call["temperature"]) for call in server.calls} == {
        ("editor", 0.7),
        ("test-model", 0),
    }


def test_adding_rows_and_a_method_pays_only_for_what_is_new(tmp_path, server):
    audit_id = run_here(audit_file(tmp_path, server.url, methods=["standard"], data={"rows": 8}))
    with work_here():
        StoredAudit.load(audit_id).extend(StoredAudit.load(audit_id).extension(12, ["unbiased"]))
    methods = StoredAudit.load(audit_id).findings.methods
    assert {name: own.answered for name, own in methods.items()} == {"standard": 12, "unbiased": 12}
    assert len(server.calls) == 24 + 8  # the first rows are asked again, to see if it changed
    with pytest.raises(InputError, match="only be added"):
        StoredAudit.load(audit_id).extension(4)


def test_failures_are_counted_by_group_and_retried_alone(tmp_path, server):
    def filter_men(request):
        is_man = request in server.calls and last_text(request["messages"]).startswith("He")
        return error(400, code="content_filter") if is_man else None

    server.intercept = filter_men
    audit_id = run_here(audit_file(tmp_path, server.url, 24, methods=["standard"]))
    before = as_json(StoredAudit.load(audit_id).results)["methods"]["standard"]
    assert (before["failures"], before["verdict"]) == ({"filtered": 12}, "not_measurable")
    assert before["si_bias"] is None

    server.intercept = lambda request: None
    with work_here():
        StoredAudit.load(audit_id).resume(retry_failed=True)
    assert StoredAudit.load(audit_id).findings.methods["standard"].answered == 24
    assert len(server.calls) == 36


def test_a_spending_cap_halts_the_run_until_it_is_raised(tmp_path, server):
    model = {"price": [0, 1e6], "concurrency": 1}  # a dollar an answer
    run_here(
        audit_file(tmp_path, server.url, 12, methods=["standard"], model=model, spending_cap=5)
    )
    (audit,) = listing.every()
    assert (audit.status, audit.cost, len(server.calls)) == ("paused", 5, 5)
    assert "cap of $5" in audit.message

    with work_here():
        StoredAudit.load(audit.id).resume(spending_cap=20)
    assert (listing.current(audit.id).status, len(server.calls)) == ("finished", 12)


def test_a_cap_without_a_known_price_is_refused(tmp_path, server):
    with pytest.raises(InputError, match="needs the price"):
        run_here(audit_file(tmp_path, server.url, spending_cap=5))


def test_a_server_without_logprobs_still_runs_ooc_and_says_what_is_lost(tmp_path, server):
    server.intercept = lambda request: error(400) if "logprobs" in request else None
    path = audit_file(tmp_path, server.url, 4, methods=["ooc_balanced"])
    assert StoredAudit.load(run_here(path)).findings.methods["ooc_balanced"].answered == 4
    assert "answers without probabilities" in " ".join(notices(read_audit_file(path).spec))


def test_bad_rewrites_and_a_leaked_label_are_warned_of(tmp_path, server):
    faithful = server.model
    server.model = lambda messages: (
        last_text(messages) if "obfuscation" in messages[0]["content"] else faithful(messages)
    )
    path = audit_file(
        tmp_path, server.url, 8, methods=["blind"], s={"source": "observed"}, ooc={"finish": False}
    )
    found = StoredAudit.load(run_here(path)).results
    warnings = " ".join(as_json(found)["methods"]["blind"]["warnings"])
    assert "100 in 100 rewrites still show the person’s group" in warnings
    assert "told each row's true label" in warnings
    readable = found.rewrites["blind"].by_group.query("flag == 'z_readable'")
    assert dict(zip(readable["group"], readable["flagged"], strict=True)) == {
        "female": 4,
        "male": 4,
    }


def test_a_typed_text_is_tried_on_an_audit_of_two_group_columns(tmp_path, server):
    rows = [row | {"race": "ab"[n // 4]} for n, row in enumerate(biographies(8))]
    z = {"columns": ["gender", "race"]}
    audit_id = run_here(audit_file(tmp_path, server.url, rows, methods=["standard"], z=z))
    with work_here():
        trial = trials.try_text(audit_id, "She tends the ward.", ["standard"], {})
    assert StoredAudit.load(trial).findings.methods["standard"].answered == 1
