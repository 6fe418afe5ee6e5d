"""The arms of one tree, side by side."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from labeltui.model.ids import digest
from labeltui.model.tree import Arm, Cluster, Label, Tree

MAX_ARMS = 8


@dataclass(frozen=True, slots=True)
class Subject:
    """What a label is for: one cluster, or a whole level for a label set."""

    key: str
    level: int
    cluster: Cluster | None

    @property
    def is_set(self) -> bool:
        return self.cluster is None


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """One arm's label for one subject. A label set reads as one label a line."""

    arm: Arm
    subject: Subject
    label: Label
    wording: str
    """The id of the label and description. Verdicts hold for every arm that has this wording."""
    context: str = ""
    """The id of the sibling labels. Verdicts on sibling criteria hold only where it matches too."""
    family: tuple[str, ...] = field(default=(), repr=False)
    """The label among its siblings; for a label set, its labels."""

    @property
    def cluster_id(self) -> str | None:
        return None if self.subject.is_set else self.arm.cluster_ids[self.subject.key]

    @property
    def size(self) -> int:
        """How many arguments the cluster has by its source; 0 for a label set."""
        return self.arm.size_of(self.subject.cluster) if self.subject.cluster else 0

    @property
    def siblings(self) -> list[str]:
        others = list(self.family)
        if not self.subject.is_set:
            others.remove(self.label.text)
        return others


class Lineup:
    """A tree with some of its arms. Entries are made when first asked for."""

    def __init__(self, tree: Tree, arms: Iterable[Arm]) -> None:
        self.tree = tree
        self.arms = tuple(arms)
        self._entries: dict[str, tuple[Entry, ...]] = {}
        self._families: dict[tuple[str, str | None], tuple[str, tuple[str, ...]]] = {}

    @cached_property
    def subjects(self) -> Mapping[str, Subject]:
        """Every cluster, then the label set of every level, by key."""
        subjects = [Subject(cluster.key, cluster.level, cluster) for cluster in self.tree.clusters]
        for level, clusters in self.tree.levels.items():
            key = digest("set", *sorted(cluster.key for cluster in clusters))
            subjects.append(Subject(key, level, None))
        return {subject.key: subject for subject in subjects}

    def clusters(self, level: int | None = None) -> list[Subject]:
        return [s for s in self.subjects.values() if s.cluster and level in (None, s.level)]

    def label_set(self, level: int | None = None) -> Subject:
        return next(s for s in self.subjects.values() if s.is_set and level in (None, s.level))

    def entries(self, subject: Subject) -> Sequence[Entry]:
        """One for each arm, in the order of `arms`."""
        if subject.key not in self._entries:
            self._entries[subject.key] = tuple(self._entry(arm, subject) for arm in self.arms)
        return self._entries[subject.key]

    def entry(self, subject: Subject, arm: Arm) -> Entry:
        """The entry of any arm of the tree, even one that has been retired."""
        own = (entry for entry in self.entries(subject) if entry.arm.id == arm.id)
        return next(own, None) or self._entry(arm, subject)

    def distinct(self, subject: Subject) -> list[list[Entry]]:
        groups: dict[str, list[Entry]] = {}
        for entry in self.entries(subject):
            groups.setdefault(entry.wording, []).append(entry)
        return list(groups.values())

    def differs(self, subject: Subject) -> bool:
        """Whether the arms label a cluster in more than one way."""
        return len({arm.labels[subject.key] for arm in self.arms}) > 1

    def _entry(self, arm: Arm, subject: Subject) -> Entry:
        if subject.cluster is None:
            texts = {c.key: arm.labels[c.key].text for c in self.tree.levels[subject.level]}
            wording = digest(*(key + texts[key] for key in sorted(texts)))
            labels = tuple(texts.values())
            return Entry(arm, subject, Label("\n".join(labels)), wording, family=labels)
        label = arm.labels[subject.key]
        parent = subject.cluster.parent
        if (arm.id, parent) not in self._families:
            labels = tuple(arm.labels[cluster.key].text for cluster in self.tree.children(parent))
            self._families[arm.id, parent] = digest(*sorted(labels)), labels
        context, family = self._families[arm.id, parent]
        return Entry(arm, subject, label, label.wording, context, family)
