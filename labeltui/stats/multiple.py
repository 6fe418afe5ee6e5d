"""Corrections for testing several claims at once. Results keep the order of the input."""

from collections.abc import Sequence


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted p-values. Rejecting those at most α keeps the chance of any false claim within α.

    It holds however the tests depend on each other.
    """
    adjusted = [1.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(_smallest_first(p_values)):
        highest = max(highest, (len(p_values) - rank) * p_values[index])
        adjusted[index] = min(1.0, float(highest))
    return adjusted


def benjamini_yekutieli(p_values: Sequence[float]) -> list[float]:
    """Adjusted p-values. Rejecting those at most q keeps the false discovery rate within q.

    It holds however the tests depend on each other.
    """
    count = len(p_values)
    scale = count * sum(1 / rank for rank in range(1, count + 1))
    adjusted = [1.0] * count
    lowest = 1.0
    for rank, index in reversed(list(enumerate(_smallest_first(p_values), start=1))):
        lowest = min(lowest, scale * p_values[index] / rank)
        adjusted[index] = float(lowest)
    return adjusted


def _smallest_first(p_values: Sequence[float]) -> list[int]:
    return sorted(range(len(p_values)), key=p_values.__getitem__)
