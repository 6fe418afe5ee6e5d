"""Tests on clusters that were scored under two arms, or in a shuffled order."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

# Differences are counted in these steps. Most rubrics' score rates are whole numbers of them,
# and rounding the others keeps the test valid, since it treats both signs alike.
_STEPS = 1680
_EXACT_UP_TO = 200


def sign_flip_p(differences: ArrayLike) -> float:
    """The two-sided p-value for "each difference is as likely to have had the other sign".

    Differences lie in -1..1, one for each cluster, and are assumed independent. Exact for up
    to 200 that are not zero; beyond that, a normal approximation with a continuity correction.
    """
    d = np.asarray(differences, dtype=float)
    d = d[d != 0]
    if not d.size:
        return 1.0
    sizes = np.maximum(1, np.rint(np.abs(d) * _STEPS)).astype(np.int64)
    sizes //= np.gcd.reduce(sizes)
    lesser = int(min(sizes[d > 0].sum(), sizes[d < 0].sum()))
    if d.size > _EXACT_UP_TO:
        gap = max(0, sizes.sum() - 2 * lesser - sizes.min())
        return math.erfc(gap / math.sqrt(2 * np.square(sizes).sum()))
    ways = np.zeros(lesser + 1)
    ways[0] = 1
    for size in sizes[sizes <= lesser]:
        ways[size:] += ways[:-size]
    return min(1.0, float(ways.sum()) * smallest_p(d.size))


def smallest_p(differing: int) -> float:
    """The p-value if one arm won every cluster that differs. No result can go below it."""
    return min(1.0, 2.0 ** (1 - differing))


def fewest_to_reject(alpha: float) -> int:
    """How many clusters must differ before the sign-flip test can reject at this level."""
    return math.ceil(1 - math.log2(alpha))


def hits_p(hits: int, chances: Sequence[float]) -> float:
    """The exact two-sided p-value of `hits` in independent trials with these chances."""
    mass = np.ones(1)
    for chance in chances:
        mass = np.convolve(mass, [1 - chance, chance])
    return min(1.0, 2 * float(min(mass[: hits + 1].sum(), mass[hits:].sum())))
