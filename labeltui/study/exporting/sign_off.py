"""Where one report stands: what was done to it, and what is still open."""

from collections.abc import Iterator
from typing import NamedTuple

from labeltui.model.change import ChangeAction
from labeltui.model.tree import Arm
from labeltui.study import coverage, fixing
from labeltui.study.core import Study, counted_raters, versions_of


class CoverageChange(NamedTuple):
    level: int
    before: coverage.LevelCoverage | None
    after: coverage.LevelCoverage | None
    people: coverage.PeopleCoverage | None


class SignOff:
    def __init__(self, study: Study, arm: Arm) -> None:
        self.study, self.arm, self.corrected = study, arm, study.corrected(arm)
        self.coverage = list(_coverage(study, arm))
        filed = {k: v for each in self.coverage for k, v in fixing.filed_shares(each.after).items()}
        self.triage = fixing.Triage(study, arm, counted_raters(study), filed)
        self.labels = [label for label in self.triage.ranked() if label.now]
        self.stories = fixing.label_stories(study, arm)
        self.changes = list(fixing.all_change_stories(study, arm))
        self.arguments = fixing.listed_arguments(study, arm, fixing.flagged_in(study, arm))
        self.respondents = () if "sizes" in arm.made else coverage.respondents_of(study, arm)
        text = (overview := fixing.overview_of(study, arm)).text
        self.overview = fixing.ListedOverview(overview, fixing.check_overview(study, arm, text))

    def copies(self, action: ChangeAction) -> int:
        return sum(each.copies for each in self.changes if each.change.action is action)


def _coverage(study: Study, arm: Arm) -> Iterator[CoverageChange]:
    first, last = versions_of(study, arm)[0].arm, fixing.with_fixes(study, arm)
    for level in study.tree_of(last).levels:
        after = coverage.latest_coverage(study, last, level)
        # Only one judge's two figures can be compared.
        before = after and coverage.level_coverage(study, after.filer, first, level)
        is_news = before and before.asked and first.id != last.id
        people = coverage.people_coverage(study, last, level)
        if after or people:
            yield CoverageChange(level, before if is_news else None, after, people)
