"""Estimates that use a judge's verdicts on everything and reviews of a random sample."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaln, gammaln, ndtri

from labeltui.model.interval import Interval


class Estimate(NamedTuple):
    value: float
    interval: Interval
    weight: float = 1.0
    """The weight of the judge's verdicts, from 0 to 1."""


def _wald(value: float, variance: float, alpha: float, weight: float = 1.0) -> Estimate:
    margin = float(ndtri(1 - alpha / 2) * np.sqrt(variance))
    return Estimate(value, Interval(value - margin, value + margin), weight)


def ppi_mean(
    reviewed: ArrayLike,
    judged: ArrayLike,
    unreviewed: ArrayLike,
    *,
    alpha: float,
    weight: float | None = None,
) -> Estimate:
    """PPI++: the mean that reviewers would give, with the judge's bias measured and removed.

    `judged` is the judge on the reviewed clusters and `unreviewed` the judge on the others.
    It assumes independent draws and a normal mean, so it is too narrow on few or mostly
    perfect scores. Without `weight`, the one that makes the interval narrowest is used.
    """
    y, guess, rest = (np.asarray(x, dtype=float) for x in (reviewed, judged, unreviewed))
    if weight is None:
        spread = (1 + y.size / rest.size) * np.concatenate([guess, rest]).var(ddof=1)
        covariance = np.mean((y - y.mean()) * (guess - guess.mean()))
        weight = float(np.clip(covariance / spread, 0, 1)) if spread > 1e-12 else 0.0
    residual = y - weight * guess
    variance = (weight * rest).var() / rest.size + residual.var() / y.size
    return _wald(float(weight * rest.mean() + residual.mean()), variance, alpha, weight)


def difference_mean(
    reviewed: ArrayLike,
    judged: ArrayLike,
    unreviewed: ArrayLike,
    inclusion: ArrayLike,
    *,
    alpha: float,
) -> Estimate:
    """The Horvitz-Thompson difference estimator, for reviews drawn with unequal chances.

    It is unbiased when `inclusion` holds each reviewed cluster's chance of being drawn. The
    interval assumes independent draws and a normal mean.
    """
    y, guess, rest, chance = (
        np.asarray(x, dtype=float) for x in (reviewed, judged, unreviewed, inclusion)
    )
    size, corrections = y.size + rest.size, (y - guess) / chance
    value = (guess.sum() + rest.sum() + corrections.sum()) / size
    return _wald(float(value), float(((1 - chance) * corrections**2).sum()) / size**2, alpha)


class Stratum(NamedTuple):
    size: int
    drawn: int
    faulty: int
    unanswered: int = 0
    """Of those drawn. They count as fine for the lower end and as faulty for the upper."""


def stratified_interval(
    strata: Iterable[Stratum], confidence: float = 0.95, *, lot: int = 1
) -> Interval:
    """An interval for the share of faulty members in a finite population.

    It assumes uniform draws without replacement within each stratum, and strata that were
    fixed without them. Its coverage rests on simulation. With all reviewed, it is a point.
    A `lot` above 1 takes the unseen members that many at a time, for speed.
    """
    strata = list(strata)
    population, tail = sum(stratum.size for stratum in strata), (1 - confidence) / 2
    all_unseen = sum(stratum.size - stratum.drawn for stratum in strata)

    def end(prior: float, quantile: float, faults: list[int]) -> float:
        chances: NDArray[np.float64] = np.ones(1)
        for (size, drawn, *_), k in zip(strata, faults, strict=True):
            unseen = _beta_binomial(round((size - drawn) / lot), k + prior, drawn - k + 1 - prior)
            chances = np.convolve(chances, unseen).astype(np.float64)
        count = min(int(np.searchsorted(chances.cumsum(), quantile)), chances.size - 1)
        return (count * all_unseen / max(chances.size - 1, 1) + sum(faults)) / population

    return Interval(
        end(0.25, tail, [s.faulty for s in strata]),
        end(0.75, 1 - tail, [s.faulty + s.unanswered for s in strata]),
    )


def _beta_binomial(n: int, a: float, b: float) -> NDArray[np.float64]:
    k = np.arange(n + 1.0)
    ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
    chances: NDArray[np.float64] = np.exp(ways + betaln(k + a, n - k + b) - betaln(a, b))
    return chances
