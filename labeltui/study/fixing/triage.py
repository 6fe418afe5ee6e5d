"""The labels of one arm in one list, the most urgent first."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from labeltui.judges.builtin.finding import Finding, merged_unchecked, old_description
from labeltui.judges.builtin.identity import builtin_rater
from labeltui.judges.builtin.label_sets import keyword_name, plain_findings
from labeltui.model.activity import Fix
from labeltui.model.change import ChangeAction
from labeltui.model.filing import Placement
from labeltui.model.lineup import Entry, Lineup
from labeltui.model.rater import Rater, Role
from labeltui.model.remark import Priority, RemarkKind
from labeltui.model.tree import Arm, Cluster, Label
from labeltui.model.verdict import Sheet, Verdict
from labeltui.study import coverage, judging
from labeltui.study.core import Study, kept_probe, remark_sheet
from labeltui.study.fixing.conflicts import RivalFix, fix_conflicts
from labeltui.study.fixing.fixes import base_of, with_fixes
from labeltui.study.fixing.flags import (
    DUPLICATE,
    Assessment,
    Fault,
    FiledShare,
    Flag,
    Voice,
    assess,
)
from labeltui.study.fixing.parents import under_fixed_parents
from labeltui.text.resemblance import is_rewritten
from labeltui.text.search import folded


class LabelState(StrEnum):
    """The most urgent first."""

    CONFLICT = "conflict"
    CHANGE = "change"
    LOOK = "look"
    UNCHECKED = "unchecked"
    CLEAN = "clean"
    FIXED = "fixed"
    FINE = "fine"
    MIXED = "mixed"
    MERGED = "merged"
    EMPTIED = "emptied"
    # The rest are for arguments.
    WITHHELD = "withheld"
    REDACTED = "redacted"
    MOVED = "moved"

    @property
    def rank(self) -> int:
        return _PLACES[self]


TO_DO = (LabelState.CONFLICT, LabelState.CHANGE, LabelState.LOOK)

_ON_ARGUMENTS = (RemarkKind.NAME, RemarkKind.CONTACT, RemarkKind.JUNK)
_POINTS_OF_A_REMARK = 10
_CAUGHT_TO_OVERRULE = 0.8
_PLACES = {state: place for place, state in enumerate(LabelState)}


class RankedLabel(NamedTuple):
    cluster: Cluster
    entry: Entry
    """The label as it stands, fixed or not."""
    original: Label
    state: LabelState
    assessment: Assessment
    rivals: Sequence[RivalFix]
    now: Cluster | None
    """The cluster with the changes to its arguments. None if it is gone."""
    took_in: bool = False
    """Whether another cluster was merged into it."""

    @property
    def key(self) -> str:
        return self.cluster.key

    @property
    def is_reshaped(self) -> bool:
        """Whether it has gained or lost arguments since judges read it."""
        members = self.now.members if self.now else ()
        return members is not self.cluster.members and [*members] != [*self.cluster.members]

    @property
    def size(self) -> int:
        return self.entry.arm.size_of(self.now) if self.now else 0

    @property
    def urgency(self) -> tuple[int, float, int]:
        faults = {fault.about: fault.criterion for fault in self.assessment.faults}
        points = sum(abs(c.points) if c else _POINTS_OF_A_REMARK for c in faults.values())
        return self.state.rank, -points * self.size, -self.size


@dataclass(frozen=True)
class LabelFilter:
    level: int | None = None
    criterion: str = ""
    states: Sequence[LabelState] = ()
    search: str = ""

    def passes(self, item: RankedLabel) -> bool:
        if self.level not in (None, item.cluster.level):
            return False
        if self.criterion and self.criterion not in (c.id for c in item.assessment.criteria):
            return False
        if self.states and item.state not in self.states:
            return False
        return self.finds(item.entry.cluster_id or "", *item.entry.label)

    def finds(self, *texts: str) -> bool:
        words = folded(self.search).split()
        text = folded(" ".join(texts)) if words else ""
        return all(word in text for word in words)


def is_left_in(text: str, was: str, words: Sequence[str]) -> bool:
    """Whether an argument that was flagged for some of these words still is, as it reads now."""
    return text == was or any(folded(word) in folded(text) for word in words)


def filed_shares(level: "coverage.LevelCoverage | None") -> dict[str, FiledShare]:
    """By cluster key, for the labels whose wording has been measured."""
    return {
        key: FiledShare(own.share, own.asked, own.counts[Placement.OWN])
        for key, own in (level.by_cluster.items() if level else ())
        if own.share is not None
    }


class Triage:
    """What these raters say of one arm with its fixes. `filed` is by cluster key.

    Without `plain`, it leaves out the built-in judge's checks that are made on the spot. Without
    `rejudged`, it works out `under_fixed_parents` itself, which can be slow.
    """

    def __init__(
        self,
        study: Study,
        arm: Arm,
        raters: Sequence[Rater],
        filed: Mapping[str, FiledShare] = {},
        *,
        plain: bool = True,
        rejudged: Sequence[Verdict] | None = None,
    ) -> None:
        self._study, self._arm, self._filed = study, arm, filed
        self._with_plain = plain
        own = (lineup for lineup in study.lineups() if lineup.tree.id == arm.tree)
        self._lineup = next(own, None) or Lineup(study.tree(arm.tree), [arm])
        self._rubric, self._corrected = study.rubric, study.corrected(arm)
        self.flagged: dict[RemarkKind, dict[int, Sequence[str]]] = defaultdict(dict)
        """Filled by `ranked`."""

        self._raters, self._rejudged = raters, rejudged

    @cached_property
    def _voices(self) -> list[Voice]:
        return list(map(self._voice, self._raters))

    def _voice(self, rater: Rater) -> Voice:
        study, fresh = self._study, dict[str, Verdict]()
        if rater.id == builtin_rater().id:
            found = self._rejudged
            found = under_fixed_parents(study, self._arm) if found is None else found
            fresh = {verdict.id: verdict for verdict in found}

        def verdict(verdict_id: str) -> Verdict:
            return fresh.get(verdict_id) or study.store.verdicts.find(id=verdict_id)[0]

        (sheet := Sheet(self._rubric)).add(fresh.values())
        said = study.sheet(rater), remark_sheet(study, rater)
        return Voice(rater, *said, verdict, sheet, _is_untested(study, rater))

    @cached_property
    def _current(self) -> Arm:
        return with_fixes(self._study, self._arm)

    @cached_property
    def _plain(self) -> Mapping[str, Sequence[Finding]]:
        return plain_findings(self._lineup, self._current) if self._with_plain else {}

    def _assess(self, entry: Entry) -> Assessment:
        key = entry.subject.key
        plain = self._plain.get(key, ())
        return assess(entry, self._rubric, self._voices, self._filed.get(key), plain)

    def ranked(self) -> list[RankedLabel]:
        lineup, arm, fixes = self._lineup, self._arm, self._study.fixes(self._arm)
        rivals = {conflict.subject: conflict.rivals for conflict in fix_conflicts(self._study, arm)}
        items = []
        for cluster in lineup.tree.clusters:
            entry = lineup.entry(lineup.subjects[cluster.key], self._current)
            assessment = self._as_corrected(cluster, self._assess(entry))
            fix, others = fixes.get(cluster.key), rivals.get(cluster.key, ())
            if (merged := self._merged_at.get(cluster.key)) and not (fix and fix.at > merged):
                fix, assessment = None, _with(assessment, merged_unchecked())
            state = self._state(cluster.key, assessment, fix, bool(others))
            now = self._corrected.tree.by_key.get(cluster.key)
            assessment = assessment if now else assessment._replace(faults=())
            was = arm.labels[cluster.key]
            items.append(
                RankedLabel(cluster, entry, was, state, assessment, others, now, bool(merged))
            )
        return sorted(items, key=lambda item: item.urgency)

    def _state(
        self, key: str, assessment: Assessment, fix: Fix | None, disputed: bool
    ) -> LabelState:
        corrected = self._corrected
        if key not in corrected.tree.by_key:
            return LabelState.MERGED if key in corrected.merged else LabelState.EMPTIED
        if disputed:
            return LabelState.CONFLICT
        if key in corrected.mixed and not assessment.unpublishable:
            return LabelState.MIXED
        if fix and not (fix.text and assessment.unpublishable):
            # A fix that was written back has nothing left to change, but keeps its wording.
            return LabelState.FIXED if fix.text else LabelState.FINE
        if assessment.faults:
            return LabelState.CHANGE if assessment.priority is Priority.CHANGE else LabelState.LOOK
        return LabelState.CLEAN if assessment.checked else LabelState.UNCHECKED

    @cached_property
    def _merged_at(self) -> Mapping[str, int]:
        """By cluster, when another last became part of it."""
        merges = (c for c in self._corrected.changes if c.action is ChangeAction.MERGE)
        return {self._corrected.heir(change.cluster): change.at for change in merges}

    def _as_corrected(self, cluster: Cluster, assessment: Assessment) -> Assessment:
        """Without the faults that changes to its arguments, or a merge, have dealt with."""
        faults = []
        for fault in assessment.faults:
            if fault.in_arguments and fault.kind and fault.kind in _ON_ARGUMENTS:
                reason = fault.reason()
                cited = [cluster.members[position] for position in reason.cites]
                self.flagged[fault.kind] |= dict.fromkeys(cited, reason.terms)
                if not any(self._is_open(index, reason.terms) for index in cited):
                    continue
            if fault.about != DUPLICATE or not self._has_lost_its_twin(cluster, fault):
                faults.append(fault)
        return assessment._replace(faults=faults)

    def _has_lost_its_twin(self, cluster: Cluster, fault: Fault) -> bool:
        """A reason quotes the twin's label, or does not say which it is."""
        corrected, labels = self._corrected, self._arm.labels
        if cluster.key in self._merged_at or corrected.tree is corrected.imported:
            return cluster.key in self._merged_at
        reason, siblings = fault.reason().text, corrected.imported.children(cluster.parent)
        named = [c.key for c in siblings if c != cluster and labels[c.key].text in reason]
        return bool(named) and corrected.tree.by_key.keys().isdisjoint(named)

    def _is_open(self, index: int, words: Sequence[str]) -> bool:
        corrected = self._corrected
        if not corrected.changes:
            return True
        was = corrected.imported.arguments[index]
        is_decided = index in corrected.withheld or was in corrected.kept
        return not is_decided and is_left_in(corrected.redacted.get(index, was), was, words)

    def claim_left(self, subject: str, fixed: Label) -> Finding | None:
        entry = self._lineup.entry(self._lineup.subjects[subject], self._arm)
        if fixed == entry.label:
            return None
        was = entry.label
        if found := assess(entry, self._rubric, self._voices).claim_left(was, fixed):
            return found
        is_old = fixed.description and fixed.description == was.description
        return old_description() if is_old and is_rewritten(was.text, fixed.text) else None

    def flags(self, item: RankedLabel) -> list[Flag]:
        return _with(item.assessment, self.claim_left(item.cluster.key, item.entry.label)).flags()

    def on_label_sets(self) -> dict[int, list[Flag]]:
        """By level, for those with any."""
        entries = (
            self._lineup.entry(s, self._current) for s in self._lineup.subjects.values() if s.is_set
        )
        found = {entry.subject.level: self._assess(entry).flags() for entry in entries}
        return {level: flags for level, flags in found.items() if flags}


def _is_untested(study: Study, rater: Rater) -> bool:
    if rater.is_human or rater.role == Role.BUILTIN:
        return False
    probe = kept_probe(study, rater)
    return not (probe and probe.faults and probe.caught >= _CAUGHT_TO_OVERRULE * probe.faults)


def _with(assessment: Assessment, finding: Finding | None) -> Assessment:
    added = [Fault.found(finding)] if finding else []
    return assessment._replace(faults=[*added, *assessment.faults])


def assess_draft(study: Study, entry: Entry, draft: Label, raters: Sequence[Rater]) -> Assessment:
    """What the built-in judge finds on a label in the entry's place, and what a fix left behind."""
    tree, labels = study.tree_of(entry.arm), entry.arm.labels
    if cluster := tree.by_key.get(entry.subject.key):
        entry = replace(
            entry, family=tuple(labels[c.key].text for c in tree.children(cluster.parent))
        )
    drafted, judged = judging.check_draft(study, entry, draft)
    voice = Voice.of(builtin_rater(), study.rubric, judged)
    now = assess(drafted, study.rubric, [voice], plain=keyword_name(draft.text))
    triage = Triage(study, base_of(study, entry.arm), raters, rejudged=())
    return _with(now, triage.claim_left(entry.subject.key, draft))


def as_tree(items: Iterable[RankedLabel]) -> list[RankedLabel]:
    """Each cluster followed by its children. Siblings keep their order."""
    items = list(items)
    present = {item.cluster.key for item in items}
    families = defaultdict(list)
    for item in items:
        parent = (item.now or item.cluster).parent
        families[parent if parent in present else None].append(item)

    def below(parent: str | None) -> list[RankedLabel]:
        return [x for item in families[parent] for x in (item, *below(item.cluster.key))]

    return below(None)
