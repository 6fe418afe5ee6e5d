"""Changing a report's arguments and clusters. Like fixes, the changes are a log beside an arm."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from labeltui.model.change import RESHAPING, Change, ChangeAction
from labeltui.model.errors import UserError
from labeltui.model.ids import new_id
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm
from labeltui.study.core import Study
from labeltui.study.fixing.fixes import undo_fix, with_fixes
from labeltui.text.catalogue import t


@dataclass(frozen=True)
class Corrector:
    """One reviewer's changes to one arm. An argument goes by its imported text.

    Each method is one step, and returns the changes that it made.
    """

    study: Study
    reviewer: Rater
    arm: Arm

    def change(self, action: ChangeAction, **details: Any) -> Change:
        return Change(reviewer=self.reviewer.id, arm=self.arm.id, action=action, **details)

    def save(self, changes: Iterable[Change]) -> list[Change]:
        step = new_id()
        changes = [replace(change, step=step, reason=change.reason.strip()) for change in changes]
        if "sizes" in self.arm.made and any(change.action in RESHAPING for change in changes):
            raise UserError(
                t("Only examples of each cluster were read, so its arguments cannot be changed."),
                t("Import it again with all of its documents."),
            )
        with self.study.store.writing():
            self.study.store.changes.add(changes)
            withholds = any(change.action is ChangeAction.WITHHOLD for change in changes)
            if withholds and not self.study.corrected(self.arm).tree.clusters:
                raise UserError(t("A report needs at least one argument."))
        return changes

    def withhold(self, texts: Iterable[str], reason: str = "") -> list[Change]:
        make = partial(self.change, ChangeAction.WITHHOLD, reason=reason)
        return self.save(make(was=text) for text in dict.fromkeys(texts))

    def redact(self, text: str, replacement: str, reason: str = "") -> list[Change]:
        from labeltui.formats.values import clean

        if not (replacement := clean(replacement)):
            raise UserError(t("Nothing would be left of it."), t("Withhold it instead."))
        return self.save(
            [self.change(ChangeAction.REDACT, was=text, text=replacement, reason=reason)]
        )

    def keep(self, text: str, reason: str = "") -> list[Change]:
        return self.save([self.change(ChangeAction.KEEP, was=text, reason=reason)])

    def move(self, places: Mapping[str, str], reason: str = "", source: str = "") -> list[Change]:
        """`places` is from `lowest_places`. One in several clusters leaves only `source`."""
        corrected = self.study.corrected(self.arm)
        copies = corrected.indexes_of(places)
        seats = corrected.seats([index for own in copies.values() for index in own])

        def left(text: str) -> str:
            held = {key for index in copies[text] for key in seats[index]}
            levels = {corrected.imported.by_key[key].level for key in held}
            return source if len(held) > len(levels) else ""

        make = partial(self.change, ChangeAction.MOVE, reason=reason)
        return self.save(make(was=x, cluster=key, source=left(x)) for x, key in places.items())

    def merge(self, source: str, cluster: str, reason: str = "") -> list[Change]:
        if not self.study.corrected(self.arm).are_siblings(source, cluster):
            raise UserError(t("Only two clusters with the same parent can be merged."))
        merge = self.change(ChangeAction.MERGE, source=source, cluster=cluster, reason=reason)
        return self.save([merge])

    def mark_mixed(self, cluster: str, sentence: str = "", reason: str = "") -> list[Change]:
        details = {"cluster": cluster, "text": sentence.strip(), "reason": reason}
        return self.save([self.change(ChangeAction.MIXED, **details)])

    def note(self, cluster: str, reason: str) -> list[Change]:
        """Say why a label has the wording that it has now."""
        wording = with_fixes(self.study, self.arm).labels[cluster].wording
        return self.save(
            [self.change(ChangeAction.NOTE, cluster=cluster, text=wording, reason=reason)]
        )

    def undo(self, changes: Iterable[Change]) -> bool:
        standing = {change.id for change in self.study.changes(self.arm)}
        ids = (change.id for change in changes if change.id in standing)
        return bool(self.save(self.change(ChangeAction.UNDO, undoes=id_) for id_ in ids))

    def undo_on_arguments(self, texts: Collection[str]) -> bool:
        """Go back one step for each."""
        own = (c for c in self.study.changes(self.arm) if c.action is not ChangeAction.OVERVIEW)
        return self.undo({change.was: change for change in own if change.was in texts}.values())

    def undo_on_cluster(self, key: str) -> bool:
        """Go back one step: its fix, its keeping, its merge or its mark, whichever came last."""
        corrected, fix = self.study.corrected(self.arm), self.study.fixes(self.arm).get(key)
        kinds = (ChangeAction.MERGE, ChangeAction.MIXED)
        own = [c for c in corrected.changes if c.action in kinds and key in (c.cluster, c.source)]
        if own and (key in corrected.merged or not fix or fix.at < own[-1].at):
            return self.undo(own[-1:])
        return undo_fix(self.study, self.reviewer, self.arm, key)


def notes_on(changes: Sequence[Change]) -> dict[tuple[str, str], str]:
    """By cluster and wording."""
    return {(c.cluster, c.text): c.reason for c in changes if c.action is ChangeAction.NOTE}
