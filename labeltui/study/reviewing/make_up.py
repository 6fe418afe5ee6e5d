"""What a cluster is made of, and which labels stand nearest to its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.rater import Rater
from labeltui.model.tree import Cluster, Label, Tree
from labeltui.study.core import Study, judged_topics
from labeltui.text.resemblance import Resemblance, most_typical

# Positions follow the texts' hashes, so the first few are as good as a random sample.
_CANDIDATES = 16
# Two arguments often share a word by chance.
_FEWEST_WITH_A_WORD = 3


class PartKind(Enum):
    CHILDREN = auto()
    JUDGED_TOPICS = auto()
    COUNTED_TOPICS = auto()


@dataclass(frozen=True, eq=False)
class Part:
    """A child cluster or a topic. Its texts are read only when they are asked for."""

    tree: Tree
    whole: Cluster
    size: int
    names: Sequence[str]
    """A topic's name, or a child's distinct labels."""
    child: Cluster | None = None
    cites: Sequence[int] = ()

    @cached_property
    def name(self) -> str:
        """The choice depends on the wordings alone, so it ties no label to an arm."""
        return self.names[most_typical(self.names)] if self.names else ""

    @cached_property
    def positions(self) -> Sequence[int]:
        """Of its arguments, in the whole cluster."""
        if self.child is None:
            return self.cites
        own = set(self.child.members)
        return [position for position, index in enumerate(self.whole.members) if index in own]

    @cached_property
    def examples(self) -> list[str]:
        """A few of its arguments."""
        if self.child:
            return [self.tree.arguments[index] for index in self.child.members[:_CANDIDATES]]
        return [self.tree.arguments[self.whole.members[p]] for p in self.cites[:_CANDIDATES]]


class MakeUp(NamedTuple):
    kind: PartKind
    parts: list[Part]
    """The largest first. Topics may overlap."""
    among: int
    """How many arguments the sizes are out of. A judge may have read only some."""

    def typical(self, count: int) -> list[str]:
        """For each of the first parts an argument, where possible one that no earlier part has."""
        chosen: list[str] = []
        for part in self.parts[:count]:
            texts = [text for text in part.examples if text not in chosen] or part.examples
            chosen.append(texts[most_typical(texts)] if texts else "")
        return chosen


def make_up_of(
    study: Study, lineup: Lineup, subject: Subject, reviewer: Rater, *, is_test: bool = False
) -> MakeUp:
    """Its children, or else a judge's topics if the reviewer may see them, or else common words.

    A review that `is_test` of a judge must not start from that judge's view of the cluster.
    """
    tree, cluster, size_of = lineup.tree, subject.cluster, lineup.arms[0].size_of
    assert cluster
    if len(children := tree.children(cluster.key)) > 1:
        parts = [
            Part(tree, cluster, size_of(child), _labels_of(lineup, child), child)
            for child in sorted(children, key=lambda child: (-size_of(child), child.key))
        ]
        return MakeUp(PartKind.CHILDREN, parts, size_of(cluster))
    judged = None if is_test else judged_topics(study, subject, reviewer)
    axes = judged.axes if judged else study.axes(tree, subject)
    parts = [Part(tree, cluster, len(a.positions), [a.word], cites=a.positions) for a in axes]
    if judged:
        return MakeUp(PartKind.JUDGED_TOPICS, parts, judged.among or cluster.size)
    common = [part for part in parts if part.size >= _FEWEST_WITH_A_WORD]
    return MakeUp(PartKind.COUNTED_TOPICS, common, cluster.size)


def _labels_of(lineup: Lineup, cluster: Cluster) -> list[str]:
    return sorted({arm.labels[cluster.key].text for arm in lineup.arms} - {""})


@lru_cache(maxsize=32)
def _resemblances(family: tuple[Label, ...]) -> tuple[Resemblance, Resemblance]:
    texts, descriptions = zip(*family, strict=True)
    return Resemblance(texts), Resemblance(descriptions)


def siblings_by_likeness(tree: Tree, entry: Entry) -> list[str]:
    """The labels of an entry's siblings, the one that shares most words with it first."""
    assert entry.subject.cluster
    keys = [cluster.key for cluster in tree.children(entry.subject.cluster.parent)]
    family, own = tuple(entry.arm.labels[key] for key in keys), keys.index(entry.subject.key)
    texts, descriptions = _resemblances(family)

    def likeness(other: int) -> tuple[bool, float]:
        is_twin = family[other].text == entry.label.text
        return is_twin, 2 * texts.between(own, other) + descriptions.between(own, other)

    others = (index for index in range(len(family)) if index != own)
    return [family[index].text for index in sorted(others, key=likeness, reverse=True)]
