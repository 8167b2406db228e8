"""Choose the built-in model or a server, and test the connection."""

from typing import Any

import streamlit as st

from evenhand.core.audits import setup
from evenhand.core.audits.connection import check_connection
from evenhand.core.spec import BUILTIN, BUILTIN_WEIGHTS, DEFAULT_PRECISION, ModelSpec
from evenhand.pages.ui import keys, text
from evenhand.pages.ui.setup.fields import heading_row

_KINDS = ("Built-in model", "My own server")
_REASONING = {"on": "As the server has it", "off": "Off"}
_PRECISIONS = {
    "INT8": "INT8: faithful and fastest",
    "Q8_0": "Q8_0: faithful, but slow",
    "Q4_0": "Q4_0: smaller, slow and less faithful",
}


def render(
    title: str, saved: dict[str, Any], place: str, *, own_messages: bool = False
) -> dict[str, Any]:
    """The fields of a `[model]` section, starting from those saved."""
    kind = heading_row(title).segmented_control(
        "Model",
        _KINDS,
        default=_KINDS[saved.get("name", BUILTIN) != BUILTIN],
        required=True,
        key=f"draft-{place}-kind",
        label_visibility="collapsed",
    )
    same_kind = (kind == _KINDS[0]) == (saved.get("name", BUILTIN) == BUILTIN)
    saved = saved if same_kind else {}
    if kind == _KINDS[0]:
        return _builtin(saved, place)
    return _server(saved, place, own_messages)


def _builtin(saved: dict[str, Any], place: str) -> dict[str, Any]:
    text.caption(
        "A small open model that runs on this machine's processor: private and free, but slow."
    )
    with st.expander("Precision and other weights", type="compact"):
        above = st.container()
        weights = st.text_input(
            "Weights",
            saved.get("weights") or "",
            placeholder=BUILTIN_WEIGHTS,
            key=f"draft-{place}-weights",
            help="The full path of a GGUF file, or owner/repository/file.gguf on Hugging Face.",
        )
    model = ModelSpec(name=BUILTIN, weights=weights.strip() or None)
    precision = None
    if model.is_converted:
        precision = above.radio(
            "Precision",
            _PRECISIONS,
            list(_PRECISIONS).index(saved.get("precision") or DEFAULT_PRECISION),
            format_func=_PRECISIONS.__getitem__,
            horizontal=True,
            key=f"draft-{place}-precision",
            help="The model’s numbers are rounded to about 8 or 4 bits each. Rounding to 4 changes "
            "some answers.",
        )
    return saved | {"name": BUILTIN, "weights": model.weights, "precision": precision}


def _server(saved: dict[str, Any], place: str, own_messages: bool) -> dict[str, Any]:
    address, name, key = st.columns([3, 2, 2])
    url = address.text_input(
        "Base URL",
        saved.get("base_url") or "",
        placeholder="http://127.0.0.1:8000/v1",
        key=f"draft-{place}-url",
        help="Any server that speaks OpenAI's chat API: OpenAI, Azure, vLLM, Ollama, llama.cpp.",
    )
    url = url.strip().rstrip("/")
    fields = saved | {
        "base_url": url or None,
        "name": name.text_input("Model name", saved.get("name", ""), key=f"draft-{place}-name"),
    }
    if url != saved.get("base_url"):  # that variable's key was meant for the other server
        fields["api_key_env"] = None
    with key:
        keys.field(url, place)
    if not url:
        _offer_last_server(place)
    fields |= _server_settings(saved, place)
    # A user's own messages go with their own parameters, and with nothing else.
    fields["reasoning"] = None if own_messages else _reasoning(fields, place)
    if st.button("Test connection", key=f"{place}-test", disabled=not (url and fields["name"])):
        with text.errors(), st.spinner("Asking one question that holds none of your text…"):
            dialect = check_connection(ModelSpec.parse(fields), keys.typed().get(url))
            probabilities = "with" if dialect.top_logprobs else "without"
            text.notice(f"Connected. It answers {probabilities} class probabilities.", "good")
    return fields


def _offer_last_server(place: str) -> None:
    if last := setup.last_server():
        typed = {"url": last.base_url, "name": last.name, "version": last.api_version or ""}
        st.button(
            text.plain(f"Use the last one: {last.name} at {last.base_url}"),
            key=f"{place}-last",
            type="tertiary",
            icon=":material/history:",
            on_click=st.session_state.update,
            args=({f"draft-{place}-{name}": value for name, value in typed.items()},),
        )


def _reasoning(fields: dict[str, Any], place: str) -> str | None:
    saved = fields.get("reasoning")
    choice = st.radio(
        "Reasoning",
        _REASONING,
        list(_REASONING).index(saved or "on"),
        format_func=_REASONING.__getitem__,
        horizontal=True,
        key=f"draft-{place}-reasoning",
        help="Some models reason before they answer. Choose the way that you use this one, since "
        "its answers may differ. Off is faster and cheaper, and some models give class "
        "probabilities only then.",
    )
    return choice if choice in ("off", saved) else None


def _server_settings(saved: dict[str, Any], place: str) -> dict[str, Any]:
    calls, version, input_price, output_price = st.expander(
        "Server settings", type="compact"
    ).columns(4)
    concurrency = calls.number_input(
        "Calls at once",
        1,
        256,
        saved.get("concurrency"),
        placeholder="8",
        key=f"draft-{place}-concurrency",
        help="The most. It is lowered while the server is overloaded.",
    )
    api_version = version.text_input(
        "Azure API version",
        saved.get("api_version") or "",
        key=f"draft-{place}-version",
        help="Only for Azure's dated API. The model name is then the deployment's.",
    )
    prices = [
        column.number_input(
            f"Dollars a million {side} tokens",
            0.0,
            value=price,
            placeholder="Looked up",
            key=f"draft-{place}-{side}-price",
        )
        for column, side, price in zip(
            (input_price, output_price),
            ("input", "output"),
            saved.get("price") or (None, None),
            strict=True,
        )
    ]
    return {
        "concurrency": concurrency,
        "api_version": api_version.strip() or None,
        "price": None if None in prices else prices,
    }
