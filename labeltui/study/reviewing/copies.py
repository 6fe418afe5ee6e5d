"""Handing out copies of a study, and merging their work back."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from labeltui.model.errors import UserError
from labeltui.model.ids import catch_up
from labeltui.model.rater import reviewer_named
from labeltui.model.tree import Arm
from labeltui.store import merging
from labeltui.store.database import copy_unchanged
from labeltui.study.certifying import start_tests
from labeltui.study.core import SUFFIX, Study, add_arm, creating, free_name, sign_in
from labeltui.study.fixing import FixConflict, fix_conflicts, merge_fixes
from labeltui.text.catalogue import t


class Merged(NamedTuple):
    path: Path
    added: Mapping[str, int]
    """How many records were new, by table."""
    is_blank: bool
    """Whether its own reviewer has done nothing in it."""
    conflicts: Sequence[FixConflict]
    hidden_fixes: Sequence[Arm]
    """Retired arms that got new fixes. They are kept, but no screen shows them."""


def hand_out(study: Study, names: Sequence[str], folder: Path) -> list[Path]:
    """Write a copy for each reviewer, each with its own share of the queue."""
    if study.is_copy:
        raise UserError(t("This study is itself a copy."), t("Make copies from the original."))
    if not names or len(set(names)) < len(names):
        raise UserError(t("Name each reviewer once."))
    if bad := [name for name in names if not name.strip() or Path(name).name != name]:
        raise UserError(t("“{name}” cannot be part of a file's name.", name=bad[0]))
    paths = [folder / f"{study.name}-{name}{SUFFIX}" for name in names]
    if taken := [path for path in paths if path.exists()]:
        raise UserError(
            t("{path} already exists.", path=taken[0]),
            t("It may hold reviews. Merge it and move it away, or choose another folder."),
        )
    # A test's population must be frozen before anybody reviews on a copy.
    start_tests(study)
    with creating(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for index, (name, path) in enumerate(zip(names, paths, strict=True)):
            # Marked as a copy under another name first, so that a crash leaves no second original.
            draft = path.with_suffix(".part")
            study.store.database.copy_to(draft)
            with Study(draft) as copy:
                copy.store.meta.set("share", [index, len(names)])
                copy.store.meta.set("for", sign_in(copy, name).name)
            draft.replace(path)
    return paths


def merge_copy(study: Study, path: Path) -> Merged:
    """Add the copy's records. Doing it again, or in another order, gives the same study."""
    if path.samefile(study.path):
        raise UserError(t("A study cannot be merged into itself."))
    # Opening a study migrates it, so the user's file is opened only through a snapshot.
    with TemporaryDirectory() as folder:
        copy_unchanged(path, snapshot := Path(folder) / path.name)
        with Study(snapshot) as copy:
            return _merge(study, copy, path)


def _merge(study: Study, copy: Study, path: Path) -> Merged:
    with study.store.writing():
        if copy.id != study.id:
            raise UserError(
                t("{path} is a copy of another study, not of {name}.", path=path, name=study.name),
                t("Merge it into the study that it was copied from."),
            )
        merging.merge_trees(study.store, copy.store)
        _merge_arms(study, copy)
        _merge_attributes(study, copy)
        disputed = merge_fixes(study, copy)
        whose = reviewer_named(copy.store.meta.get("for", "?")).id
        has_work = copy.store.verdicts.count(rater=whose) + copy.store.fixes.count(reviewer=whose)
        has_work += sum(
            log.count(reviewer=whose) for log in (copy.store.spot_checks, copy.store.changes)
        )
        hidden = [
            arm
            for arm in study.arms(retired=True)
            if arm.retired and {*copy.fixes(arm).values()} - {*study.store.fixes.find(arm=arm.id)}
        ]
        added = merging.merge_rows(study.store, copy.store)
        latest = max(merging.latest_time(copy.store), study.store.meta.get("clock", 0))
        study.store.meta.set("clock", latest)
        catch_up(latest)
    conflicts = [c for c in fix_conflicts(study) if (c.arm.id, c.subject) in disputed]
    return Merged(path, added, not has_work, conflicts, hidden)


def _merge_arms(study: Study, copy: Study) -> None:
    known = {arm.id: arm.name for arm in study.arms(retired=True)}
    for arm in copy.store.arms.all():
        if arm.id not in known:
            known[arm.id] = free_name(arm.name, set(known.values()))
            merging.merge_arm(study.store, copy.store, arm.id)
            study.store.arms.update(arm.id, name=known[arm.id], retired=arm.retired)
        elif arm.clustering_facts:
            # The copy may have learnt them from the source since.
            add_arm(study, arm)


def _merge_attributes(study: Study, copy: Study) -> None:
    ours = study.all_raters()
    for theirs in copy.all_raters().values():
        if not (theirs.config and (mine := ours.get(theirs.id)) and mine.is_human):
            continue
        if not mine.config or theirs.used_at > mine.used_at:
            study.store.raters.update(mine.id, config=theirs.config, used_at=theirs.used_at)
