"""Writing a study's fixes back into the report that they fix."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from labeltui.formats.kouchou_targets import Target, open_target
from labeltui.formats.values import clean
from labeltui.model.activity import FixAction
from labeltui.model.errors import UserError
from labeltui.model.progress import Progress, quietly
from labeltui.model.tree import Arm, Label, Origin
from labeltui.study.core import Study
from labeltui.study.fixing.conflicts import FixConflict, fix_conflicts
from labeltui.study.fixing.triage import Triage
from labeltui.text.catalogue import listed, t, tn


class LabelChange(NamedTuple):
    cluster_id: str
    """The id in the target."""
    before: Label
    after: Label
    key: str


class TargetConflict(NamedTuple):
    cluster_id: str
    expected: Label
    found: Label
    after: Label


@dataclass(frozen=True)
class ApplyPlan:
    arm: Arm
    target: Target = field(repr=False)
    changes: tuple[LabelChange, ...]
    conflicts: tuple[TargetConflict, ...]
    done: int
    """How many fixes the target has already."""
    undecided: tuple[FixConflict, ...] = ()
    doubts: Sequence[tuple[str, str]] = ()
    """A cluster's id, and what is still wrong with its new label or description."""


def plan_apply(study: Study, target: str, arm: Arm | None = None) -> ApplyPlan:
    """What applying would change. `arm` is a fixed arm, or its fixes."""
    arm = _fixed_arm(study, arm)
    opened = open_target(target)
    current = opened.copies[0]
    if current.tree != arm.tree:
        facts = {"path": opened.name, "arm": arm.name}
        raise UserError(
            t("The clusters of {path} hold other arguments than those of {arm}.", **facts),
            t("Give the report that the arm was read from, or a copy of it."),
        )
    standing, history = study.fixes(arm), _wordings_tried(study, arm)
    changes, conflicts, done = [], [], 0
    for key in (cluster.key for cluster in study.tree(arm.tree).clusters if cluster.key in history):
        fix = standing.get(key)
        is_fixed = fix is not None and fix.action is FixAction.EDITED
        original = _cleaned(*arm.labels[key])
        after = _cleaned(fix.text, fix.description) if fix and is_fixed else original
        found, cluster_id = current.labels[key], current.cluster_ids[key]
        # If an earlier run was cut off between two files, the second is still to be done.
        behind = [copy.labels[key] for copy in opened.copies if copy.labels[key] != after]
        if not behind:
            done += is_fixed
        elif not is_fixed:
            # The fix was undone, perhaps after it had been applied.
            if behind[0] in history[key]:
                changes.append(LabelChange(cluster_id, behind[0], after, key))
        elif found == original or found in history[key]:
            changes.append(LabelChange(cluster_id, behind[0], after, key))
        else:
            conflicts.append(TargetConflict(cluster_id, original, found, after))
    undecided = tuple(fix_conflicts(study, arm))
    doubts = list(_doubts(study, arm, changes))
    return ApplyPlan(arm, opened, tuple(changes), tuple(conflicts), done, undecided, doubts)


def _doubts(study: Study, arm: Arm, changes: Sequence[LabelChange]) -> Iterator[tuple[str, str]]:
    from labeltui.judges.builtin.plain import plain_faults

    triage = Triage(study, arm, study.raters())
    for change in changes:
        found = triage.claim_left(change.key, change.after), *plain_faults(change.after)
        yield from ((change.cluster_id, finding.rationale) for finding in found if finding)


def refuse_conflicts(plan: ApplyPlan) -> None:
    if plan.conflicts:
        raise UserError(
            tn(
                "The label of {ids} is no longer the one that was fixed, so nothing was written.",
                "{n} labels, such as {ids}, are no longer those that were fixed, "
                "so nothing was written.",
                len(plan.conflicts),
                ids=listed(conflict.cluster_id for conflict in plan.conflicts[:5]),
            ),
            t("Import the report again and fix it there, or pass --skip-conflicts."),
        )


def apply_plan(plan: ApplyPlan, progress: Progress = quietly) -> Sequence[str]:
    """Make all of the changes or none, on any thread. Returns the target's notes."""
    refuse_conflicts(plan)
    changes = {change.key: change.after for change in plan.changes}
    return plan.target.write(changes, progress) if changes else ()


def _fixed_arm(study: Study, chosen: Arm | None) -> Arm:
    arms = [arm for arm in study.arms() if _wordings_tried(study, arm)]
    if chosen:
        wanted = chosen.source if chosen.origin is Origin.FIXES else chosen.id
        arms = [arm for arm in arms if arm.id == wanted]
    with_fixes = {arm.source for arm in study.arms() if arm.origin is Origin.FIXES}
    arms = [arm for arm in arms if arm.id in with_fixes] or arms
    if len(arms) > 1:
        raise UserError(
            t("Several arms have fixes: {names}.", names=listed(arm.name for arm in arms)),
            t("Choose one with --arm."),
        )
    if not arms:
        raise UserError(
            t("{name} has no fixes to apply.", name=chosen.name if chosen else study.name),
            t("Fix labels on the Labels screen, or import a CSV file of fixes."),
        )
    return arms[0]


def _wordings_tried(study: Study, arm: Arm) -> dict[str, set[Label]]:
    """By cluster key, every wording that an earlier apply may have written."""
    wordings = defaultdict(set)
    for fix in study.store.fixes.find(arm=arm.id):
        if fix.action is FixAction.EDITED:
            wordings[fix.subject].add(_cleaned(fix.text, fix.description))
    return dict(wordings)


def _cleaned(text: str, description: str) -> Label:
    return Label(clean(text), clean(description))
