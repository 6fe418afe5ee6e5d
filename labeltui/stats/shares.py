"""Intervals for the share of arguments that a label speaks for."""

import math
from collections.abc import Sequence

from labeltui.model.interval import Interval
from labeltui.stats.intervals import clopper_pearson
from labeltui.stats.ppi import Stratum, stratified_interval

# The exact interval takes time in the square of the unseen members.
_MOST_UNSEEN = 4_000


def weighted_share_interval(
    hits: Sequence[bool], weights: Sequence[float], *, unknown: float = 0, misses: float = 0
) -> Interval:
    """A 95% interval for a weighted share: Clopper-Pearson's, at Kish's effective sample size.

    It assumes independent members, and takes them as a sample of what could have been said, so it
    has a width even when all were asked. `unknown` is the weight of members that nothing stands
    for, which may go either way. `misses` is that of members known not to be hits.
    """
    total = sum(weights)
    share = sum(weight for weight, hit in zip(weights, hits, strict=True) if hit) / total
    size = total**2 / sum(weight**2 for weight in weights)
    low, high = clopper_pearson(share * size, size)
    whole = total + unknown + misses
    return Interval(low * total / whole, (high * total + unknown) / whole)


def sampled_share_interval(strata: Sequence[Stratum]) -> Interval:
    """`stratified_interval`, quick at any size.

    In a large population the unseen members are taken in equal lots, which widens it a little.
    """
    unseen = sum(stratum.size - stratum.drawn for stratum in strata)
    return stratified_interval(strata, lot=max(math.ceil(unseen / _MOST_UNSEEN), 1))
