"""Finds the most similar labels, since a prompt cannot list hundreds."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from labeltui.model.lineup import MAX_ARMS

_BUCKETS = 1021


def most_alike(label: str, others: tuple[str, ...], count: int) -> list[str]:
    """Rank by shared character pairs, which needs no word breaks."""
    table, sizes = _table(others)
    pairs = _pairs(label)
    shared = table[pairs].sum(axis=0)
    likeness = shared / (sizes + len(pairs) - shared)
    return [others[index] for index in np.argsort(-likeness, kind="stable")[:count].tolist()]


def _pairs(label: str) -> list[int]:
    codes = map(ord, f" {label.lower()} ")
    return list({(first * 131 + second) % _BUCKETS for first, second in pairwise(codes)})


@lru_cache(maxsize=2 * MAX_ARMS)
def _table(labels: tuple[str, ...]) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    table = np.zeros((_BUCKETS, len(labels)), dtype=bool)
    for column, label in enumerate(labels):
        table[_pairs(label), column] = True
    return table, table.sum(axis=0)
