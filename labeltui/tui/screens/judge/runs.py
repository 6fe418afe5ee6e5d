"""The runs of the Judge screen: one at a time. A report waits until the user is on that screen."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from labeltui import views
from labeltui.judges.protocol import Judge
from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Subject
from labeltui.model.rater import Rater
from labeltui.study import comparing, filing, judging
from labeltui.study.calling import PaidWork, Run
from labeltui.study.core import Study
from labeltui.text.catalogue import listed, t
from labeltui.text.page import Block, Note
from labeltui.tui.jobs import Command, do_nothing, still_running
from labeltui.tui.llm.dialogs import EstimateDialog
from labeltui.tui.llm.paid_work import PaidRun
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.judge.drawing import ReportDialog
from labeltui.tui.typeahead import Awaited

T = TypeVar("T")


def _names(judges: Iterable[Judge]) -> str:
    return listed(judge.rater.name for judge in judges)


class Runs:
    def __init__(self, screen: StudyScreen) -> None:
        self.screen = screen
        self.pending_report: Command | None = None
        self.run: Run | None = None
        self.judges: Sequence[Judge] = ()
        """The running judges, unless the run is a probe or an experiment."""
        self.progress = (0, 0)
        self.outcome: list[Note] = []

    def show_report(self) -> None:
        if self.pending_report and self.screen.is_active:
            report, self.pending_report = self.pending_report, None
            report()

    def judge(
        self,
        choose: Callable[[Study], Sequence[Judge]],
        subjects: Sequence[Subject],
        *,
        force: bool = False,
        elsewhere: Mapping[str, Sequence[Subject]] | None = None,
        then: Command = do_nothing,
    ) -> None:
        paid: _JudgeRun[None] = _JudgeRun(self, lambda _: then())

        def prepare(study: Study) -> PaidWork[None]:
            judges = choose(study)
            plan = judging.plan_run(study, judges, subjects, force=force, elsewhere=elsewhere)
            paid.judges, paid.warnings = plan.judges, list(views.judges.plan_warnings(plan))
            paid.question = t("Run {names}?", names=_names(judges))
            return plan.work

        paid.begin(prepare)

    def compare(self, reviewer: Rater, name: str) -> None:
        def blocks(study: Study) -> list[Block]:
            result = comparing.before_and_after(study, reviewer, name)
            return list(views.experiments.before_after_blocks(result))

        self._report(t("Before and after"), blocks)

    def probe(
        self,
        choose: Callable[[Study], Sequence[Judge]],
        level: int | None,
        clusters: int | None = None,
    ) -> None:
        judges: list[Judge] = []

        def report(results: "filing.Probes") -> None:
            def blocks(study: Study) -> list[Block]:
                comparing.update_records(study)
                records = comparing.records_of(study, judges)
                return list(views.experiments.probes_blocks(results, records))

            self._report(t("Planted faults"), blocks)

        def prepare(study: Study) -> "PaidWork[filing.Probes]":
            judges.extend(choose(study))
            paid.question = t("Test {names} on planted faults?", names=_names(judges))
            filers = filing.filers_among(study, judges)
            return filing.plan_probes(study, judges, filers, level=level, clusters=clusters)

        paid = _JudgeRun(self, report)
        paid.begin(prepare)

    def show_record(self, config: JudgeConfig) -> None:
        def blocks(study: Study) -> list[Block]:
            return list(views.track_record.record_blocks(comparing.record_of(study, config)))

        self._report(t("Record on earlier studies"), blocks)

    def measure_coverage(self, config: JudgeConfig, level: int | None) -> None:
        def report(_: None) -> None:
            def blocks(study: Study) -> list[Block]:
                found = comparing.coverage_report(study, level=level)
                # No label shows on this screen unasked, so that a reviewer stays blind.
                return list(views.coverage_page.coverage_blocks(found, with_labels=False))

            self._report(t("Coverage"), blocks)

        paid: _JudgeRun[None] = _JudgeRun(self, report)

        def prepare(study: Study) -> PaidWork[None]:
            arms = filing.arms_to_measure(study, (), level)
            plan = filing.plan_filing(
                study, [filing.filer_for(study, config.llm, config.name)], arms, level
            )
            paid.warnings = list(views.coverage.plan_warnings(plan))
            return plan.work(study)

        paid.begin(prepare)

    def repeat(self, config: JudgeConfig, subjects: Sequence[Subject], times: int) -> None:
        def separate(criteria: Sequence[str]) -> None:
            changed = replace(config, separate=tuple(sorted({*config.separate, *criteria})))
            judging.keep_draft(self.screen.study, changed)
            self.screen.notify(t("They will be asked in calls of their own from the next run on."))

        def report(stability: judging.Stability) -> None:
            if stability.criteria:
                blocks = views.experiments.stability_blocks(stability)
                dialog = ReportDialog(t("Stability"), blocks, offer=bool(stability.unstable))
                self.screen.app.ask(dialog, lambda _: separate(stability.unstable))

        _JudgeRun(self, report).begin(lambda s: judging.plan_repeats(s, config, subjects, times))

    def scopes(self, config: JudgeConfig, subjects: Sequence[Subject]) -> None:
        def report(result: judging.ScopeComparison) -> None:
            self._present(t("Evidence scopes"), views.experiments.scope_blocks(result))

        _JudgeRun(self, report).begin(lambda study: judging.plan_scopes(study, config, subjects))

    def _report(self, title: str, blocks: Callable[[Study], list[Block]]) -> None:
        present = partial(self._present, title)
        self.screen.app.jobs.compute("judge report", blocks, present, Awaited.DIALOG)

    def _present(self, title: str, blocks: Iterable[Block]) -> None:
        if page := list(blocks):
            self.screen.app.push_screen(ReportDialog(title, page))


class _JudgeRun(PaidRun[T]):
    """Shows its progress and outcome on the Judge screen."""

    must_complete = False

    def __init__(self, runs: Runs, report: Callable[[T], object]) -> None:
        if runs.run:
            raise still_running()
        super().__init__(runs.screen.app, t("Judge"), report)
        self._runs = runs
        self.judges: Sequence[Judge] = ()

    def confirm(self, work: PaidWork[T]) -> None:
        # A second key press may have been planned before the first one's run or dialog began.
        if not (self._runs.run or isinstance(self.app.screen, EstimateDialog)):
            super().confirm(work)

    def start(self, work: PaidWork[T], run: Run) -> None:
        runs = self._runs
        run.progress = lambda _, *progress: setattr(runs, "progress", progress)
        runs.run, runs.judges, runs.progress, runs.outcome = run, self.judges, (0, 0), []
        super().start(work, run)
        runs.screen.tick()

    def status(self) -> str:
        return t("Judging {k:,}/{n:,}", k=self._runs.progress[0], n=self._runs.progress[1])

    def failed(self, error: UserError) -> None:
        self._runs.run, self._runs.judges = None, ()
        self.app.show_error(error)

    def finished(self, result: T) -> None:
        runs, run, screen = self._runs, self.run, self._runs.screen
        partly = any(j.kind.costs_money for j in self.judges) and len(screen.study.lineups()) > 1
        runs.run, runs.judges, runs.outcome = None, (), views.runs.run_outcome(run, partly=partly)
        if run.stops:
            runs.pending_report = partial(self.app.show_error, run.stops[0])
        elif not run.cancelled:
            runs.pending_report = partial(self.then, result)
        if not screen.is_active:
            self.app.notify(runs.outcome[0].text, title=self.title)
        screen.study_changed()
