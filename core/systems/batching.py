"""Let many callers share one costly step, such as a transaction or a pass through a model."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Takes one item a call, and gives `work` all that came in while it was last busy.

    `work` may answer only the first few. The rest are offered again.
    """

    def __init__(
        self, work: Callable[[list[Item]], Awaitable[Sequence[Result]]], limit: int = 500
    ) -> None:
        self._work, self._limit = work, limit
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._draining: asyncio.Task[None] | None = None

    def __call__(self, item: Item) -> Awaitable[Result]:
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, future))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return future

    async def _drain(self) -> None:
        while self._waiting:
            taken = self._waiting[: self._limit]
            try:
                results = await self._work([item for item, _ in taken])
            except Exception as error:
                for _, future in taken:
                    if not future.done():
                        future.set_exception(error)
            else:
                taken = taken[: len(results)]
                for (_, future), result in zip(taken, results, strict=True):
                    if not future.done():
                        future.set_result(result)
            del self._waiting[: len(taken)]
            await asyncio.sleep(0)  # those who were answered may bring their next items
