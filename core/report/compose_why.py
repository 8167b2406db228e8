"""Put the parts together into the `Explanation` of an audit's gap."""

from collections.abc import Iterator

import pandas as pd

from evenhand.core.report.document import Block, Prose
from evenhand.core.report.explanation import Explanation, Part
from evenhand.core.report.results import Results
from evenhand.core.report.sections import cues, periods, proxy_words, slices
from evenhand.core.report.sections.headline import headline
from evenhand.core.report.suspects import Suspects
from evenhand.core.stats.causes import Causes

# Each part's table, by its key in JSON.
COLUMNS = {
    "cues": cues.COLUMNS,
    "words": proxy_words.COLUMNS,
    "slices": slices.COLUMNS,
    "periods": periods.COLUMNS,
}


def explanation(results: Results, frame: pd.DataFrame, causes: Causes, method: str) -> Explanation:
    """`causes` holds what asking the system again has shown so far."""
    results.audit.require_finished()
    parts: dict[str, Part | None] = {}
    if suspects := Suspects.of(results, frame, method):
        if results.audit.spec.swap:
            parts["cues"] = cues.part(suspects, causes.cues.get(method))
        else:
            parts["words"] = proxy_words.part(suspects, causes.words.get(method))
    parts["slices"] = slices.part(results, frame, method)
    parts["periods"] = periods.part(results, frame, method)
    lead, applying = headline(results, method), {key: part for key, part in parts.items() if part}
    return Explanation(
        results.audit.id, method, results.source, lead.statement, lead.verdict, applying
    )


def on_paper(explained: Explanation) -> Iterator[Block | None]:
    """Yield what is confirmed, for the audit's report."""
    for part in explained.confirmed:
        yield Prose([*part.findings, *filter(None, [part.advice])])
        yield part.picture
    if explained.caution:
        yield Prose([explained.caution], "caption")
