"""Agreement between raters. A figure that is undefined is None."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from labeltui.model.interval import Interval

_DRAWS = 1000


class Counts(NamedTuple):
    """The 2x2 table of a rater's answers against those of a reference."""

    caught: int = 0
    """Both see a fault."""
    missed: int = 0
    """Only the reference does."""
    false_alarms: int = 0
    """Only the rater does."""
    both_fine: int = 0

    @property
    def n(self) -> int:
        return sum(self)

    @property
    def faults(self) -> int:
        """How many the reference fails."""
        return self.caught + self.missed

    @property
    def fine(self) -> int:
        """How many the reference passes."""
        return self.false_alarms + self.both_fine

    @property
    def raw(self) -> float | None:
        return (self.caught + self.both_fine) / self.n if self.n else None

    @property
    def never_objecting(self) -> float | None:
        """The raw agreement of a rater that passes everything."""
        return self.fine / self.n if self.n else None

    @property
    def kappa(self) -> float | None:
        return cohen_kappa([[self.caught, self.missed], [self.false_alarms, self.both_fine]])

    @property
    def ac1(self) -> float | None:
        """Gwet's AC1. Where faults are rare it is high even for a rater that never objects."""
        if self.raw is None:
            return None
        share = (self.faults + self.caught + self.false_alarms) / (2 * self.n)
        chance = 2 * share * (1 - share)
        return (self.raw - chance) / (1 - chance)


def cohen_kappa(table: ArrayLike) -> float | None:
    """Agreement beyond chance in a square table of counts.

    None when both raters always give one and the same answer: chance then explains all.
    """
    agreed, possible = _beyond_chance(np.asarray(table, dtype=float))
    return float(agreed / possible) if possible else None


def _beyond_chance(tables: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Kappa's numerator and denominator, for square tables in the last two axes."""
    total = tables.sum(axis=(-2, -1))
    chance = (tables.sum(axis=-1) * tables.sum(axis=-2)).sum(axis=-1)
    return total * np.trace(tables, axis1=-2, axis2=-1) - chance, total**2 - chance


def kappa_interval(by_cluster: ArrayLike) -> Interval | None:
    """A 95% interval for kappa, from one row of `Counts` for each cluster.

    A Bayesian bootstrap of whole clusters, which are assumed independent. The lower end allows
    for one unseen disagreement and the upper for one unseen agreement of each kind, so that a
    few perfect answers still get a wide interval. None for fewer than two clusters, or when
    kappa is undefined.
    """
    rows = np.asarray(by_cluster, dtype=np.int64).reshape(-1, 4)
    rows = rows[rows.any(axis=1)]
    if len(rows) < 2 or (kappa := Counts(*rows.sum(axis=0).tolist()).kappa) is None:
        return None
    # Seeded, so that the same answers always give the same interval.
    rng = np.random.default_rng(0)
    # Clusters with equal counts draw one weight together, which saves most of the work.
    shape = rows.max(axis=0) + 1
    codes, alike = np.unique(np.ravel_multi_index(tuple(rows.T), shape), return_counts=True)
    kinds = np.transpose(np.unravel_index(codes, shape))
    drawn = np.einsum("kc,kd->cd", kinds, rng.standard_gamma(alike[:, None], (len(alike), _DRAWS)))
    worse, better = drawn.copy(), drawn
    worse[[1, 2]] += rng.standard_exponential(_DRAWS) * rng.dirichlet((1, 1), _DRAWS).T
    better[[0, 3]] += rng.standard_exponential((2, _DRAWS))

    def end(tables: NDArray[np.float64], rank: int) -> float:
        agreed, possible = _beyond_chance(tables.T.reshape(-1, 2, 2))
        return float(np.partition(agreed / possible, rank)[rank])

    tail = _DRAWS // 40
    return Interval(min(kappa, end(worse, tail - 1)), max(kappa, end(better, -tail)))


def krippendorff_alpha(answers: ArrayLike) -> float | None:
    """Nominal alpha. Rows are raters and columns units, with NaN where there is no answer.

    Units with one answer are ignored. None when the rest hold one value only.
    """
    data = np.asarray(answers, dtype=float)
    data = data[:, (~np.isnan(data)).sum(axis=0) >= 2]
    values = np.unique(data[~np.isnan(data)])
    if len(values) < 2:
        return None
    counts = np.array([(data == value).sum(axis=0) for value in values], dtype=float)
    sizes, totals = counts.sum(axis=0), counts.sum(axis=1)
    n = sizes.sum()
    observed = ((sizes**2 - np.square(counts).sum(axis=0)) / (sizes - 1)).sum()
    expected = (n**2 - np.square(totals).sum()) / (n - 1)
    return float(1 - observed / expected)
