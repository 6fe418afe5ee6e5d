"""The steps of any LLM work in the app: a model, the estimate, consent, and the run."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from labeltui.model.errors import UserError
from labeltui.model.judge import ModelConfig
from labeltui.study import calling
from labeltui.study.calling import last_model, remember_model
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.tui.jobs import BackgroundJob
from labeltui.tui.llm.dialogs import EstimateDialog, ModelDialog

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp

T = TypeVar("T")

Work = tuple[Sequence[calling.CallJob[Any]], Callable[[Study, calling.Run], T]]
"""The calls to estimate, and the function that makes them."""


def ask_model(app: "LabelApp", then: Callable[[ModelConfig], object]) -> None:
    def chosen(llm: ModelConfig) -> None:
        remember_model(app.study, llm)
        then(llm)

    app.ask(ModelDialog(app.study, last_model(app.study)), chosen)


def estimate_and_run(
    app: "LabelApp", task: str, prepare: Callable[[Study], Work[T]], done: Callable[[T], object]
) -> None:
    """`prepare` and its work run on other threads. `task` names the work in the top bar."""

    def foresee(study: Study) -> tuple[calling.CostEstimate, Callable[[Study, calling.Run], T]]:
        jobs, work = prepare(study)
        estimate = calling.estimate_cost(study, jobs)
        estimate.require_keys()
        return estimate, work

    def confirm(foreseen: tuple[calling.CostEstimate, Callable[[Study, calling.Run], T]]) -> None:
        estimate, work = foreseen
        if estimate.calls:
            app.ask(EstimateDialog(estimate), lambda run: start(work, run))
        else:
            start(work, calling.Run())

    def start(work: Callable[[Study, calling.Run], T], run: calling.Run) -> None:
        def failed(error: UserError) -> None:
            if run.cancelled:
                app.notify(t("Cancelled. The answers so far are kept for the next run."))
            else:
                app.show_error(UserError("\n".join([*run.summary(), error.message]), error.hint))

        def finished(result: T) -> None:
            if lines := run.summary():
                app.notify("\n".join(lines))
            done(result)

        job = BackgroundJob(lambda: f"{task} {run.done}/{run.total}", run.cancel)
        app.jobs.start(job, lambda study: work(study, run), finished, failed)

    app.jobs.read(BackgroundJob(lambda: t("Estimating…")), foresee, confirm)
