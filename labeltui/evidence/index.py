"""Which terms are in which arguments and clusters. A tree is read once, and its index kept."""

import re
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
from labeltui.evidence.terms import WORD, fold, is_japanese, terms_in, terms_of
from labeltui.model.tree import Cluster, Tree

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]

_BATCH = 5_000
_TREES_KEPT = 2
_MOST_RELATIVES = 8
_MOST_LIFT = 50
_SIZE_PRIOR = 5
_NEGATION = re.compile("^(?:under|un|dis|mis|non|over)(?=.{4})")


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
        # The small prior keeps the ratio finite, also for a cluster that holds every argument.
        outside = index.frequency[self.terms] - self.counts
        elsewhere = (outside + 0.2) / (index.size - self.size + 10)
        self.lifts = self.counts / max(self.size, 1) / elsewhere
        """How many times more common each term is in the cluster than outside it."""

    def positions(self, term: int) -> set[int]:
        row = int(self.terms.searchsorted(term))
        if row == len(self.terms) or self.terms[row] != term:
            return set()
        return set(self._positions.values[self._positions.span(row)].tolist())

    def lift(self, term: int) -> float:
        """Of a term that the cluster uses."""
        return float(self.lifts[self.terms.searchsorted(term)])

    def argument_means(self, weights: Floats) -> Floats:
        """For each argument, the mean of its terms' weights; 0 where it has no term."""
        positions = self._positions.values
        totals = np.bincount(positions, np.repeat(weights, self.counts), self.size)
        return totals / np.maximum(np.bincount(positions, minlength=self.size), 1)


class Level:
    """For each term, the clusters of one level that it is typical of, and how strongly."""

    def __init__(self, index: "TermIndex", clusters: Sequence[Cluster]) -> None:
        self.clusters = clusters
        self.place = {cluster.key: place for place, cluster in enumerate(clusters)}
        held, scores = [], []
        for cluster in clusters:
            profile = index.profile(cluster.key)
            typical = profile.lifts > 1
            terms = profile.terms[typical]
            # The root lets several modest words outweigh one that is repeated; the prior keeps a
            # tiny cluster from winning on one argument.
            share = np.sqrt(profile.counts[typical] / (cluster.size + _SIZE_PRIOR))
            lift = np.log(np.minimum(profile.lifts[typical], _MOST_LIFT))
            rarity = np.log(index.size / index.frequency[terms])
            held.append(terms)
            scores.append((share * lift * rarity).astype(np.float32))
        terms = np.concatenate(held)
        order = np.argsort(terms, kind="stable")
        places = np.repeat(np.arange(len(clusters), dtype=np.int32), list(map(len, held)))
        self._places = Rows(places[order], np.bincount(terms, minlength=len(index.terms)))
        self._scores = np.concatenate(scores)[order]

    def scores(self, term: int) -> tuple[Ints, Floats]:
        """The places of those clusters in `clusters`, and the term's score in each."""
        span = self._places.span(term)
        return self._places.values[span], self._scores[span]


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
        self.asked = frozenset(terms_in(tree.question))
        """The terms of the question that the arguments answer."""
        self._sorted = sorted(self.terms)
        self.profile = lru_cache(maxsize=16)(lambda key: Profile(self, tree.by_key[key]))
        self.level = lru_cache(maxsize=None)(lambda level: Level(self, tree.levels[level]))

    def relatives(self, term: str) -> list[int]:
        """The term, and those that it is a part of or made of: road and roadway."""
        first = bisect_left(self._sorted, term)
        following = self._sorted[first : first + _MOST_RELATIVES]
        found = [term, _NEGATION.sub("", term)]
        found += [other for other in following if self._begins(term, other)]
        for cut in range(len(term)):
            if self._begins(term[:cut], term):
                found += [term[:cut], term[cut:]] if is_japanese(term) else [term[:cut]]
        return self.known(dict.fromkeys(found))

    def _begins(self, part: str, whole: str) -> bool:
        """A short beginning counts only before another word: roadway, but not career."""
        long = 4 if is_japanese(part) else 6
        rest = whole[len(part) :]
        joined = len(part) >= long - 2 and len(rest) >= long // 2 and rest in self.ids
        return whole.startswith(part) and (len(part) >= long or joined)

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
        index = _kept.pop(tree.id) if tree.id in _kept else TermIndex(tree)
        _kept[tree.id] = index
        if len(_kept) > _TREES_KEPT:
            del _kept[next(iter(_kept))]
        return index
