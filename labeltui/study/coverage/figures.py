"""Coverage by a judge: of one level of an arm, and of each of its labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from labeltui.model.filing import Placement
from labeltui.model.interval import Interval
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm, Cluster
from labeltui.study.core import Study
from labeltui.study.coverage.judges import filers, filing_sheet
from labeltui.study.coverage.layout import LevelLayout, Seat, StratumKey, layout_for
from labeltui.study.coverage.standing import LevelLabels, StandingFiling, standing_filings


class Placed(NamedTuple):
    """One argument with its filing. It stands for `weight` arguments of its cluster."""

    argument: str
    seat: Seat
    filing: StandingFiling
    placement: Placement
    weight: float


@dataclass
class ClusterCoverage:
    cluster: Cluster
    size: int
    counts: Counter[Placement] = field(default_factory=Counter)
    weights: dict[Placement, float] = field(default_factory=lambda: dict.fromkeys(Placement, 0.0))
    filed_under: int = 0
    """How many arguments, of any cluster, were filed under it."""
    own_filed_under: int = 0
    outdated: bool = False
    """Whether it has been reworded, and none of its arguments filed since."""

    @property
    def asked(self) -> int:
        return self.counts.total()

    def part(self, placement: Placement) -> float:
        return self.weights[placement] / sum(self.weights.values())

    @property
    def share(self) -> float | None:
        return self.part(Placement.OWN) if self.asked else None

    @property
    def lost(self) -> int:
        """How many of its arguments are not found under it. From a sample, an estimate."""
        return round(self.size * (1 - self.part(Placement.OWN))) if self.asked else 0


class LevelCoverage:
    """One judge's filings on one level of one arm. `share` needs at least one."""

    def __init__(
        self, arm: Arm, filer: Rater, labels: LevelLabels, standing: Mapping[str, StandingFiling]
    ) -> None:
        self.arm, self.filer, self.labels, self.standing = arm, filer, labels, standing
        self.layout = layout = labels.layout
        self.level = layout.level
        # A source that lists only examples says how many arguments they stand for.
        self._scale = {c.key: arm.size_of(c) / c.size for c in layout.clusters}
        self.clustered = round(sum(map(self._size_of, layout.strata))) if standing else 0
        self.unclustered = unclustered_on(arm, layout)
        self.arguments = self.clustered + self.unclustered
        self._stand_ins: list[Placed] = []
        self.placed = list(self._place())
        self._weighed = [*self.placed, *self._stand_ins]
        self.counts = Counter(each.placement for each in self.placed)
        self._weight = sum(each.weight for each in self._weighed)

    def _size_of(self, stratum: StratumKey) -> float:
        return self.layout.strata[stratum] * self._scale[stratum[0]]

    def _place(self) -> Iterator[Placed]:
        by_stratum: dict[StratumKey, list[tuple[str, Seat, StandingFiling]]] = defaultdict(list)
        for argument, filing in self.standing.items():
            for seat in self.layout.seats[argument]:
                by_stratum[self.layout.stratum(argument, seat)].append((argument, seat, filing))
        # In a sample, a filed argument that was moved still stands for the unfiled ones it left.
        gone: dict[StratumKey, list[tuple[str, Seat, StandingFiling]]] = defaultdict(list)
        for argument, seat in self.layout.left.items():
            if (moved := self.standing.get(argument)) and moved.changed.isdisjoint(seat):
                gone[seat[0], ""].append((argument, seat, moved))
        for stratum in dict.fromkeys([*by_stratum, *filter(self.layout.strata.get, gone)]):
            every = by_stratum[stratum]
            # Once a new wording has been measured, filings under the old one say nothing more.
            counted = [each for each in every if not each[2].outdated] or every
            unfiled = (self._size_of(stratum) - len(counted)) / (len(counted) + len(gone[stratum]))
            for argument, seat, filing in counted:
                yield Placed(argument, seat, filing, filing.placement(seat), 1 + unfiled)
            for argument, seat, filing in gone[stratum] if unfiled else ():
                seat = tuple(filter(self._scale.get, seat))
                stand_in = Placed(argument, seat, filing, filing.placement(seat), unfiled)
                self._stand_ins.append(stand_in)

    @property
    def asked(self) -> int:
        return len(self.placed)

    def _mean(self, values: Iterable[float]) -> float:
        pairs = zip(values, self._weighed, strict=True)
        return sum(value * each.weight for value, each in pairs) / self._weight

    def part(self, placement: Placement) -> float:
        """A share of all the arguments, the unclustered ones included."""
        among = self._mean(each.placement is placement for each in self._weighed)
        return among * self.clustered / self.arguments

    @cached_property
    def share(self) -> float:
        return self.part(Placement.OWN)

    @cached_property
    def chance(self) -> float:
        """The `share` of a judge that named as many labels for each argument, but at random."""
        among = self._mean(each.filing.chance for each in self._weighed)
        return among * self.clustered / self.arguments

    @property
    def near_chance(self) -> bool:
        return self.share < 2 * self.chance

    @cached_property
    def interval(self) -> Interval:
        from labeltui.stats.shares import weighted_share_interval  # Loads scipy.

        hits = [each.placement is Placement.OWN for each in self._weighed]
        unknown = max(self.clustered - self._weight, 0)
        weights = [each.weight for each in self._weighed]
        return weighted_share_interval(hits, weights, unknown=unknown, misses=self.unclustered)

    @cached_property
    def predating(self) -> int:
        """How many of the filings were made before some label of the level was changed."""
        return sum(each.filing.filed.label_list != self.labels.now.id for each in self.placed)

    @cached_property
    def offered(self) -> int:
        """The most labels that the judge was shown at once."""
        return max(each.filing.filed.offered for each in self.placed)

    @property
    def is_sample(self) -> bool:
        return self.asked < self.clustered

    @cached_property
    def by_cluster(self) -> dict[str, ClusterCoverage]:
        found = {c.key: ClusterCoverage(c, self.arm.size_of(c)) for c in self.layout.clusters}
        outdated: set[str] = set()
        for each in self.placed:
            if each.filing.outdated:
                outdated.update(each.seat)
                continue
            for key in each.seat:
                found[key].counts[each.placement] += 1
                found[key].weights[each.placement] += each.weight
            for key in each.filing.named:
                found[key].filed_under += 1
                found[key].own_filed_under += key in each.seat
        for each in self._stand_ins:
            for key in each.seat:
                found[key].weights[each.placement] += each.weight
        for key in outdated:
            found[key].outdated = not found[key].asked
        return found

    @cached_property
    def distinct_placements(self) -> dict[str, Placement]:
        """By argument. Identical texts count once, and are found if any of them is."""
        clusters_of = self.layout.clusters_of
        return {key: filing.placement(clusters_of(key)) for key, filing in self.standing.items()}

    @cached_property
    def distinct_counts(self) -> Counter[Placement]:
        return Counter(self.distinct_placements.values())

    def misses(self, cluster: Cluster) -> dict[str | None, list[int]]:
        """Positions of the arguments not found under their label: those filed nowhere, and then
        those filed elsewhere, by the cluster named first, the largest group first."""
        missed = {
            each.argument: next(iter(each.filing.named), None)
            for each in self.placed
            if cluster.key in each.seat and each.placement is not Placement.OWN
            if not each.filing.outdated
        }
        groups: dict[str | None, list[int]] = defaultdict(list)
        for position, index in enumerate(cluster.members if missed else ()):
            if (argument := self.layout.keys[index]) in missed:
                groups[missed[argument]].append(position)
        return dict(sorted(groups.items(), key=lambda item: (bool(item[0]), -len(item[1]))))


def unclustered_on(arm: Arm, layout: LevelLayout) -> int:
    """The arguments that the pipeline left out, altogether or on this level. Not the withheld."""
    published = len(layout.keys) - len(layout.corrected.withheld)
    return (arm.unclustered or 0) + published - layout.seated


def level_coverage(study: Study, filer: Rater, arm: Arm, level: int) -> LevelCoverage:
    """It is kept until the filings or the labels change, so that other commits cost nothing."""
    kept = study.reader(LevelCoverage, dict[object, tuple[object, LevelCoverage]])
    key, last_row = (filer.id, arm.id, level), filing_sheet(study, filer).last_row
    layout, logs = layout_for(study, arm, level), (study.store.fixes, study.store.proposals)
    stamp = last_row, *(log.count() for log in logs), arm.name, arm.made, layout
    if key not in kept or kept[key][0] != stamp or kept[key][1].arm.labels != arm.labels:
        labels = LevelLabels(study, arm, layout)
        kept[key] = stamp, LevelCoverage(arm, filer, labels, standing_filings(study, filer, labels))
    return kept[key][1]


def coverages(
    study: Study,
    arms: Sequence[Arm] = (),
    level: int | None = None,
    judges: Sequence[Rater] = (),
) -> list[LevelCoverage]:
    """All that has been measured, by judge, level and arm. Empty choices mean all."""
    arms = arms or study.arms_by_tree()
    wanted = [(n, arm) for arm in arms for n in study.tree(arm.tree).levels if level in (None, n)]
    found = (
        level_coverage(study, filer, arm, n)
        for filer in judges or filers(study).values()
        for n, arm in sorted(wanted, key=lambda pair: pair[0])
    )
    return [each for each in found if each.asked]


def latest_coverage(study: Study, arm: Arm, level: int, prefer: str = "") -> LevelCoverage | None:
    """By the judge of this name if it has filed there, else by the last one that has."""
    ordered = sorted(filers(study).values(), key=lambda filer: filer.name != prefer)
    found = (level_coverage(study, filer, arm, level) for filer in ordered)
    return next((each for each in found if each.asked), None)


def losing_most(measured: Iterable[LevelCoverage]) -> list[tuple[LevelCoverage, ClusterCoverage]]:
    losing = [(whole, own) for whole in measured for own in whole.by_cluster.values() if own.lost]
    return sorted(losing, key=lambda pair: (-pair[1].lost, pair[1].share))
