"""How the labels of a single report stand, by all flags that are not left out."""

from collections import Counter
from typing import NamedTuple

from labeltui.model.rater import Rater
from labeltui.study import coverage, fixing
from labeltui.study.core import Study, counted_raters
from labeltui.study.fixing import LabelState


class LabelCounts(NamedTuple):
    """Every label that is still in the report is counted once."""

    to_fix: int
    doubtful: int
    dealt_with: int
    clean: int
    unchecked: int
    raters: tuple[str, ...] = ()
    """The names of those whose flags count."""
    more_from: tuple[str, ...] = ()
    """The names of those whose flags the viewer has not asked to see."""

    @property
    def total(self) -> int:
        return self.to_fix + self.doubtful + self.dealt_with + self.clean + self.unchecked


def count_labels(study: Study, level: int | None = None, viewer: str | None = None) -> LabelCounts:
    """For a viewer, by the flags that their list of labels counts."""
    arm = fixing.arm_to_fix(study)
    fixed = fixing.with_fixes(study, arm)
    measured = (coverage.latest_coverage(study, fixed, n) for n in study.tree_of(fixed).levels)
    filed = {key: share for each in measured for key, share in fixing.filed_shares(each).items()}
    raters, hidden = counted_raters(study), list[Rater]()
    if reviewer := next((rater for rater in study.raters() if rater.id == viewer), None):
        hidden += fixing.flag_sources(study, reviewer).others
    # With nobody else's flags to count, a report would seem not to have been checked.
    if shown := [rater for rater in raters if rater not in hidden]:
        raters = shown
    else:
        hidden = []
    labels = fixing.Triage(study, arm, raters, filed).ranked()
    n = Counter(each.state for each in labels if each.now and level in (None, each.cluster.level))
    return LabelCounts(
        to_fix=n[LabelState.CHANGE] + n[LabelState.CONFLICT],
        doubtful=n[LabelState.LOOK],
        dealt_with=n[LabelState.FIXED] + n[LabelState.FINE] + n[LabelState.MIXED],
        clean=n[LabelState.CLEAN],
        unchecked=n[LabelState.UNCHECKED],
        raters=tuple(dict.fromkeys(rater.name for rater in raters)),
        more_from=tuple(rater.name for rater in hidden),
    )
