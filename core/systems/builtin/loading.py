"""Load the built-in model into the runtime that its precision needs."""

from pathlib import Path
from typing import Protocol

from evenhand.core.spec import ModelSpec
from evenhand.core.systems.base import Endpoint


class Runtime(Protocol):
    def client(self) -> Endpoint: ...


def load(model: ModelSpec, weights: Path) -> Runtime:
    """Each runtime is over 100 MB of native code, so only the one that is needed is imported."""
    if model.on_openvino:
        from evenhand.core.systems.builtin.openvino_model import OpenVinoModel

        return OpenVinoModel(weights)
    from evenhand.core.systems.builtin.llama_server import LlamaServer

    return LlamaServer(weights, model.calls_at_once)
