"""Trees, their clusters, and the arms that label them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from hashlib import blake2b
from itertools import chain
from typing import Any, NamedTuple

from labeltui.model.ids import digest

FAILED_LABEL = "エラーでラベル名が取得できませんでした"
"""What kouchou-ai writes in place of a label that its model failed to give."""


@dataclass(frozen=True, slots=True)
class Cluster:
    key: str
    """Made from the level and the members' texts: the same cluster has the same key anywhere."""
    id: str
    """What the source calls it. Equal ids do not mean equal clusters."""
    level: int
    parent: str | None
    """The parent's key."""
    members: Sequence[int] = field(compare=False, repr=False)
    """Indexes into `Tree.arguments`, in an order that depends only on the texts.

    An argument's *position* in this order is how axes, citations and prompts point at it.
    """

    @property
    def size(self) -> int:
        return len(self.members)


class Axis(NamedTuple):
    word: str
    positions: Sequence[int]


@dataclass(frozen=True, eq=False)
class Tree:
    id: str
    arguments: Sequence[str] = field(repr=False)
    clusters: tuple[Cluster, ...] = field(repr=False)
    """Top level first."""
    question: str = ""
    intro: str = ""

    @cached_property
    def by_key(self) -> Mapping[str, Cluster]:
        return {cluster.key: cluster for cluster in self.clusters}

    @cached_property
    def levels(self) -> Mapping[int, Sequence[Cluster]]:
        levels = defaultdict(list)
        for cluster in self.clusters:
            levels[cluster.level].append(cluster)
        return dict(levels)

    @cached_property
    def _families(self) -> Mapping[str | None, Sequence[Cluster]]:
        families = defaultdict(list)
        for cluster in self.clusters:
            families[cluster.parent].append(cluster)
        return families

    def children(self, parent: str | None) -> Sequence[Cluster]:
        """The clusters right below the one with this key; for None, the top level."""
        return self._families.get(parent, ())

    def top_of(self, cluster: Cluster) -> Cluster:
        return self.top_of(self.by_key[cluster.parent]) if cluster.parent else cluster

    def texts(self, cluster: Cluster) -> list[str]:
        """The cluster's arguments, by position."""
        return [self.arguments[index] for index in cluster.members]

    def content_order(self) -> list[int]:
        """The arguments' indexes in an order that is the same however a file numbered them."""
        deepest_first = sorted(self.clusters, key=lambda cluster: (-cluster.level, cluster.key))
        return list(dict.fromkeys(chain.from_iterable(c.members for c in deepest_first)))


class Label(NamedTuple):
    text: str
    description: str = ""

    @property
    def wording(self) -> str:
        """The id of this label and description."""
        return digest(self.text, self.description)


CLUSTERING_FACTS = ("unclustered", "sizes", "echoes")
REPORT_FACTS = ("overview", "write_back", "columns")


class WriteBack(StrEnum):
    """How corrections get back into a source."""

    FOLDER = "folder"
    SERVER = "server"
    SITE = "site"
    """As a new JSON file, since a page is built from one."""
    COPY = "copy"
    NONE = "none"


class Origin(StrEnum):
    IMPORTED = "imported"
    RELABELLED = "relabelled"
    FIXES = "fixes"


@dataclass(frozen=True, eq=False)
class Arm:
    id: str
    name: str
    tree: str
    labels: Mapping[str, Label] = field(repr=False)
    """By cluster key, for every cluster of the tree."""
    cluster_ids: Mapping[str, str] = field(repr=False)
    """What this arm's source calls each cluster, by cluster key."""
    origin: Origin = Origin.IMPORTED
    source: str = ""
    """The path or URL it was read from; for fixes, the id of the arm that they fix."""
    made: Mapping[str, Any] = field(default_factory=dict)
    """How the labels were written, where known: `model`, and for a relabelled arm `prompt`.

    Also what the source said beyond the tree: see `CLUSTERING_FACTS` and `REPORT_FACTS`. An arm
    that replaced another has its id as `follows`, and as `keys` the cluster keys that changed.
    """
    retired: bool = False

    @property
    def clustering_facts(self) -> dict[str, Any]:
        return {name: self.made[name] for name in CLUSTERING_FACTS if name in self.made}

    @property
    def write_back(self) -> WriteBack | None:
        """None if that was not recorded."""
        return WriteBack(self.made["write_back"]) if "write_back" in self.made else None

    @property
    def unclustered(self) -> int | None:
        """How many of the source's arguments were in no cluster. None if that was not recorded."""
        return self.made.get("unclustered")

    @property
    def echoes(self) -> Sequence[str]:
        """The arguments that only repeat an example in the prompt that extracted them."""
        return list(self.made.get("echoes", ()))

    def size_of(self, cluster: Cluster) -> int:
        """The source's size for a cluster, which is larger if it gave only example members."""
        return int(self.made.get("sizes", {}).get(cluster.key, cluster.size))

    def clustered(self, tree: Tree) -> int:
        """How many of the source's arguments are in some cluster."""
        return sum(self.made.get("sizes", {}).values()) or len(tree.arguments)


def published_arm(arms: Sequence[Arm]) -> Arm | None:
    """Of one source's arms, the one that its readers see. None for arms of several sources."""
    if len({(arm.source, arm.tree) for arm in arms}) != 1:
        return None
    # BERTopic shows these in place of its own names, once they are set.
    return next((arm for arm in arms if arm.name.endswith("-CustomName")), arms[0])


def arm_id(tree: str, labels: Mapping[str, Label]) -> str:
    """The same labels on the same tree are the same arm, wherever they were read from."""
    return digest(tree, *(key + labels[key].wording for key in sorted(labels)))


class ClusterDraft(NamedTuple):
    """A cluster as a source describes it. `parent` is the id of a draft one level up."""

    id: str
    level: int
    parent: str | None
    members: Iterable[int]


def _reading_order(draft: ClusterDraft) -> tuple[int, str]:
    """By level and id, with 2_9 before 2_10."""
    return draft.level, re.sub("[0-9]+", lambda number: number.group().zfill(9), draft.id)


def build_tree(
    arguments: Sequence[str], drafts: Iterable[ClusterDraft], question: str = "", intro: str = ""
) -> Tree:
    """Build a tree. Keys come from membership, so equal clusterings get equal ids in any order."""
    hashes = [
        blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest() for text in arguments
    ]
    keys: dict[tuple[int, str | None], str] = {}
    twins: Counter[str] = Counter()
    clusters = []
    for draft in sorted(drafts, key=_reading_order):
        members = sorted(set(draft.members), key=hashes.__getitem__)
        content = blake2b(b"".join(map(hashes.__getitem__, members))).hexdigest()
        identity = digest(draft.level, content)
        # Where an argument may sit in several clusters, two clusters can hold the same ones.
        key = keys[draft.level, draft.id] = digest(identity, twins[identity])
        twins[identity] += 1
        parent = keys.get((draft.level - 1, draft.parent))
        clusters.append(Cluster(key, draft.id, draft.level, parent, members))
    tree_id = digest(*sorted(f"{cluster.key}<{cluster.parent}" for cluster in clusters))
    return Tree(tree_id, arguments, tuple(clusters), question, intro)
