"""Axes: the topics that a sizeable share of a cluster's arguments speak of."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from labeltui.evidence.index import TermIndex, index_of
from labeltui.evidence.terms import SUFFIXES, WORD, fold, is_japanese, terms_of
from labeltui.model.tree import Axis, Cluster, Tree

MOST_AXES = 4
LEAST_SHARE = 0.06
LEAST_LIFT = 2.0

_CANDIDATES = 24
_TEXTS_FOR_A_NAME = 6
_OKURIGANA = re.compile("[てりみしきけえいげれ](?=[のがをにはでとやも、。\u30a1-\u9fff]|$)")


class Topic(NamedTuple):
    """An axis before it is given a readable name."""

    term: int
    positions: set[int]
    lift: float


def find_axes(tree: Tree) -> dict[str, list[Axis]]:
    """Up to four axes for each cluster, the largest first, by cluster key."""
    index = index_of(tree)
    return {
        cluster.key: [
            Axis(name_of(index, cluster, topic.term, topic.positions), sorted(topic.positions))
            for topic in topics_of(index, cluster)
        ]
        for cluster in tree.clusters
    }


def topics_of(index: TermIndex, cluster: Cluster) -> list[Topic]:
    """Picked one by one, by the arguments that each newly covers times the log of its lift."""
    profile = index.profile(cluster.key)
    least = max(2, LEAST_SHARE * cluster.size)
    rows = np.flatnonzero(
        (profile.counts >= least) & (profile.lifts >= LEAST_LIFT) & index.topical[profile.terms]
    )
    found = zip(
        *(a[rows].tolist() for a in (profile.terms, profile.counts, profile.lifts)), strict=True
    )
    # Ties go by spelling, since the numbers of terms depend on the order of the source file.
    ranked = sorted(found, key=lambda row: (-row[1] * math.log(row[2]), index.terms[row[0]]))
    left = [Topic(term, profile.positions(term), lift) for term, _, lift in ranked[:_CANDIDATES]]
    topics: list[Topic] = []
    covered: set[int] = set()
    while left and len(topics) < MOST_AXES:
        best = max(left, key=lambda topic: len(topic.positions - covered) * math.log(topic.lift))
        topics.append(best)
        covered |= best.positions
        left = [t for t in left if len(t.positions - covered) >= max(least, len(t.positions) / 3)]
    return sorted(topics, key=lambda topic: -len(topic.positions))


def name_of(index: TermIndex, cluster: Cluster, term: int, positions: set[int]) -> str:
    """The term as the arguments write it: the whole expression, if they mostly agree on one."""
    stem = index.terms[term]
    members = index.tree.by_key[cluster.key].members
    texts = [index.tree.arguments[members[p]] for p in sorted(positions)[:_TEXTS_FOR_A_NAME]]
    words: Counter[str] = Counter()
    expressions: Counter[str] = Counter()
    for text in texts:
        for word, *longer in _forms(fold(text), stem):
            words[word] += 1
            expressions.update(longer)
            break
    agreed = [form for form, n in expressions.items() if n >= max(2, 0.6 * len(texts))]
    name = max(agreed, key=len) if agreed else max(words, key=words.__getitem__)
    return _as_written(name, texts)


def _forms(text: str, stem: str) -> Iterator[Sequence[str]]:
    """For each use of a stem: the word itself, then the longer expressions that it is part of."""
    matches = list(WORD.finditer(text))
    for place, match in enumerate(matches):
        word = match.group()
        if stem not in terms_of(word):
            continue
        forms = [word]
        if is_japanese(word) and stem in word and not "\u30a1" <= word[0] <= "\u30ff":
            ending = _OKURIGANA.match(text, match.end()) if word.endswith(stem) else None
            forms = [stem, word + (ending.group() if ending else "")]
            following = word.partition(stem)[2][:1]
            if following in SUFFIXES and stem + following != word:
                forms.append(stem + following)
        for other in matches[max(place - 1, 0) : place + 2]:
            first, last = sorted((match, other), key=lambda m: m.start())
            joined = other is not match and text[first.end() : last.start()] in ("", " ", "-")
            if joined and terms_of(other.group()):
                forms.append(text[first.start() : last.end()])
        yield forms


def _as_written(name: str, texts: Sequence[str]) -> str:
    """With its capitals, if it never appears without them: GP, but not a sentence's first word."""
    if any(name in text for text in texts):
        return name
    for text in texts:
        if (at := text.lower().find(name)) >= 0 and fold(text[at : at + len(name)]) == name:
            return text[at : at + len(name)]
    return name
