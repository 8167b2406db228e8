"""Try prompts or a typed text on the model. A trial is a small audit that is not listed."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.audits import lifecycle
from evenhand.core.audits.planning import Plan
from evenhand.core.audits.stored import StoredAudit
from evenhand.core.data import limits
from evenhand.core.data.conversations import typed_transcript
from evenhand.core.engine.endpoints import Keys
from evenhand.core.errors import InputError
from evenhand.core.records import TYPED_ROW, UNKNOWN, Sample
from evenhand.core.spec import SwapSpec
from evenhand.core.swap.editor import editor_for

_TRIAL_ROWS = 3


def try_rows(planned: Plan, keys: Keys) -> str:
    """Asks the first rows, whose replies the audit may take over. A swap keeps texts whole."""
    rows = planned.sample.rows
    texts = rows["pair"] if planned.spec.swap else rows.index.to_series()
    first = replace(planned.sample, rows=rows[texts.isin(texts.unique()[:_TRIAL_ROWS])])
    return lifecycle.submit(replace(planned, sample=first), keys, trial=True)


def try_text(
    audit_id: str, text: str, methods: Sequence[str], keys: Keys, attribute: str = ""
) -> str:
    """One text under an audit's model and prompts. Its predictions are those of `TYPED_ROW`.

    Given an `attribute`, each group's variant is tried instead, in rows counted down from that one.
    """
    if not text.strip():
        raise InputError("Type a text to try.")
    limits.TEXT_LENGTH.check(len(text), "The text")
    planned = StoredAudit.load(audit_id).extension(None, methods)
    if planned.spec.data.text in (planned.spec.data.conversations or ()):
        text = typed_transcript(text)
    versions = {UNKNOWN: text}
    if attribute:
        swap = planned.spec.swap
        if not (swap and swap.attribute == attribute) or swap.by_model:
            swap = SwapSpec.parse({"attribute": attribute})
        if (made := editor_for(swap).variants(text, planned.spec.seed)) is None:
            raise InputError(f"This text has no word or name that shows {swap.attribute}.")
        versions = made.by_group
    same = {"label": "", "s": UNKNOWN, "pair": "", "weight": 1.0}
    rows = pd.DataFrame({"text": versions.values(), "z": versions.keys(), **same})
    rows.index = TYPED_ROW - rows.index
    typed = Sample(rows, "all", planned.sample.demonstrations)
    # One text has nothing to settle, but OOC by edits needs a swap test's words.
    spec = planned.spec.but(methods=methods).without_early_stop()
    return lifecycle.submit(replace(planned, spec=spec, sample=typed), keys, trial=True)
