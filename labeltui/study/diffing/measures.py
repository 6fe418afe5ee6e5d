"""The shares that two runs are compared on, each with its test and the labels to blame."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations

import numpy as np

from labeltui.model.filing import Placement, argument_key
from labeltui.model.remark import Priority, RemarkKind
from labeltui.model.tree import Cluster
from labeltui.stats.clusterings import Floats, Outcomes, ShareGap, left_out_gap, share_gap
from labeltui.study.coverage import LevelCoverage, PeopleCoverage, Seat
from labeltui.study.diffing.gate import Blame, Measure
from labeltui.study.diffing.pairing import Mask, Pairing, Seating
from labeltui.study.diffing.sides import Side
from labeltui.study.diffing.terms import Gauge

_BROKEN = (RemarkKind.EMPTY, RemarkKind.ERROR_TEXT, RemarkKind.DEBRIS)
# With this much of the new run in the old one, it has the same comments and has lost some.
_SAME_COMMENTS = 0.9


def _blamed(seating: Seating, harm: Floats, counted: Mask) -> list[Blame]:
    """The clusters whose arguments add to the harm, each with how many of them are `counted`."""
    found = []
    for cluster in seating.clusters:
        rows = seating.rows_of(cluster)
        if (total := float(harm[rows].sum())) > 0:
            count = round(seating.side.arm.size_of(cluster) * float(counted[rows].mean()))
            found.append((total, Blame(seating.side, cluster, count)))
    return [blame for _, blame in sorted(found, key=lambda pair: -pair[0])]


def _by_argument(*sides: Outcomes) -> ShareGap | None:
    return share_gap(*(side._replace(clusters=np.arange(side.hits.size)) for side in sides))


def missing(pairing: Pairing) -> Iterator[Measure]:
    """A pipeline can discard arguments without a trace, by leaving them out of its files."""
    old, new = (pairing.seating(side, 1) for side in (pairing.old, pairing.new))
    lost = pairing.only_old - pairing.only_new
    is_subset = pairing.shared >= _SAME_COMMENTS * (pairing.shared + pairing.only_new)
    if lost > 0 and is_subset and not (old.side.only_examples or new.side.only_examples):
        gone = new.weights == 0
        blamed = _blamed(old, gone * old.weights, gone)
        yield Measure(Gauge.MISSING, None, 0, lost / old.side.arguments, blamed=blamed)


def _is_broken(side: Side, cluster: Cluster) -> bool:
    reasons = side.flags[cluster.key].reasons if cluster.key in side.flags else ()
    faults = (fault for reason in reasons for fault in reason.flag.faults)
    return any(f.kind in _BROKEN and f.priority is Priority.CHANGE for f in faults)


def broken(pairing: Pairing) -> Iterator[Measure]:
    """On any level, compared or not."""
    shares = []
    for side in (pairing.old, pairing.new):
        levels = (pairing.seating(side, level) for level in side.tree.levels)
        rows = np.any([own.under(partial(_is_broken, side)) for own in levels], axis=0)
        shares.append(pairing.seating(side, 1).share(np.asarray(rows)))
    if any(shares):
        new = pairing.new
        blamed = [
            Blame(new, c, new.arm.size_of(c)) for c in new.tree.clusters if _is_broken(new, c)
        ]
        blamed.sort(key=lambda blame: -blame.arguments)
        yield Measure(Gauge.BROKEN, None, shares[0], shares[1], blamed=blamed)


def unclustered(old: Seating, new: Seating, *, is_paired: bool) -> Measure:
    before, after = (Outcomes(own.left_out, own.weights, own.home) for own in (old, new))
    blamed = _blamed(old, new.left_out * old.weights, new.left_out)
    is_paired = is_paired and not (old.side.unlisted or new.side.unlisted)
    gap = (left_out_gap if is_paired else share_gap)(before, after)
    alone = _by_argument(before, after)
    return Measure(Gauge.UNCLUSTERED, new.level, before.share, after.share, gap, blamed, alone)


def flagged(old: Seating, new: Seating) -> Measure:
    """The test leaves out what either run left out: a doubtful label beats having none."""
    was, now = (own.under(partial(_is_flagged, own.side)) for own in (old, new))
    kept = ~(old.left_out | new.left_out)
    gap = share_gap(
        Outcomes(was, old.weights * kept, old.home), Outcomes(now, new.weights * kept, new.home)
    )
    grave, graver = (own.under(partial(_must_change, own.side)) for own in (old, new))
    blamed = _blamed(new, ((now & ~was | graver & ~grave) & kept) * new.weights, now)
    blamed = [blame for blame in blamed if _is_flagged(new.side, blame.cluster)]
    blamed.sort(key=lambda blame: not _must_change(new.side, blame.cluster))
    return Measure(Gauge.FLAGGED, new.level, old.share(was), new.share(now), gap, blamed)


def _is_flagged(side: Side, cluster: Cluster) -> bool:
    return cluster.key in side.flags


def _must_change(side: Side, cluster: Cluster) -> bool:
    return _is_flagged(side, cluster) and side.flags[cluster.key].priority is Priority.CHANGE


def _found(seating: Seating, answer: Callable[[str, Seat], tuple[bool, float] | None]) -> Outcomes:
    """`answer` says of an argument in these clusters whether it is spoken for, and its weight."""
    hits, weights = np.zeros_like(seating.seated), seating.left_out.astype(float)
    seats = [tuple(cluster.key for cluster in seat) for seat in seating.seats]
    for text, row in zip(seating.side.tree.arguments, seating.rows.tolist(), strict=False):
        seat = seating.seat.item(row)
        if seat >= 0 and (said := answer(argument_key(text), seats[seat])):
            hits[row], weights[row] = said
    return Outcomes(hits, weights, seating.home)


def _losers(seating: Seating, before: Outcomes, after: Outcomes) -> list[Blame]:
    """The labels that speak for fewer of their arguments than the old run did."""
    expected = np.where(before.weights > 0, before.hits, before.share)
    found = []
    for cluster in seating.clusters:
        rows = seating.rows_of(cluster)
        weights, hits = after.weights[rows], after.hits[rows]
        if (harm := float(weights @ (expected[rows] - hits))) > 0:
            lost = round(seating.side.arm.size_of(cluster) * (weights @ ~hits) / weights.sum())
            found.append((harm, Blame(seating.side, cluster, lost)))
    return [blame for _, blame in sorted(found, key=lambda pair: -pair[0])]


def _spoken_for(
    gauge: Gauge, seatings: Sequence[Seating], before: Outcomes, after: Outcomes
) -> Measure:
    old, new = seatings
    # What is left out has a gauge of its own, which knows that topics go missing whole.
    kept = ~(old.left_out | new.left_out)
    both = (before.weights > 0) & (after.weights > 0)
    lost, gained = (int((both & a.hits & ~b.hits).sum()) for a, b in permutations((before, after)))
    is_complete = all(np.isin(side.weights, (0, 1)).all() for side in (before, after))
    return Measure(
        gauge,
        new.level,
        before.share,
        after.share,
        share_gap(before, after),
        _losers(new, before, after),
        _by_argument(*(side._replace(weights=side.weights * kept) for side in (before, after))),
        only=(lost, gained) if is_complete and (lost or gained) else None,
    )


def coverage(seatings: Sequence[Seating], filed: Sequence[LevelCoverage]) -> Measure:
    def found(seating: Seating, own: LevelCoverage) -> Outcomes:
        said = {(p.argument, p.seat): (p.placement is Placement.OWN, p.weight) for p in own.placed}
        return _found(seating, lambda argument, seat: said.get((argument, seat)))

    measure = _spoken_for(Gauge.COVERAGE, seatings, *map(found, seatings, filed))
    measure = replace(measure, old=filed[0].share, new=filed[1].share)
    if all(own.asked for level in filed for own in level.by_cluster.values()):
        return replace(measure, trusted=not filed[1].near_chance)
    return replace(measure, gap=None, by_argument=None, trusted=False)


def spot_checks(seatings: Sequence[Seating], people: Sequence[PeopleCoverage]) -> Measure:
    def found(seating: Seating, own: PeopleCoverage) -> Outcomes:
        weight = float(seating.weights[seating.seated].sum()) / own.answered
        said = {c.argument: (c.spoken_for, weight) for c in own.checked if c.spoken_for is not None}
        return _found(seating, lambda argument, _: said.get(argument))

    measure = _spoken_for(Gauge.SPOT_CHECKS, seatings, *map(found, seatings, people))
    return replace(measure, old=people[0].share, new=people[1].share)
