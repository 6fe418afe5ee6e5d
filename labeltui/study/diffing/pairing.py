"""Which argument of one run is which of the other, and which level."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from labeltui.model.errors import UserError
from labeltui.model.tree import Cluster, Tree
from labeltui.study.diffing.sides import Side
from labeltui.text.catalogue import listed, t
from labeltui.text.search import folded

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Levels pair from the top, unless another offset fits their sizes this many times better.
_CLEARLY_CLOSER = 1.5
_SPACES_AND_PUNCTUATION = re.compile(r"""[\s.,;:!?'"‘’“”()、。「」・-]+""")


def level_pairs(old: Tree, new: Tree, only: int | None = None) -> list[tuple[int, int]]:
    """Each level of the shallower tree, with one of the other. `only` is a level of the new."""
    depth, spare = min(len(old.levels), len(new.levels)), len(old.levels) - len(new.levels)

    def pairs(offset: int) -> list[tuple[int, int]]:
        return [(n + offset * (spare > 0), n + offset * (spare < 0)) for n in range(1, depth + 1)]

    def misfit(offset: int) -> float:
        ratios = (len(old.levels[a]) / len(new.levels[b]) for a, b in pairs(offset))
        handicap = math.log(_CLEARLY_CLOSER) * bool(offset)
        return sum(abs(math.log(ratio)) for ratio in ratios) / depth + handicap

    best = pairs(min(range(abs(spare) + 1), key=misfit))
    if chosen := [pair for pair in best if only in (None, pair[1])]:
        return chosen
    raise UserError(
        t("Level {level} of the new run cannot be compared.", level=only),
        t("The levels are: {levels}.", levels=listed(str(level) for _, level in best)),
    )


class Seating:
    """One level of one run, by row. A seat is the set of clusters that an argument is in."""

    def __init__(self, side: Side, level: int, rows: Ints, size: int) -> None:
        self.side, self.level, self.rows = side, level, rows
        self.clusters = side.tree.levels[level]
        self.seats: list[tuple[Cluster, ...]] = []
        self.seat = np.full(size, -1)
        self.home = np.full(size, -1)
        """The same for all arguments whose smallest cluster is the same."""
        self.weights = np.zeros(size)
        """How many arguments a row stands for: 0 if the run lacks it, and more for an example."""
        self.weights[rows] = 1
        for place, cluster in enumerate(sorted(self.clusters, key=lambda c: (c.size, c.key))):
            members = self.rows_of(cluster)
            before = self.seat[members]
            self.home[members[before < 0]] = place
            self.weights[members] = side.arm.size_of(cluster) / cluster.size
            for seat in np.unique(before).tolist():
                self.seat[members[before == seat]] = len(self.seats)
                self.seats.append((*self.seats[seat], cluster) if seat >= 0 else (cluster,))
        self.seated: Mask = self.seat >= 0
        self.left_out: Mask = (self.weights > 0) & ~self.seated

    def rows_of(self, cluster: Cluster) -> Ints:
        return self.rows[np.asarray(cluster.members, dtype=np.int64)]

    def clusters_at(self, seat: int) -> tuple[Cluster, ...]:
        return self.seats[seat] if seat >= 0 else ()

    def under(self, chosen: Callable[[Cluster], bool]) -> Mask:
        """The rows that are in any of the chosen clusters."""
        by_seat: Mask = np.array([*(any(map(chosen, seat)) for seat in self.seats), False])
        return by_seat.take(self.seat)

    def share(self, rows: Mask) -> float:
        return float(self.weights[rows].sum() / self.weights.sum())


class Pairing:
    """The arguments of two runs in one list of rows. An argument that both have is one row."""

    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new
        partners = np.full(len(new.texts) + new.unlisted, -1)
        partners[: len(new.texts)] = _partners(old, new)
        in_old, added = len(old.texts) + old.unlisted, np.flatnonzero(partners < 0)
        self.shared = len(partners) - len(added)
        self.only_old, self.only_new = in_old - self.shared, len(added)
        partners[added] = np.arange(len(added)) + in_old
        rows, size = {old: np.arange(in_old), new: partners}, in_old + len(added)
        self.seating = cache(lambda side, level: Seating(side, level, rows[side], size))
        self.texts = [*old.texts, *[""] * old.unlisted]
        self.texts += [new.texts[n] if n < len(new.texts) else "" for n in added.tolist()]

    @property
    def is_paired(self) -> bool:
        """Whether the runs are on much the same comments."""
        return self.shared >= max(self.only_old, self.only_new)


def _partners(old: Side, new: Side) -> list[int]:
    """For each of the new run's texts, its index among the old one's, or -1."""
    index_of = {text: index for index, text in enumerate(old.texts)}
    partners = [index_of.get(text, -1) for text in new.texts]
    if len(index_of) < len(old.texts) or len(set(new.texts)) < len(new.texts):
        counts = (Counter(side.texts).items() for side in (old, new))
        repeated = {text for own in counts for text, count in own if count > 1}
        partners = [
            -1 if text in repeated else n for text, n in zip(new.texts, partners, strict=True)
        ]
        for before, after in _copies(old, new, repeated, partners):
            partners[after] = before
    for before, after in _respelt(old, new, partners):
        partners[after] = before
    return partners


def _respelt(old: Side, new: Side, partners: Sequence[int]) -> list[tuple[int, int]]:
    """Of the texts left over, those that differ only in case, width, spaces or punctuation."""
    taken, spare = set(partners), defaultdict(list)
    for index, text in enumerate(old.texts):
        if index not in taken:
            spare[_letters(text)].append(index)
    unmatched = ((n, _letters(new.texts[n])) for n, own in enumerate(partners) if own < 0 and spare)
    return [(spare[key].pop(0), index) for index, key in unmatched if key and spare.get(key)]


def _letters(text: str) -> str:
    return _SPACES_AND_PUNCTUATION.sub("", folded(text))


def _copies(
    old: Side, new: Side, repeated: set[str], partners: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """Pair the copies of each repeated text so that few seem to have moved, in any file order."""
    homes = [_homes(side) for side in (old, new)]
    overlap = Counter((homes[0][n], homes[1][own]) for own, n in enumerate(partners) if n >= 0)
    copies: dict[str, list[dict[str, list[int]]]] = {
        text: [defaultdict(list), defaultdict(list)] for text in repeated
    }
    for number, side in enumerate((old, new)):
        for index, text in enumerate(side.texts):
            if text in repeated:
                copies[text][number][homes[number][index]].append(index)
    for before, after in copies.values():
        for a, b in sorted(product(before, after), key=lambda k: (k[0] != k[1], -overlap[k], k)):
            while before[a] and after[b]:
                yield before[a].pop(), after[b].pop()


def _homes(side: Side) -> list[str]:
    """For each text, the key of its lowest cluster."""
    homes = [""] * len(side.texts)
    for cluster in sorted(side.tree.clusters, key=lambda cluster: (cluster.level, cluster.key)):
        for index in cluster.members:
            homes[index] = cluster.key
    return homes
