"""The built-in model from a GGUF file: llama.cpp's server, inside this process."""

import os
import secrets
from functools import partial
from pathlib import Path

from evenhand.core.errors import RunError
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.builtin.requests import CONTEXT_TOKENS, DIALECT, adapted
from evenhand.core.systems.chat.client import Client
from evenhand.core.systems.chat.connection import Connection
from evenhand.core.systems.retry import Throttle

_PATIENCE = 3600.0


class LlamaServer:
    def __init__(self, file: Path, slots: int, threads: int) -> None:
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
        if threads:
            settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = threads
        try:
            self._server = xllamacpp.Server(settings)
        except RuntimeError as error:
            raise RunError(f"Could not load the model in {file}: {error}") from None

    def client(self) -> Client:
        address = f"{self._server.listening_address}/v1"
        served = ModelSpec(name="local", base_url=address, timeout=_PATIENCE, price=(0, 0))
        return Client(Connection(served, self._key), DIALECT, self._throttle, self._adapt)
