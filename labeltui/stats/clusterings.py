"""Comparing two clusterings of much the same items."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


def adjusted_rand(first: ArrayLike, second: ArrayLike) -> float | None:
    """Hubert and Arabie's index: 1 for the same grouping, about 0 for unrelated ones.

    Each array has a whole number for each item's group. None for fewer than two items.
    """
    a, b = (np.unique(np.asarray(each), return_inverse=True)[1] for each in (first, second))
    if a.size < 2:
        return None
    in_a, in_b, in_both = map(_pairs_within, (a, b, a * a.size + b))
    pairs = a.size * (a.size - 1) // 2
    possible = pairs * (in_a + in_b) - 2 * in_a * in_b
    return 2 * (pairs * in_both - in_a * in_b) / possible if possible else 1.0


def _pairs_within(groups: Ints) -> int:
    sizes = np.unique(groups, return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())


class Outcomes(NamedTuple):
    """One run's side of some items. Both sides list the same items in the same order."""

    hits: NDArray[np.bool_]
    weights: Floats
    """0 for an item that this side lacks, or has not measured."""
    clusters: Ints
    """Negative for an item in no cluster."""

    @property
    def share(self) -> float:
        return float(self.weights[self.hits].sum() / self.weights.sum())


class ShareGap(NamedTuple):
    difference: float
    """The second share less the first."""
    p: float
    """One-sided, for the direction that the difference has."""


def share_gap(first: Outcomes, second: Outcomes) -> ShareGap | None:
    """Whether two weighted shares differ by more than their clusters do among themselves.

    Items of one cluster share a label and so a fate, on either side. The variance is therefore a
    jackknife over both sides' clusters (two-way clustering, after Cameron, Gelbach and Miller),
    and never less than either side's alone. Items that both sides have are paired by this, and
    others are not. It assumes independent clusters, and its level rests on simulation.
    None if a side is empty, or if the sides agree on every item.
    """
    sides = first, second
    if not all(side.weights.any() for side in sides):
        return None
    difference = second.share - first.share
    alone = np.arange(first.hits.size) + max(int(side.clusters.max()) for side in sides) + 1
    a, b = (np.where(side.clusters < 0, alone, side.clusters) for side in sides)
    by_first, by_second, by_both = (
        _jackknife(first, second, units) for units in (a, b, a * (alone[-1] + 1) + b)
    )
    variance = max(by_first + by_second - by_both, by_first, by_second)
    # Where every cluster moved alike the jackknife sees no noise, yet two coins can land alike.
    variance = max(variance, _jackknife(first, second, alone), (difference / alone.size) ** 2)
    if variance < 1e-18:
        return None
    counts = (np.unique(s.clusters[(s.clusters >= 0) & (s.weights > 0)]).size for s in sides)
    freedom = min((n - 1 for n in counts if n > 1), default=1)
    return ShareGap(difference, float(stdtr(freedom, -abs(difference) / variance**0.5)))


def _jackknife(first: Outcomes, second: Outcomes, units: Ints) -> float:
    """The variance of the difference, from leaving out one unit at a time."""
    units = np.unique(units, return_inverse=True)[1]
    shifts, used = np.zeros(units.max() + 1), np.zeros(units.max() + 1, dtype=bool)
    for sign, side in ((-1, first), (1, second)):
        weights = np.bincount(units, side.weights)
        excess = np.bincount(units, side.weights * (side.hits - side.share))
        rest = weights.sum() - weights
        shifts += sign * np.divide(excess, rest, out=np.zeros_like(rest), where=rest > 1e-9)
        used |= weights > 0
    return float(np.square(shifts).sum() * (1 - 1 / used.sum()))


def left_out_gap(first: Outcomes, second: Outcomes) -> ShareGap | None:
    """`share_gap` where a hit is being in no cluster, for the items that both sides have.

    Here a side's clusters follow from its hits, so they cannot be that side's units. Items lost
    are counted by the cluster that they were in, and items gained by the one that they joined.
    """
    both = (first.weights > 0) & (second.weights > 0)
    lost, gained = both & second.hits & ~first.hits, both & first.hits & ~second.hits
    if not (moved := int((lost | gained).sum())):
        return None
    excess = int(lost.sum() - gained.sum())
    parts = [_spread(own, side.clusters, both) for own, side in ((lost, first), (gained, second))]
    variance = max(sum(part for part, _ in parts), moved - excess**2 / both.sum(), 1)
    freedom = min((n - 1 for _, n in parts if n > 1), default=1)
    return ShareGap(float(excess / both.sum()), float(stdtr(freedom, -abs(excess) / variance**0.5)))


def _spread(hits: NDArray[np.bool_], clusters: Ints, among: NDArray[np.bool_]) -> tuple[float, int]:
    """The variance of the number of hits, from how the clusters differ, and how many those are."""
    rows = among & (clusters >= 0)
    units = np.unique(clusters[rows], return_inverse=True)[1]
    sizes, counts = np.bincount(units), np.bincount(units, hits[rows])
    if sizes.size < 2 or not counts.any():
        return 0, 0
    total = sizes.sum()
    shifts = (counts - sizes * counts.sum() / total) * total / (total - sizes)
    # Which items this side left out was luck too, and its clusters show nothing of that.
    widening = among.sum() / total
    return float(np.square(shifts).sum() * (1 - 1 / sizes.size) * widening), sizes.size
