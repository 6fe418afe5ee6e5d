"""The part of the Labels screen that settles what may show: whose flags, and arm names."""

from collections.abc import Sequence

from labeltui import views
from labeltui.judges.builtin.identity import knows
from labeltui.model.rater import Rater, Role
from labeltui.study import core, fixing, judging, stakes
from labeltui.study.core import Study
from labeltui.study.fixing import FlagSources
from labeltui.text.catalogue import t
from labeltui.tui import blindness
from labeltui.tui.jobs import BackgroundJob, Command
from labeltui.tui.screen import StudyScreen
from labeltui.tui.widgets import ChooseMany


class WhoseFlags(StudyScreen):
    def __init__(self) -> None:
        super().__init__()
        self.sources = FlagSources()
        self.names_arms = False
        self._asked: set[str] = set()
        """The ids of those that the reviewer has been asked about, so that a no stands."""

    def sort_again(self) -> None:
        raise NotImplementedError

    @property
    def _clusters(self) -> list[str]:
        # The order alone reveals something about every cluster, so all of them count as seen.
        return list(self.study.lineup.tree.by_key)

    @property
    def can_check(self) -> bool:
        judged = self.study.raters_with_verdicts()
        return knows(self.study.rubric) and all(rater.role != Role.BUILTIN for rater in judged)

    def read_sources(self) -> None:
        """Call it before anything is drawn from them: it records what is about to show."""
        study, me, clusters = self.study, self.reviewer, self._clusters
        sources = fixing.flag_sources(study, me)
        core.record_sightings(study, me, clusters, sources.shown)
        self.sources = sources
        self.names_arms = fixing.may_name_arms(study, me)
        if self.names_arms and not (study.is_single_report or study.read_only):
            core.record_arm_names_seen(study, me, clusters)

    def with_arm_names(self, then: Command, title: str = "") -> None:
        """For whatever would tell the reviewer whose labels are listed."""

        def go_on() -> None:
            core.record_arm_names_seen(self.study, self.reviewer, self._clusters)
            self.sort_again()
            then()

        if self.names_arms:
            then()
        else:
            blindness.ask_first(self.app, self._clusters, [], go_on, arm_names=True, title=title)

    def tick(self) -> None:
        super().tick()
        hidden = self.sources.withheld
        if self.study.is_single_report:
            # Somebody who has had one report judged has most likely come for those flags.
            hidden = [*hidden, *(rater for rater in self.sources.others if not rater.is_human)]
        new = [rater for rater in hidden if rater.id not in self._asked]
        if new and not self.app.is_touring:
            self._asked.update(rater.id for rater in new)
            self._offer(new)

    def _offer(self, raters: Sequence[Rater]) -> None:
        if stakes.means_to_test(self.study, self.reviewer):
            self._add(raters)  # That asks, and says what it would cost.
            return
        names = views.stakes.judge_words(rater.name for rater in raters)
        advice = t(
            "To fix the report, say yes. Say no only if you first want to test the judge against"
            " your own opinion of the labels: for that, you must not have seen its flags."
        )
        title = t("Show what {names} found?", names=names)
        self.app.confirm(title, advice, lambda: self._add(raters))

    def _add(self, raters: Sequence[Rater]) -> None:
        self.reveal(self._clusters, raters, self.sort_again)

    def action_show_flags(self) -> None:
        def check(study: Study) -> None:
            judging.update_builtin(study, progress=job.report)

        if self.sources.withheld:
            self._add(self.sources.withheld)
        elif self.can_check:
            self.app.require_idle()
            self.app.jobs.start(job := BackgroundJob(t("Checking…")), check, lambda _: self.tick())
        elif self.sources.others:
            self._add(self.sources.others)
        else:
            self.action_raters()

    def action_raters(self) -> None:
        everyone = self.study.raters_with_verdicts()

        def use(raters: list[Rater]) -> None:
            def show() -> None:
                # Those that have never been shown stay hidden, which is not to leave them out.
                known = [*self.sources.shown, *self.sources.left_out]
                core.leave_out(self.study, [rater for rater in known if rater not in raters])
                self.sort_again()

            self.reveal(self._clusters, raters, show)

        options = [(views.stakes.judge_words([rater.name]), rater) for rater in everyone]
        self.app.ask(ChooseMany(t("Whose flags?"), options, ticked=self.sources.shown), use)
