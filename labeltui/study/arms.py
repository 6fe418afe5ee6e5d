"""Putting arms into a study."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from labeltui.model.activity import Fix, FixAction
from labeltui.model.ids import new_id, now
from labeltui.model.tree import Arm, Axis, Label, Origin, Tree
from labeltui.study.fixing.conflicts import note_conflict, open_fixes
from labeltui.study.study import Study


def axes_if_new(study: Study, tree: Tree) -> Mapping[str, Sequence[Axis]]:
    """The slow part of adding a tree, kept apart so that it runs before the study is locked."""
    if tree.id in study.store.trees.ids():
        return {}
    from labeltui.evidence.axes import find_axes

    return find_axes(tree)


def add_arm(study: Study, arm: Arm) -> tuple[Arm, bool]:
    """The arm as the study holds it, and whether it is new. Its tree must be in the study."""
    with study.store.writing():
        known = study.arms(retired=True)
        if same := next((other for other in known if other.id == arm.id), None):
            # An arm from an earlier release learns what its source says of the clustering.
            if (made := {**arm.clustering_facts, **same.made}) != same.made:
                study.store.arms.describe(same.id, made)
            return same, False
        arm = replace(arm, name=free_name(arm.name, {other.name for other in known}))
        study.store.arms.add(arm)
    return arm, True


def free_name(name: str, taken: set[str]) -> str:
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def replace_arm(study: Study, arm: Arm) -> str | None:
    """Let a new version of a report take its arm's name. Returns the earlier one's new name."""
    with study.store.writing():
        known = study.arms(retired=True)
        old = next((a for a in known if a.name == arm.name and a.origin is not Origin.FIXES), None)
        if old is None or old.id == arm.id:
            return None
        name = free_name(f"{old.name}-old", {other.name for other in known})
        study.store.arms.update(old.id, name=name, retired=True)
        add_arm(study, arm)
        study.store.arms.update(arm.id, name=arm.name, retired=False)
        for fix in list(_carried_over(study, old, arm)):
            rivals = open_fixes(study, old, fix.subject)[:-1]
            fixes = [replace(each, id=new_id(), at=now(), arm=arm.id) for each in (*rivals, fix)]
            study.store.fixes.add(fixes)
            note_conflict(study, fixes)
    return name


def _carried_over(study: Study, old: Arm, new: Arm) -> Iterator[Fix]:
    """The fixes to labels that nobody else has changed. One that was written back is now fine."""
    for key, fix in study.fixes(old).items():
        history = study.store.fixes.find(arm=old.id, subject=key)
        ours = {old.labels[key], *(Label(step.text, step.description) for step in history)}
        if new.labels.get(key) in ours:
            pending = fix.action is FixAction.EDITED and new.labels[key] != (
                fix.text,
                fix.description,
            )
            action = FixAction.EDITED if pending else FixAction.FINE
            yield replace(fix, action=action, undoes=False)
