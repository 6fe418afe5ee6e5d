"""Starting runs from the app: plan off the event loop, ask, run on a thread, and report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Subject
from labeltui.model.rater import Rater
from labeltui.study import judging
from labeltui.study.calling import CostEstimate, Run
from labeltui.study.core import Study
from labeltui.study.judging import (
    Panel,
    RunPlan,
    Stability,
    before_and_after,
    carry_out,
    keep_draft,
    plan_run,
)
from labeltui.text.catalogue import sentences, t
from labeltui.text.page import Block, Note, Tone
from labeltui.tui.jobs import BackgroundJob
from labeltui.tui.llm.dialogs import EstimateDialog
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.judge.drawing import ReportDialog

T = TypeVar("T")


class Runs:
    """One run at a time. It goes on while the user is on another screen, and its report waits."""

    def __init__(self, screen: StudyScreen) -> None:
        self._screen = screen
        self._app = screen.app
        self._waiting: Callable[[], object] | None = None
        self.run: Run | None = None
        self.plan: RunPlan | None = None
        """Of the run under way, if it is a plain one."""
        self.reached = (0, 0)
        self.outcome: list[Note] = []

    def show_report(self) -> None:
        if self._waiting and self._screen.is_active:
            report, self._waiting = self._waiting, None
            report()

    def judge(
        self,
        panel: Panel,
        subjects: Sequence[Subject],
        *,
        force: bool = False,
        elsewhere: Mapping[str, Sequence[Subject]] | None = None,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        def work(plan: RunPlan, study: Study, run: Run) -> None:
            self.plan = plan
            carry_out(study, plan, run)

        def planned(plan: RunPlan) -> None:
            self._ask(plan.estimate, plan.warnings, partial(work, plan), lambda _: then())

        self._prepare(
            lambda study: plan_run(study, panel, subjects, force=force, elsewhere=elsewhere),
            planned,
        )

    def compare(self, reviewer: Rater, name: str) -> None:
        self._screen.compute(
            lambda study: list(before_and_after(study, reviewer, name)),
            partial(self._present, t("Before and after")),
            "compare",
        )

    def probe(self, panel: Panel, level: int | None) -> None:
        def prepare(study: Study) -> tuple[CostEstimate, Callable[[Study, Run], list[Block]]]:
            from labeltui.study.judging import plan_probe, run_probe

            probe = plan_probe(study, panel, level=level)
            return probe.estimate, lambda study, run: [
                block for result in run_probe(study, probe, run) for block in result.blocks()
            ]

        report = partial(self._present, t("Planted faults"))
        self._prepare(prepare, lambda ready: self._ask(ready[0], (), ready[1], report))

    def repeat(self, config: JudgeConfig, subjects: Sequence[Subject], times: int) -> None:
        def separate(criteria: Sequence[str]) -> None:
            changed = replace(config, separate=tuple(sorted({*config.separate, *criteria})))
            keep_draft(self._screen.study, changed)
            self._app.notify(t("They will be asked in calls of their own from the next run on."))

        def report(stability: Stability) -> None:
            if stability.criteria:
                dialog = ReportDialog(
                    t("Stability"), stability.blocks(), offer=bool(stability.unstable)
                )
                self._app.ask(dialog, lambda _: separate(stability.unstable))

        plan = partial(judging.plan_repeats, config=config, subjects=subjects, times=times)
        self._experiment(plan, judging.repeats_result, report)

    def scopes(self, config: JudgeConfig, subjects: Sequence[Subject]) -> None:
        self._experiment(
            partial(judging.plan_scopes, config=config, subjects=subjects),
            judging.scopes_result,
            lambda result: self._present(t("Evidence scopes"), list(result.blocks())),
        )

    def _present(self, title: str, blocks: Sequence[Block]) -> None:
        if blocks:
            self._app.push_screen(ReportDialog(title, blocks))

    def _experiment(
        self,
        make_plan: Callable[[Study], RunPlan],
        result: Callable[[Study, RunPlan], T],
        report: Callable[[T], object],
    ) -> None:
        def work(plan: RunPlan, study: Study, run: Run) -> T:
            carry_out(study, plan, run)
            return result(study, plan)

        self._prepare(make_plan, lambda p: self._ask(p.estimate, (), partial(work, p), report))

    def _prepare(self, make: Callable[[Study], T], then: Callable[[T], object]) -> None:
        if self.run:
            raise UserError(t("Something is still running."), t("Wait for it, or cancel it first."))
        self._app.jobs.read(BackgroundJob(lambda: t("Estimating…")), make, then)

    def _ask(
        self,
        estimate: CostEstimate,
        warnings: Sequence[str],
        work: Callable[[Study, Run], T],
        report: Callable[[T], object],
    ) -> None:
        estimate.require_keys()
        # A second key press may have been planned before the first one's run or dialog began.
        if self.run or isinstance(self._app.screen, EstimateDialog):
            return
        if estimate.calls or warnings:
            self._app.ask(EstimateDialog(estimate, warnings), partial(self._start, work, report))
        else:
            self._start(work, report, Run())

    def _start(
        self, work: Callable[[Study, Run], T], report: Callable[[T], object], run: Run
    ) -> None:
        def progress(_: str, done: int, total: int) -> None:
            self.reached = done, total

        def status() -> str:
            return t("Judging {k:,}/{n:,}", k=self.reached[0], n=self.reached[1])

        def failed(error: UserError) -> None:
            self.run = self.plan = None
            self._app.show_error(error)

        def done(result: T) -> None:
            partly = bool(self.plan and self.plan.judges and len(self._screen.study.lineups()) > 1)
            self.run = self.plan = None
            self.outcome = _outcome(run, partly=partly)
            if run.stops:
                self._waiting = partial(self._app.show_error, run.stops[0])
            elif not run.cancelled:
                self._waiting = partial(report, result)
            if not self._screen.is_active:
                self._app.notify(self.outcome[0].text, title=t("Judge"))
            self._screen.study_changed()

        run.progress = progress
        self.run, self.reached, self.outcome = run, (0, 0), []
        self._app.jobs.start(
            BackgroundJob(status, run.cancel), lambda study: work(study, run), done, failed
        )
        self._screen.tick()


def _outcome(run: Run, *, partly: bool) -> list[Note]:
    usage = run.usage_line() if run.spending.calls else ""
    if run.stops:
        first = Note(sentences([run.stops[0].message, usage]), Tone.BAD)
    elif run.cancelled:
        first = Note(sentences([t("Cancelled. What had arrived is saved."), usage]), Tone.WARNING)
    elif run.failures:
        words = t("{n} failed; running again asks only for those.", n=len(run.failures))
        first = Note(sentences([words, usage]), Tone.WARNING)
    else:
        first = Note(
            sentences([t("Done with the current tree only.") if partly else t("Done."), usage]),
            Tone.GOOD,
        )
    causes = [Note(cause, Tone.BAD, 2) for _, cause in run.failures[:1]]
    return [first, *causes, *(Note(note, Tone.WARNING, 2) for note in run.notes)]
