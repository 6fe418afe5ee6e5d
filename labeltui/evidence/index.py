"""An index of the terms in each argument and cluster of a tree."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeltui.evidence.corpus import READING_VERSION, Corpus, Ints, PackedLists, sorted_pairs
from labeltui.evidence.fields import FIELD_MARK, WordLists, lists_for
from labeltui.evidence.languages import is_japanese
from labeltui.evidence.terms import terms_in
from labeltui.model.tree import Cluster, Tree

Floats = NDArray[np.floating]

_TREES_KEPT = 2
_KEPT_FROM = 2_000
_MOST_RELATIVES = 8
_MOST_LIFT = 50
_SIZE_PRIOR = 5
_NEGATION = re.compile("^(?:under|un|dis|mis|non|over)(?=.{4})")


class Topic(NamedTuple):
    """A term in one cluster."""

    term: int
    positions: set[int]
    lift: float


class ClusterTerms:
    """The terms of one cluster, with the positions of the arguments that use each."""

    def __init__(self, index: "TermIndex", cluster: Cluster) -> None:
        self.size = cluster.size
        used, positions = index.arguments.gather(np.array(cluster.members, dtype=np.int64))
        used, self._positions = sorted_pairs(used, positions)
        edges = np.concatenate(([-1], used, [-1]))
        self._starts = starts = (edges[1:] != edges[:-1]).nonzero()[0].astype(np.int32)
        self.terms, self.counts = used[starts[:-1]], starts[1:] - starts[:-1]
        # The small prior keeps the ratio finite, also for a cluster that holds every argument.
        outside = index.frequency[self.terms] - self.counts
        elsewhere = (outside + 0.2) / (index.size - self.size + 10)
        self.lifts = (self.counts / max(self.size, 1) / elsewhere).astype(np.float32)
        """The lift: how many times more common each term is in the cluster than outside it."""

    def topic(self, row: int) -> Topic:
        positions = self._positions[self._starts.item(row) : self._starts.item(row + 1)]
        return Topic(self.terms.item(row), set(positions.tolist()), self.lifts.item(row))

    def find(self, term: int) -> Topic | None:
        row = bisect_left(terms := self.terms.data, term)
        return self.topic(row) if row < len(terms) and terms[row] == term else None

    def argument_means(self, weights: Floats) -> Floats:
        """For each argument, the mean of its terms' weights; 0 where it has no term."""
        totals = np.bincount(self._positions, np.repeat(weights, self.counts), self.size)
        return totals / np.maximum(np.bincount(self._positions, minlength=self.size), 1)


class LevelScores:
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
            rarity = np.log((index.size + 1) / index.frequency[terms])
            held.append(terms)
            scores.append((share * lift * rarity).astype(np.float32))
        terms = np.concatenate(held)
        _, order = sorted_pairs(terms, np.arange(len(terms)))
        places = np.repeat(np.arange(len(clusters), dtype=np.int32), list(map(len, held)))
        self._places = PackedLists(places[order], np.bincount(terms, minlength=len(index.terms)))
        self._scores = np.concatenate(scores)[order]

    def scores(self, term: int) -> tuple[Ints, Floats]:
        """The places of those clusters in `clusters`, and the term's score in each."""
        span = self._places.span(term)
        return self._places.values[span], self._scores[span]


class TermIndex:
    """The numbered terms of a tree. Arguments in no cluster are not counted."""

    def __init__(self, tree: Tree, corpus: Corpus | None = None) -> None:
        # Read now: the index outlives the connection that a stored tree's texts come from.
        iter(tree.arguments)
        self.tree, self.corpus = tree, corpus or Corpus.read(tree)
        self.size = len(set(chain.from_iterable(cluster.members for cluster in tree.clusters)))
        self.stems = "en" if self.corpus.language == "ja" else self.corpus.language
        """The language by which words in other scripts than Japanese are read."""
        self.terms, self.arguments = self.corpus.terms, self.corpus.arguments
        self.ids = dict(zip(self.terms, count()))
        self.frequency = np.bincount(self.arguments.values, minlength=len(self.terms))
        self.topical = np.ones(len(self.terms), dtype=bool)
        self.topical[list(self.corpus.general)] = False
        self.asked = frozenset(terms_in(tree.question, self.stems))
        """The terms of the question that the arguments answer."""
        widespread = np.flatnonzero(2 * self.frequency > self.size).tolist()
        self.common = self.asked.union(self.terms[term] for term in widespread)
        """The terms of the question, and those in most arguments. They set no label apart."""
        self.related = lru_cache(maxsize=1 << 16)(self._related)
        self.profile = cache(lambda key: ClusterTerms(self, tree.by_key[key]))
        self.level = cache(lambda level: LevelScores(self, tree.levels[level]))

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.terms)

    def lists(self, term: str) -> WordLists:
        return lists_for(term, self.stems)

    def _related(self, term: str, synonyms: Sequence[int] = ()) -> list[int]:
        """The terms that support a label's term: relatives, synonyms, and the fields it heads."""
        alike = sorted(
            other for group in synonyms for other in self.corpus.synonyms.get(str(group), ())
        )
        fields = self.lists(term).named_by.get(term, ())
        return self.known(dict.fromkeys([*self._relatives(term), *alike, *fields]))

    def is_field(self, term: int) -> bool:
        return self.terms[term][0] == FIELD_MARK

    def _relatives(self, term: str) -> list[str]:
        """The term, and those that it begins or is made of: road and roadway.

        A short prefix counts only before another word: "care" is not related to "career".
        """
        japanese = is_japanese(term)
        short, long = (2, 4) if japanese else (4, 6)
        found = [term, _NEGATION.sub("", term)]
        if len(term) >= short:
            first = bisect_right(self._sorted, term)
            for other in self._sorted[first : first + _MOST_RELATIVES]:
                if not other.startswith(term):
                    break
                if len(term) >= long or self._is_word(other[len(term) :], japanese):
                    found.append(other)
        for cut in range(short, len(term)):
            if term[:cut] in self.ids and (cut >= long or self._is_word(term[cut:], japanese)):
                found += [term[:cut], term[cut:]] if japanese else [term[:cut]]
        return found

    def _is_word(self, part: str, japanese: bool) -> bool:
        return len(part) >= (2 if japanese else 3) and part in self.ids

    def known(self, terms: Iterable[str]) -> list[int]:
        return [self.ids[term] for term in terms if term in self.ids]


_kept: dict[str, TermIndex] = {}
_building = threading.Lock()


def index_of(tree: Tree, saved: Callable[[], bytes | None] = lambda: None) -> TermIndex:
    """The tree's index, cached by tree id. Equal trees share one, however they number arguments.

    `saved` gives the tree's packed corpus, if that has been kept.
    """
    with _building:
        if not (index := _kept.pop(tree.id, None)):
            index = TermIndex(tree, Corpus.unpacked(packed) if (packed := saved()) else None)
        _kept[tree.id] = index
        if len(_kept) > _TREES_KEPT:
            del _kept[next(iter(_kept))]
        return index


def packed_corpus(tree: Tree) -> tuple[int, bytes] | None:
    """What a study is to keep, with its version. A small tree is read again in no time."""
    index = index_of(tree)
    worth_keeping = index.tree is tree and index.size >= _KEPT_FROM
    return (READING_VERSION, index.corpus.packed()) if worth_keeping else None
