"""How far the work on a report has come."""

from collections import Counter
from dataclasses import dataclass

from labeltui.model.rater import Rater
from labeltui.model.tree import Arm, WriteBack
from labeltui.study import coverage
from labeltui.study.core import Study
from labeltui.study.fixing.fixes import with_fixes
from labeltui.study.fixing.flags import FiledShare
from labeltui.study.fixing.overview import check_overview, overview_of
from labeltui.study.fixing.showing import arm_to_fix, flag_sources
from labeltui.study.fixing.triage import LabelState, Triage, filed_shares
from labeltui.study.fixing.work_list import ThingsLeft, WorkList, listed_arguments
from labeltui.study.fixing.written import corrections_of, count_unwritten


@dataclass(frozen=True)
class ReportProgress:
    """`to_change`, `to_look` and `done` count labels, flagged arguments and the overview."""

    arm: Arm
    labels: int
    checked: bool
    """Whether any judge or person has been through the labels."""
    to_change: int
    to_look: int
    done: int
    corrections: int
    unwritten: int
    can_write_back: bool
    things_left: ThingsLeft
    left_out: tuple[str, ...]
    """The names of those whose flags have been unticked."""
    more_from: tuple[str, ...]
    """The names of those whose flags are not counted, since they show only on request."""

    @property
    def left(self) -> int:
        return self.to_change + self.to_look


def report_progress(study: Study, reviewer: Rater) -> ReportProgress:
    """The counts of the list of labels. They name no label, so nothing counts as seen."""
    arm, sources = arm_to_fix(study), flag_sources(study, reviewer)
    raters, filed = [*sources.shown, *sources.withheld], dict[str, FiledShare]()
    for level in study.corrected(arm).tree.levels if coverage.filers(study) else ():
        filed |= filed_shares(coverage.latest_coverage(study, with_fixes(study, arm), level))
    triage = Triage(study, arm, raters, filed)
    labels = triage.ranked()
    check = check_overview(study, arm, overview_of(study, arm).text)
    work = WorkList.of(study, arm, labels, listed_arguments(study, arm, triage.flagged), check)
    states = Counter(item.state for item in work.items)
    return ReportProgress(
        arm,
        labels=len(labels),
        checked=bool(raters or filed),
        to_change=states[LabelState.CHANGE] + states[LabelState.CONFLICT],
        to_look=states[LabelState.LOOK],
        done=work.progress.done,
        corrections=len(corrections_of(study, arm)),
        unwritten=count_unwritten(study, arm),
        can_write_back=arm.write_back is not WriteBack.NONE,
        things_left=work.left,
        left_out=tuple(rater.name for rater in sources.left_out),
        more_from=tuple(rater.name for rater in sources.others),
    )
