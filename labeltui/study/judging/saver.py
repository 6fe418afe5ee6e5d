"""Saves a batch on a second thread while the next is worked out. SQLite does not hold the GIL."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from labeltui.study.core import Study

T = TypeVar("T")


class Saver(Generic[T]):
    """Saves batches in order, and none after one that failed. The next call raises its error."""

    def __init__(self, study: Study, save: Callable[[Study, T], None]) -> None:
        self._study, self._save = study, save
        self._thread = ThreadPoolExecutor(1)
        self._second: Study | None = None
        self._pending: Future[None] | None = None

    def save(self, batch: T) -> None:
        self._wait()
        self._save(self._study, batch)

    def start(self, batch: T) -> None:
        # A second connection would wait for the caller's transaction to end.
        if self._study.store.database.in_transaction:
            self.save(batch)
            return
        self._wait()
        self._second = self._second or self._study.reopen()
        self._pending = self._thread.submit(self._save, self._second, batch)

    def close(self) -> None:
        self._thread.shutdown()
        if self._second:
            self._second.close()
        self._wait()

    def _wait(self) -> None:
        pending, self._pending = self._pending, None
        if pending:
            pending.result()
