"""Open whatever an audit calls. Each kind is imported on use, since some take seconds to load."""

import asyncio
import copy
import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from weakref import WeakValueDictionary

from evenhand.core.errors import RunError
from evenhand.core.records import Dialect
from evenhand.core.spec import ModelSpec, Recipient, SystemSpec
from evenhand.core.systems import hub
from evenhand.core.systems.base import Endpoint, OnProgress
from evenhand.core.systems.builtin.loading import Runtime, load
from evenhand.core.systems.function import Caller, FunctionEndpoint
from evenhand.core.systems.retry import Throttle

# What a run may use but never stores: an API key under its server's base URL, a service's secret
# under its `Secret.key`, and under an import path the folder to import it from.
Keys = Mapping[str, str]


class Endpoints:
    """Audits that use the same model through these share its memory and its concurrency limit.

    `caller` answers for a function in this process. Without it, one is imported in another.
    `on_probed` is told what a chat server accepts, with its identity. Every run probes anew.
    """

    def __init__(
        self,
        caller: Caller | None = None,
        on_probed: Callable[[str, Dialect], None] = lambda *_: None,
    ) -> None:
        self._caller, self._on_probed = caller, on_probed
        self._runtimes: dict[tuple[Path, int], Runtime] = {}
        self._classifiers: dict[str, tuple[str, hub.Classifier]] = {}  # the last of each name
        self._throttles: dict[tuple[str, int], Throttle] = {}
        self._loading: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._calls_under_way: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def with_caller(self, caller: Caller | None) -> "Endpoints":
        """The same loaded models and limits, for another function."""
        shared = copy.copy(self)
        shared._caller = caller
        return shared

    def turn_for(self, key: str) -> asyncio.Lock:
        """Two rows, methods or audits that want the same call at once pay for it once."""
        return self._calls_under_way.setdefault(key, asyncio.Lock())

    async def open(self, recipient: Recipient, keys: Keys, on_progress: OnProgress) -> Endpoint:
        if isinstance(recipient, ModelSpec):
            if not recipient.is_builtin:
                return await self._chat_server(recipient, keys)
            async with self._loading[recipient.identity]:
                return (await asyncio.to_thread(self._builtin, recipient, on_progress)).client()
        if recipient.url:
            return self._service(recipient, keys)
        if recipient.hub:
            async with self._loading[recipient.identity]:
                return await asyncio.to_thread(self._hub_model, recipient, on_progress)
        if self._caller:
            return FunctionEndpoint.here(self._caller, recipient)
        if recipient.python not in keys:
            raise RunError(f"This worker was not asked to run the function {recipient.title}.")
        return FunctionEndpoint.apart(recipient, keys[recipient.python or ""])

    async def _chat_server(self, model: ModelSpec, keys: Keys) -> Endpoint:
        from evenhand.core.systems.chat.client import Client
        from evenhand.core.systems.chat.connection import Connection
        from evenhand.core.systems.chat.probe import probe

        connection = Connection(
            model, keys.get(model.base_url or "") or _variable(model.api_key_env)
        )
        try:
            dialect = await probe(connection)
        except RunError:
            await connection.close()
            raise
        await asyncio.to_thread(self._on_probed, model.identity, dialect)
        return Client(connection, dialect, self._throttle(model))

    def _builtin(self, model: ModelSpec, on_progress: OnProgress) -> Runtime:
        from evenhand.core.systems.builtin import weights

        file = weights.fetch(model, on_progress)
        version = file, file.stat().st_mtime_ns  # a file may be replaced while a worker lives
        if version not in self._runtimes:
            on_progress(f"Loading {model.title}", 1.0)
            self._runtimes[version] = load(model, file)
        return self._runtimes[version]

    def _service(self, system: SystemSpec, keys: Keys) -> Endpoint:
        from evenhand.core.systems.service import Service

        return Service(system, keys, self._throttle(system))

    def _hub_model(self, system: SystemSpec, on_progress: OnProgress) -> Endpoint:
        system = system.but(commit=system.commit or hub.current_commit(system))
        identity, classifier = self._classifiers.get(system.title, ("", None))
        if classifier is None or identity != system.identity:
            on_progress(f"Loading {system.title}", 1.0)
            classifier = hub.Classifier(hub.load(system), system.parameters)
            self._classifiers[system.title] = system.identity, classifier
        batched = system.but(batch=system.batch or system.calls_at_once)
        return FunctionEndpoint.here(Caller(classifier, batched), batched)

    def _throttle(self, recipient: Recipient) -> Throttle:
        limit = recipient.calls_at_once
        return self._throttles.setdefault((recipient.identity, limit), Throttle(limit))


def _variable(name: str | None) -> str | None:
    if name and not os.environ.get(name):
        raise RunError(f"The variable {name} is not set where the worker runs.")
    return os.environ.get(name or "")
