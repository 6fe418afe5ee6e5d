"""How far the work on a report has come."""

from collections import Counter
from dataclasses import dataclass

from labeltui.model.rater import Rater, Role
from labeltui.model.remark import Priority
from labeltui.model.tree import Arm, WriteBack
from labeltui.study import coverage
from labeltui.study.core import Study
from labeltui.study.fixing.fixes import with_fixes
from labeltui.study.fixing.flags import FiledShare
from labeltui.study.fixing.overview import check_overview, overview_of
from labeltui.study.fixing.showing import arm_to_fix, flag_sources
from labeltui.study.fixing.triage import LabelState, RankedLabel, Triage, filed_shares
from labeltui.study.fixing.work_list import ThingsLeft, WorkList, listed_arguments
from labeltui.study.fixing.written import corrections_of, count_unwritten

_LLMS = (Role.LLM, Role.JURY)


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
    llms: tuple[str, ...]
    """The names of the LLM judges whose flags are counted."""
    keyword_names: int
    unchecked: int
    words_only: int
    """Labels without a flag that nobody has read for meaning."""
    untested: tuple[str, ...]
    """The judges on whose word alone a label has no flag, though they may pass anything."""
    new_to_judges: int
    """Fixed labels that no LLM has read."""
    objected_to: tuple[str, ...]
    """The cluster ids of fixed labels in which an LLM still finds a serious fault."""

    @property
    def left(self) -> int:
        return self.to_change + self.to_look


def _is_objected_to(item: RankedLabel) -> bool:
    serious = (fault for fault in item.assessment.faults if fault.priority is Priority.CHANGE)
    return item.state is LabelState.FIXED and any(
        f.rater and f.rater.role in _LLMS for f in serious
    )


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
    clean = [item for item in labels if item.state is LabelState.CLEAN and item.key not in filed]
    readers = [item.assessment.readers for item in clean]
    untested = (v.rater.name for own in readers if all(v.is_untested for v in own) for v in own)
    judges = [study.sheet(rater) for rater in study.raters_with_verdicts() if rater.role in _LLMS]
    fixed = (item.entry for item in labels if item.now and item.entry.label != item.original)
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
        llms=tuple(rater.name for rater in raters if rater.role in _LLMS),
        keyword_names=work.keyword_names,
        unchecked=states[LabelState.UNCHECKED],
        words_only=sum(not own for own in readers),
        untested=tuple(dict.fromkeys(untested)),
        new_to_judges=sum(not any(sheet.marks(entry) for sheet in judges) for entry in fixed),
        objected_to=tuple(arm.cluster_ids[item.key] for item in labels if _is_objected_to(item)),
    )
