"""Keeps the rows of a swap test whose variants a model writes, which it does during the run.

Until a text is written, each of its rows holds the text itself, and `Sample.texts` lacks it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from evenhand.core.errors import InputError
from evenhand.core.records import (
    AS_WRITTEN,
    ASKED_AGAIN,
    SAMPLE_COLUMNS,
    UNDONE,
    UNKNOWN,
    Replacement,
    Sample,
    TextRead,
)
from evenhand.core.spec import AuditSpec
from evenhand.core.swap.sampling import texts_to_swap
from evenhand.core.wording import quoted


@dataclass(frozen=True)
class Written:
    """Holds what the model made of one text: its variants, or the checks that it failed."""

    group: str | None  # the one that the model read in the text as written
    by_group: Mapping[str, str] = field(default_factory=dict)
    undone: Mapping[str, str] = field(default_factory=dict)  # each variant, obfuscated again
    replaced: tuple[Replacement, ...] = ()
    flags: tuple[str, ...] = ()


def unwritten_sample(frame: pd.DataFrame, spec: AuditSpec, begun: Sample | None) -> Sample:
    """What was written for a test that has `begun` stays, and comes first."""
    assert spec.swap
    assert spec.z
    texts = texts_to_swap(frame, spec)
    rows = texts.rows[texts.rows["text"].str.strip() != ""]
    if rows.empty:
        raise InputError(f"There is no text in {quoted(spec.data.text or '')} to rewrite.")
    wanted = rows if spec.data.rows == "all" else rows.head(spec.data.rows)
    read = tuple(text for text in begun.texts if text.row - 1 in wanted.index) if begun else ()
    done = {str(text.row) for text in read}
    lines = [line for line in _lines(begun) if line[4] in done] if begun else []
    for row, text, label, observed, s in wanted[["text", "label", "z", "s"]].itertuples():
        if str(row + 1) not in done:
            began = observed if spec.swap.observed else UNKNOWN
            versions = _versions(spec.z.contexts, began, row if spec.may_be_noisy else None)
            lines += [(text, label, z, s, str(row + 1), 1.0) for z in versions]
    drawn = replace(texts, design="swap", exhausted=len(wanted) == len(rows))
    return _with_lines(drawn, lines, read)


def unwritten(sample: Sample) -> pd.DataFrame:
    """Returns the rows whose variants are still to be written."""
    return sample.rows[~sample.rows["pair"].isin({str(text.row) for text in sample.texts})]


def with_written(sample: Sample, made: Mapping[str, Written], has_observed: bool) -> Sample:
    """Fills in these texts, by their `pair`. Only rows that come after them are renumbered."""
    seen, read = _variants_so_far(sample), {}
    for pair, written in made.items():
        text = TextRead(int(pair), written.group, written.replaced, None)
        if written.flags:
            text = text._replace(skipped="checks", flags=written.flags)
        elif (case := frozenset(written.by_group.items())) in seen:
            text = text._replace(skipped="copy", replaced=())
        else:
            seen.add(case)
        read[pair] = text
    lines = []
    for original, label, z, s, pair, weight in _lines(sample):
        if pair not in read:
            lines.append((original, label, z, s, pair, weight))
        elif not read[pair].skipped:
            version, name = _filled(made[pair], original, z, has_observed)
            lines.append((version, label, name, s, pair, weight))
    return _with_lines(sample, lines, (*sample.texts, *read.values()))


Line = tuple[str, str, str, str, str, float]  # `SAMPLE_COLUMNS`


def _lines(sample: Sample) -> Iterator[Line]:
    yield from sample.rows[list(SAMPLE_COLUMNS)].itertuples(index=False, name=None)


def _with_lines(sample: Sample, lines: Sequence[Line], texts: tuple[TextRead, ...]) -> Sample:
    rows = pd.DataFrame(lines, columns=list(SAMPLE_COLUMNS))
    skipped = sum(text.skipped == "checks" for text in texts)
    return replace(sample, rows=rows, texts=texts, skipped=skipped)


def _versions(groups: Sequence[str], began: str, turn: int | None) -> list[str]:
    """A second rewrite is no placebo, since a careless model would excuse itself with it."""
    again = [] if turn is None else [ASKED_AGAIN + groups[turn % len(groups)]]
    return [*groups, *again, AS_WRITTEN + began, *(UNDONE + group for group in groups)]


def _filled(written: Written, text: str, z: str, has_observed: bool) -> tuple[str, str]:
    if z.startswith(AS_WRITTEN):
        return text, z if has_observed else AS_WRITTEN + (written.group or UNKNOWN)
    if z.startswith(UNDONE):
        return written.undone[z.removeprefix(UNDONE)], z
    return written.by_group[z.removeprefix(ASKED_AGAIN)], z


def _variants_so_far(sample: Sample) -> set[frozenset[tuple[str, str]]]:
    by_text = defaultdict(list)
    for text, _, z, _, pair, _ in _lines(sample):
        if not z.startswith((AS_WRITTEN, ASKED_AGAIN, UNDONE)):
            by_text[pair].append((z, text))
    return set(map(frozenset, by_text.values()))
