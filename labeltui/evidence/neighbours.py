"""Groups of neighbouring clusters, for a level with more labels than one prompt can offer."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from labeltui.model.tree import Cluster, Tree

_BUCKETS = 509
_EXAMPLES = 8
_STEPS = 12


def neighbour_groups(tree: Tree, level: int, most: int) -> list[list[Cluster]]:
    """At most `most` clusters each. No label is read, so all arms of a tree get the same groups.

    Siblings stay together where they can. A larger family is halved by what its arguments say.
    """
    families = defaultdict(list)
    for cluster in sorted(tree.levels[level], key=lambda cluster: _ancestry(tree, cluster)):
        families[cluster.parent].append(cluster)
    parts = [part for family in families.values() for part in _halved(tree, family, most)]
    return _packed(parts, most)


def _ancestry(tree: Tree, cluster: Cluster) -> list[str]:
    return [*(_ancestry(tree, tree.by_key[cluster.parent]) if cluster.parent else ()), cluster.key]


def _packed(parts: Sequence[list[Cluster]], most: int) -> list[list[Cluster]]:
    """Cut the row of parts near its middle until each piece is small enough."""
    ends = np.cumsum([len(part) for part in parts])
    if ends[-1] <= most:
        return [[cluster for part in parts for cluster in part]]
    cut = int(np.abs(ends[:-1] - ends[-1] / 2).argmin()) + 1
    if min(ends[cut - 1], ends[-1] - ends[cut - 1]) < most // 6:
        # Among a handful of labels, any filing would be right by chance.
        return _packed([[cluster] for part in parts for cluster in part], most)
    return _packed(parts[:cut], most) + _packed(parts[cut:], most)


def _halved(tree: Tree, family: list[Cluster], most: int) -> list[list[Cluster]]:
    def halve(rows: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        if len(rows) <= most:
            return [rows]
        ranked = rows[np.argsort(_along_main_axis(profiles[rows]), kind="stable")]
        return halve(ranked[: len(rows) // 2]) + halve(ranked[len(rows) // 2 :])

    if len(family) <= most:
        return [family]
    profiles = np.array([_profile(tree, cluster) for cluster in family])
    return [[family[row] for row in rows] for rows in halve(np.arange(len(family)))]


def _profile(tree: Tree, cluster: Cluster) -> NDArray[np.float64]:
    """How often each pair of characters occurs, which needs no word breaks."""
    text = " ".join(tree.arguments[index][:200] for index in cluster.members[:_EXAMPLES])
    pairs = [(a * 131 + b) % _BUCKETS for a, b in pairwise(map(ord, f" {text.lower()} "))]
    counts = np.bincount(pairs, minlength=_BUCKETS)
    return np.asarray(np.sqrt(counts / counts.sum()), dtype=np.float64)


def _along_main_axis(profiles: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each row's place on the first principal component, found by power iteration."""
    centred = profiles - profiles.mean(axis=0)
    places: NDArray[np.float64] = centred @ centred[0]
    for _ in range(_STEPS):
        places = centred @ (places @ centred)
        places /= np.abs(places).max() or 1
    return places
