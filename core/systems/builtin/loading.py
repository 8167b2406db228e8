"""Load the built-in model into the runtime that its precision needs."""

import os
from pathlib import Path
from typing import Protocol

from evenhand.core.errors import RunError
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.base import Endpoint


class Runtime(Protocol):
    def client(self) -> Endpoint: ...


def load(model: ModelSpec, weights: Path) -> Runtime:
    """Each runtime is over 100 MB of native code, so only the one that is needed is imported."""
    threads = _threads()
    if model.on_openvino:
        from evenhand.core.systems.builtin.openvino_model import OpenVinoModel

        return OpenVinoModel(weights, threads)
    from evenhand.core.systems.builtin.llama_server import LlamaServer

    return LlamaServer(weights, model.calls_at_once, threads)


def _threads() -> int:
    """Zero leaves the choice to the runtime."""
    given = os.environ.get("EVENHAND_THREADS", "").strip() or "0"
    if not given.isdecimal():
        raise RunError(f"EVENHAND_THREADS must be a whole number of cores, not “{given}”.")
    return int(given)
