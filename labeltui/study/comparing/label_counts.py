"""How the labels of a single report stand, by all flags that are not left out."""

from collections import Counter
from typing import NamedTuple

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

    @property
    def total(self) -> int:
        return self.to_fix + self.doubtful + self.dealt_with + self.clean + self.unchecked


def count_labels(study: Study, level: int | None = None) -> LabelCounts:
    arm = fixing.arm_to_fix(study)
    fixed = fixing.with_fixes(study, arm)
    measured = (coverage.latest_coverage(study, fixed, n) for n in study.tree_of(fixed).levels)
    filed = {key: share for each in measured for key, share in fixing.filed_shares(each).items()}
    raters = counted_raters(study)
    labels = fixing.Triage(study, arm, raters, filed).ranked()
    n = Counter(each.state for each in labels if each.now and level in (None, each.cluster.level))
    return LabelCounts(
        to_fix=n[LabelState.CHANGE] + n[LabelState.CONFLICT],
        doubtful=n[LabelState.LOOK],
        dealt_with=n[LabelState.FIXED] + n[LabelState.FINE] + n[LabelState.MIXED],
        clean=n[LabelState.CLEAN],
        unchecked=n[LabelState.UNCHECKED],
        raters=tuple(dict.fromkeys(rater.name for rater in raters)),
    )
