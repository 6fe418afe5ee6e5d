"""Finds axes: topics shared by many of a cluster's arguments."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from labeltui.evidence.index import TermIndex, Topic, index_of
from labeltui.evidence.terms import PIECE, words_of
from labeltui.evidence.word import Word, fold
from labeltui.model.tree import Axis, Cluster, Tree

MOST_AXES = 4
LEAST_SHARE = 0.06
LEAST_LIFT = 2.0

_CANDIDATES = 24
_TEXTS_FOR_A_NAME = 5


def find_axes(tree: Tree) -> dict[str, list[Axis]]:
    """Up to four axes for each cluster, the largest first, by cluster key."""
    index = index_of(tree)
    return {
        cluster.key: [
            Axis(name_of(index, cluster, topic), sorted(topic.positions))
            for topic in topics_of(index, cluster)
        ]
        for cluster in tree.clusters
    }


def topics_of(index: TermIndex, cluster: Cluster) -> list[Topic]:
    """Pick topics greedily, by newly covered arguments times the log of the lift."""
    profile = index.profile(cluster.key)
    least = max(2, LEAST_SHARE * cluster.size)
    rows = np.flatnonzero(
        (profile.counts >= least) & (profile.lifts >= LEAST_LIFT) & index.topical[profile.terms]
    )
    strength = profile.counts[rows] * np.log(profile.lifts[rows])
    # Ties go by spelling, since the numbers of terms depend on the order of the source file.
    spellings = [index.terms[term] for term in profile.terms[rows].tolist()]
    ranked = sorted(zip((-strength).tolist(), spellings, rows.tolist(), strict=True))
    candidates = (profile.topic(row) for _, _, row in ranked[:_CANDIDATES])
    # Each with the arguments that it would newly cover.
    left = [(topic, topic.positions) for topic in candidates]
    topics: list[Topic] = []
    while left and len(topics) < MOST_AXES:
        best, _ = max(left, key=lambda pair: len(pair[1]) * math.log(pair[0].lift))
        topics.append(best)
        rests = ((topic, new - best.positions) for topic, new in left)
        left = [(t, new) for t, new in rests if len(new) >= max(least, len(t.positions) / 3)]
    return sorted(topics, key=lambda topic: -len(topic.positions))


def name_of(index: TermIndex, cluster: Cluster, topic: Topic, *, in_all: bool = False) -> str:
    """The term as the arguments write it: the whole expression, if they mostly agree on one.

    `in_all` is for a sentence that counts the name: every argument must then have the expression.
    """
    members = index.tree.by_key[cluster.key].members
    sample = sorted(topic.positions)[:_TEXTS_FOR_A_NAME]
    texts = [index.tree.arguments[members[position]] for position in sample]
    uses = [_forms(text, index.terms[topic.term], index.stems) for text in texts]
    longer = [form for forms in uses for form in forms[1:]]
    agreed = [form for form in longer if longer.count(form) >= max(2, 0.6 * len(texts))]
    if in_all and agreed:
        counted = [fold(index.tree.arguments[members[position]]) for position in topic.positions]
        agreed = [form for form in dict.fromkeys(agreed) if all(form in text for text in counted)]
    words = [forms[0] for forms in uses]
    return _as_written(max(agreed, key=len) if agreed else max(words, key=words.count), texts)


def _forms(text: str, term: str, language: str) -> list[str]:
    """At the term's first use: the word itself, then the longer expressions that it is part of."""
    folded, pieces = _pieces(text)
    for place, piece in enumerate(pieces):
        words = words_of(piece, language)
        for at, word in enumerate(words):
            if word.term != term:
                continue
            if piece[0] >= "\u3005":
                return _compounds(piece, words, at)
            pairs = pairwise(pieces[max(place - 1, 0) : place + 2])
            both = (" ".join(pair) for pair in pairs if all(words_of(p, language) for p in pair))
            return [piece, *filter(folded.__contains__, both)]
    return [term]


@lru_cache(maxsize=64)
def _pieces(text: str) -> tuple[str, list[str]]:
    """A cluster's topics are mostly named from the same few texts."""
    folded = fold(text)
    return folded, PIECE.findall(folded)


def _compounds(piece: str, words: Sequence[Word], at: int) -> list[str]:
    """The word, then each run of nouns and affixes around it: 高齢, 高齢者, 高齢者支援."""
    first = last = at
    while first and words[first - 1].end == words[first].start:
        first -= 1
    while words[last + 1 :] and words[last].end == words[last + 1].start:
        last += 1
    starts, ends = words[first : at + 1][::-1], words[at : last + 1]
    return [piece[left.start : right.end] for left in starts for right in ends]


def _as_written(name: str, texts: Sequence[str]) -> str:
    """Restore capitals if the name always has them, as "GP" does."""
    if any(name in text for text in texts):
        return name
    for text in texts:
        if (at := text.lower().find(name)) >= 0 and fold(text[at : at + len(name)]) == name:
            return text[at : at + len(name)]
    return name
