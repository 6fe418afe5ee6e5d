"""Whether two arms, or two trees, differ in coverage."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from labeltui.model.filing import Placement, argument_key
from labeltui.model.lineup import MAX_ARMS
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm, Origin
from labeltui.stats.multiple import holm
from labeltui.stats.paired import sign_flip_p
from labeltui.study import coverage
from labeltui.study.core import Study
from labeltui.study.coverage import LevelCoverage

_ALPHA = 0.05


class PairedTest(NamedTuple):
    """Differences are `a` less `b`. `p` is corrected for the other pairs of the level."""

    n: int
    a_ahead: int
    b_ahead: int
    difference: float
    p: float

    @property
    def lead(self) -> int:
        """1 if `a` is shown to be ahead, -1 if `b` is, else 0."""
        return (self.difference > 0) - (self.difference < 0) if self.p <= _ALPHA else 0


class CoverageGap(NamedTuple):
    a: LevelCoverage
    b: LevelCoverage
    by_argument: PairedTest | None
    """A claim about these arguments and these labels. None if too few are shared."""
    by_cluster: PairedTest | None
    """A claim about the way of labelling. None across trees."""

    @property
    def overlap(self) -> bool:
        return self.a.interval.overlaps(self.b.interval)


class CoverageReport(NamedTuple):
    measured: Sequence[LevelCoverage]
    gaps: Sequence[CoverageGap]
    people: Sequence[coverage.PeopleCoverage]

    @property
    def exists(self) -> bool:
        return bool(self.measured or self.people)

    def by_judge(self) -> list[tuple[list[LevelCoverage], list[CoverageGap]]]:
        """The judge that was used last comes first."""
        judges = dict.fromkeys(each.filer.id for each in self.measured)
        return [
            (
                [m for m in self.measured if m.filer.id == j],
                [g for g in self.gaps if g.a.filer.id == j],
            )
            for j in judges
        ]


def coverage_report(
    study: Study, arms: Sequence[Arm] = (), level: int | None = None, judges: Sequence[Rater] = ()
) -> CoverageReport:
    """Empty choices mean all."""
    measured = coverage.coverages(study, arms, level, judges)
    people = coverage.people_coverages(study, arms, level, judges[0].name if judges else "")
    return CoverageReport(measured, _gaps(study, measured), list(people))


def _gaps(study: Study, measured: Sequence[LevelCoverage]) -> list[CoverageGap]:
    """Every pair of different lists of labels that one judge has filed under, on one level."""
    groups: dict[object, dict[object, LevelCoverage]] = defaultdict(dict)
    for each in measured:
        # Fixes were written with these arguments in view, so a test on them would flatter.
        if each.arm.origin is not Origin.FIXES:
            same = each.arm.tree, *each.labels.texts.values(), each.unclustered
            groups[each.filer.id, each.level].setdefault(same, each)
    gaps = []
    for group in groups.values():
        arms = list(group.values())[:MAX_ARMS]
        found = {each: _found(study, each) for each in arms} if len(arms) > 1 else {}
        pairs = [sorted(pair, key=lambda each: -each.share) for pair in combinations(arms, 2)]
        by_argument = _corrected([_by_argument(a, b, found[a], found[b]) for a, b in pairs])
        by_cluster = _corrected([_by_cluster(a, b) for a, b in pairs])
        tests = zip(pairs, by_argument, by_cluster, strict=True)
        gaps += [CoverageGap(a, b, first, second) for (a, b), first, second in tests]
    return gaps


def _found(study: Study, level: LevelCoverage) -> dict[str, tuple[bool, float]]:
    """By distinct argument, whether it was found under its label, and its weight."""
    found = {}
    if level.unclustered and not level.is_sample:
        left_out = coverage.sourced_arguments(study, level.arm).unclustered
        keys = {*level.layout.keys, *(argument_key(each.text) for each in left_out)}
        found = dict.fromkeys(keys - level.layout.seats.keys(), (False, 1.0))
    for each in level.placed:
        is_own = level.distinct_placements[each.argument] is Placement.OWN
        found[each.argument] = is_own, each.weight
    return found


def _by_argument(
    a: LevelCoverage, b: LevelCoverage, *found: dict[str, tuple[bool, float]]
) -> PairedTest | None:
    first, second = found
    shared = first.keys() & second.keys()
    # Each tree has a sample of its own, and the arguments in both are a fair sample of neither.
    if a.arm.tree != b.arm.tree and (a.is_sample or b.is_sample):
        return None
    # Without the texts of the unclustered, pairing would reward leaving arguments out.
    if a.unclustered != b.unclustered and any(
        len(own) == len(each.distinct_placements) and each.unclustered
        for own, each in ((first, a), (second, b))
    ):
        return None
    if 2 * len(shared) < max(len(first), len(second)):
        return None
    heaviest = max(first[key][1] for key in shared)
    return _test([(first[k][0] - second[k][0]) * first[k][1] / heaviest for k in shared])


def _by_cluster(a: LevelCoverage, b: LevelCoverage) -> PairedTest | None:
    if a.arm.tree != b.arm.tree:
        return None
    shares = ((own.share, b.by_cluster[key].share) for key, own in a.by_cluster.items())
    differences = [x - y for x, y in shares if x is not None and y is not None]
    return _test(differences) if differences else None


def _test(differences: Sequence[float]) -> PairedTest:
    ahead, behind = sum(d > 0 for d in differences), sum(d < 0 for d in differences)
    mean = sum(differences) / len(differences)
    return PairedTest(len(differences), ahead, behind, mean, sign_flip_p(differences))


def _corrected(tests: Sequence[PairedTest | None]) -> list[PairedTest | None]:
    adjusted = iter(holm([test.p for test in tests if test]))
    return [test and test._replace(p=next(adjusted)) for test in tests]
