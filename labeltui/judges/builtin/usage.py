"""How one cluster's arguments use the words of a label, and their other topics."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeltui.evidence.axes import name_of, topics_of
from labeltui.evidence.index import LevelScores, TermIndex, Topic
from labeltui.evidence.phrases import KeyWord, Phrase, keys_of, phrases_of
from labeltui.evidence.word import Kind
from labeltui.model.tree import Cluster

TELLING_LIFT = 1.5
"""A word is "telling" if it is this many times more common in the cluster than outside."""
MAJOR_LIFT = 3
MAJOR_SHARE = 0.13
MAJOR_MARGIN = 2.5
"""A major topic has this many arguments beyond its share, since small counts come by chance."""

_FRAME_WEIGHT = 0.5
_FIELD_WEIGHT = 0.8
_WORDS_FOR_A_FIELD = 3
_MOST_HOMES = 2


class WordUse(NamedTuple):
    word: str
    positions: set[int]
    """The arguments that have the word, a relative of it, or a word of a field that it heads."""
    telling: frozenset[int]
    """Which of those terms are telling."""
    needs_support: bool
    """False for a frame word, and for a word of the question that the arguments answer."""
    concrete: bool
    plain: bool
    """Whether it names a thing, which people would have had to mention, such as "ferry"."""
    common: bool


def _telling(topics: Iterable[Topic]) -> frozenset[int]:
    return frozenset([topic.term for topic in topics if topic.lift >= TELLING_LIFT])


class LabelFit(NamedTuple):
    own: float
    best: float
    cluster: Cluster
    """The best fitting one."""


class WordUsage:
    def __init__(self, index: TermIndex, cluster: Cluster) -> None:
        self.cluster = cluster
        self.major_count = ceil(MAJOR_SHARE * cluster.size + MAJOR_MARGIN)
        self._index = index
        self._profile = index.profile(cluster.key)
        # Arms mostly use the same words, and each rule asks about them again.
        self._topics: dict[int, Topic | None] = {}
        self._uses: dict[KeyWord, WordUse] = {}
        self._found: dict[str, list[Topic]] = {}
        self._unions: dict[frozenset[int], set[int]] = {}
        self._reaches: dict[str, set[int]] = {}
        self._fits: dict[KeyWord, NDArray[np.float32]] = {}
        self._names: dict[KeyWord, list[int]] = {}
        self._left_out: dict[str, list[Topic]] = {}
        self._words: dict[int, tuple[Sequence[str], set[int]]] = {}

    def _keys(self, text: str) -> Sequence[KeyWord]:
        return keys_of(text, self._index.stems)

    def phrases(self, text: str) -> list[Phrase]:
        return phrases_of(text, self._index.stems)

    def uses(self, text: str) -> list[WordUse]:
        return [self.use(key) for key in self._keys(text)]

    def use(self, key: KeyWord) -> WordUse:
        if key not in self._uses:
            self._uses[key] = self._use(key)
        return self._uses[key]

    def _use(self, key: KeyWord) -> WordUse:
        if key.term not in self._found:
            self._found[key.term] = self.topics(self._related(key))
        found = self._found[key.term]
        positions, telling = self._union(frozenset([t.term for t in found])), _telling(found)
        common = key.term in self._index.common
        plain = key.kind is not Kind.ACT and key.term not in self._index.lists(key.term).named_by
        plain = plain and (bool(telling) or not self._is_scattered(key.term))
        needs_support = not key.frame and not common
        return WordUse(key.word, positions, telling, needs_support, key.concrete, plain, common)

    def telling_positions(self, uses: Iterable[WordUse]) -> set[int]:
        return self._union(frozenset().union(*[use.telling for use in uses]))

    def _union(self, terms: frozenset[int]) -> set[int]:
        """The arguments that have any of the terms. The set is shared, so never change it."""
        if terms not in self._unions:
            parts = [topic.positions for topic in self.topics(terms)]
            self._unions[terms] = parts[0] if len(parts) == 1 else set().union(*parts)
        return self._unions[terms]

    def _is_scattered(self, term: str) -> bool:
        """A word that turns up all over the report is a manner of speaking, and no topic."""
        level = self._index.level(self.cluster.level)
        return any(len(level.scores(n)[0]) > _MOST_HOMES for n in self._index.known([term]))

    def _related(self, key: KeyWord) -> list[int]:
        return self._index.related(key.term, key.synonyms)

    def topics(self, terms: Iterable[int]) -> list[Topic]:
        """Those of the terms that the cluster has."""
        known, found = self._topics, []
        for term in terms:
            if term not in known:
                known[term] = self._profile.find(term)
            if topic := known[term]:
                found.append(topic)
        return found

    def fit(self, label: str) -> LabelFit:
        """How typical the label's words are of this cluster, and of the best one on its level."""
        level = self._index.level(self.cluster.level)
        fits = np.zeros(len(level.clusters), np.float32)
        for key in self._keys(label):
            if key not in self._fits:
                self._fits[key] = self._word_fit(key, level)
            fits += self._fits[key]
        place = int(fits.argmax())
        own = fits[level.place[self.cluster.key]]
        return LabelFit(float(own), float(fits[place]), level.clusters[place])

    def _word_fit(self, key: KeyWord, level: LevelScores) -> NDArray[np.float32]:
        best = np.zeros(len(level.clusters), np.float32)
        for number, term in enumerate(self._related(key)):
            places, scores = level.scores(term)
            if self._index.is_field(term):
                scores = scores * _FIELD_WEIGHT
            best.put(places, np.maximum(best.take(places), scores) if number else scores)
        return best * _FRAME_WEIGHT if key.frame else best

    def reach_in(self, cluster: Cluster, text: str) -> float:
        """The share of another cluster's arguments that the text reaches."""
        return len(WordUsage(self._index, cluster).reach(text)) / cluster.size

    def frequent_words_of(self, cluster: Cluster) -> list[str]:
        topics = topics_of(self._index, cluster)[:_WORDS_FOR_A_FIELD]
        return [name_of(self._index, cluster, topic) for topic in topics]

    def frequent_words_beyond(self, reached: set[int]) -> tuple[list[str], set[int]]:
        """The cluster's frequent words in the other arguments, and which of those have one."""
        beyond = [t for t in self._frequent if 2 * len(t.positions & reached) < len(t.positions)]
        positions = set[int]().union(*(topic.positions for topic in beyond)) - reached
        return [self.words_for(topic)[0][0] for topic in beyond], positions

    @cached_property
    def _frequent(self) -> list[Topic]:
        return topics_of(self._index, self.cluster)

    @cached_property
    def _major_topics(self) -> list[Topic]:
        """Major words and fields, largest first. They may overlap."""
        profile = self._profile
        major = (profile.counts >= self.major_count) & (profile.lifts >= MAJOR_LIFT)
        topics = [
            topic
            for topic in self.topics(profile.terms[major].tolist())
            if self._index.topical[topic.term] or self._index.is_field(topic.term)
        ]
        return sorted(topics, key=lambda topic: (-len(topic.positions), self._rank(topic.term)))

    def left_out(self, text: str) -> list[Topic]:
        """The major topics that the text neither has a word of, nor covers with other words."""
        if text not in self._left_out:
            named = set[int]().union(*map(self._named, self._keys(text)))
            unnamed = [topic for topic in self._major_topics if topic.term not in named]
            reached = self.reach(text) if unnamed else set()
            self._left_out[text] = [
                t for t in unnamed if 2 * len(t.positions & reached) <= len(t.positions)
            ]
        return self._left_out[text]

    def _named(self, key: KeyWord) -> list[int]:
        if key not in self._names:
            # A frame word names no field, but a text that has it does not lack it.
            fields = () if key.frame else self._index.lists(key.term).holding.get(key.term, ())
            self._names[key] = self._index.known([key.term, *fields])
        return self._names[key]

    def reach(self, text: str) -> set[int]:
        """The arguments with a telling, concrete word of the text."""
        if text not in self._reaches:
            terms = {n for key in self._keys(text) if key.concrete for n in self._related(key)}
            self._reaches[text] = self._union(_telling(self.topics(terms)))
        return self._reaches[text]

    def is_main(self, topic: Topic) -> bool:
        """Whether it is the largest topic, and not just the subject of the whole parent."""
        if len(topic.positions) < len(self._major_topics[0].positions):
            return False
        parent = self._index.tree.by_key.get(self.cluster.parent or "")
        return not parent or self._score(topic, parent) < self._score(topic, self.cluster)

    def _score(self, topic: Topic, cluster: Cluster) -> float:
        level = self._index.level(cluster.level)
        places, scores = level.scores(topic.term)
        return float(scores[places == level.place[cluster.key]].sum())

    def _rank(self, term: int) -> tuple[bool, str]:
        return self._index.is_field(term), self._index.terms[term]

    def words_for(self, topic: Topic) -> tuple[Sequence[str], set[int]]:
        """The topic in the arguments' own words, and the arguments that use one of them."""
        if topic.term not in self._words:
            terms = [topic.term]
            if self._index.is_field(topic.term):
                field = self._index.terms[topic.term]
                terms = self._index.known(self._index.lists(field).members[field])
            parts = self.topics(terms)
            words: list[str] = []
            covered: set[int] = set()
            while len(words) < _WORDS_FOR_A_FIELD and covered != topic.positions:
                part = max(parts, key=lambda part: len(part.positions - covered))
                words.append(name_of(self._index, self.cluster, part, in_all=True))
                covered |= part.positions
            self._words[topic.term] = words, covered
        return self._words[topic.term]
