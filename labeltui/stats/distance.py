"""How far apart two distributions of answers are."""

import math
from collections.abc import Sequence

import numpy as np

from labeltui.model.interval import Interval

_RESAMPLES = 2000


def js_distance(p: Sequence[float], q: Sequence[float]) -> float:
    """The square root of the Jensen-Shannon divergence in bits: 0 if equal, 1 if disjoint."""
    divergence = sum(
        share * math.log2(2 * share / (a + b))
        for a, b in zip(p, q, strict=True)
        for share in (a, b)
        if share > 0
    )
    return math.sqrt(max(divergence / 2, 0.0))


def bootstrap_interval(distances: Sequence[float | None], confidence: float) -> Interval:
    """A seeded percentile bootstrap interval for the mean of independent distances in 0..1.

    A missing distance counts as 0 for the lower end and as 1 for the upper. Each end also
    allows for one unseen distance at its extreme: a plain bootstrap has no width when a rare
    disagreement has not been drawn yet.
    """
    tail, generator = (1 - confidence) / 2, np.random.default_rng(0)

    def end(extreme: float, quantile: float) -> float:
        padded = [extreme, *(extreme if d is None else d for d in distances)]
        values, counts = np.unique(padded, return_counts=True)
        resampled = generator.multinomial(len(padded), counts / len(padded), size=_RESAMPLES)
        return float(np.quantile(resampled @ values / len(padded), quantile))

    return Interval(end(0.0, tail), end(1.0, 1 - tail))
