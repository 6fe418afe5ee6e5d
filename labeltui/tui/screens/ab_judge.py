"""Asking a judge the pairs of the A/B screen."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from labeltui.model.judge import ModelConfig
from labeltui.study.ab.judge import pair_jobs
from labeltui.study.ab.questions import Plan
from labeltui.study.calling.calls import Run, run_calls
from labeltui.study.study import Study
from labeltui.text.catalogue import t
from labeltui.tui.paid_work import Work, ask_model, estimate_and_run

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp


def ask_a_judge(app: "LabelApp", plan: Plan, then: Callable[[], object]) -> None:
    def ask(llm: ModelConfig) -> None:
        def prepare(study: Study) -> Work[None]:
            jobs = pair_jobs(study, llm, plan)

            def work(own: Study, run: Run) -> None:
                run_calls(own, jobs, run)
                run.raise_if_stopped()

            return jobs, work

        estimate_and_run(app, t("Judging pairs"), prepare, lambda _: then())

    ask_model(app, ask)
