"""Rank correlations with ties. Both are None when either side ranks everything equal."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def kendall_tau(x: ArrayLike, y: ArrayLike) -> float | None:
    """Tau-b: how much more often two items stand in the same order than in opposite orders."""
    return _cosine(_orders(x), _orders(y))


def spearman_rho(x: ArrayLike, y: ArrayLike) -> float | None:
    """Pearson's correlation of the average ranks."""
    # Items below minus items above is twice the centred average rank.
    return _cosine(_orders(x).sum(axis=1), _orders(y).sum(axis=1))


def _orders(values: ArrayLike) -> NDArray[np.float64]:
    x = np.asarray(values, dtype=float)
    # Rounded, so that means which differ only by the order of their summing stay tied.
    orders: NDArray[np.float64] = np.sign(np.round(x[:, None] - x, 12))
    return orders


def _cosine(x: NDArray[np.float64], y: NDArray[np.float64]) -> float | None:
    scale = np.sqrt(np.square(x).sum() * np.square(y).sum())
    return float((x * y).sum() / scale) if scale else None
