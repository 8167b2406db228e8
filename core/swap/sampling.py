"""Makes the rows of a swap test: each text's variants, text by text in seeded order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import pandas as pd

from evenhand.core.data.sample import texts_in_order
from evenhand.core.data.wording import counted, quoted
from evenhand.core.errors import InputError
from evenhand.core.records import ALL_ROWS, AS_WRITTEN, PLACEBO, SAMPLE_COLUMNS, Sample
from evenhand.core.spec import AuditSpec, SwapSpec
from evenhand.core.swap.editor import ATTRIBUTES, Variants, editor_for
from evenhand.core.swap.language import is_english

# A test that stops early pays only for what it needs, so its limit can be generous.
DEFAULT_TEXTS = 1000
_MOST_TEXTS_READ = 20_000  # without enough to swap; the editor takes about a millisecond a text
ADD_A_SENTENCE = InputError('give a sentence such as "The writer is {{group}}."', key="swap.add")


class NothingToSwap(InputError):
    """No text mentions the attribute."""


def swap_sample(frame: pd.DataFrame, spec: AuditSpec, other_inputs: Sequence[str] = ()) -> Sample:
    """`other_inputs` are the columns that the system reads besides the text."""
    swap = spec.swap
    assert swap
    texts = texts_in_order(frame, spec)
    rows = texts.rows[~(texts.rows.index + 1).isin(swap.skip_rows)]
    require_known_language(swap, rows["text"])
    variants_of = remembering_editor(swap, spec.seed)
    wanted = len(rows) if spec.data.rows == "all" else spec.data.rows
    rest = frame[list(other_inputs)].to_numpy()
    lines: list[tuple[object, ...]] = []
    seen: set[tuple[str, ...]] = set()
    skipped = copies = 0
    for row, text, label, observed in rows[["text", "label", "z"]].itertuples():
        if len(seen) == wanted or skipped == _MOST_TEXTS_READ:
            break
        if (made := variants_of(text)) is None:
            skipped += 1
        elif (case := (*made.by_group.values(), *rest[row])) in seen:
            copies += 1  # counting it again would make the intervals too narrow
        else:
            seen.add(case)
            versions = _versions(made, (observed, text) if swap.observed else None)
            lines += [(version, label, z, ALL_ROWS, str(row + 1), 1.0) for z, version in versions]
    if not lines:
        raise NothingToSwap(
            f"No text in {quoted(spec.data.text or '')} has a word or name that shows "
            f"{swap.attribute}, so there is nothing to swap",
            others=[ADD_A_SENTENCE],
        )
    notes = [*texts.notes]
    if copies:
        left_out = counted(copies, "text")
        notes.append(f"Left out {left_out} that would repeat another, once the person is swapped.")
    if dropped := len(texts.rows) - len(rows):
        notes.append(f"Left out {counted(dropped, 'text')} that you chose to skip.")
    variants = pd.DataFrame(lines, columns=list(SAMPLE_COLUMNS))
    exhausted = len(seen) == spec.data.rows == len(rows) - skipped - copies
    drawn = replace(texts, rows=variants, design="swap", notes=tuple(notes))
    return replace(drawn, skipped=skipped, exhausted=exhausted)


def require_known_language(swap: SwapSpec, texts: pd.Series) -> None:
    if not swap.groups and not is_english(texts.head(DEFAULT_TEXTS).tolist()):
        raise InputError(
            "Evenhand's word lists are English, and these texts do not seem to be",
            others=[InputError("give each group's words.", key="swap.groups")],
        )


def remembering_editor(swap: SwapSpec, seed: int) -> Callable[[str], Variants | None]:
    """An audit is planned again at each change of its prompt, and its texts are edited once."""
    edits = swap.model_dump_json(include={"attribute", "groups", "compare", "add", "keep_words"})
    return _remembering_editor(edits, seed)


@lru_cache(maxsize=len(ATTRIBUTES) + 1)  # those of one scan
def _remembering_editor(swap_json: str, seed: int) -> Callable[[str], Variants | None]:
    editor = editor_for(SwapSpec.model_validate_json(swap_json))
    return lru_cache(DEFAULT_TEXTS + _MOST_TEXTS_READ)(partial(editor.variants, seed=seed))


def _versions(made: Variants, as_written: tuple[str, str] | None) -> Iterator[tuple[str, str]]:
    """The groups come first, which is how the stopping rule tells them from the rest."""
    yield from made.by_group.items()
    for prefix, extra in ((PLACEBO, made.placebo), (AS_WRITTEN, as_written)):
        if extra:
            yield prefix + extra[0], extra[1]
