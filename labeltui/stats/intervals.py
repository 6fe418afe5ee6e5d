"""Intervals for means and shares that hold in small, skewed samples."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from labeltui.model.interval import Interval


def bounded_mean_interval(values: ArrayLike, confidence: float = 0.95) -> Interval:
    """An interval for the mean of independent values in 0..1, however skewed they are.

    Each end allows for one unseen value at that extreme, and is a quantile of the Beta
    distribution that has the Bayesian bootstrap's mean and variance. On 0/1 values it equals
    Clopper-Pearson; otherwise its coverage rests on simulation. With no values it is [0, 1].
    """
    x = np.asarray(values, dtype=float)
    tail = (1 - confidence) / 2
    n, total, squares = x.size, float(x.sum()), float(np.square(x).sum())

    def end(extreme: int, quantile: float) -> float:
        mean = (total + extreme) / (n + 1)
        variance = ((squares + extreme) / (n + 1) - mean**2) / (n + 2)
        if variance < 1e-12:
            return mean
        size = mean * (1 - mean) / variance - 1
        return float(betaincinv(mean * size, (1 - mean) * size, quantile))

    return Interval(end(0, tail), end(1, 1 - tail))


def classic_mean_interval(values: ArrayLike) -> Interval | None:
    """Mean ± 1.96 sd/√n, or None for fewer than two values.

    It assumes a normal mean, so it is far too narrow on few or mostly perfect scores.
    """
    x = np.asarray(values, dtype=float)
    if x.size < 2:
        return None
    mean, margin = float(x.mean()), 1.96 * float(x.std(ddof=1)) / math.sqrt(x.size)
    return Interval(mean - margin, mean + margin)


def clopper_pearson(k: float, n: float, confidence: float = 0.95) -> Interval:
    """The exact interval for a share, from k hits in n independent trials; [0, 1] with none."""
    tail = (1 - confidence) / 2
    return Interval(
        float(betaincinv(k, n - k + 1, tail)) if k > 0 else 0.0,
        float(betaincinv(k + 1, n - k, 1 - tail)) if k < n else 1.0,
    )
