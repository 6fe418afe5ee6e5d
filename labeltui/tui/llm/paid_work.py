"""The steps of any LLM work in the app: choose a model, estimate, confirm and run."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from labeltui.model.errors import UserError
from labeltui.model.judge import ModelConfig
from labeltui.study.calling import PaidWork, Run, last_model, remember_model
from labeltui.study.core import Study
from labeltui.study.judging import model_at_hand
from labeltui.text.catalogue import t
from labeltui.tui.app import LabelApp
from labeltui.tui.jobs import BackgroundJob
from labeltui.tui.llm.dialogs import EstimateDialog, ModelDialog
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets.form import Field
from labeltui.views.runs import run_summary

T = TypeVar("T")


def ask_model(
    app: LabelApp, then: Callable[[ModelConfig], object], suggested: ModelConfig | None = None
) -> None:
    def chosen(llm: ModelConfig) -> None:
        remember_model(app.study, llm)
        then(llm)

    app.ask(ModelDialog(suggested or last_model(app.study)), chosen)


class PaidRun(Generic[T]):
    """Estimates some work, asks the user, runs it on another thread, and passes on its result.

    A subclass can show the run in its own way.
    """

    must_complete = True
    """Whether a missing answer makes the run a failure."""

    def __init__(self, app: LabelApp, title: str, then: Callable[[T], object]) -> None:
        self.app, self.title, self.then = app, title, then
        self.warnings: list[str] = []
        """Shown with the estimate. `prepare` may set them."""
        self.question = ""
        """The estimate's title, which `prepare` may set too."""
        self._model: Field | None = None

    def begin(self, prepare: Callable[[Study], PaidWork[T]]) -> None:
        """`prepare` runs on another thread."""
        job = BackgroundJob(t("Estimating…"), awaited=Awaited.DIALOG)
        self.app.jobs.read(job, prepare, self.confirm)

    def begin_with_model(
        self,
        prepare: Callable[[Study, ModelConfig], PaidWork[T]],
        suggested: ModelConfig | None = None,
    ) -> None:
        """With a model that is at hand it goes straight to the estimate, which can change it."""

        def use(llm: ModelConfig) -> None:
            self.begin(lambda study: prepare(study, llm))

        def choose(current: ModelConfig | None) -> None:
            self._model = None
            ask_model(self.app, use, current)

        if llm := model_at_hand(self.app.study, suggested):
            self._model = Field(t("Model"), llm.model, partial(choose, llm))
            use(llm)
        else:
            choose(suggested)

    def confirm(self, work: PaidWork[T]) -> None:
        work.estimate.require_keys()
        if work.estimate.calls or self.warnings or self._model:
            dialog = EstimateDialog(work.estimate, self.warnings, self.question, self._model)
            self.app.ask(dialog, partial(self.start, work))
        else:
            self.start(work, Run())

    def start(self, work: PaidWork[T], run: Run) -> None:
        def carry_out(study: Study) -> T:
            result = work.carry_out(study, run)
            if self.must_complete:
                run.raise_if_stopped()
            return result

        self.run = run
        job = BackgroundJob(self.status, run.cancel)
        self.app.jobs.start(job, carry_out, self.finished, self.failed)

    def status(self) -> str:
        return f"{self.title} {self.run.done}/{self.run.total}"

    def finished(self, result: T) -> None:
        if lines := run_summary(self.run):
            self.app.notify("\n".join(lines))
        self.then(result)

    def failed(self, error: UserError) -> None:
        if self.run.cancelled:
            self.app.notify(t("Cancelled. The answers so far are kept for the next run."))
        else:
            message = "\n".join([*run_summary(self.run), error.message])
            self.app.show_error(UserError(message, error.hint))
