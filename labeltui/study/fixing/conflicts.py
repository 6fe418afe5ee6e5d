"""Labels that two people fixed differently, neither knowing of the other.

The latest fix stands. The others are shown beside it until somebody fixes that label again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from labeltui.model.activity import Fix, FixAction
from labeltui.model.ids import digest
from labeltui.model.tree import Arm, Label, Origin
from labeltui.study.core import Study

_KEY = "fix conflicts"
_RESTATED = "again-"

_Place = tuple[str, str]
"""An arm's id and a cluster's key."""


class RivalFix(NamedTuple):
    reviewer: str
    label: Label
    is_edit: bool
    """Otherwise the reviewer kept the label as it was imported."""


class FixConflict(NamedTuple):
    arm: Arm
    subject: str
    rivals: Sequence[RivalFix]
    """The one that stands comes first."""

    def as_json(self) -> dict[str, object]:
        return {
            "arm": self.arm.name,
            "cluster_id": self.arm.cluster_ids[self.subject],
            "fixes": [
                {"reviewer": r.reviewer, "label": r.label.text, "description": r.label.description}
                for r in self.rivals
            ],
        }


def fix_conflicts(study: Study, arm: Arm | None = None) -> list[FixConflict]:
    if not study.store.meta.get(_KEY):
        return []
    arms = {a.id: a for a in ([arm] if arm else study.arms()) if a.origin is not Origin.FIXES}
    return [
        FixConflict(arms[arm_id], key, [_rival(study, arms[arm_id], fix) for fix in heads[::-1]])
        for (arm_id, key), (_, heads) in _histories(study).items()
        if arm_id in arms and len(heads) > 1
    ]


def _rival(study: Study, arm: Arm, fix: Fix) -> RivalFix:
    is_edit = fix.action is FixAction.EDITED
    label = Label(fix.text, fix.description) if is_edit else arm.labels[fix.subject]
    return RivalFix(study.name_of(fix.reviewer), label, is_edit)


def _histories(study: Study) -> dict[_Place, tuple[list[Fix], list[Fix]]]:
    """For each fixed label, its log, and the fixes that no later one knowingly replaced."""
    logs = defaultdict(list)
    for fix in study.store.fixes.find():
        logs[fix.arm, fix.subject].append(fix)
    groups = {id_: group for group in study.store.meta.get(_KEY, []) for id_ in group}
    return {
        place: (log, [fix for fix in log if fix.id in groups.get(log[-1].id, [log[-1].id])])
        for place, log in logs.items()
    }


def note_conflict(study: Study, fixes: Sequence[Fix]) -> None:
    """Record that these fixes to a label, its latest among them, conflict. One alone ends it."""
    ids = sorted(fix.id for fix in fixes)
    with study.store.writing():
        known = study.store.meta.get(_KEY, [])
        groups = [group for group in known if set(group).isdisjoint(ids)] + [ids] * (len(ids) > 1)
        if groups != known:
            study.store.meta.set(_KEY, groups)


def open_fixes(study: Study, arm: Arm, subject: str) -> list[Fix]:
    """The standing fix to a label, after any that are in conflict with it."""
    log = study.store.fixes.find(arm=arm.id, subject=subject)
    groups = (group for group in study.store.meta.get(_KEY, []) if log and log[-1].id in group)
    ids = next(groups, [fix.id for fix in log[-1:]])
    return [fix for fix in log if fix.id in ids]


def merge_fixes(study: Study, copy: Study) -> list[_Place]:
    """Note and return the new conflicts. Call it before the copy's rows are added."""
    ours, found = _histories(study), []
    for place, (their_log, their_heads) in _histories(copy).items():
        our_log, our_heads = ours.get(place, ([], []))
        shared = [fix for fix in our_log if fix in their_log]
        if not (heads := {fix for fix in their_heads if fix not in shared}):
            continue
        heads |= {fix for fix in our_heads if fix in their_heads or fix not in shared}
        log = sorted({*our_log, *their_log}, key=_order)
        kept = list(_different(sorted(heads, key=partial(_when_made, log)), shared))
        last = log[-1]
        if kept and kept[-1] != last:
            # A change that was taken back again must not bury an earlier one from another copy.
            again = _RESTATED + digest(kept[-1].id, last.id)
            kept[-1] = replace(kept[-1], id=again, at=last.at + 1, undoes=False)
            study.store.fixes.add(kept[-1:])
        note_conflict(study, kept)
        if len(kept) > 1:
            found.append(place)
    return found


def _order(fix: Fix) -> tuple[int, str]:
    return fix.at, fix.id


def _when_made(log: Sequence[Fix], fix: Fix) -> tuple[int, str]:
    """A sort key under which a fix that a merge restated is as old as its original."""
    if not fix.id.startswith(_RESTATED):
        return _order(fix)
    alike = (each for each in log if (each.reviewer, _effect(each)) == (fix.reviewer, _effect(fix)))
    return max(_order(each) for each in alike if not each.id.startswith(_RESTATED))


def _effect(fix: Fix | None) -> tuple[str, ...]:
    if fix is None or fix.action is FixAction.UNDONE:
        return ()
    return (fix.text, fix.description) if fix.action is FixAction.EDITED else (fix.action,)


def _different(heads: Sequence[Fix], shared: Sequence[Fix]) -> Iterator[Fix]:
    """Drop fixes that equal a later one, or what stood when the copies parted."""
    before = _effect(shared[-1] if shared else None)
    changes = [fix for fix in heads if fix in shared or _effect(fix) != before] or heads
    latest = {_effect(fix): fix for fix in changes}
    return (fix for fix in changes if latest[_effect(fix)] is fix)
