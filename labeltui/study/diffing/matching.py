"""What became of each cluster of one level: matches by overlap, and where arguments went."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from labeltui.model.tree import Cluster
from labeltui.study.diffing.pairing import Seating

# Of the arguments on both sides of a match, this share must be the same ones (Dice's measure).
_LEAST_FIT = 0.5


class Relation(StrEnum):
    SAME = "same"
    CHANGED = "changed"
    SPLIT = "split"
    MERGED = "merged"
    NEW = "new"
    GONE = "gone"


class ClusterMatch(NamedTuple):
    relation: Relation
    old: Sequence[Cluster]
    new: Sequence[Cluster]
    """On either side, the largest part first."""
    moved: int
    """The arguments that are on one side of the match only."""
    reworded: bool
    """Whether one cluster became one, under another label or description."""


class Flow(NamedTuple):
    """Arguments that went the same way. None stands for a run that does not have them."""

    old: Sequence[Cluster] | None
    new: Sequence[Cluster] | None
    texts: Sequence[str]


class _Candidate(NamedTuple):
    fit: float
    old: Sequence[Cluster]
    new: Sequence[Cluster]


def match_clusters(old: Seating, new: Seating) -> list[ClusterMatch]:
    """Every cluster is in exactly one match. Those that most arguments left or joined come first.

    A cluster is part of another if most of its arguments are there, counting only the arguments
    that both runs put in a cluster. The matches that fit best are taken first.
    """
    both = old.seated & new.seated
    codes, counts = np.unique(old.seat[both] * len(new.seats) + new.seat[both], return_counts=True)
    ahead: dict[Cluster, Counter[Cluster]] = defaultdict(Counter)
    behind: dict[Cluster, Counter[Cluster]] = defaultdict(Counter)
    for code, count in zip(codes.tolist(), counts.tolist(), strict=True):
        before, after = divmod(code, len(new.seats))
        for a, b in product(old.seats[before], new.seats[after]):
            ahead[a][b] = behind[b][a] = ahead[a][b] + count
    sizes = [{c: int(both[own.rows_of(c)].sum()) for c in own.clusters} for own in (old, new)]
    candidates = [
        *(_Candidate(fit, [a], parts) for fit, a, parts in _wholes(ahead, *sizes)),
        *(_Candidate(fit, parts, [b]) for fit, b, parts in _wholes(behind, *sizes[::-1])),
    ]

    def rank(each: _Candidate) -> tuple[object, ...]:
        keys = [cluster.key for cluster in (*each.old, *each.new)]
        return -each.fit, len(keys), keys[0] != keys[-1], keys

    free_old, free_new = dict.fromkeys(old.clusters), dict.fromkeys(new.clusters)
    groups: list[tuple[Sequence[Cluster], Sequence[Cluster]]] = []
    for _, olds, news in sorted(candidates, key=rank):
        if all(a in free_old for a in olds) and all(b in free_new for b in news):
            groups.append((olds, news))
            for free, taken in ((free_old, olds), (free_new, news)):
                for cluster in taken:
                    del free[cluster]
    groups += [*(([a], []) for a in free_old), *(([], [b]) for b in free_new)]
    matches = [_match(old, new, *group) for group in groups]
    return sorted(matches, key=lambda m: (-m.moved, -sum(c.size for c in (*m.old, *m.new))))


def _wholes(
    overlaps: Mapping[Cluster, Counter[Cluster]],
    sizes: Mapping[Cluster, int],
    other_sizes: Mapping[Cluster, int],
) -> Iterator[tuple[float, Cluster, list[Cluster]]]:
    """Each cluster with its largest part on the other side, with its two largest, and so on."""
    for whole, overlap in overlaps.items():
        parts = [part for part, count in overlap.items() if 2 * count > other_sizes[part]]
        parts.sort(key=lambda part: (-overlap[part], other_sizes[part], part.key))
        shared, total = accumulate(map(overlap.__getitem__, parts)), sizes[whole]
        for count, (part, common) in enumerate(zip(parts, shared, strict=True), 1):
            total += other_sizes[part]
            if (fit := 2 * min(common, sizes[whole]) / total) >= _LEAST_FIT:
                yield fit, whole, parts[:count]


def _match(
    old: Seating, new: Seating, olds: Sequence[Cluster], news: Sequence[Cluster]
) -> ClusterMatch:
    moved = len(_rows(old, olds) ^ _rows(new, news))
    if len(olds) == len(news):
        reworded = old.side.arm.labels[olds[0].key] != new.side.arm.labels[news[0].key]
        return ClusterMatch(
            Relation.CHANGED if moved else Relation.SAME, olds, news, moved, reworded
        )
    if olds and news:
        relation = Relation.SPLIT if len(news) > 1 else Relation.MERGED
    else:
        relation = Relation.NEW if news else Relation.GONE
    return ClusterMatch(relation, olds, news, moved, reworded=False)


def _rows(seating: Seating, clusters: Sequence[Cluster]) -> set[int]:
    return {row for cluster in clusters for row in seating.rows_of(cluster).tolist()}


def flows_of(old: Seating, new: Seating, match: ClusterMatch, texts: Sequence[str]) -> list[Flow]:
    """The arguments that left or joined, the largest group first, and then those that stayed."""
    before, after = _rows(old, match.old), _rows(new, match.new)
    groups: dict[tuple[bool, int | None, int | None], list[str]] = defaultdict(list)
    for row in before | after:
        a, b = (own.seat.item(row) if own.weights[row] else None for own in (old, new))
        groups[row in before and row in after, a, b].append(texts[row])
    ordered = sorted(groups.items(), key=lambda item: (item[0][0], -len(item[1]), min(item[1])))
    return [
        Flow(
            None if a is None else old.clusters_at(a),
            None if b is None else new.clusters_at(b),
            sorted(own),
        )
        for (_, a, b), own in ordered
    ]
