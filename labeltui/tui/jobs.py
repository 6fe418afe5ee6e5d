"""Work that runs off the event loop. The app owns it, so it goes on when the screen changes."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from labeltui.model.errors import UserError
from labeltui.model.paths import as_user_error
from labeltui.study.core import Study

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp

T = TypeVar("T")


@dataclass(eq=False)
class BackgroundJob:
    """A long piece of work, as the top bar shows it and as quitting stops it."""

    status: Callable[[], str]
    cancel: Callable[[], None] | None = None


class ProgressMeter:
    """Takes a job's progress on its thread, and words it for the top bar."""

    def __init__(self, task: str) -> None:
        self._text = task

    def __call__(self, task: str, done: int, total: int) -> None:
        share = done / total if total else 0
        self._text = f"{task!s} {'█' * round(share * 10):░<10} {share:.0%}"

    def status(self) -> str:
        return self._text


class Jobs:
    """`work` runs on another thread. `done` gets its result back on the event loop.

    A UserError from either is shown to the user, unless `failed` takes it.
    """

    def __init__(self, app: "LabelApp") -> None:
        self.running: list[BackgroundJob] = []
        self._app = app
        self._reader = ThreadPoolExecutor(max_workers=1)
        self._reader_study: Study | None = None
        self._wanted: dict[str, object] = {}
        self._unfinished = 0
        self._screens = 0
        """Counts the times that the screens were made afresh. A result is for those that asked."""

    @property
    def idle(self) -> bool:
        return not self._unfinished

    def compute(self, group: str, work: Callable[[Study], T], done: Callable[[T], object]) -> None:
        """For figures to show. Work that has not begun gives way to newer work of its group.

        All of it shares one thread and one Study, whose caches therefore stay warm.
        """
        path, screens = self._app.study.path, self._screens
        ticket = self._wanted[group] = object()

        def run() -> list[T]:
            if self._wanted.get(group) is not ticket:
                return []
            study = self._study_at(path)
            study.hold()
            return [work(study)]

        def deliver(results: list[T]) -> None:
            if results and screens == self._screens:
                done(results[0])

        self._launch(partial(self._finish, self._reader, run, deliver, None))

    def start(
        self,
        job: BackgroundJob,
        work: Callable[[Study], T],
        done: Callable[[T], object],
        failed: Callable[[UserError], object] | None = None,
    ) -> None:
        """For long work on the open study. It gets a thread and a Study of its own."""
        path, screens = self._app.study.path, self._screens

        def deliver(result: T) -> None:
            if screens == self._screens:
                done(result)

        def run() -> T:
            with Study(path) as study:
                return work(study)

        self.start_plain(job, run, deliver, failed)

    def read(
        self, job: BackgroundJob, work: Callable[[Study], T], done: Callable[[T], object]
    ) -> None:
        """Like `start`, for work that changes no arm, tree or rubric, and needs them to stay."""

        def held(study: Study) -> T:
            study.hold()
            return work(study)

        self.start(job, held, done)

    def start_plain(
        self,
        job: BackgroundJob,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[UserError], object] | None = None,
    ) -> None:
        """For long work that needs no open study."""

        def run() -> T:
            try:
                return work()
            finally:
                self.running.remove(job)

        self.running.append(job)
        self._launch(partial(self._finish, None, run, done, failed))

    async def forget(self) -> None:
        """Drop pending figures and let go of the study, whose screens are going away."""
        self._wanted.clear()
        self._screens += 1
        await asyncio.wrap_future(self._reader.submit(self._close_reader))

    def cancel(self) -> None:
        for job in list(self.running):
            if job.cancel:
                job.cancel()

    def stop(self) -> None:
        self.cancel()
        self._wanted.clear()
        self._reader.shutdown()
        self._close_reader()

    def _launch(self, work: Callable[[], Coroutine[None, None, Any]]) -> None:
        """Not yet a coroutine: one that the app closed before starting would print a warning."""
        self._unfinished += 1
        self._app.run_worker(work, group="jobs", description="job")

    async def _finish(
        self,
        executor: ThreadPoolExecutor | None,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[UserError], object] | None,
    ) -> None:
        try:
            result = await asyncio.get_running_loop().run_in_executor(executor, work)
            outcome = partial(done, result)
        except (UserError, OSError) as error:
            outcome = partial(failed or self._app.show_error, as_user_error(error))
        try:
            # The screens are taken down before the app's workers are.
            if self._app.is_running:
                with self._app.showing_errors():
                    outcome()
        finally:
            self._unfinished -= 1

    def _study_at(self, path: Path) -> Study:
        if self._reader_study is None or self._reader_study.path != path:
            self._close_reader()
            self._reader_study = Study(path)
        return self._reader_study

    def _close_reader(self) -> None:
        if self._reader_study:
            self._reader_study.close()
        self._reader_study = None
