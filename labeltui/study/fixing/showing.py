"""What the list of labels starts with: which arm, and whose flags."""

from collections.abc import Sequence
from typing import NamedTuple

from labeltui.judges.registry import kind_of
from labeltui.model.rater import BUILTIN, Rater
from labeltui.model.tree import Arm, Origin
from labeltui.model.verdict import Answer
from labeltui.study import stakes
from labeltui.study.core import Study, left_out_ids, unseen

_ARM_KEY = "labels arm"


class FlagSources(NamedTuple):
    """Everyone who has verdicts, in four groups."""

    shown: Sequence[Rater] = ()
    withheld: Sequence[Rater] = ()
    """The built-in judge, while a contract needs reviews from somebody who has not seen it."""
    others: Sequence[Rater] = ()
    """Those that show only on request, because seeing them ends blindness for every purpose."""
    left_out: Sequence[Rater] = ()


def flag_sources(study: Study, reviewer: Rater) -> FlagSources:
    """Showing the `shown` ones costs no contract anything that the reviewer set out to keep."""
    clusters = study.lineup.tree.by_key.keys()

    def is_seen(rater: Rater) -> bool:
        whose = {"reviewer": reviewer.id, "rater": rater.id}
        if study.store.sightings.count(**whose) < len(clusters):
            return False
        return not unseen(study, reviewer, clusters, rater)

    def is_free(rater: Rater) -> bool:
        return not stakes.stake_in_verdicts(study, reviewer, clusters, [rater])

    shown, withheld, others = list[Rater](), list[Rater](), list[Rater]()
    left_out, unticked = list[Rater](), left_out_ids(study)
    for rater in study.raters_with_verdicts():
        if rater.id in unticked:
            left_out.append(rater)
        elif rater.id == reviewer.id or is_seen(rater):
            shown.append(rater)
        elif kind_of(rater).ends_blindness:
            (shown if study.is_single_report and is_free(rater) else others).append(rater)
        elif stakes.means_to_test(study, reviewer) and not is_free(rater):
            withheld.append(rater)
        else:
            shown.append(rater)
    return FlagSources(shown, withheld, others, left_out)


def listed_arms(study: Study) -> list[Arm]:
    return [arm for arm in study.lineup.arms if arm.origin is not Origin.FIXES]


def may_name_arms(study: Study, reviewer: Rater) -> bool:
    """Whether labels can stand under their arm's name at no cost to the reviewer's blindness."""
    return not stakes.votes_at_stake(study, reviewer, study.lineup.tree.by_key, (), arm_names=True)


def choose_arm(study: Study, arm: Arm) -> None:
    study.store.meta.set(_ARM_KEY, arm.id)


def arm_to_fix(study: Study) -> Arm:
    """The one chosen, or else the one worked on last, or else the one with most to fix."""
    arms, chosen = listed_arms(study), study.store.meta.get(_ARM_KEY)
    arms = [arm for arm in arms if arm.id == chosen] or arms
    if len(arms) == 1:
        return arms[0]
    by_id = {arm.id: arm for arm in arms}
    work = [(fix.at, fix.arm) for fix in study.store.fixes.find()]
    work += [(change.at, change.arm) for change in study.store.changes.find()]
    if last := max((each for each in work if each[1] in by_id), default=None):
        return by_id[last[1]]
    if (builtin := study.judges().get(BUILTIN)) is None:
        return arms[0]
    lineup, sheet = study.lineup, study.sheet(builtin)

    def faulted(arm: Arm) -> int:
        marks = (sheet.marks(lineup.entry(subject, arm)) for subject in lineup.clusters())
        return sum(any(mark.answer is Answer.FAILING for mark in own.values()) for own in marks)

    return max(arms, key=faulted)
