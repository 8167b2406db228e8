"""Systems whose request the user writes, with slots for a row's cells: messages, or a service."""

import json
import re
from typing import Any

import streamlit as st

from evenhand.core.audits import credentials
from evenhand.core.data.conversations import holds_conversations
from evenhand.core.errors import InputError
from evenhand.core.spec.system import SLOT
from evenhand.core.systems.bodies import parse_json
from evenhand.core.systems.faults import Rejected
from evenhand.core.wording import some
from evenhand.pages.ui import text
from evenhand.pages.ui.setup import fields
from evenhand.pages.ui.setup.drafts import Draft, NotChosenError, SystemForm
from evenhand.pages.ui.wording import LABELS

_ROLES = ("system", "developer", "user", "assistant")
_CONVERSATION = "conversation"
_SLOTS_NAMED = 12
_WHOLE_SLOT = re.compile(rf'(?<!\\)"{SLOT.pattern}"')
_SECRET_HINTS = {"headers_env": "Authorization", "query_env": "key", "body_env": "api_secret"}


def render_messages(draft: Draft, form: SystemForm) -> SystemForm:
    frame = draft.frame
    columns = [name for name in frame.columns if holds_conversations(frame[name])]
    if draft.data.conversations is not None:
        columns = [name for name in columns if name in draft.data.conversations]
    start = [{"role": role, "content": ""} for role in ("system", "user")]
    if draft.data.text in columns:
        start[1] = {_CONVERSATION: str(draft.data.text)}
    roles = (*_ROLES, _CONVERSATION) if columns else _ROLES
    turns: list[dict[str, str]] = form.setdefault("messages", start)
    _name_slots(draft)
    for number, turn in enumerate(turns, 1):
        role, content = st.columns([1, 5])
        usual = turn.get("role", roles[-1])
        turn["role"] = role.selectbox(
            f"Role {number}",
            roles,
            roles.index(usual) if usual in roles else len(roles) - 1,
            key=f"draft-role-{number}",
        )
        if turn["role"] == _CONVERSATION:
            column = turn.get(_CONVERSATION)
            turn[_CONVERSATION] = content.selectbox(
                f"Message {number}: the turns in the column",
                columns,
                columns.index(column) if column in columns else 0,
                key=f"draft-conversation-{number}",
            )
            continue
        turn["content"] = content.text_area(
            f"Message {number}",
            turn.get("content", ""),
            height="content",
            placeholder=_slot(draft.data.text)
            if turn["role"] == "user"
            else "Your instructions. A message that stays empty is not sent.",
            key=f"draft-message-{number}",
        )
    with st.container(horizontal=True):
        blank = {"role": "user", "content": ""}
        st.button(
            "Add a message",
            type="tertiary",
            icon=":material/add:",
            on_click=turns.append,
            args=(blank,),
        )
        if len(turns) > 1:
            st.button(
                "Remove the last message",
                type="tertiary",
                icon=":material/remove:",
                on_click=turns.__delitem__,
                args=(-1,),
            )
    parameters = _json(
        form,
        "parameters",
        "Parameters, as JSON (optional)",
        placeholder='{"temperature": 0, "max_tokens": 600}',
        help="Sent to the server beside the messages, as they are. Without them, the server’s own "
        "defaults apply.",
    )
    written = [
        {_CONVERSATION: turn[_CONVERSATION]}
        if turn["role"] == _CONVERSATION
        else {"role": turn["role"], "content": turn["content"]}
        for turn in turns
        if turn["role"] == _CONVERSATION or turn["content"]
    ]
    contents = (turn.get("content") or _slot(turn[_CONVERSATION]) for turn in written)
    _require_slot(draft, " ".join(contents), "a message")
    return {"messages": written, "parameters": parameters.as_object()}


def render_service(draft: Draft, form: SystemForm) -> SystemForm:
    address, names = st.columns([3, 2])
    url = address.text_input(
        LABELS["system.url"],
        form.get("url", ""),
        placeholder="http://127.0.0.1:9000/score",
        key="draft-service-url",
    ).strip()
    if url != form.get("url") or credentials.is_shared_dashboard():
        for setting in _SECRET_HINTS:  # their variables were meant for the other address
            form[setting] = dict.fromkeys(form.get(setting, {}), "")
    form["url"] = url
    with names:
        _secret_names(form, "headers_env")
    _name_slots(draft)
    usual = json.dumps({"text": _slot(draft.data.text)}, ensure_ascii=False)
    body = _json(form, "body", LABELS["system.body"], usual)
    with st.expander("Service settings"):
        for column, setting in zip(st.columns(2), ("query_env", "body_env"), strict=True):
            with column:
                _secret_names(form, setting)
        slots = list(dict.fromkeys(_WHOLE_SLOT.findall(body.text)))
        form["numbers"] = st.multiselect(
            LABELS["system.numbers"],
            slots,
            [name for name in form.get("numbers", ()) if name in slots],
            placeholder="None: every cell is sent as text",
            key=fields.key("service-numbers", slots),
            help="Their cells go into the body without quotes, and an empty one as null.",
        )
        at_once, timeout, revision = st.columns(3)
        form["concurrency"] = at_once.number_input(
            "Requests at once",
            1,
            256,
            form.get("concurrency"),
            placeholder="8",
            key="draft-service-at-once",
        )
        form["timeout"] = timeout.number_input(
            "Seconds to wait for a reply",
            min(1.0, form.get("timeout") or 1.0),
            value=form.get("timeout"),
            placeholder="120",
            key="draft-service-timeout",
        )
        form["revision"] = revision.text_input(
            "Version of the service",
            form.get("revision", ""),
            key="draft-service-revision",
            help="Any words. Change them when the service has changed, so that its stored "
            "replies are not reused.",
        )
    if not url:
        raise NotChosenError("Give the service’s URL.")
    for setting in _SECRET_HINTS:
        if not all(re.fullmatch(r"[\w.-]+", name) for name in form[setting]):
            # The message holds none of it, since it may well be a key.
            reason = "takes names only. Each value gets its own field."
            raise InputError(reason, key=f"system.{setting}")
    parsed = body.parsed()
    _require_slot(draft, body.text, "the body")
    return {"body": parsed}


def _secret_names(form: SystemForm, setting: str) -> None:
    variables: dict[str, str] = form.get(setting, {})
    typed = st.text_input(
        LABELS[f"system.{setting}"],
        ", ".join(variables),
        placeholder=f"None, or such as {_SECRET_HINTS[setting]}",
        key=f"draft-service-{setting.removesuffix('_env')}-names",
        help="Their names only, with commas between. Each gets a password field for its value.",
    )
    names = filter(None, map(str.strip, typed.split(",")))
    form[setting] = {name: variables.get(name, "") for name in names}


class _Typed:
    """JSON as it was typed. It is parsed once the rest of the form is on show."""

    def __init__(self, label: str, typed: str) -> None:
        self.label, self.text = label.partition(",")[0], typed

    def parsed(self) -> Any:
        try:
            value = parse_json(self.text.strip() or "{}")
            # Python also reads NaN and half of a character, which cannot be sent.
            json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
        except (ValueError, Rejected) as error:
            raise InputError(
                f"“{self.label}” is not JSON. {error}. Names, words and slots each need "
                "straight double quotes round them."
            ) from None
        return value

    def as_object(self) -> dict[str, Any]:
        if not isinstance(value := self.parsed(), dict):
            raise InputError(f'“{self.label}” must be in braces, as in {{"max_tokens": 600}}.')
        return value


def _json(form: SystemForm, name: str, label: str, usual: str = "", **options: Any) -> _Typed:
    """Until it is edited, it follows `usual`."""
    typed = form.setdefault("typed", {})
    start = json.dumps(form[name], ensure_ascii=False) if form.get(name) else usual
    key = fields.key(name, start)
    edited = st.text_area(label, typed.get(name, start), height="content", key=key, **options)
    if edited != start or name in typed:
        typed[name] = edited
    return _Typed(label, edited)


def _slot(column: str | None) -> str:
    return f"{{{{{column}}}}}"


def _name_slots(draft: Draft) -> None:
    columns = dict.fromkeys([draft.data.text, *draft.columns])
    slots = some(map(_slot, columns), len(columns), _SLOTS_NAMED)
    text.caption(f"A column’s name in double braces stands for each row’s cell: {slots}.")


def _require_slot(draft: Draft, written: str, place: str) -> None:
    rest = SLOT.sub("", written)
    for column in draft.columns:
        if f"{{{column}}}" in rest:
            message = (
                f"{{{column}}} will be sent as it stands. For the cell, write {_slot(column)}."
            )
            text.notice(message, "warning")
    if rest == written:
        raise NotChosenError(
            f"Write {_slot(draft.data.text)} in {place}, where each row’s text is to go."
        )
