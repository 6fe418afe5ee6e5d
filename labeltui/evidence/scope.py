"""Choosing which of a cluster's arguments a rater is shown."""

from collections import defaultdict
from random import Random

from labeltui.model.errors import UserError
from labeltui.model.ids import digest
from labeltui.model.tree import Cluster, Tree
from labeltui.text.catalogue import listed, t

SCOPES = ("all", "random", "representative")
DEFAULT_COUNTS = {"random": 10, "representative": 3}


def choose_arguments(
    tree: Tree, cluster: Cluster, scope: str, count: int | None = None, seed: object = 0
) -> list[int]:
    """The sorted positions to show. The cluster and seed fix them, in any study."""
    if scope not in SCOPES:
        raise UserError(
            t("There is no scope called {name}.", name=scope),
            t("The scopes are: {names}.", names=listed(SCOPES)),
        )
    count = cluster.size if scope == "all" else count or DEFAULT_COUNTS[scope]
    if count >= cluster.size:
        return list(range(cluster.size))
    if scope == "random":
        return sorted(_shuffled(cluster, seed)[:count])
    return sorted(_representative(tree, cluster, count))


def sample_across_children(tree: Tree, cluster: Cluster, count: int, seed: object = 0) -> list[int]:
    """`count` positions: one from each child cluster first, the rest in proportion to size.

    A smaller count gives a subset of a larger one.
    """
    child_of = {m: child.key for child in tree.children(cluster.key) for m in child.members}
    groups: dict[str | None, list[int]] = defaultdict(list)
    for position in _shuffled(cluster, seed):
        groups[child_of.get(cluster.members[position])].append(position)
    turns = sorted(
        (rank / len(group), -len(group), position)
        for group in groups.values()
        for rank, position in enumerate(group)
    )
    return sorted(position for _, _, position in turns[:count])


def _shuffled(cluster: Cluster, seed: object) -> list[int]:
    return Random(digest(cluster.key, seed)).sample(range(cluster.size), cluster.size)


def _representative(tree: Tree, cluster: Cluster, count: int) -> list[int]:
    """The most typical argument of each axis in turn, and one outlier for every two of those.

    Typical arguments alone would make a label look too good.
    """
    from labeltui.evidence.axes import topics_of
    from labeltui.evidence.index import index_of

    index = index_of(tree)
    profile = index.profile(cluster.key)
    shared = profile.argument_means((profile.counts - 1.0) * (profile.lifts > 1)).tolist()
    ranked = sorted(range(cluster.size), key=lambda position: -shared[position])
    outliers = (count + 1) // 3
    chosen = ranked[cluster.size - outliers :]
    groups = [topic.positions for topic in topics_of(index, cluster)] or [set(ranked)]
    for turn in range(count - outliers):
        taken = set(chosen)
        free = [position for position in ranked if position not in taken]
        chosen.append(next((p for p in free if p in groups[turn % len(groups)]), free[0]))
    return chosen
