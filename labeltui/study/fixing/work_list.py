"""Everything to deal with in one report, as one list: labels, arguments and the overview."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from labeltui.model.change import Change, ChangeAction
from labeltui.model.remark import FlaggedArguments, Priority, RemarkKind
from labeltui.model.tree import Arm, Cluster
from labeltui.study.core import Study
from labeltui.study.fixing.overview import Overview, OverviewCheck, is_outdated, overview_of
from labeltui.study.fixing.triage import (
    TO_DO,
    LabelFilter,
    LabelState,
    RankedLabel,
    is_left_in,
)
from labeltui.text.search import folded

DONE = (
    LabelState.FIXED,
    LabelState.FINE,
    LabelState.MIXED,
    LabelState.MERGED,
    LabelState.WITHHELD,
    LabelState.REDACTED,
)


class ListedArgument(NamedTuple):
    """An argument with its identical copies."""

    was: str
    text: str
    indexes: Sequence[int]
    cluster: Cluster
    """The lowest that holds it, or did before it was withheld."""
    flags: Mapping[RemarkKind, Sequence[str]]
    """With the words that show each."""
    state: LabelState
    last: Change | None

    @property
    def key(self) -> str:
        return f"argument:{self.was}"


class ListedOverview(NamedTuple):
    overview: Overview
    check: OverviewCheck
    is_outdated: bool = False

    @property
    def key(self) -> str:
        return "overview"

    @property
    def state(self) -> LabelState:
        decided = self.overview.decided
        fresh = [flag for flag in self.check.flags if not decided or flag.since > decided.at]
        if fresh:
            serious = any(flag.priority is Priority.CHANGE for flag in fresh)
            return LabelState.CHANGE if serious else LabelState.LOOK
        if not decided or self.is_outdated:
            return LabelState.LOOK
        return LabelState.FINE if self.overview.text == self.overview.original else LabelState.FIXED


WorkItem = RankedLabel | ListedArgument | ListedOverview


class WorkProgress(NamedTuple):
    done: int
    total: int


class ThingsLeft(NamedTuple):
    labels: int
    arguments: int
    overview: int


def listed_arguments(
    study: Study, arm: Arm, flagged: FlaggedArguments, also: Sequence[str] = ()
) -> list[ListedArgument]:
    """Those that are flagged or changed, and those with a text in `also`."""
    corrected = study.corrected(arm)
    tree, flags = corrected.imported, defaultdict[str, dict[RemarkKind, Sequence[str]]](dict)
    copies = defaultdict[str, dict[int, None]](dict)
    for kind, own in flagged.items():
        for index, words in own.items():
            flags[text := tree.arguments[index]][kind] = words
            copies[text][index] = None
    last = {c.was: c for c in corrected.changes if c.was and c.action is not ChangeAction.OVERVIEW}
    found = {text: sorted(own) for text, own in copies.items()}
    found |= corrected.indexes_of([text for text in (*last, *also) if text not in found])
    seats = corrected.seats([own[0] for own in found.values()])

    def state(was: str, index: int) -> LabelState:
        if index in corrected.withheld:
            return LabelState.WITHHELD
        text = corrected.redacted.get(index, was)
        left = [kind for kind, words in flags[was].items() if is_left_in(text, was, words)]
        if left and was not in corrected.kept:
            return LabelState.LOOK if left == [RemarkKind.NAME] else LabelState.CHANGE
        if text != was:
            return LabelState.REDACTED
        if was in corrected.kept:
            return LabelState.FINE
        return LabelState.MOVED if index in corrected.moved else LabelState.CLEAN

    return [
        ListedArgument(
            was,
            corrected.redacted.get(own[0], was),
            own,
            tree.by_key[seats[own[0]][-1]],
            flags[was],
            state(was, own[0]),
            last.get(was),
        )
        for was, own in found.items()
    ]


def find_arguments(study: Study, arm: Arm, search: str) -> list[str]:
    """The imported texts that have all the words."""
    if not (words := folded(search).split()):
        return []
    texts = study.tree(arm.tree).arguments
    plain = study.reader(("folded", arm.tree), lambda: list(map(folded, texts)))
    pairs = zip(texts, plain, strict=True)
    return list(dict.fromkeys(text for text, own in pairs if all(word in own for word in words)))


@dataclass(frozen=True)
class WorkList:
    items: Sequence[WorkItem]
    """The most urgent first. The overview follows all that is flagged, since it repeats labels."""

    @classmethod
    def of(
        cls,
        study: Study,
        arm: Arm,
        labels: Sequence[RankedLabel],
        arguments: Sequence[ListedArgument],
        check: OverviewCheck,
    ) -> "WorkList":
        overview = overview_of(study, arm)
        items: list[WorkItem] = [*sorted(arguments, key=lambda each: each.cluster.key), *labels]
        if overview.text:
            items.append(ListedOverview(overview, check, is_outdated(study, arm, overview)))

        return cls(sorted(items, key=_place))

    @property
    def progress(self) -> WorkProgress:
        done = sum(item.state in DONE for item in self.items)
        return WorkProgress(done, done + sum(item.state in TO_DO for item in self.items))

    @property
    def left(self) -> ThingsLeft:
        kinds = [type(item) for item in self.items if item.state in TO_DO]
        return ThingsLeft(*map(kinds.count, (RankedLabel, ListedArgument, ListedOverview)))

    @property
    def keyword_names(self) -> int:
        """How many labels are a tool's list of key words, kept or not."""
        own = (item.assessment.faults for item in self.items if isinstance(item, RankedLabel))
        return sum(fault.kind is RemarkKind.KEYWORDS for faults in own for fault in faults)

    def passing(self, chosen: LabelFilter) -> list[WorkItem]:
        """In a search, the labels come before the arguments."""
        found = [item for item in self.items if _passes(chosen, item)]
        if chosen.search:
            found.sort(key=lambda item: isinstance(item, ListedArgument))
        return found


def _place(item: WorkItem) -> tuple[int, bool]:
    """A name is often a firm's, so doubts about arguments wait for those about labels."""
    if isinstance(item, ListedOverview) and item.state in TO_DO:
        return LabelState.LOOK.rank, True
    own = isinstance(item, RankedLabel) and not all(f.in_arguments for f in item.assessment.faults)
    return item.state.rank, item.state is LabelState.LOOK and not own


def _passes(chosen: LabelFilter, item: WorkItem) -> bool:
    if isinstance(item, RankedLabel):
        return chosen.passes(item)
    if chosen.criterion or (chosen.states and item.state not in chosen.states):
        return False
    if isinstance(item, ListedOverview):
        return not chosen.level and chosen.finds(item.overview.text)
    return chosen.level in (None, item.cluster.level) and chosen.finds(item.was)


def is_decided(item: WorkItem) -> bool:
    return item.state in (*DONE, LabelState.EMPTIED, LabelState.MOVED)
