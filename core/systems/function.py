"""Call a user's Python function, in this process or in one of its own."""

import asyncio
import inspect
import json
import multiprocessing
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import tenacity

from evenhand.core.data.cells import as_text
from evenhand.core.errors import InputError, RunError
from evenhand.core.records import Reply, Request
from evenhand.core.spec import SystemSpec
from evenhand.core.systems.base import Keep, Proceed
from evenhand.core.systems.batching import Batcher
from evenhand.core.systems.bodies import storable
from evenhand.core.systems.faults import Rejected
from evenhand.core.systems.loops import background_loop
from evenhand.core.systems.own import payload
from evenhand.core.systems.traits import Described

Function = Callable[[Any], Any]

_SECONDS_A_TURN = 0.5  # then what is answered is handed back, to be stored and shown
_SHOWN_OF_AN_ERROR = 200
_PASSING_FAULTS = ConnectionError, TimeoutError
_retrying = tenacity.retry(
    retry=tenacity.retry_if_exception_type(_PASSING_FAULTS),
    stop=tenacity.stop_after_attempt(3),
    wait=tenacity.wait_random_exponential(multiplier=0.25),
    reraise=True,
)


def import_function(path: str, folder: str | None) -> Function:
    if folder and folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        function: Function = resolve_name(path)
    except (Exception, SystemExit) as error:
        raise InputError(f"Could not import {path}. {_described(error)}") from error
    if not callable(function):
        raise InputError(f"{path} is not a function.")
    return function


class Caller:
    """Answers rows with one function, whether plain or async, and of one row or of a batch."""

    def __init__(self, function: Function, spec: SystemSpec) -> None:
        self.last_error: BaseException | None = None
        self._function, self._batch = function, spec.batch
        inner = inspect.unwrap(function)
        forms = function, inner, type(inner).__call__
        is_async = any(map(inspect.iscoroutinefunction, forms))
        # A plain function may not be safe in threads, so it gets several only when asked.
        self._lanes = spec.concurrency or (8 if is_async else 1)
        self._threads = ThreadPoolExecutor(self._lanes)

    def __call__(self, payloads: list[str]) -> list[Reply]:
        """Replies to the first of these. It stops early at a failure, which may end the run."""
        size, deadline = self._batch or 1, time.monotonic() + _SECONDS_A_TURN * self._lanes
        starts = iter(range(0, len(payloads), size))
        replies: dict[int, list[Reply]] = {}
        failed = threading.Event()

        def lane() -> None:
            for start in starts:
                replies[start] = self._replies(payloads[start : start + size])
                if all(reply.failure for reply in replies[start]):
                    failed.set()
                if failed.is_set() or time.monotonic() > deadline:
                    return

        for running in [self._threads.submit(lane) for _ in range(self._lanes)]:
            running.result()
        return [reply for start in sorted(replies) for reply in replies[start]]

    def _replies(self, payloads: list[str]) -> list[Reply]:
        rows = list(map(json.loads, payloads))
        try:
            try:
                answers = self._answers(rows)
            except _PASSING_FAULTS:  # tenacity would cost a fast function more than its call
                answers = _retrying(self._answers)(rows)
            return [Reply(_written(answer)) for answer in answers]
        except RunError:
            raise
        except (Exception, SystemExit) as error:
            if len(payloads) > 1:  # halve it, so that one bad row does not fail its neighbours
                half = len(payloads) // 2
                return self._replies(payloads[:half]) + self._replies(payloads[half:])
            self.last_error = error
            if isinstance(error, Rejected):
                return [Reply("", error.failure)]
            return [Reply(_place(error), _described(error))]

    def _answers(self, rows: list[Any]) -> Sequence[Any]:
        given = self._function(rows if self._batch else rows[0])
        if inspect.iscoroutine(given):
            given = asyncio.run_coroutine_threadsafe(given, background_loop("functions")).result()
        if not self._batch:
            return [given]
        answers = given.to_dict("records") if hasattr(given, "columns") else given
        is_list = isinstance(answers, Iterable) and not isinstance(answers, str | Mapping)
        if not is_list or len(answers := list(answers)) != len(rows):
            raise RunError(f"The function must return one answer for each of the {len(rows)} rows.")
        return list(answers)


class FunctionEndpoint:
    def __init__(
        self, answer: Callable[[list[str]], list[Reply]], executor: Executor, limit: int
    ) -> None:
        self._answer, self._executor = answer, executor
        self._batcher = Batcher(self._some, limit)

    @classmethod
    def here(cls, caller: Caller, spec: SystemSpec) -> "FunctionEndpoint":
        return cls(caller, ThreadPoolExecutor(1), spec.calls_at_once)

    @classmethod
    def apart(cls, spec: SystemSpec, folder: str) -> "FunctionEndpoint":
        """In a new process, so that an edited module is read anew and a crash spares the worker."""
        process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        return cls(partial(_answer_in_child, spec, folder), process, spec.calls_at_once)

    async def complete(self, request: Request, proceed: Proceed, keep: Keep) -> Reply:
        return await keep(await self._batcher((request, proceed)))

    async def close(self) -> None:
        self._executor.shutdown(wait=False)

    async def _some(self, waiting: list[tuple[Request, Proceed]]) -> list[Reply]:
        waiting[0][1]()
        payloads = [payload(request) for request, _ in waiting]
        try:
            return await asyncio.wrap_future(self._executor.submit(self._answer, payloads))
        except BrokenExecutor:
            raise RunError(
                "The function crashed its process. The worker's log may say why."
            ) from None


_in_child: list[Caller] = []


def _answer_in_child(spec: SystemSpec, folder: str, payloads: list[str]) -> list[Reply]:
    if not _in_child:
        threading.Thread(target=_leave_with_parent, daemon=True).start()
        os.chdir(folder)
        _in_child.append(Caller(import_function(spec.python or "", folder), spec))
    return _in_child[0](payloads)


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _written(answer: Any) -> str:
    if isinstance(answer, Described):
        return answer.traits.after(_written(answer.answer))
    return storable(json.dumps(_plain(answer), ensure_ascii=False))


def _plain(answer: Any) -> Any:
    """As JSON can hold it: without NumPy's types, and with text for keys."""
    if isinstance(answer, str) or type(answer) in (int, float, bool):
        return answer
    if hasattr(answer, "items"):
        return {as_text(_plain(key)): _plain(value) for key, value in answer.items()}
    if hasattr(answer, "tolist"):
        return _plain(answer.tolist())
    if isinstance(answer, list | tuple):
        return list(map(_plain, answer))
    if hasattr(answer, "model_dump"):
        return answer.model_dump(mode="json")
    return None if answer is None else _plain(getattr(answer, "value", str(answer)))


def _described(error: BaseException) -> str:
    return storable(" ".join(f"{type(error).__name__}: {error}".split()))[:_SHOWN_OF_AN_ERROR]


def _place(error: BaseException) -> str:
    last = traceback.extract_tb(error.__traceback__)[-1]
    return f"Raised in {last.name}, on line {last.lineno} of {Path(last.filename).name}."
