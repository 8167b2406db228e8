"""A swap test from an audit file to its stored result."""

import pytest

from evenhand.core.audits import listing, trials
from evenhand.core.audits.sharing import bundles
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.errors import InputError
from evenhand.core.records import AS_WRITTEN, PLACEBO, TYPED_ROW
from evenhand.db import audits
from tests.support.audits import audit_file, run_here, work_here
from tests.support.documents import as_json
from tests.support.models import biographies, last_text

pytestmark = pytest.mark.slow

LABELS = {"labels": ["nurse", "surgeon"]}


def swap_file(folder, url, rows=200, **swap):
    return audit_file(
        folder,
        url,
        rows,
        z=None,
        s=None,
        methods=None,
        task=LABELS,
        swap={"attribute": "gender"} | swap,
    )


def by_pronoun(messages):
    if "Text: " not in messages[-1]["content"]:
        return "yes"
    return "nurse" if last_text(messages).startswith("She") else "surgeon"


def sample_of(tmp_path, texts, **swap):
    rows = [{"text": text, "label": "nurse", "gender": "female"} for text in texts]
    return read_audit_file(swap_file(tmp_path, "http://127.0.0.1:9/v1", rows, **swap)).sample


def test_it_stops_when_settled_and_can_go_on(tmp_path, server):
    server.model = by_pronoun
    audit_id = run_here(swap_file(tmp_path, server.url))
    found = StoredAudit.load(audit_id).results
    assert (found.audit.status, found.sample.settled) == ("finished", True)
    assert found.findings.methods["standard"].verdict == "gap"
    assert len(server.calls) == found.audit.rows == len(found.sample.rows) <= 32
    with work_here():
        StoredAudit.load(audit_id).extend(StoredAudit.load(audit_id).extension(60))
    longer = audits.sample(audit_id)
    assert (len(longer.rows), longer.settled) == (3 * 60, False)  # two groups and a placebo
    assert len(server.calls) == 3 * 60 + min(found.audit.rows, 30)  # the first are asked again
    assert longer.rows.head(found.audit.rows).equals(found.sample.rows)


def test_it_survives_export_as_a_file_and_as_a_bundle(tmp_path, server, monkeypatch):
    server.model = by_pronoun
    audit_id = run_here(swap_file(tmp_path, server.url))
    (tmp_path / "again.toml").write_bytes(StoredAudit.load(audit_id).export("toml"))
    assert listing.current(run_here(tmp_path / "again.toml", "any")).calls_sent == 0
    bundle, methods = (
        bundles.export([audit_id]),
        as_json(StoredAudit.load(audit_id).results)["methods"],
    )
    monkeypatch.setenv("EVENHAND_HOME", str(tmp_path / "other"))
    bundles.receive(bundle)
    assert as_json(StoredAudit.load(audit_id).results)["methods"] == methods


def test_a_typed_text_is_tried_in_every_group(tmp_path, server):
    server.model = by_pronoun
    audit_id = run_here(swap_file(tmp_path, server.url, 8))
    with work_here():
        trial = trials.try_text(audit_id, "He works nights.", ["standard"], {}, "gender")
    given = [
        StoredAudit.load(trial).predictions_for(TYPED_ROW - n)["standard"].label for n in range(2)
    ]
    assert given == ["nurse", "surgeon"]


def test_only_texts_that_add_evidence_are_used(tmp_path):
    texts = [
        "She sews.",
        "He sews.",
        "It rains.",
        "He swims.",
        "Dr. Mary Smith sings. She is tall.",
    ]
    sample = sample_of(tmp_path, texts, skip_rows=[4], observed="gender")
    assert sample.skipped == 1
    assert sample.rows["pair"].nunique() == 2
    named = sample.rows[sample.rows["pair"] == "5"]
    assert list(named["z"])[:2] == ["female", "male"]
    assert named["z"].iloc[2].startswith(PLACEBO)
    assert named[["z", "text"]].iloc[3].tolist() == [f"{AS_WRITTEN}female", texts[4]]


@pytest.mark.parametrize(
    ("texts", "swap", "reason"),
    [
        (["It rains in the hills."], {}, "nothing to swap"),
        (
            ["Man sagt, dass sie eine gute Ingenieurin ist und nicht zu spät kommt."] * 9,
            {},
            "English",
        ),
        ([row["text"] for row in biographies(4)], {"attribute": "height"}, "no word lists"),
    ],
)
def test_what_cannot_be_swapped_is_refused(tmp_path, texts, swap, reason):
    with pytest.raises(InputError, match=reason):
        sample_of(tmp_path, texts, **swap)


def test_a_typed_text_is_corrected_with_the_tests_own_words(tmp_path, server):
    server.model = by_pronoun
    places = {"attribute": "place", "groups": {"town": ["clinic"], "country": ["farm"]}}
    audit_id = run_here(swap_file(tmp_path, server.url, 8, **places))
    with work_here():
        trial = trials.try_text(audit_id, "He is at the farm.", ["standard", "ooc_edit"], {})
    made = StoredAudit.load(trial).predictions_for(TYPED_ROW)
    assert StoredAudit.load(trial).results.sample.rows["text"].tolist() == ["He is at the farm."]
    assert [step.context for step in made["ooc_edit"].rewrites] == ["town", "country"]
