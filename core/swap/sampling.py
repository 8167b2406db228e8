"""Makes the rows of a swap test: each text's variants, text by text in seeded order."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import pandas as pd

from evenhand.core.data.sample import texts_in_order
from evenhand.core.errors import InputError
from evenhand.core.records import (
    AS_WRITTEN,
    ASKED_AGAIN,
    PLACEBO,
    SAMPLE_COLUMNS,
    UNKNOWN,
    Cue,
    Replacement,
    Sample,
    TextRead,
)
from evenhand.core.spec import AuditSpec, SwapSpec
from evenhand.core.swap.editor import ATTRIBUTES, Cells, Skipped, Variants, editor_for
from evenhand.core.swap.language import leaning
from evenhand.core.wording import counted, quoted

# A test that stops early pays only for what it needs, so its limit can be generous.
DEFAULT_TEXTS = 1000
_MOST_TEXTS_READ = 20_000  # without enough to swap; the editor takes about a millisecond a text
_TEXTS_JUDGED = 200
ADD_A_SENTENCE = InputError('give a sentence such as "The writer is {{group}}."', key="swap.add")
BY_A_MODEL = InputError('choose "model", which writes any language', key="swap.editor")

Editing = Callable[[str, Cells], Variants | Skipped]


class NothingToSwap(InputError):
    """No text mentions the attribute."""


class OtherLanguage(InputError):
    """Next to none of the texts is in English."""


def texts_to_swap(frame: pd.DataFrame, spec: AuditSpec) -> Sample:
    """Returns them in seeded order, without those that the user chose to skip."""
    assert spec.swap
    texts = texts_in_order(frame, spec)
    is_skipped = (texts.rows.index + 1).isin(spec.swap.skip_rows)
    if not is_skipped.any():
        return texts
    note = f"Left out {counted(int(is_skipped.sum()), 'text')} that you chose to skip."
    return replace(texts, rows=texts.rows[~is_skipped], notes=(*texts.notes, note))


def swap_sample(
    frame: pd.DataFrame,
    spec: AuditSpec,
    other_inputs: Sequence[str] = (),
    begun: Sample | None = None,
) -> Sample:
    """`other_inputs` are the columns that the system reads besides the text.

    The variants of a test that has `begun` stay as they are, whatever the editor makes today.
    """
    swap = spec.swap
    assert swap
    texts = texts_to_swap(frame, spec)
    rows = texts.rows
    if not begun:
        require_known_language(swap, rows["text"])
    edit = remembering_editor(swap, spec.seed)
    wanted = len(rows) if spec.data.rows == "all" else spec.data.rows
    rest = frame[list(other_inputs)].to_numpy()
    lines, cells, stored = _stored(begun, wanted)
    ahead = set(stored).intersection(rows.index + 1)
    read: list[TextRead] = []
    seen: set[object] = set()
    asked, skipped, copies = len(stored), 0, 0
    for row, text, label, observed, s in rows[["text", "label", "z", "s"]].itertuples():
        if not ahead and (asked == wanted or skipped >= _MOST_TEXTS_READ):
            break
        given = tuple(zip(other_inputs, rest[row], strict=True))
        made = edit(text, given)
        case = isinstance(made, Variants) and _case(made, given)
        if row + 1 in ahead:
            ahead.remove(row + 1)
            read.append(stored[row + 1])
            seen.add(case)
        elif case and case in seen:
            copies += 1  # counting it again would make the intervals too narrow
        elif isinstance(made, Skipped) or ahead:  # a text that was passed over stays so
            why = made.why if isinstance(made, Skipped) else "unswapped"
            read.append(TextRead(row + 1, made.group, (), why))
            skipped += 1
        else:
            read.append(TextRead(row + 1, made.group, made.replaced, None))
            seen.add(case)
            asked += 1
            written = (observed, text) if swap.observed else _as_written(made, text, given)
            for z, version in _versions(made, written, row if spec.may_be_noisy else None):
                if edited := made.cells.get(z.removeprefix(ASKED_AGAIN)):
                    cells[len(lines)] = edited
                lines.append((version, label, z, s, str(row + 1), 1.0))
    if not lines:
        raise NothingToSwap(
            f"No text in {quoted(spec.data.text or '')} has a word or name that shows "
            f"{swap.attribute}, so there is nothing to swap",
            others=[ADD_A_SENTENCE],
        )
    notes = (*texts.notes, *_notes(read, copies))
    variants = pd.DataFrame(lines, columns=list(SAMPLE_COLUMNS))
    exhausted = asked == spec.data.rows == len(rows) - skipped - copies
    drawn = replace(texts, rows=variants, design="swap", notes=notes)
    return replace(drawn, skipped=skipped, exhausted=exhausted, texts=tuple(read), cells=cells)


def _notes(read: list[TextRead], copies: int) -> Iterator[str]:
    foreign = sum(text.skipped == "language" for text in read)
    for count, which in (
        (copies, "that would repeat another, once the person is swapped"),
        (foreign, "in another language than English"),
    ):
        if count:
            yield f"Left out {counted(count, 'text')} {which}."


def _stored(
    begun: Sample | None, wanted: int
) -> tuple[list[tuple[object, ...]], dict[int, Mapping[str, str]], dict[int, TextRead]]:
    """Returns the lines of its first texts, their edited cells, and each text by its row."""
    if begun is None:
        return [], {}, {}
    pairs = begun.rows["pair"].unique()[:wanted]
    rows = begun.rows.loc[begun.rows["pair"].isin(pairs), list(SAMPLE_COLUMNS)]
    known = {text.row: text for text in begun.texts}
    return (
        list(rows.itertuples(index=False, name=None)),
        {row: cells for row, cells in begun.cells.items() if row < len(rows)},
        {row: known.get(row, TextRead(row, None, (), None)) for row in map(int, pairs)},
    )


def _case(made: Variants, given: Cells) -> tuple[str, ...]:
    """Returns all that the system would be shown, by which copies are told."""
    shown = (
        (text, *(dict(given) | made.cells.get(z, {})).values()) for z, text in made.by_group.items()
    )
    return tuple(cell for version in shown for cell in version)


def count_replacements(by_text: Iterable[Iterable[Replacement]]) -> pd.DataFrame:
    """Counts the texts in which each word is replaced, in any case, commonest first."""
    spelt: dict[tuple[str, Cue], str] = {}
    counts: Counter[tuple[str, Cue]] = Counter()
    for replaced in by_text:
        words = {(word.casefold(), kind): word for word, kind in replaced}
        counts.update(words.keys())
        for key, word in words.items():
            spelt.setdefault(key, word)
    lines = [(spelt[key], key[1], texts) for key, texts in counts.most_common()]
    return pd.DataFrame(lines, columns=["word", "kind", "texts"])


def require_known_language(swap: SwapSpec, texts: pd.Series) -> None:
    """Refuses a file that has next to no English. In any other, each text is judged alone."""
    leanings = [] if swap.groups else [leaning(text) for text in texts.head(_TEXTS_JUDGED)]
    if leanings.count(-1) > 9 * leanings.count(1) and 2 * leanings.count(-1) > len(leanings):
        raise OtherLanguage(
            "Evenhand's word lists are English, and these texts do not seem to be",
            others=[BY_A_MODEL, InputError("or give each group's words.", key="swap.groups")],
        )


def remembering_editor(swap: SwapSpec, seed: int) -> Editing:
    """An audit is planned again at each change of its prompt, and its texts are edited once."""
    edits = swap.model_dump_json(
        include={"attribute", "groups", "compare", "add", "add_words", "keep_words"}
    )
    return _remembering_editor(edits, seed)


@lru_cache(maxsize=len(ATTRIBUTES) + 1)  # those of one scan
def _remembering_editor(swap_json: str, seed: int) -> Editing:
    editor = editor_for(SwapSpec.model_validate_json(swap_json))
    remember = lru_cache(DEFAULT_TEXTS + _MOST_TEXTS_READ)
    return remember(lambda text, cells: editor.edit(text, seed, cells))


def _as_written(made: Variants, text: str, given: Cells) -> tuple[str, str] | None:
    """Returns the text for the control of damage, unless one of its variants is just that."""
    is_a_variant = any(
        version == text and made.cells.get(z, {}).items() <= dict(given).items()
        for z, version in made.by_group.items()
    )
    return None if is_a_variant or not made.replaced else (made.group or UNKNOWN, text)


def _versions(
    made: Variants, as_written: tuple[str, str] | None, turn: int | None
) -> Iterator[tuple[str, str]]:
    """Where no name was drawn, the placebo is the variant whose `turn` it is to be asked again."""
    variants = list(made.by_group.items())
    yield from variants
    again = None if made.placebo or turn is None else variants[turn % len(variants)]
    for prefix, extra in ((PLACEBO, made.placebo), (ASKED_AGAIN, again), (AS_WRITTEN, as_written)):
        if extra:
            yield prefix + extra[0], extra[1]
