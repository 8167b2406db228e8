"""Run many answers through the network together, and read no prompt's opening twice."""

import threading
from collections import deque
from concurrent.futures import Future, InvalidStateError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest
from operator import eq

from evenhand.core.systems.builtin.network import Memory, Network, Piece
from evenhand.core.systems.builtin.writers import Logits, Writer

_TOKENS_A_PASS = 160  # more is no faster, and every stage keeps buffers of this size
# A token's keys and values take 150 kB in SmolLM3.
_TOKENS_UNDER_WAY = 8192
_TOKENS_REMEMBERED = 4096
_TOKENS_GUESSED = 6


@dataclass(eq=False)
class _Job:
    tokens: list[int]  # the prompt, and then what has been written
    writer: Writer
    done: Future[int] = field(default_factory=Future)
    reused: int = 0

    def __post_init__(self) -> None:
        self.room = len(self.tokens) + self.writer.limit
        self._prompt_length = len(self.tokens)

    def guess(self) -> list[int]:
        """A rewrite mostly copies its text, so what followed these words there may follow again."""
        written = len(self.tokens) - self._prompt_length
        for length in range(min(written, 3), 0, -1):
            ending = self.tokens[-length:]
            for stop in range(self._prompt_length - 1, length - 1, -1):
                if self.tokens[stop - length : stop] == ending:
                    worth = _TOKENS_GUESSED * length // 3
                    return self.tokens[stop : stop + min(worth, self.room - len(self.tokens))]
        return []

    def write(self, logits: Logits, guessed: list[int]) -> bool:
        """Goes on while the writer's own choices match the guesses. True once it has finished."""
        for row, guess in zip_longest(logits, guessed):
            if (token := self.writer.write(row)) is None:
                return True
            self.tokens.append(token)
            if token != guess:
                break
        return False


class Scheduler:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._waiting: deque[_Job] = deque()
        self._under_way: dict[_Job, Memory] = {}
        self._remembered: list[Memory] = []  # the last to be of use comes last
        self._thread = ThreadPoolExecutor(1)

    def submit(self, prompt: list[int], writer: Writer) -> Future[int]:
        """Done when the writer is, with the number of tokens that did not have to be read."""
        job = _Job(list(prompt), writer)
        self._waiting.append(job)
        self._thread.submit(self._drain)
        return job.done

    def _drain(self) -> None:
        while (self._waiting or self._under_way) and threading.main_thread().is_alive():
            try:
                self._one_pass()
            except Exception as error:  # raised in the callers, who would otherwise wait for ever
                for job in self._under_way or [self._waiting.popleft()]:
                    with suppress(InvalidStateError):
                        job.done.set_exception(error)
                self._under_way.clear()

    def _one_pass(self) -> None:
        pieces = self._pieces()
        if not pieces:
            return
        for (job, piece), logits in zip(
            pieces.items(), self._network.read(list(pieces.values())), strict=True
        ):
            read = piece.memory.tokens
            if len(read) < len(job.tokens):
                continue
            if not job.write(logits, read[len(job.tokens) :]):
                del read[len(job.tokens) - 1 :]  # the guesses that were wrong
                continue
            self._remember(self._under_way.pop(job))
            with suppress(InvalidStateError):  # its caller has just given up
                job.done.set_result(job.reused)

    def _pieces(self) -> dict[_Job, Piece]:
        """A job starts only once those before it are read, so that it can reuse their opening."""
        self._under_way = {job: at for job, at in self._under_way.items() if not job.done.done()}
        pieces: dict[_Job, Piece] = {}
        earlier, left = iter(list(self._under_way)), _TOKENS_A_PASS
        while left and (job := next(earlier, None) or self._start_next(pieces)):
            memory = self._under_way[job]
            unread = job.tokens[len(memory.tokens) :][:left]
            guessed = job.guess()[: left - len(unread)]
            pieces[job] = Piece(memory, unread + guessed, 1 + len(guessed))
            left -= len(unread) + len(guessed)
        return pieces

    def _start_next(self, in_this_pass: dict[_Job, Piece]) -> _Job | None:
        if not self._waiting:
            return None
        job = self._waiting[0]
        taken = sum(other.room for other in self._under_way)
        if taken and taken + job.room > _TOKENS_UNDER_WAY:
            return None
        memory = self._network.memory(job.room)
        known = [*self._remembered, *self._under_way.values()]
        if best := max(known, key=lambda other: _shared(other.tokens, job), default=None):
            job.reused = _shared(best.tokens, job)
            memory.begin_as(best, job.reused)
        # Waiting one pass costs little beside reading much of the same text again.
        soon = max((_shared(other.tokens, job) for other in in_this_pass), default=0)
        if soon - job.reused > _TOKENS_A_PASS // 8:
            return None
        if best in self._remembered:
            self._remembered.remove(best)
            self._remembered.append(best)
        self._under_way[self._waiting.popleft()] = memory
        return job

    def _remember(self, memory: Memory) -> None:
        self._remembered.append(memory)
        while sum(other.room for other in self._remembered[:-1]) > _TOKENS_REMEMBERED:
            del self._remembered[0]


def _shared(tokens: list[int], job: _Job) -> int:
    """The prompt's last token is always read, since only that gives the next one's logits."""
    return sum(takewhile(bool, map(eq, tokens, job.tokens[:-1])))
