"""Taking an arm as the new version of another, with the work that was done on that one."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from labeltui.model.activity import Fix, FixAction
from labeltui.model.change import RESHAPING, Change, ChangeAction
from labeltui.model.corrected import CorrectedTree
from labeltui.model.ids import new_id, now
from labeltui.model.tree import REPORT_FACTS, Arm, Label, Origin
from labeltui.study.core import Study, add_arm, free_name
from labeltui.study.fixing import note_conflict, open_fixes, with_fixes

_Work = TypeVar("_Work", Fix, Change)


def learn_facts(study: Study, held: Arm, read: Arm, *, is_latest: bool) -> None:
    """An arm learns what its source says now, such as an overview that has been rewritten."""
    held = next(arm for arm in study.store.arms.all() if arm.id == held.id)
    names: Sequence[str] = REPORT_FACTS
    if held.source != read.source:
        names = ["overview"] * (is_latest or "overview" not in held.made)
    facts = {name: read.made[name] for name in names if name in read.made}
    if (made := {**held.made, **facts}) != held.made:
        study.store.arms.describe(held.id, made)


class _Written(NamedTuple):
    """The old arm's changes that the new version has in it."""

    corrected: CorrectedTree
    keys: Mapping[str, str]
    """For each of the old clusters that lives on, its key now."""


def replace_arm(study: Study, arm: Arm) -> str | None:
    """Retire the arm that has this one's name, and return its new name."""
    with study.store.writing():
        known = study.arms(retired=True)
        old = next((a for a in known if a.name == arm.name and a.origin is not Origin.FIXES), None)
        if old is None or old.id == arm.id:
            return None
        name = free_name(f"{old.name}-old", {other.name for other in known})
        study.store.arms.update(old.id, name=name, retired=True)
        held, _ = add_arm(study, arm)
        study.store.arms.update(arm.id, name=arm.name, retired=False)
        written = _written(study, old, arm)
        carried: list[Change | Fix] = [
            *_carried_changes(study, old, arm, written),
            *_carried_fixes(study, old, arm, written),
        ]
        # They keep their times, unless the arm is back from retirement with later ones of its own.
        has_past = study.store.fixes.count(arm=arm.id) + study.store.changes.count(arm=arm.id)

        def carry(record: _Work, **changes: Any) -> _Work:
            when = now() if has_past else record.at
            return replace(record, id=new_id(), at=when, arm=arm.id, **changes)

        for each in sorted(carried, key=lambda each: each.at):
            if isinstance(each, Change):
                study.store.changes.add([carry(each)])
            else:
                own = (*open_fixes(study, old, each.subject)[:-1], each)
                key = written.keys[each.subject]
                fixes = [carry(f, subject=key) for f in own]
                study.store.fixes.add(fixes)
                note_conflict(study, fixes)
        is_fixed = any(
            isinstance(f, Fix) and f.text and f.action is FixAction.FINE for f in carried
        )
        if written.corrected.changes or is_fixed:
            past = {
                "follows": old.id,
                "keys": {key: new for key, new in written.keys.items() if key != new},
                "written": [change.id for change in written.corrected.changes],
            }
            study.store.arms.describe(arm.id, {**held.made, **past})
    return name


def _written(study: Study, old: Arm, new: Arm) -> _Written:
    """Found by replaying ever fewer of the steps, until they give the new tree."""
    imported = study.tree(old.tree)
    changes = [c for c in study.corrected(old).changes if c.action in RESHAPING]
    sizes = Counter(cluster.size for cluster in study.tree(new.tree).clusters)
    ends = {change.step: end for end, change in enumerate(changes, 1)}
    for end in sorted(ends.values(), reverse=True) if old.tree != new.tree else ():
        corrected = CorrectedTree(imported, changes[:end])
        if Counter(cluster.size for cluster in corrected.tree.clusters) == sizes:
            tree, keys = corrected.as_read(old.cluster_ids)
            if tree == new.tree:
                return _Written(corrected, keys)
    return _Written(CorrectedTree(imported), {key: key for key in old.labels if key in new.labels})


def _carried_changes(study: Study, old: Arm, new: Arm, written: _Written) -> Iterator[Change]:
    """Those not yet written whose arguments and clusters the new version has."""
    done, keys = written.corrected, {"": "", **written.keys}
    redacted = {done.imported.arguments[index]: text for index, text in done.redacted.items()}
    changes = [change for change in study.changes(old) if change not in done.changes]
    texts = {redacted.get(change.was, change.was) for change in changes}
    present = CorrectedTree(study.tree(new.tree)).indexes_of(texts - {""})
    known = {(change.step, change.was) for change in study.changes(new)}
    for change in changes:
        was, places = redacted.get(change.was, change.was), (change.source, change.cluster)
        follows = change.action in RESHAPING
        source, cluster = (keys.get(done.heir(key) if follows else key) for key in places)
        fits = not was or was in present or change.action is ChangeAction.OVERVIEW
        if fits and source is not None and cluster is not None and (change.step, was) not in known:
            text = change.text
            if change.action is ChangeAction.NOTE:
                text = _wording_now(study, old, new, change, cluster)
            yield replace(change, was=was, source=source, cluster=cluster, text=text)


def _wording_now(study: Study, old: Arm, new: Arm, note: Change, key: str) -> str:
    """A label that was written with its sentence on being mixed keeps its note."""
    label = with_fixes(study, old).labels[note.cluster]
    is_same = study.corrected(old).for_readers(note.cluster, label) == new.labels[key]
    return new.labels[key].wording if is_same and label.wording == note.text else note.text


def _carried_fixes(study: Study, old: Arm, new: Arm, written: _Written) -> Iterator[Fix]:
    """The fixes to labels that nobody else has changed. One that was written back is now fine."""
    corrected = study.corrected(old)
    for key, fix in study.fixes(old).items():
        history = study.store.fixes.find(arm=old.id, subject=key)
        ours = {old.labels[key], *(Label(step.text, step.description) for step in history)}
        found = new.labels.get(written.keys.get(key, ""))
        if found in ours or found in {corrected.for_readers(key, label) for label in ours}:
            fixed = Label(fix.text, fix.description)
            is_written = found in (fixed, corrected.for_readers(key, fixed))
            pending = fix.action is FixAction.EDITED and not is_written
            yield replace(fix, action=FixAction.EDITED if pending else FixAction.FINE, undoes=False)
