"""The rows of the Labels screen: which there are, and in what order."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from labeltui.model.tree import Arm
from labeltui.model.verdict import Verdict
from labeltui.study import coverage, fixing
from labeltui.study.core import Study
from labeltui.study.fixing import (
    TO_DO,
    Flag,
    FlagSources,
    LabelFilter,
    ListedOverview,
    OverviewCheck,
    RankedLabel,
    WorkItem,
)
from labeltui.tui.screens.labels.coverage import ArmCoverage

MOST_FOUND = 2_000


class Extras(NamedTuple):
    """What is worked out on another thread, after the list has been painted."""

    arm_id: str = ""
    respondents: Sequence[str] = ()
    overview: str = ""
    check: OverviewCheck = OverviewCheck()
    rejudged: Sequence[Verdict] = ()

    @classmethod
    def of(cls, study: Study, arm: Arm) -> "Extras":
        text = fixing.overview_of(study, arm).text
        check = fixing.check_overview(study, arm, text)
        rejudged = tuple(fixing.under_fixed_parents(study, arm))
        return cls(arm.id, coverage.respondents_of(study, arm), text, check, rejudged)


class Listing:
    def __init__(self) -> None:
        self.filter = LabelFilter()
        self.as_tree = self.by_loss = False
        self.is_blind = False
        """Whether nothing that the built-in judge finds may show."""
        self.coverage, self.extras = ArmCoverage(), Extras()
        self.labels: Sequence[RankedLabel] = []
        self.work = fixing.WorkList([])
        self.found = 0
        """How many arguments the search matches."""
        self.rows: list[WorkItem] = []
        self.set_flags: Mapping[int, Sequence[Flag]] = {}
        self.notes: Mapping[tuple[str, str], str] = {}
        self._flags: dict[str, Sequence[Flag]] = {}

    def read(self, study: Study, arm: Arm, sources: FlagSources, *, keep_order: bool) -> bool:
        """Rows stay put under the user's hands, except when the first verdicts arrive.

        Returns whether they did.
        """
        was_checked = _any_checked(self.labels)
        keep_order &= bool(self.labels)
        self.is_blind, filed = bool(sources.withheld), self.coverage.filed
        triage = fixing.Triage(
            study, arm, sources.shown, filed, plain=not self.is_blind, rejudged=self.extras.rejudged
        )
        self._triage = triage
        self.labels, self._flags = triage.ranked(), {}
        self.set_flags, self.notes = triage.on_label_sets(), fixing.notes_on(study.changes(arm))
        found = fixing.find_arguments(study, arm, self.filter.search)
        arguments = fixing.listed_arguments(study, arm, triage.flagged, found[:MOST_FOUND])
        self.found = len(found)
        is_current = self.extras.overview == fixing.overview_of(study, arm).text
        check = self.extras.check if is_current else OverviewCheck()
        self.work = fixing.WorkList.of(study, arm, self.labels, arguments, check)
        rows = self._sorted(self.work.passing(self.filter))
        if keep_order := keep_order and (was_checked or not _any_checked(self.labels)):
            fresh = {item.key: item for item in self.work.items}
            known = {item.key for item in self.rows}
            rows = [fresh[item.key] for item in self.rows if item.key in fresh] + [
                item for item in rows if item.key not in known
            ]
        self.rows = rows
        return keep_order

    def take(self, extras: Extras) -> None:
        """Unless labels were judged again, no row changes its place."""

        def checked(item: WorkItem) -> WorkItem:
            if isinstance(item, ListedOverview) and item.overview.text == extras.overview:
                return item._replace(check=extras.check)
            return item

        self.extras, self.rows = extras, list(map(checked, self.rows))
        self.work = fixing.WorkList(list(map(checked, self.work.items)))

    def _sorted(self, items: list[WorkItem]) -> list[WorkItem]:
        if not (self.by_loss or self.as_tree):
            return items
        labels = [item for item in items if isinstance(item, RankedLabel)]
        if self.by_loss:
            labels.sort(key=lambda item: -self.coverage.lost(item.cluster))
        others = (item for item in items if not isinstance(item, RankedLabel))
        return [*(fixing.as_tree(labels) if self.as_tree else labels), *others]

    def flags_on(self, item: RankedLabel) -> Sequence[Flag]:
        if item.key not in self._flags:
            self._flags[item.key] = self._triage.flags(item) if item.now else ()
        return self._flags[item.key]

    def label(self, key: str) -> RankedLabel:
        return next(item for item in self.labels if item.key == key)

    def place_of(self, key: str) -> int | None:
        return next((place for place, item in enumerate(self.rows) if item.key == key), None)

    def after(self, place: int) -> int:
        """The next row that has had no decision. Flagged ones go first, unless it was sorted."""
        below = [n for n in range(place + 1, len(self.rows)) if not fixing.is_decided(self.rows[n])]
        flagged = (
            n for n in below if self.rows[n].state in TO_DO and not (self.as_tree or self.by_loss)
        )
        return next(flagged, below[0] if below else place)


def _any_checked(items: Iterable[RankedLabel]) -> bool:
    return any(item.assessment.checked for item in items)
