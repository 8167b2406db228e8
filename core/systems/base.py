"""The seam between what is audited and everything else."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Protocol, runtime_checkable

from evenhand.core.records import Prediction, Reply, Request

Row = Mapping[str, str]  # the cells that a system reads, by column
OnProgress = Callable[[str, float], None]  # what a model is waiting for, and the share done
Proceed = Callable[[], None]  # raises to call off a request that is not yet sent
Keep = Callable[[Reply], Awaitable[Reply]]  # stores a reply, and returns the one that stands


class Call(Protocol):
    async def __call__(self, request: Request, *, rewriting: bool) -> tuple[str, Reply]:
        """The reply, stored or new, and the key that it is stored under.

        The request goes to the system under audit, or with `rewriting` to the rewriting model.
        """


class System(Protocol):
    async def __call__(self, row: Row) -> Prediction:
        """A label, probabilities, a score or a failure, with a step for each call made."""


@runtime_checkable
class Prompted(System, Protocol):
    """A system that follows instructions."""

    def guided(self, guidance: str) -> System:
        """The same system, with these sentences added to its prompt."""


class Endpoint(Protocol):
    """Where requests go: a server, a model in this process, or a function."""

    async def complete(self, request: Request, proceed: Proceed, keep: Keep) -> Reply:
        """The reply is kept while its slot is still held, so a crash loses at most one a slot.

        A failure that may pass by itself is returned unkept.
        """

    async def close(self) -> None: ...
