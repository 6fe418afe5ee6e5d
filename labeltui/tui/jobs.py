"""Work that runs off the event loop. The app owns it, so it goes on when the screen changes."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from labeltui.model.errors import UserError
from labeltui.model.paths import as_user_error
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.tui.typeahead import Awaited

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp

T = TypeVar("T")
Command = Callable[[], object]
_Work = Callable[[Study], T]
_Done = Callable[[T], object]
_OnError = _Done[UserError] | None

_IDLE_SECONDS = 1
_LONGEST_WAIT_SECONDS = 5


def do_nothing(*_: object) -> None:
    pass


def still_running() -> UserError:
    return UserError(
        t("Something is still running."),
        t("Wait for it, or cancel it with {press[app.cancel_jobs]}."),
    )


@dataclass(eq=False)
class BackgroundJob:
    """A long piece of work: its text in the top bar, and how to cancel it."""

    text: str | Callable[[], str]
    cancel: Callable[[], None] | None = None
    awaited: Awaited | None = None

    def status(self) -> str:
        return self.text() if callable(self.text) else self.text

    def report(self, task: str, done: int, total: int) -> None:
        """Show a progress bar. Safe to call from the job's thread."""
        share = done / total if total else 0
        self.text = f"{task!s} {'█' * round(share * 10):░<10} {share:.0%}"


class _Reader:
    """One thread with one Study, whose caches therefore stay warm."""

    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(max_workers=1)
        self._study: Study | None = None

    def study_at(self, path: Path) -> Study:
        if self._study is None or self._study.path != path:
            self.close()
            self._study = Study(path)
        return self._study

    def close(self) -> None:
        if self._study:
            self._study.close()
        self._study = None


class Jobs:
    """`work` runs on another thread. `done` gets its result back on the event loop.

    A UserError from either is shown to the user, unless `failed` takes it.
    """

    def __init__(self, app: "LabelApp") -> None:
        self.running: list[BackgroundJob] = []
        self._app = app
        self._readers = {awaited: _Reader() for awaited in (None, *Awaited)}
        self._tickets = count(1)
        self._wanted: dict[str, int] = {}
        self._shown: dict[str, int] = {}
        self._unfinished = 0
        self._generation = 0
        """How often the screens were rebuilt. Results for the old screens are dropped."""

    @property
    def idle(self) -> bool:
        return not self._unfinished

    def compute(
        self, group: str, work: _Work[T], done: _Done[T], awaited: Awaited | None = None
    ) -> None:
        """Compute figures to show. Newer work replaces work of its group that has not begun.

        Work that keys wait for has threads of its own, so that it is never behind other figures.
        """
        path, deliver = self._app.study.path, self._unless_outdated(done)
        ticket = self._wanted[group] = next(self._tickets)
        reader = self._readers[awaited]

        def run() -> list[T]:
            if self._wanted.get(group) != ticket:
                return []
            study = reader.study_at(path)
            study.hold()
            return [work(study)]

        def show(found: list[T]) -> None:
            # Newer work of the group may have overtaken this on another thread.
            if found and ticket > self._shown.get(group, 0):
                self._shown[group] = ticket
                deliver(found[0])

        self._launch(reader.thread, run, show, None, awaited)

    def start(
        self, job: BackgroundJob, work: _Work[T], done: _Done[T], failed: _OnError = None
    ) -> None:
        """Run long work on the open study, with its own thread and its own Study."""
        path = self._app.study.path

        def run() -> T:
            with Study(path) as study:
                return work(study)

        self.start_plain(job, run, self._unless_outdated(done), failed)

    def read(self, job: BackgroundJob, work: _Work[T], done: _Done[T]) -> None:
        """Like `start`, but the arms, tree and rubric stay fixed. `work` must not change them."""

        def held(study: Study) -> T:
            study.hold()
            return work(study)

        self.start(job, held, done)

    def start_plain(
        self, job: BackgroundJob, work: Callable[[], T], done: _Done[T], failed: _OnError = None
    ) -> None:
        """Run long work that needs no open study."""

        def run() -> T:
            try:
                return work()
            finally:
                self.running.remove(job)

        self.running.append(job)
        self._launch(None, run, done, failed, job.awaited)

    async def forget(self) -> None:
        """Drop pending figures and close the study, before its screens are removed."""
        self._wanted.clear()
        self._generation += 1
        closing = [reader.thread.submit(reader.close) for reader in self._readers.values()]
        await asyncio.gather(*map(asyncio.wrap_future, closing))

    def cancel(self) -> None:
        for job in list(self.running):
            if job.cancel:
                job.cancel()

    def stop(self) -> None:
        self.cancel()
        self._wanted.clear()
        for reader in self._readers.values():
            reader.thread.shutdown()
            reader.close()

    def _unless_outdated(self, done: _Done[T]) -> _Done[T]:
        generation = self._generation
        return lambda result: generation == self._generation and done(result)

    def _launch(
        self,
        executor: ThreadPoolExecutor | None,
        work: Callable[[], T],
        done: _Done[T],
        failed: _OnError,
        awaited: Awaited | None,
    ) -> None:
        hold = self._app.typeahead.hold(awaited) if awaited else None

        async def finish() -> Any:
            try:
                result = await asyncio.get_running_loop().run_in_executor(executor, work)
                outcome = partial(done, result)
            except (UserError, OSError) as error:
                outcome = partial(failed or self._app.show_error, as_user_error(error))
            try:
                # The screens are removed before the app's workers are.
                if self._app.is_running and not (hold and hold.given_up):
                    self._app.run_command(outcome)
            finally:
                if hold:
                    self._app.typeahead.release(hold)
                self._unfinished -= 1

        self._unfinished += 1
        # Not `finish()`: a coroutine that the app closes before it starts prints a warning.
        self._app.run_worker(finish, group="jobs", description="job")


class Upkeep:
    """Moves commits out of the `-wal` file, so that the study file can be sent at any time."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._seen: object = None
        self._changed_at = 0.0
        self._waiting_since: float | None = None

    def tick(self, study: Study) -> None:
        moment, state = time.monotonic(), (study, study.store.revision())
        if state != self._seen:
            self._seen, self._changed_at = state, moment
            self._waiting_since = self._waiting_since or moment
        if self._waiting_since and (
            moment - self._changed_at >= _IDLE_SECONDS
            or moment - self._waiting_since >= _LONGEST_WAIT_SECONDS
        ):
            self._waiting_since = None
            self._jobs.compute("upkeep", _fold, self._folded)

    def _folded(self, succeeded: bool) -> None:
        if not succeeded:
            self._seen = None


def _fold(study: Study) -> bool:
    # The commits are safe in the log. A full disk is reported by the next key that meets it.
    with suppress(UserError):
        return study.store.database.fold_log()
    return False
