"""What one cluster's arguments say of a label's words."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from labeltui.evidence.axes import Topic, name_of, topics_of
from labeltui.evidence.index import TermIndex
from labeltui.evidence.lexicon import fields
from labeltui.evidence.phrases import Key
from labeltui.model.tree import Cluster

TELLING_LIFT = 1.5


class Use(NamedTuple):
    key: Key
    positions: set[int]
    telling: bool


class Evidence:
    def __init__(self, index: TermIndex, cluster: Cluster) -> None:
        self.cluster = cluster
        self._index = index
        self._profile = index.profile(cluster.key)

    @cached_property
    def topics(self) -> list[Topic]:
        return topics_of(self._index, self.cluster)

    def name(self, topic: Topic) -> str:
        return name_of(self._index, self.cluster, topic.term, topic.positions)

    def _terms(self, key: Key) -> list[int]:
        return self._index.relatives(key.term) + self._index.known(
            fields().named_by.get(key.term, ())
        )

    def use(self, key: Key) -> Use:
        terms = self._terms(key)
        positions = set().union(*map(self._profile.positions, terms))
        lift = self._index.lift(
            len(positions), self.cluster.size, int(self._index.frequency[terms].sum())
        )
        return Use(key, positions, bool(lift >= TELLING_LIFT))

    def rival(self, keys: Sequence[Key], ratio: float) -> Cluster | None:
        level = self._index.level(self.cluster.level)
        fit = np.zeros(len(level.clusters))
        for key in keys:
            for term in self._terms(key):
                places, counts = level.counts(term)
                fit[places] += (
                    counts
                    / (level.sizes[places] + 5)
                    * np.log(self._index.size / self._index.frequency[term])
                )
        best = int(fit.argmax())
        return (
            level.clusters[best] if fit[best] > ratio * fit[level.place[self.cluster.key]] else None
        )
