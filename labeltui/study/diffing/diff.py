"""Two runs compared: their arguments, the clusters of each level, and the verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from labeltui.model.rater import Rater
from labeltui.stats.clusterings import adjusted_rand
from labeltui.study import coverage
from labeltui.study.core import Study
from labeltui.study.diffing import measures
from labeltui.study.diffing.gate import Measure, decided
from labeltui.study.diffing.matching import ClusterMatch, Flow, Relation, flows_of, match_clusters
from labeltui.study.diffing.pairing import Pairing, Seating, level_pairs
from labeltui.study.diffing.sides import Side
from labeltui.study.diffing.terms import DEFAULT_TOLERANCE, Gauge, Trend


@dataclass(eq=False)
class LevelDiff:
    """One level of the old run against one of the new."""

    old: Seating
    new: Seating
    texts: Sequence[str]
    filed: Sequence[coverage.LevelCoverage] = ()
    """The old run's and the new one's, by one judge."""
    people: Sequence[coverage.PeopleCoverage] = ()

    @cached_property
    def ari(self) -> float | None:
        """Over the arguments that both runs put in a cluster."""
        both = self.old.seated & self.new.seated
        return adjusted_rand(self.old.seat[both], self.new.seat[both])

    @property
    def in_both(self) -> int:
        return int((self.old.seated & self.new.seated).sum())

    @cached_property
    def matches(self) -> list[ClusterMatch]:
        return match_clusters(self.old, self.new)

    @property
    def changes(self) -> list[ClusterMatch]:
        return [m for m in self.matches if m.relation is not Relation.SAME or m.reworded]

    def flows(self, match: ClusterMatch) -> list[Flow]:
        return flows_of(self.old, self.new, match, self.texts)

    def measures(self, *, is_paired: bool) -> Iterator[Measure]:
        seatings = self.old, self.new
        yield measures.unclustered(*seatings, is_paired=is_paired)
        if self.filed:
            yield measures.coverage(seatings, self.filed)
        if self.people:
            yield measures.spot_checks(seatings, self.people)
        yield measures.flagged(*seatings)


class RunDiff:
    """With a study, coverage is compared where one of these judges or people have measured both."""

    def __init__(
        self,
        old: Side,
        new: Side,
        level: int | None = None,
        tolerance: float = DEFAULT_TOLERANCE,
        study: Study | None = None,
        judges: Sequence[Rater] = (),
    ) -> None:
        self.old, self.new, self.tolerance = old, new, tolerance
        self.pairing = pairing = Pairing(old, new)
        self.levels = [
            LevelDiff(pairing.seating(old, a), pairing.seating(new, b), pairing.texts)
            for a, b in level_pairs(old.tree, new.tree, level)
        ]
        if study:
            for each in self.levels:
                _add_coverage(study, each, judges)
        found = [*measures.missing(pairing), *measures.broken(pairing)]
        for each in self.levels:
            found += each.measures(is_paired=pairing.is_paired)
        self.measures = decided(found, tolerance)

    def measure(self, gauge: Gauge, level: LevelDiff) -> Measure | None:
        return next(
            (m for m in self.measures if (m.gauge, m.level) == (gauge, level.new.level)), None
        )

    def trending(self, trend: Trend) -> list[Measure]:
        """Arguments that are left out of every level are mentioned once."""
        found: dict[object, Measure] = {}
        for each in (m for m in self.measures if m.trend is trend):
            same = (each.old, each.new) if each.gauge is Gauge.UNCLUSTERED else each.level
            found.setdefault((each.gauge, same), each)
        return list(found.values())

    @property
    def worse(self) -> bool:
        return bool(self.trending(Trend.WORSE))

    @property
    def doubts(self) -> list[Measure]:
        """The losses that are over the tolerance, but may be luck."""
        return [m for m in self.trending(Trend.UNCLEAR) if m.harm > 0 and not m.is_side_effect]

    @property
    def identical(self) -> bool:
        """Whether only ids or order differ."""
        depths = {len(side.tree.levels) for side in (self.old, self.new)}
        same_arguments = (
            self.old.arguments == self.new.arguments
            and set(self.old.tree.arguments) == set(self.new.tree.arguments)
            and not any(m.harm for m in self.measures)
        )
        is_whole = depths == {len(self.levels)}
        return is_whole and same_arguments and not any(level.changes for level in self.levels)


def _add_coverage(study: Study, level: LevelDiff, judges: Sequence[Rater]) -> None:
    places = [(own.side.arm, own.level) for own in (level.old, level.new)]
    for judge in judges or coverage.filers(study).values():
        filed = [coverage.level_coverage(study, judge, *place) for place in places]
        if all(own.asked for own in filed):
            level.filed = filed
            break
    people = [own for place in places if (own := coverage.people_coverage(study, *place))]
    level.people = people if len(people) == len(places) else ()
