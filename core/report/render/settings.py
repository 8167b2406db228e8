"""A next step's settings, as one types them into an audit file or into Python."""

import json
from collections.abc import Callable, Mapping

_LONGEST = 400  # characters


def for_an_audit_file(swap: Mapping[str, object]) -> str:
    return _typed("Set {} under [swap].", swap, _toml)


def for_python(swap: Mapping[str, object]) -> str:
    return _typed("Pass {}.", swap, repr)


def _typed(sentence: str, swap: Mapping[str, object], spell: Callable[[object], str]) -> str:
    typed = ", ".join(f"{key} = {spell(value)}" for key, value in swap.items())
    if len(typed) > _LONGEST:
        return f"{sentence.format(', '.join(swap))} The JSON has it in full, as swap.mend."
    return typed and sentence.format(typed)


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_toml(key)} = {_toml(item)}' for key, item in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)
