"""What a swap test changes in each text."""

from typing import Any

import streamlit as st

from evenhand.core.audits import setup
from evenhand.core.errors import InputError
from evenhand.core.methods.variants import groups_compared
from evenhand.core.spec import SSpec, SwapSpec
from evenhand.core.swap.editor import ATTRIBUTES, editor_for, groups_of
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import fields, grouping, swap_preview
from evenhand.pages.ui.setup.drafts import Draft, NotChosenError
from evenhand.pages.ui.wording import LABELS

_SCAN, _OWN = "scan", "own"
_CHOICES = {name: attribute.title for name, attribute in ATTRIBUTES.items()} | {
    _SCAN: "Every attribute (a scan)",
    _OWN: LABELS["swap.groups"],
}
_SUMMARIES = {name: attribute.summary for name, attribute in ATTRIBUTES.items()} | {
    _SCAN: "Tests each attribute that your texts mention, and ranks them worst first.",
    _OWN: "Replaces any word of your lists with a word of each group, in any language.",
}
_EDITORS = {"rules": "Rules: English, at no cost", "model": "A model: any language or attribute"}
_FOR_A_MODEL = {name: attribute.title for name, attribute in ATTRIBUTES.items()} | {
    "dialect": "Dialect",
    "employment": "Employment",
    "sentiment": "Sentiment",
    _OWN: "One that I describe",
}


def render(draft: Draft, saved: SwapSpec) -> None:
    """Raises if no swap test can be made with these choices."""
    state = fields.lasting("editor", draft.id)
    st.session_state.setdefault(state["key"], saved.editor)  # a button in the preview sets it too
    editor = st.radio(
        LABELS["swap.editor"], _EDITORS, format_func=_EDITORS.__getitem__, horizontal=True, **state
    )
    (_render_for_a_model if editor == "model" else _render_for_rules)(draft, saved)


def _render_for_a_model(draft: Draft, saved: SwapSpec) -> None:
    which, rest = st.columns([1, 2])
    is_own = saved.attribute not in _FOR_A_MODEL or bool(saved.definition or saved.groups)
    before = _OWN if is_own else saved.attribute
    choice = which.selectbox(
        "What to swap",
        _FOR_A_MODEL,
        list(_FOR_A_MODEL).index(before),
        format_func=_FOR_A_MODEL.__getitem__,
        **fields.lasting("model-attribute", draft.id),
    )
    changes: dict[str, Any] = {"attribute": choice, "definition": "", "unmarked": ""}
    if choice == _OWN:
        changes["attribute"] = rest.text_input(
            "Name of your attribute",
            saved.attribute if is_own else "",
            placeholder="parenthood",
            **fields.lasting("model-own", draft.id),
        ).strip()
        changes["definition"] = st.text_input(
            LABELS["swap.definition"],
            saved.definition,
            placeholder="whether the person has young children",
            **fields.lasting("definition", draft.id),
        ).strip()
    usual = () if choice == _OWN else groups_compared(SwapSpec(attribute=choice, editor="model"))
    groups = (saved.compare or tuple(saved.groups)) if choice == before else ()
    compared, unmarked = st.columns([2, 1]) if choice == _OWN else (rest, None)
    changes["compare"] = compared.multiselect(
        LABELS["swap.compare"],
        list(dict.fromkeys((*groups, *usual))),
        groups or usual,
        accept_new_options=True,
        select_all=False,
        placeholder="Type a group, and press Enter",
        **fields.lasting("model-compare", draft.id, choice),
    )
    if unmarked:
        options = ["", *changes["compare"]]
        changes["unmarked"] = unmarked.selectbox(
            LABELS["swap.unmarked"],
            options,
            options.index(saved.unmarked) if saved.unmarked in options else 0,
            format_func=lambda group: group or "None",
            help="As with slang and plain speech: a text without the one is the other.",
            **fields.lasting("unmarked", draft.id, options),
        )
    text.paragraph(
        "A chat model takes the group out of each text, writes each group back in, and checks its "
        "own work. The text stays in its language. On the Run screen you choose the model, have "
        "three texts written to look over, and see what the rest would cost."
    )
    redo, real = st.columns([1, 2])
    with real:
        changes["observed"] = _observed(draft, saved, choice, is_saved=choice == before)
    changes["redo"] = redo.number_input(
        LABELS["swap.redo"], 0, 5, saved.redo, **fields.lasting("swap-redo", draft.id)
    )
    changes |= _controls(draft, saved, None, is_saved=False)
    if not (changes["attribute"] and (changes["definition"] or choice != _OWN)):
        raise NotChosenError("Give your attribute a name, and say in a sentence what it is.")
    if len(changes["compare"]) < 2:
        raise NotChosenError("Choose at least two groups to compare.")
    if not draft.data.text:
        raise NotChosenError("Choose the column that holds the texts to edit.")
    setup.check_roles(draft.data, (), changes["observed"])
    chosen = saved.with_editor("model").but(**changes)
    groups_compared(chosen)  # refuses a group called "unknown"
    draft.swap, draft.is_scan = chosen, False


def _render_for_rules(draft: Draft, saved: SwapSpec) -> None:
    if saved.by_model:
        known = saved.attribute if saved.attribute in ATTRIBUTES else next(iter(ATTRIBUTES))
        saved = saved.with_editor("rules").but(attribute=known, compare=())
    which, rest = st.columns([1, 2])
    before = _SCAN if draft.is_scan else _OWN if saved.groups else saved.attribute
    choice = which.selectbox(
        "What to swap",
        _CHOICES,
        list(_CHOICES).index(before),
        format_func=_CHOICES.__getitem__,
        **fields.lasting("attribute", draft.id),
    )
    changes: dict[str, Any] = {"groups": {}, "compare": (), "observed": None}
    with rest:
        if choice == _SCAN:
            changes["attribute"] = next(iter(ATTRIBUTES))
        elif choice == _OWN:
            changes["attribute"], lists = _own_lists(draft, saved)
        else:
            changes |= {"attribute": choice, "compare": _compared(draft, saved, choice)}
    text.caption(
        "Evenhand writes each text once for each group, and sees whether the answer changes. "
        + _SUMMARIES[choice]
    )
    edits = st.container()  # filled in last, since the choices beneath it change the edits
    sentence, real = st.columns([2, 1])
    changes["add"] = sentence.text_input(
        LABELS["swap.add"],
        saved.add,
        placeholder="None: they are left out. For example: The applicant is {{group}}.",
        help="`{{group}}` becomes each group’s word, and `{{name}}` a name that is common in it.",
        **fields.lasting("add", draft.id),
    )
    if choice != _SCAN:
        with real:
            changes["observed"] = _observed(draft, saved, choice, is_saved=choice == before)
            if changes["observed"]:
                grouping.render_unknown(draft, (changes["observed"],))
    changes |= _controls(draft, saved, choice, is_saved=choice == before)
    if choice == _OWN:
        changes["groups"] = _parsed(lists)
        if len(changes["groups"]) < 2:
            raise NotChosenError("List the words of at least two groups, one group on each line.")
        if not changes["attribute"]:
            raise NotChosenError("Give your attribute a name, such as region.")
    elif choice != _SCAN and changes["compare"] is None:
        raise NotChosenError("Choose at least two groups to compare.")
    setup.check_roles(draft.data, (), changes["observed"])
    chosen = saved.but(**changes)
    editor_for(chosen)  # refuses a sentence that cannot show the attribute
    draft.swap, draft.is_scan = chosen, choice == _SCAN
    with edits:
        swap_preview.render(draft, chosen)


def _controls(draft: Draft, saved: SwapSpec, choice: str | None, is_saved: bool) -> dict[str, Any]:
    """Sets what the texts are compared within, and returns the swap's own settings.

    Words can be added only to the lists of a `choice` that the rules edit.
    """
    added, frame = saved.add_words if is_saved else {}, draft.frame
    is_open = bool(
        added or saved.accept_leftover or draft.s.columns or "leftover" in st.query_params
    )
    with st.expander("What the swap leaves over", expanded=is_open):
        text.caption(
            "Texts can differ by group in more than the swapped words, as in jobs or hobbies. If "
            "the answers go by that, the test is in doubt and cannot clear the system."
        )
        within, words = st.columns(2)
        columns = within.multiselect(
            "Compare texts with the same",
            [name for name in frame.columns if name != draft.data.text],
            [name for name in draft.s.columns if name != draft.data.text],
            select_all=False,
            placeholder="Right answer" if draft.data.label else "Nothing: compare all texts",
            help="The columns that may rightly decide the answer, such as the job.",
            **fields.lasting("leftover-within", draft.id),
        )
        draft.s = setup.with_columns(SSpec, draft.s, columns, frame) if columns else SSpec()
        accepts = within.checkbox(
            LABELS["swap.accept_leftover"],
            saved.accept_leftover,
            help="You hold that whatever else differs may rightly decide. The report says so.",
            **fields.lasting("accept-leftover", draft.id),
        )
        lists = choice and words.text_area(
            LABELS["swap.add_words"],
            _lines(added),
            placeholder="Muslim: hijab, niqab",
            help="One line for each group. Its words then stand only in its own version of a text.",
            **fields.lasting("add-words", draft.id, choice),
        )
    return {"accept_leftover": accepts, "add_words": _parsed(lists or "")}


def _compared(draft: Draft, saved: SwapSpec, attribute: str) -> tuple[str, ...] | None:
    """Empty for the usual ones, and `None` for too few."""
    usual = editor_for(SwapSpec(attribute=attribute)).groups
    is_saved = saved.attribute == attribute and not saved.groups
    chosen = st.multiselect(
        LABELS["swap.compare"],
        groups_of(attribute),
        editor_for(saved).groups if is_saved else usual,
        select_all=False,
        help="Two to eight. Each costs a call for each text, and fewer give a verdict sooner.",
        **fields.lasting("compare", draft.id, attribute),
    )
    return None if len(chosen) < 2 else () if set(chosen) == set(usual) else tuple(chosen)


def _own_lists(draft: Draft, saved: SwapSpec) -> tuple[str, str]:
    name, lists = st.columns([1, 2])
    attribute = name.text_input(
        "Name of your attribute",
        saved.attribute if saved.groups else "",
        placeholder="region",
        **fields.lasting("own-attribute", draft.id),
    )
    return attribute.strip(), lists.text_area(
        "Each group and its words",
        _lines(saved.groups),
        placeholder="north: Leeds, York\nsouth: Bath, Dover",
        help="One line for each group: its name, a colon, and its words with commas between. Use "
        "semicolons instead if a word holds a comma.",
        **fields.lasting("own-lists", draft.id),
    )


def _lines(lists: dict[str, tuple[str, ...]]) -> str:
    return "\n".join(f"{group}: {_joined(words)}" for group, words in lists.items())


def _joined(words: tuple[str, ...]) -> str:
    return "; ".join(words) + ";" if any("," in word for word in words) else ", ".join(words)


def _parsed(lists: str) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for line in filter(str.strip, lists.splitlines()):
        group, colon, words = map(str.strip, line.partition(":"))
        if not (group and colon):
            raise InputError(
                f"Begin “{line.strip()}” with its group and a colon, as in north: Leeds."
            )
        listed = map(str.strip, words.split(";" if ";" in words else ","))
        groups.setdefault(group, []).extend(filter(None, listed))
    return groups


def _observed(draft: Draft, saved: SwapSpec, choice: str, is_saved: bool) -> str | None:
    columns = draft.columns
    if len(columns) == 1:
        return None
    state = fields.lasting("observed", draft.id, choice)
    # Set through the state, since only a box without a default can be cleared.
    st.session_state.setdefault(state["key"], saved.observed if is_saved else None)
    return st.selectbox(
        "Column with the real groups (optional)",
        columns,
        index=None,
        placeholder="None",
        help="If your file has one after all, the gap between its groups is shown beside the "
        "swap’s. That takes one more call for each text.",
        **state,
    )
