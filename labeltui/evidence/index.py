"""An index of the terms in each argument and cluster of a tree."""

import re
import threading
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeltui.evidence.fields import FIELD_MARK, WordLists, lists_for
from labeltui.evidence.languages import is_japanese, language_of
from labeltui.evidence.personal import japanese_names
from labeltui.evidence.terms import PIECE, terms_in, words_of
from labeltui.evidence.word import Kind, Word, fold
from labeltui.model.tree import Cluster, Tree

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]

_BATCH = 5_000
_TREES_KEPT = 2
_NAMES = (Kind.SURNAME, Kind.GIVEN_NAME)
_LANGUAGE_SAMPLE = 100
_MOST_RELATIVES = 8
_MOST_LIFT = 50
_SIZE_PRIOR = 5
_NEGATION = re.compile("^(?:under|un|dis|mis|non|over)(?=.{4})")


class Topic(NamedTuple):
    """A term in one cluster."""

    term: int
    positions: set[int]
    lift: float


def _sorted_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Sort pairs packed into one number each: several times faster than `argsort`."""
    pairs = np.sort(first.astype(np.int64) << 32 | second)
    return (pairs >> 32).astype(np.int32), pairs.astype(np.int32)


class PackedLists:
    def __init__(self, values: Ints, lengths: Ints | Sequence[int]) -> None:
        self.values = values
        self.starts = np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))

    def span(self, row: int) -> slice:
        return slice(self.starts.item(row), self.starts.item(row + 1))

    def gather(self, rows: Ints) -> tuple[Ints, Ints]:
        """The values of these rows, and for each value which of them it came from."""
        starts = self.starts[rows]
        lengths = self.starts[rows + 1] - starts
        owners = np.repeat(np.arange(len(rows), dtype=np.int32), lengths)
        shifts = starts - (np.cumsum(lengths) - lengths)
        return self.values[np.arange(len(owners)) + shifts[owners]], owners


class ClusterTerms:
    """The terms of one cluster, with the positions of the arguments that use each."""

    def __init__(self, index: "TermIndex", cluster: Cluster) -> None:
        self.size = cluster.size
        used, positions = index.arguments.gather(np.array(cluster.members, dtype=np.int64))
        used, self._positions = _sorted_pairs(used, positions)
        self._starts = np.flatnonzero(np.diff(used, prepend=-1, append=-1)).astype(np.int32)
        self.terms, self.counts = used[self._starts[:-1]], np.diff(self._starts)
        # The small prior keeps the ratio finite, also for a cluster that holds every argument.
        outside = index.frequency[self.terms] - self.counts
        elsewhere = (outside + 0.2) / (index.size - self.size + 10)
        self.lifts = (self.counts / max(self.size, 1) / elsewhere).astype(np.float32)
        """The lift: how many times more common each term is in the cluster than outside it."""

    def topic(self, row: int) -> Topic:
        positions = self._positions[self._starts.item(row) : self._starts.item(row + 1)]
        return Topic(self.terms.item(row), set(positions.tolist()), self.lifts.item(row))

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
        _, order = _sorted_pairs(terms, np.arange(len(terms)))
        places = np.repeat(np.arange(len(clusters), dtype=np.int32), list(map(len, held)))
        self._places = PackedLists(places[order], np.bincount(terms, minlength=len(index.terms)))
        self._scores = np.concatenate(scores)[order]

    def scores(self, term: int) -> tuple[Ints, Floats]:
        """The places of those clusters in `clusters`, and the term's score in each."""
        span = self._places.span(term)
        return self._places.values[span], self._scores[span]


class TermIndex:
    """The numbered terms of a tree. Arguments in no cluster are not counted."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        clustered = set(chain.from_iterable(cluster.members for cluster in tree.clusters))
        self.size = len(clustered)
        texts = [text if n in clustered else "" for n, text in enumerate(tree.arguments)]
        self.language = language_of(_spread(tree))
        """The language of most arguments. Empty if it is not known."""
        self.stems = "en" if self.language == "ja" else self.language
        """The language by which words in other scripts than Japanese are read."""
        vocabulary = _Vocabulary(self.stems)
        self.ids, self.arguments, self.naming = _read(texts, vocabulary)
        self.terms = list(self.ids)
        self.frequency = np.bincount(self.arguments.values, minlength=len(self.terms))
        self.topical = np.array([term in vocabulary.topical for term in self.terms], dtype=bool)
        self.asked = frozenset(terms_in(tree.question, self.stems))
        """The terms of the question that the arguments answer."""
        widespread = np.flatnonzero(2 * self.frequency > self.size).tolist()
        self.common = self.asked.union(self.terms[term] for term in widespread)
        """The terms of the question, and those in most arguments. They set no label apart."""
        self._synonyms = vocabulary.synonyms
        self._sorted = sorted(self.terms)
        self.related = lru_cache(maxsize=1 << 16)(self._related)
        self.profile = cache(lambda key: ClusterTerms(self, tree.by_key[key]))
        self.level = cache(lambda level: LevelScores(self, tree.levels[level]))

    def lists(self, term: str) -> WordLists:
        return lists_for(term, self.stems)

    def _related(self, term: str, synonyms: Sequence[int] = ()) -> list[int]:
        """The terms that support a label's term: relatives, synonyms, and the fields it heads."""
        alike = sorted(other for group in synonyms for other in self._synonyms.get(group, ()))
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


def _numbered(lists: Iterable[list[str]]) -> tuple[dict[str, int], PackedLists]:
    ids: dict[str, int] = defaultdict(count().__next__)
    values, lengths = array("i"), array("i")
    for items in lists:
        values.extend(map(ids.__getitem__, items))
        lengths.append(len(items))
    return ids, PackedLists(np.asarray(values), lengths)


def _spread(tree: Tree) -> list[str]:
    """A few arguments of each top cluster, the same however a file orders them."""
    tops = sorted(tree.children(None), key=lambda cluster: cluster.key)[:_LANGUAGE_SAMPLE]
    each = _LANGUAGE_SAMPLE // max(len(tops), 1)
    return [tree.arguments[member][:400] for top in tops for member in top.members[:each]]


class _Vocabulary:
    """Reads pieces of text, and keeps what their words say of each term."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._meanings: dict[tuple[str, Kind], list[str]] = {}
        self.topical: set[str] = set()
        self.with_names: set[str] = set()
        """The pieces that name a person."""
        self.synonyms: dict[int, set[str]] = defaultdict(set)

    def terms(self, text: str) -> list[str]:
        """The terms of a piece, or of ASCII text without spaces, and the fields that hold them."""
        terms: list[str] = []
        for piece in PIECE.findall(text) if text.isascii() else [text]:
            words = words_of(piece, self._language)
            for word in words:
                if word.kind is not Kind.AFFIX:
                    terms += self._meanings.get(word[:2]) or self._learn(word)
                if word.kind in _NAMES and any(japanese_names(piece, words)):
                    self.with_names.add(piece)
        return terms

    def _learn(self, word: Word) -> list[str]:
        term, lists = word.term, lists_for(word.term, self._language)
        if word.kind is not Kind.LIGHT and term not in lists.frame:
            self.topical.add(term)
        for group in word.synonyms:
            self.synonyms[group].add(term)
        return self._meanings.setdefault(word[:2], [term, *lists.holding.get(term, ())])


def _read(
    texts: Sequence[str], vocabulary: _Vocabulary
) -> tuple[dict[str, int], PackedLists, set[int]]:
    """The number of each term, the distinct terms of each text, and the texts with a name."""
    # Splitting is far quicker than matching, which is left to each distinct piece.
    split = (t.lower().split() if t.isascii() else PIECE.findall(fold(t)) for t in texts)
    word_ids, words = _numbered(split)
    ids, meanings = _numbered(map(vocabulary.terms, word_ids))
    values: list[Ints] = [np.empty(0, np.int32)]
    sizes = [np.empty(0, np.int64)]
    for first in range(0, len(texts), _BATCH):
        rows = np.arange(first, min(first + _BATCH, len(texts)))
        batch_words, text_of_word = words.gather(rows)
        batch_terms, word_of_term = meanings.gather(batch_words)
        owners, batch_terms = _sorted_pairs(text_of_word[word_of_term], batch_terms)
        new = (np.diff(owners, prepend=-1) != 0) | (np.diff(batch_terms, prepend=-1) != 0)
        values.append(batch_terms[new])
        sizes.append(np.bincount(owners[new], minlength=len(rows)))
    names = np.isin(words.values, [word_ids[piece] for piece in vocabulary.with_names])
    naming = np.searchsorted(words.starts, np.flatnonzero(names), side="right") - 1
    terms = PackedLists(np.concatenate(values), np.concatenate(sizes))
    return dict(ids), terms, set(naming.tolist())


_kept: dict[str, TermIndex] = {}
_building = threading.Lock()


def index_of(tree: Tree) -> TermIndex:
    """The tree's index, cached by tree id, so equal trees share one."""
    with _building:
        index = _kept.pop(tree.id) if tree.id in _kept else TermIndex(tree)
        _kept[tree.id] = index
        if len(_kept) > _TREES_KEPT:
            del _kept[next(iter(_kept))]
        return index
