"""What has been done to a report, through the versions in which it was written and read again."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from labeltui.model.activity import Fix
from labeltui.model.change import Change, ChangeAction
from labeltui.model.corrected import CorrectedTree
from labeltui.model.tree import Arm, Label
from labeltui.study.core import Study, versions_of
from labeltui.study.fixing.changes import notes_on
from labeltui.study.fixing.fixes import with_fixes


class LabelStory(NamedTuple):
    before: Label
    """Before any fix."""
    after: Label
    fix: Fix
    note: str


def label_stories(study: Study, arm: Arm) -> dict[str, LabelStory]:
    """By cluster key, for the labels that were fixed or kept."""
    labels, notes = with_fixes(study, arm).labels, notes_on(study.changes(arm))
    standing, before = study.fixes(arm), dict(arm.labels)
    for old, keys in reversed(versions_of(study, arm)[:-1]):
        for old_key in study.fixes(old):
            if (key := keys.get(old_key, "")) in standing:
                before[key] = old.labels[old_key]
    return {
        key: LabelStory(before[key], labels[key], fix, notes.get((key, labels[key].wording), ""))
        for key, fix in standing.items()
    }


def in_effect(corrected: CorrectedTree) -> list[Change]:
    """The changes that shape the report, without those that a later one has overtaken."""
    texts = corrected.imported.arguments
    withheld = {texts[index] for index in corrected.withheld}
    redacted = {texts[i] for i, new in corrected.redacted.items() if new != texts[i]} - withheld
    moved = {texts[index] for index in corrected.moved} - withheld
    kept: list[Change] = []
    settled: set[tuple[ChangeAction, str]] = set()
    for change in reversed(corrected.changes):
        counts = {
            ChangeAction.WITHHOLD: True,
            ChangeAction.REDACT: change.was in redacted,
            ChangeAction.MOVE: change.was in moved,
            ChangeAction.MERGE: True,
            ChangeAction.MIXED: change.cluster in corrected.tree.by_key,
        }
        about = change.action, change.was or change.cluster
        if counts.get(change.action) and about not in settled:
            kept.append(change)
            settled.update([about] * (not change.source))
    return kept[::-1]


class ClusterName(NamedTuple):
    id: str
    label: str


class ChangeStory(NamedTuple):
    change: Change
    text: str
    """The argument as it reads now. Empty if it is withheld."""
    copies: int
    source: ClusterName | None
    """Where the argument was imported, or the cluster that was merged into another."""
    target: ClusterName | None
    between: tuple[ClusterName | None, ClusterName | None]
    """For a move, the highest clusters that it went between. Otherwise those two."""


def change_stories(study: Study, arm: Arm) -> list[ChangeStory]:
    """Those of this one version, oldest first."""
    corrected, labels = study.corrected(arm), with_fixes(study, arm).labels
    changes = in_effect(corrected)
    copies = corrected.indexes_of({change.was for change in changes} - {""})
    homes = CorrectedTree(corrected.imported).seats([own[0] for own in copies.values()])

    def name(key: str) -> ClusterName | None:
        return ClusterName(arm.cluster_ids[key], labels[key].text) if key else None

    def story(change: Change) -> ChangeStory:
        if not (own := copies.get(change.was)):
            places = name(change.source), name(change.cluster)
            return ChangeStory(change, "", 1, *places, places)
        text = "" if own[0] in corrected.withheld else corrected.tree.arguments[own[0]]
        source, target = change.source or homes[own[0]][-1], corrected.heir(change.cluster)
        paths = zip(corrected.path(source), corrected.path(target or source), strict=False)
        left, reached = next((pair for pair in paths if pair[0] != pair[1]), (source, target))
        places = name(source), name(target)
        return ChangeStory(change, text, len(own), *places, (name(left), name(reached)))

    return list(map(story, changes))


def all_change_stories(study: Study, arm: Arm) -> Iterator[ChangeStory]:
    """Those that earlier versions had written back, and then the arm's own."""
    versions = [version.arm for version in versions_of(study, arm)]
    for old, new in pairwise(versions):
        written = set(new.made["written"])
        yield from (each for each in change_stories(study, old) if each.change.id in written)
    yield from change_stories(study, arm)
