"""The follow-up that asks a system again, to learn what causes its gap."""

from dataclasses import replace

import pandas as pd
from pydantic import Field

from evenhand.core.audits.inquiry import Inquiry
from evenhand.core.audits.why.cues import CueTrial
from evenhand.core.audits.why.words import WordTrial
from evenhand.core.report.results import Results
from evenhand.core.report.suspects import Suspects
from evenhand.core.spec import Section
from evenhand.core.stats.causes import Causes

FEWEST_TEXTS = 10


class Questions(Section):
    method: str
    texts: int | None = Field(default=None, ge=FEWEST_TEXTS)  # for the cues, or for each word
    only: str | None = None  # one text of a swap test, to be shaded but not counted

    def suspects(self, results: Results, frame: pd.DataFrame) -> Suspects | None:
        """Return what might cause the gap, or None if there is nothing to ask about."""
        suspects = Suspects.of(results, frame, self.method)
        return suspects if suspects and (suspects.can_ask or self.only) else None


def explain(inquiry: Inquiry) -> Causes:
    """Keeps what was found for the audit's other methods."""
    asked, causes = Questions.parse(dict(inquiry.settings)), inquiry.causes
    if (suspects := asked.suspects(inquiry.results, inquiry.frame)) is None:
        return causes
    if inquiry.job.spec.swap:
        effects, moves = CueTrial(suspects, inquiry.job, asked.texts, asked.only).run(inquiry)
        cues = causes.cues if asked.only else causes.cues | {asked.method: effects}
        moves = causes.moves.get(asked.method, {}) | moves
        return replace(causes, cues=cues, moves=causes.moves | {asked.method: moves})
    words = WordTrial(suspects, asked.texts).run(inquiry)
    return replace(causes, words=causes.words | {asked.method: words})
