"""Which terms are in which arguments and clusters. A tree is read once, and its index kept."""

import threading
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from labeltui.evidence.lexicon import FIELD_MARK, fields, frame_terms
from labeltui.evidence.terms import WORD, fold, is_japanese, terms_of
from labeltui.model.tree import Cluster, Tree

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]

_BATCH = 5_000
_TREES_KEPT = 2
_MOST_RELATIVES = 8


class Rows:
    """Lists of numbers, packed end to end."""

    def __init__(self, values: Ints, lengths: Ints | Sequence[int]) -> None:
        self.values = values
        self.starts = np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))

    def span(self, row: int) -> slice:
        return slice(self.starts[row], self.starts[row + 1])

    def gather(self, rows: Ints) -> tuple[Ints, Ints]:
        """The values of these rows, and for each value which of them it came from."""
        starts = self.starts[rows]
        lengths = self.starts[rows + 1] - starts
        owners = np.repeat(np.arange(len(rows), dtype=np.int32), lengths)
        shifts = starts - (np.cumsum(lengths) - lengths)
        return self.values[np.arange(len(owners)) + shifts[owners]], owners


class Profile:
    """The terms of one cluster, with the positions of the arguments that use each."""

    def __init__(self, index: "TermIndex", cluster: Cluster) -> None:
        self.size = cluster.size
        used, positions = index.arguments.gather(np.array(cluster.members, dtype=np.int64))
        self.terms, self.counts = np.unique(used, return_counts=True)
        self._positions = Rows(positions[np.argsort(used, kind="stable")], self.counts)
        self.lifts = index.lift(self.counts, self.size, index.frequency[self.terms])

    def positions(self, term: int) -> set[int]:
        row = int(self.terms.searchsorted(term))
        if row == len(self.terms) or self.terms[row] != term:
            return set()
        return set(self._positions.values[self._positions.span(row)].tolist())

    def argument_means(self, weights: Floats) -> Floats:
        """For each argument, the mean of its terms' weights; 0 where it has no term."""
        positions = self._positions.values
        totals = np.bincount(positions, np.repeat(weights, self.counts), self.size)
        return totals / np.maximum(np.bincount(positions, minlength=self.size), 1)


class Level:
    """For each term, the clusters of one level that use it."""

    def __init__(self, index: "TermIndex", clusters: Sequence[Cluster]) -> None:
        self.clusters = clusters
        self.sizes = np.array([cluster.size for cluster in clusters])
        self.place = {cluster.key: place for place, cluster in enumerate(clusters)}
        held, counts = [], []
        for cluster in clusters:
            profile = index.profile(cluster.key)
            held.append(profile.terms)
            counts.append(profile.counts.astype(np.int32))
        terms = np.concatenate(held)
        order = np.argsort(terms, kind="stable")
        places = np.repeat(np.arange(len(clusters), dtype=np.int32), list(map(len, held)))
        self._places = Rows(places[order], np.bincount(terms, minlength=len(index.terms)))
        self._counts = np.concatenate(counts)[order]

    def counts(self, term: int) -> tuple[Ints, Ints]:
        """The places of the clusters that use the term, and in how many arguments each does."""
        span = self._places.span(term)
        return self._places.values[span], self._counts[span]


class TermIndex:
    """Terms are known by number. Arguments outside every cluster are not counted."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        clustered = set(chain.from_iterable(cluster.members for cluster in tree.clusters))
        self.size = len(clustered)
        texts = [text if n in clustered else "" for n, text in enumerate(tree.arguments)]
        self.ids, self.arguments = _read(texts)
        self.terms = list(self.ids)
        self.frequency = np.bincount(self.arguments.values, minlength=len(self.terms))
        frame = frame_terms()
        self.topical = np.array(
            [term not in frame and term[0] != FIELD_MARK for term in self.terms], dtype=bool
        )
        self._sorted = sorted(self.terms)
        self.profile = lru_cache(maxsize=16)(lambda key: Profile(self, tree.by_key[key]))
        self.level = lru_cache(maxsize=None)(lambda level: Level(self, tree.levels[level]))

    def lift(self, counts: Ints | int, sizes: Ints | int, frequency: Ints | int) -> Floats:
        """How many times more common something is in a cluster than outside it."""
        # The small prior keeps the ratio finite, also for a cluster that holds every argument.
        elsewhere = (np.maximum(frequency - counts, 0) + 0.2) / (self.size - sizes + 10)
        lifts: Floats = counts / np.maximum(sizes, 1) / elsewhere
        return lifts

    def relatives(self, term: str) -> list[int]:
        """The term, and the compounds that it begins or is made of: road, roadway."""
        found = [term]
        shortest = 3 if is_japanese(term) else 4
        if len(term) >= shortest:
            first = bisect_left(self._sorted, term)
            following = self._sorted[first : first + _MOST_RELATIVES]
            found += [other for other in following if other.startswith(term)]
            for cut in range(shortest, len(term)):
                found += [term[:cut], term[-cut:]] if is_japanese(term) else [term[:cut]]
        return self.known(dict.fromkeys(found))

    def known(self, terms: Iterable[str]) -> list[int]:
        return [self.ids[term] for term in terms if term in self.ids]


def _read(texts: Sequence[str]) -> tuple[dict[str, int], Rows]:
    """The number of each term, and the distinct terms of each text."""
    word_ids: dict[str, int] = defaultdict(count().__next__)
    used, lengths = array("i"), array("i")
    for text in texts:
        found = WORD.findall(fold(text))
        used.extend(map(word_ids.__getitem__, found))
        lengths.append(len(found))
    words = Rows(np.asarray(used), lengths)

    ids: dict[str, int] = defaultdict(count().__next__)
    holding = fields().holding
    meant, lengths = array("i"), array("i")
    for word in word_ids:
        terms = terms_of(word)
        terms += tuple(field for term in terms for field in holding.get(term, ()))
        meant.extend(map(ids.__getitem__, terms))
        lengths.append(len(terms))
    meanings = Rows(np.asarray(meant), lengths)

    values, sizes = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
    base = len(ids) + 1
    for first in range(0, len(texts), _BATCH):
        rows = np.arange(first, min(first + _BATCH, len(texts)))
        batch_words, text_of_word = words.gather(rows)
        batch_terms, word_of_term = meanings.gather(batch_words)
        pairs = np.sort(text_of_word[word_of_term].astype(np.int64) * base + batch_terms)
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        values.append((pairs % base).astype(np.int32))
        sizes.append(np.bincount(pairs // base, minlength=len(rows)))
    return dict(ids), Rows(np.concatenate(values), np.concatenate(sizes))


_kept: dict[str, TermIndex] = {}
_building = threading.Lock()


def index_of(tree: Tree) -> TermIndex:
    """Equal trees share an index, also when one came from a file and the other from a study."""
    with _building:
        index = _kept[tree.id] = _kept.pop(tree.id, None) or TermIndex(tree)
        if len(_kept) > _TREES_KEPT:
            del _kept[next(iter(_kept))]
        return index
