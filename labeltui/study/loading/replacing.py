"""Replacing an arm with a new version of its report."""

from collections.abc import Iterator
from dataclasses import replace

from labeltui.model.activity import Fix, FixAction
from labeltui.model.ids import new_id, now
from labeltui.model.tree import Arm, Label, Origin
from labeltui.study.core import Study, add_arm, free_name
from labeltui.study.fixing import note_conflict, open_fixes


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
