"""Where a run keeps what it has paid for: in memory, or, for the worker, in the database."""

from collections.abc import Callable, Collection
from typing import Protocol

from evenhand.core.designs.base import Predictions
from evenhand.core.records import Prediction, Reply, Sample, StoredCall, WholeAudit


class Store(Protocol):
    """Serves one audit."""

    @property
    def spent(self) -> float:
        """Dollars that count towards its spending cap."""

    async def reply(self, key: str) -> Reply | None: ...

    async def keep_call(self, call: StoredCall) -> Reply:
        """Counts it as sent. Returns the reply that stands, which is the first one stored."""

    async def count_lost_call(self) -> None:
        """One that was sent, but brought no reply to keep."""

    async def predictions(self, rows: Collection[int]) -> Predictions:
        """Those made so far for these rows, and perhaps for others."""

    async def keep_prediction(self, method: str, row: int, prediction: Prediction) -> None: ...

    async def keep_sample(self, sample: Sample) -> None:
        """Takes the sample's place, once more of its variants are written."""

    async def has_answers(self) -> bool:
        """Whether any row has a label or a score."""

    async def forget_failures(self) -> None: ...

    def report(self, message: str = "", share: float | None = None) -> None:
        """What the run is waiting for, such as a download. Any thread may call it."""


class MemoryStore:
    """`offered` gives, by its key, a call that another audit paid for and this one may take."""

    def __init__(
        self,
        spent: float = 0.0,
        earlier: WholeAudit | None = None,
        offered: Callable[[str], StoredCall | None] = lambda _: None,
    ) -> None:
        self._offered = offered
        self.spent = spent
        self.sent = earlier.audit.calls_sent if earlier else 0
        self.calls = {call.key: call for call in earlier.calls} if earlier else {}
        self.made = dict(earlier.predictions) if earlier else {}
        self.sample: Sample | None = None  # once the run has written variants into it
        self.waiting_for: tuple[str, float | None] = "", None

    async def reply(self, key: str) -> Reply | None:
        if key not in self.calls and (call := self._offered(key)):
            self.calls[key] = call
        return self.calls[key].reply if key in self.calls else None

    async def keep_call(self, call: StoredCall) -> Reply:
        self.sent += 1
        self.spent += call.reply.cost or 0.0
        return self.calls.setdefault(call.key, call).reply

    async def count_lost_call(self) -> None:
        self.sent += 1

    async def predictions(self, rows: Collection[int]) -> Predictions:
        return self.made

    async def keep_prediction(self, method: str, row: int, prediction: Prediction) -> None:
        self.made[method, row] = prediction

    async def keep_sample(self, sample: Sample) -> None:
        self.sample = sample

    async def has_answers(self) -> bool:
        return any(not made.failure for made in self.made.values())

    async def forget_failures(self) -> None:
        self.made = {which: made for which, made in self.made.items() if not made.failure}
        self.calls = {key: call for key, call in self.calls.items() if not call.reply.failure}

    def report(self, message: str = "", share: float | None = None) -> None:
        self.waiting_for = message, share
