"""Fixing labels. Fixes are a log beside an arm, whose own labels never change."""

from collections.abc import Sequence
from dataclasses import replace

from labeltui.model.activity import Fix, FixAction
from labeltui.model.errors import UserError
from labeltui.model.ids import new_id, now
from labeltui.model.rater import Rater
from labeltui.model.source import FixRow
from labeltui.model.tree import Arm, Label, Origin
from labeltui.study.core import Study, sign_in
from labeltui.study.fixing.conflicts import fix_conflicts, note_conflict, open_fixes
from labeltui.text.catalogue import listed, t

FIXES_HEADER = ("cluster_id", "label", "description", "arm", "original_label")


def base_of(study: Study, arm: Arm) -> Arm:
    if arm.origin is not Origin.FIXES:
        return arm
    return next(other for other in study.arms(retired=True) if other.id == arm.source)


def with_fixes(study: Study, arm: Arm) -> Arm:
    fixed = (a for a in study.arms(retired=True) if a.origin is Origin.FIXES and a.source == arm.id)
    return next(fixed, arm)


def fix_label(study: Study, reviewer: Rater, arm: Arm, subject: str, label: Label) -> None:
    label = Label(label.text.strip(), label.description.strip())
    if not label.text:
        raise UserError(t("A label cannot be empty."))
    fix = Fix(reviewer=reviewer.id, arm=arm.id, subject=subject, action=FixAction.UNDONE)
    if label != arm.labels[subject]:
        fix = replace(fix, action=FixAction.EDITED, text=label.text, description=label.description)
    study.store.fixes.add([fix])


def fix_as_seen(
    study: Study, reviewer: Rater, arm: Arm, subject: str, label: Label, seen: Sequence[Fix]
) -> bool:
    """Fix a label whose `open_fixes` were `seen`. True if another fix came in between."""
    with study.store.writing():
        unseen = [fix for fix in open_fixes(study, arm, subject) if fix not in seen]
        fix_label(study, reviewer, arm, subject, label)
        (own,) = open_fixes(study, arm, subject)
        said = (own.text, own.description)
        rivals = [fix for fix in unseen if fix.text and (fix.text, fix.description) != said]
        note_conflict(study, [*rivals, own])
    return bool(rivals)


def mark_fine(study: Study, reviewer: Rater, arm: Arm, subject: str) -> None:
    fix = Fix(reviewer=reviewer.id, arm=arm.id, subject=subject, action=FixAction.FINE)
    study.store.fixes.add([fix])


def keep_label(study: Study, reviewer: Rater, arm: Arm, subject: str) -> None:
    """Keep it as it reads now. A fix that it has is made again, so that it stays."""
    if (label := with_fixes(study, arm).labels[subject]) == arm.labels[subject]:
        mark_fine(study, reviewer, arm, subject)
    else:
        fix_label(study, reviewer, arm, subject, label)


def undo_fix(study: Study, reviewer: Rater, arm: Arm, subject: str) -> bool:
    """Go back one step in this label's fixes. False when it is as it was imported."""
    with study.store.writing():
        history: list[Fix] = []
        for fix in study.store.fixes.find(arm=arm.id, subject=subject):
            history = history[:-1] if fix.undoes else [*history, fix]
        if not history:
            return False
        unfixed = replace(history[-1], action=FixAction.UNDONE, text="", description="")
        earlier = history[-2] if len(history) > 1 else unfixed
        undo = replace(earlier, id=new_id(), at=now(), reviewer=reviewer.id, undoes=True)
        study.store.fixes.add([undo])
    return True


def fix_rows(study: Study) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for arm in study.arms():
        fixes = study.fixes(arm)
        for cluster in study.tree(arm.tree).clusters if fixes else ():
            if (fix := fixes.get(cluster.key)) and fix.action is FixAction.EDITED:
                cluster_id, original = arm.cluster_ids[cluster.key], arm.labels[cluster.key]
                rows.append((cluster_id, fix.text, fix.description, arm.name, original.text))
    return rows


def import_fixes(study: Study, reviewer_name: str, rows: Sequence[FixRow]) -> int:
    """Add all of the rows or none. Returns how many changed a label or ended a conflict."""
    with study.store.writing():
        reviewer = sign_in(study, reviewer_name)
        arms = fixable_arms(study)
        current = {arm.id: with_fixes(study, arm).labels for arm in arms.values()}
        wanted: dict[tuple[Arm, str], Label] = {}
        for row in rows:
            arm, subject = _place_of(row, arms)
            description = row.description
            if description is None:
                description = current[arm.id][subject].description
            label = Label(row.label, description)
            if not row.label:
                raise UserError(t("{where}: the label is empty.", where=row.where))
            if wanted.setdefault((arm, subject), label) != label:
                facts = {"where": row.where, "id": row.cluster_id}
                raise UserError(t("{where}: cluster {id} is fixed twice, differently.", **facts))
        disputed = {(conflict.arm.id, conflict.subject) for conflict in fix_conflicts(study)}
        changed = 0
        for (arm, subject), label in wanted.items():
            if current[arm.id][subject] != label or (arm.id, subject) in disputed:
                fix_label(study, reviewer, arm, subject, label)
                changed += 1
    return changed


def fixable_arms(study: Study) -> dict[str, Arm]:
    """By name. That of an arm of fixes stands for the arm that they fix."""
    return {arm.name: base_of(study, arm) for arm in study.arms()}


def arm_in_row(arms: dict[str, Arm], where: str, name: str) -> Arm:
    if name not in arms:
        raise UserError(
            t("{where}: this study has no arm called {name}.", where=where, name=name),
            t("Its arms are: {names}.", names=listed(arms)),
        )
    return arms[name]


def _place_of(row: FixRow, arms: dict[str, Arm]) -> tuple[Arm, str]:
    facts = {"where": row.where, "id": row.cluster_id, "label": row.original_label}
    searched = (
        [arm_in_row(arms, row.where, row.arm)]
        if row.arm
        else {a.id: a for a in arms.values()}.values()
    )
    places = [(a, k) for a in searched for k, id_ in a.cluster_ids.items() if id_ == row.cluster_id]
    if not places:
        raise UserError(t("{where}: there is no cluster {id}.", **facts))
    if row.original_label:
        places = [(arm, key) for arm, key in places if arm.labels[key].text == row.original_label]
    if not places:
        raise UserError(
            t("{where}: the label of cluster {id} is not “{label}”.", **facts),
            t("The file may belong to another report."),
        )
    if len(places) > 1:
        raise UserError(
            t("{where}: several arms have cluster {id}.", **facts),
            t("Add the column `arm`, or `original_label`."),
        )
    return places[0]
