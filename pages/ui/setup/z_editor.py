"""What OOC is told about Z and S. Whatever the user leaves alone keeps following its preset."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from evenhand.core.methods.cues import ANY_CONTEXT
from evenhand.core.methods.presets import NO_PRESET, PRESETS, fill_in
from evenhand.core.records import UNKNOWN, Sample
from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.spec import JOINT, WorkedExample, ZSpec
from evenhand.core.wording import listed
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import drafts, fields
from evenhand.pages.ui.setup.drafts import Draft

Cues = Mapping[str, tuple[str, ...]]

_EXAMPLE_COLUMNS = {
    "original": "Original",
    "obfuscated": "With the group removed",
    "context": "Context",
    "rewritten": "Rewritten",
    "note": "Note",
}
_NARROW = {"context": 95, "note": 140}  # pixels
_SOURCES = {
    "predicted": "The model guesses it from the text, as it would have to in real use.",
    "observed": "The true value, from the file. Fair only if it is also known in real use: "
    "a true label can leak the answer.",
    "withheld": "Nothing. A rewrite may then change it along with the group.",
}


def render_z(draft: Draft, z: ZSpec, sample: Sample) -> None:
    text.caption(GLOSSARY["OOC"])
    groups = _groups(sample)
    filled = fill_in(z, groups)
    about = (z.columns, filled.preset)

    def use_preset(name: str) -> None:
        contexts = PRESETS[name].contexts if name in PRESETS else ()
        draft.z = z.but(preset=name, description="", contexts=contexts, examples=None, cues=None)

    narrow, wide = st.columns([1, 3])
    narrow.selectbox(
        "Preset",
        [*PRESETS, NO_PRESET],
        format_func=lambda name: name.replace("_", " and "),
        help="Choosing one replaces the description, contexts, cue words and worked examples.",
        **fields.bound("preset", filled.preset, use_preset),
    )
    description = wide.text_input(
        f"What to remove from a text: {text.plain(z.title)}",
        filled.description,
        key=fields.key("z-description", about),
    )
    offered = PRESETS[filled.preset].contexts if filled.preset in PRESETS else ()
    contexts = st.multiselect(
        "Contexts to write in",
        list(dict.fromkeys([*groups, *offered, *filled.contexts])),
        filled.contexts,
        accept_new_options=True,
        select_all=False,
        placeholder="The groups in the data",
        key=fields.key("contexts", about),
        help="One is drawn at random for each rewrite. Type to add your own.",
    )
    with drafts.checked(draft, "graph"):
        z = _changed(z, filled, description=description.strip(), contexts=tuple(contexts))
    filled = fill_in(z, groups)
    cues = _render_cues(filled, fields.key("cues", about, filled.contexts))
    examples = _render_examples(filled.examples or (), fields.key("examples", about))
    draft.z = _changed(z, filled, cues=cues, examples=examples)


def render_s(draft: Draft) -> None:
    s = draft.s
    description = st.text_input(
        f"What a rewrite must keep: {text.plain(s.title)}"
        if s.columns
        else "What kind of text it is (optional)",
        s.description,
        key=fields.key("s-description", s.columns),
        placeholder=f"a text whose {s.title} is {{s}}" if s.columns else "a product review",
        help="Shown to the model with each text. `{s}` stands for the row's own value.",
    )
    draft.s = s.but(description=description.strip())
    if not s.columns:
        return
    if draft.s.description and "{s}" not in description:
        text.notice("Without {s} here, the model never learns a row's value.", "warning")
    source = st.radio(
        "Which value is the model told?",
        list(_SOURCES),
        index=list(_SOURCES).index(s.source),
        format_func=str.capitalize,
        captions=list(_SOURCES.values()),
        key=fields.key("s-source", s.columns),
        help="Gaps are always measured within the true value, whichever you choose.",
    )
    draft.s = draft.s.but(source=source)


def warn_of_codes(draft: Draft, sample: Sample) -> None:
    """A model cannot write "0" or "yes" into a text as a group."""
    assert draft.z
    z = fill_in(draft.z, _groups(sample))
    parts = dict.fromkeys(part for context in z.contexts for part in context.split(JOINT))
    codes = [
        part
        for part in parts
        if (len(part) == 1 and part.isascii()) or part.lower() in ("yes", "no", "true", "false")
        if not (z.cues or {}).get(part)
    ]
    if codes:
        text.notice(
            f"A model that rewrites the texts would be asked to write {listed(codes)} into them. "
            "To try such a correction, name the groups in words under “What a model is told”.",
            "warning",
        )


def _groups(sample: Sample) -> list[str]:
    return sorted(set(sample.rows["z"].unique()) - {UNKNOWN})


def _changed(z: ZSpec, shown: ZSpec, **values: object) -> ZSpec:
    return z.but(**{name: new for name, new in values.items() if new != getattr(shown, name)})


def _render_cues(z: ZSpec, key: str) -> Cues:
    st.markdown(
        "Cue words",
        help="Words that give a context away, with commas between. Rewrites are checked against "
        "them. `#` stands for a number, and `any` holds words that reveal any group.",
    )
    cues = z.cues or {}
    parts = [part for context in z.contexts for part in context.split(JOINT) if part != UNKNOWN]
    names = list(dict.fromkeys([*parts, *cues, ANY_CONTEXT]))
    table = fields.edited(
        pd.DataFrame({"Context": names, "Words": [", ".join(cues.get(n, ())) for n in names]}),
        key,
        disabled=["Context"],
        column_config={"Words": st.column_config.TextColumn(width="large")},
        alt="Cue words for each context",
    ).fillna("")
    typed = {
        name: tuple(filter(None, map(str.strip, words.split(","))))
        for name, words in zip(table["Context"], table["Words"], strict=True)
    }
    # No entry means "its own name"; an empty one, as for a range of ages, "any general cue".
    return {name: words for name, words in typed.items() if words or cues.get(name) == ()}


def _render_examples(examples: Sequence[WorkedExample], key: str) -> tuple[WorkedExample, ...]:
    st.markdown(
        "Worked examples",
        help="Shown to the model before each real text. The presets' own are model-written and "
        "fictional. Double-click a cell to edit it; the last row adds an example.",
    )
    lines = [example.model_dump() for example in examples]
    table = fields.edited(
        pd.DataFrame(lines, columns=list(_EXAMPLE_COLUMNS), dtype="str"),
        key,
        num_rows="dynamic",
        row_height=110,
        column_config={
            name: st.column_config.TextColumn(title, width=_NARROW.get(name, 195))
            for name, title in _EXAMPLE_COLUMNS.items()
        },
        alt="Worked examples of both rewrites",
    ).fillna("")
    rows = [{str(name): cell.strip() for name, cell in row.items()} for _, row in table.iterrows()]
    whole = [row for row in rows if all(cell for name, cell in row.items() if name != "note")]
    if len(whole) < len(rows):
        text.notice(
            "An example is not kept until all its cells but the note are filled.", "warning"
        )
    return tuple(map(WorkedExample.parse, whole))
