"""The bundle's fields, and files made to fill the memory."""

import bz2
import json
from dataclasses import fields, replace
from datetime import UTC, datetime

import pytest

from evenhand.core import records
from evenhand.core.audits.sharing import bundle_file, bundle_format
from evenhand.core.audits.sharing.bundle_format import Entry
from evenhand.core.errors import InputError
from tests.support.audits import RELEASED

BUNDLE = (RELEASED / "colleague.evenhand").read_bytes()


def document_of(content):
    return json.loads(bz2.decompress(content))


def released():
    (entry,) = bundle_file.unpack(BUNDLE)
    return entry.record()


@pytest.mark.parametrize(
    "name", ["Step", "Prediction", "Message", "Request", "Token", "Reply", "StoredCall", "Review"]
)
def test_no_field_of_a_record_is_left_behind(name):
    part = getattr(bundle_format, f"_{name.removeprefix('Stored')}")
    stored = {field.name for field in fields(getattr(records, name))} - {"margins"}  # only pooled
    assert set(part.model_fields) == stored


def with_answer(whole, **changes):
    key, made = next(iter(whole.predictions.items()))
    return replace(whole, predictions=whole.predictions | {key: replace(made, **changes)})


def with_audit(whole, **changes):
    return replace(whole, audit=replace(whole.audit, **changes))


def with_request(whole, **changes):
    call = whole.calls[0]
    return replace(whole, calls=(replace(call, request=replace(call.request, **changes)),))


CHANGES = {
    "score": lambda whole: with_answer(whole, score=0.0),
    "unlisted": lambda whole: with_answer(whole, unlisted=("nurse",)),
    "step's score": lambda whole: with_answer(
        whole, steps=(records.Step("classify", "", "1", score=1.0),)
    ),
    "step's name": lambda whole: with_answer(whole, steps=(records.Step("unread", "", "Hm"),)),
    "parameters": lambda whole: with_request(whole, parameters="{}"),
    "oldest reply": lambda whole: with_audit(whole, oldest_reply=datetime(2026, 1, 2, tzinfo=UTC)),
    "output": lambda whole: with_audit(
        whole, spec=whole.audit.spec.but(output={"favourable": "nurse"})
    ),
    "skipped": lambda whole: replace(whole, sample=replace(whole.sample, skipped=3)),
    "edits": lambda whole: replace(
        whole,
        sample=replace(
            whole.sample,
            texts=(records.TextRead(1, "male", (records.Replacement("he", "pronouns"),), None),),
            cells={0: {"name": "Ana Voss"}},
            edition=2,
        ),
    ),
    "settled": lambda whole: replace(whole, sample=replace(whole.sample, settled=True)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_every_field_travels(change):
    sent = CHANGES[change](released())
    content = bundle_file.pack([Entry.of(sent)])
    got = bundle_file.unpack(content)[0].record()
    assert document_of(content)["format"] == bundle_format.FORMAT
    assert (got.audit, got.predictions, got.calls) == (sent.audit, sent.predictions, sent.calls)
    assert replace(got.sample, rows=None) == replace(sent.sample, rows=None)


@pytest.mark.parametrize(
    ("filling", "megabytes"), [(b"0,", 4), (b"{},", 4), (b"[[[]]],", 4), (b" ", 120)]
)
def test_a_tiny_bundle_that_unpacks_to_a_great_deal_is_refused_unparsed(filling, megabytes):
    megabyte = bz2.compress(filling * (2**20 // len(filling)))
    content = bz2.compress(b'{"format":1,"audits":[') + megabyte * megabytes + bz2.compress(b"0]}")
    with pytest.raises(InputError, match="could fill the memory"):
        bundle_file.unpack(content)


def test_only_the_first_of_many_wrong_audits_is_looked_at():
    content = bz2.compress(b'{"format":1,"audits":[' + b"{}," * 100_000 + b"{}]}")
    with pytest.raises(InputError, match=r"audits\.0\.id: Field required"):
        bundle_file.unpack(content)
