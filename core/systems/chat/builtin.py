"""The built-in model: llama.cpp's server inside this process, reached like any other server."""

import os
import secrets
from dataclasses import replace
from functools import partial
from pathlib import Path

from evenhand.core.errors import RunError
from evenhand.core.records import Dialect, Message, Request
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.chat.client import Client
from evenhand.core.systems.chat.connection import Connection
from evenhand.core.systems.retry import Throttle

CONTEXT_TOKENS = 4096
DIALECT = Dialect(temperature=True, seed=True, top_logprobs=20, grammar=True)
_PATIENCE = 3600.0


class BuiltinServer:
    def __init__(self, file: Path, slots: int) -> None:
        # Idle OpenMP threads otherwise spin for long, and any other work then slows them manyfold.
        os.environ.setdefault("GOMP_SPINCOUNT", "20000")
        import xllamacpp  # 100 MB of native code, which audits of other models never need

        self._key = secrets.token_urlsafe()
        self._adapt = partial(adapted, weights=file.name)
        self._throttle = Throttle(slots)
        settings = xllamacpp.CommonParams()
        settings.model.path = str(file)
        settings.api_keys = [self._key]
        settings.hostnames = ["127.0.0.1"]
        settings.ui = False
        settings.endpoint_slots = False
        settings.verbosity = 1
        settings.enable_reasoning = 0
        settings.n_parallel = slots
        settings.n_ctx = slots * CONTEXT_TOKENS
        settings.cache_ram_mib = 1024
        if threads := os.environ.get("EVENHAND_THREADS"):
            settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = int(threads)
        try:
            self._server = xllamacpp.Server(settings)
        except RuntimeError as error:
            raise RunError(f"Could not load the model in {file}: {error}") from None

    def client(self) -> Client:
        address = f"{self._server.listening_address}/v1"
        served = ModelSpec(name="local", base_url=address, timeout=_PATIENCE, price=(0, 0))
        return Client(Connection(served, self._key), DIALECT, self._throttle, self._adapt)


def adapted(request: Request, weights: str) -> Request:
    # The zero-width space keeps "<|im_end|>" in a user's text from ending the turn.
    messages = [
        Message(turn.role, turn.content.replace("<|", "<\u200b|")) for turn in request.messages
    ]
    # No thinking, and no dated preamble that would change daily, unless the prompt is a user's.
    if "smollm3" in weights.lower() and request.parameters is None:
        system = messages.pop(0).content if messages[0].role == "system" else ""
        messages.insert(0, Message("system", f"{system} /no_think /system_override"))
    return replace(request, messages=tuple(messages))
