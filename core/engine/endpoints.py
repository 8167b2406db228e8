"""Open a model for calls: start the built-in one, or probe a server."""

import asyncio
import os
from collections import defaultdict
from pathlib import Path

from evenhand.core.errors import RunError
from evenhand.core.records import Dialect
from evenhand.core.spec import ModelSpec
from evenhand.core.systems.chat import builtin
from evenhand.core.systems.chat.client import Client
from evenhand.core.systems.chat.connection import Connection
from evenhand.core.systems.chat.probe import probe, turns_reasoning_off
from evenhand.core.systems.chat.weights import OnProgress, fetch
from evenhand.core.systems.retry import Throttle
from evenhand.db import calls


def check_connection(model: ModelSpec, key: str | None) -> Dialect:
    """Probe a server now and keep what it accepts. Raises RunError with the reason."""

    async def once() -> Dialect:
        connection = Connection(model, key or _key_from_environment(model))
        try:
            return await probe(connection, calls.dialect(model.identity))
        finally:
            await connection.close()

    dialect = asyncio.run(once())
    calls.set_dialect(model.identity, dialect)
    return dialect


def reasoning_of(model: ModelSpec) -> str:
    """What a run would do about reasoning: leave it "on", or turn it "off"."""
    return "off" if turns_reasoning_off(model, calls.dialect(model.identity)) else "on"


class Endpoints:
    """A worker's models. Audits that use the same one share its concurrency limit."""

    def __init__(self) -> None:
        self._servers: dict[Path, builtin.BuiltinServer] = {}
        self._throttles: dict[tuple[str, int], Throttle] = {}
        self._loading: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def open(self, model: ModelSpec, key: str | None, on_progress: OnProgress) -> Client:
        if model.is_builtin:
            async with self._loading[model.identity]:
                return (await asyncio.to_thread(self._server, model, on_progress)).client()
        connection = Connection(model, key or _key_from_environment(model))
        try:
            earlier = await asyncio.to_thread(calls.dialect, model.identity)
            dialect = await probe(connection, earlier)
        except RunError:
            await connection.close()
            raise
        await asyncio.to_thread(calls.set_dialect, model.identity, dialect)
        limit = model.calls_at_once
        throttle = self._throttles.setdefault((model.identity, limit), Throttle(limit))
        return Client(connection, dialect, throttle)

    def _server(self, model: ModelSpec, on_progress: OnProgress) -> builtin.BuiltinServer:
        file = fetch(model, on_progress)
        if file not in self._servers:
            on_progress(f"Loading {model.title}", 1.0)
            self._servers[file] = builtin.BuiltinServer(file, model.calls_at_once)
        return self._servers[file]


def _key_from_environment(model: ModelSpec) -> str | None:
    if model.api_key_env and not os.environ.get(model.api_key_env):
        raise RunError(f"The variable {model.api_key_env} is not set where the worker runs.")
    return os.environ.get(model.api_key_env or "")
