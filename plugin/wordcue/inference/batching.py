"""Gathering the calls of many threads into batches, so that code written for one window can keep a GPU busy."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Calls that arrive while one batch runs make up the next, so a lone caller never waits for company.

    `run` gives a result for each item, and raises `MemoryError` when there are too many.
    Items of like `length` go together; with `pads` off, only those of equal length.
    """

    def __init__(
        self,
        run: Callable[[Sequence[Item]], Sequence[Result]],
        length: Callable[[Item], int] = lambda _: 0,
        *,
        limit: int,
        pads: bool = True,
    ) -> None:
        self.limit = limit
        self._run, self._length, self._pads = run, length, pads
        self._waiting: list[tuple[Item, Future[Result]]] = []
        self._turn = threading.Condition()
        self._is_running = False

    def __call__(self, item: Item) -> Result:
        result: Future[Result] = Future()
        with self._turn:
            self._waiting.append((item, result))
        while batch := self._take_turn(result):
            try:
                self._serve(batch)
            finally:
                with self._turn:
                    self._is_running = False
                    self._turn.notify_all()
        return result.result()

    def _take_turn(self, result: "Future[Result]") -> "list[tuple[Item, Future[Result]]]":
        """The call that has waited longest and those nearest to it in length, or none once `result` is there."""
        with self._turn:
            self._turn.wait_for(lambda: result.done() or not self._is_running)
            if result.done():
                return []
            self._is_running = True
            oldest = self._length(self._waiting[0][0])
            nearest = sorted(self._waiting, key=lambda call: abs(self._length(call[0]) - oldest))[: self.limit]
            batch = [call for call in nearest if self._pads or self._length(call[0]) == oldest]
            taken = {future for _, future in batch}
            self._waiting = [call for call in self._waiting if call[1] not in taken]
            return batch

    def _serve(self, batch: "list[tuple[Item, Future[Result]]]") -> None:
        try:
            served = list(zip(batch, self._run([item for item, _ in batch]), strict=True))
        except BaseException as error:
            if isinstance(error, MemoryError) and len(batch) > 1:
                with self._turn:
                    self.limit = len(batch) // 2
                    self._waiting[:0] = batch
                return
            for _, future in batch:
                future.set_exception(error)
        else:
            for (_, future), result in served:
                future.set_result(result)
