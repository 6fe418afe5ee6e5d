"""An imported tree with a log of changes laid over it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from labeltui.model.change import ON_ARGUMENTS, RESHAPING, Change, ChangeAction
from labeltui.model.ids import digest
from labeltui.model.tree import Cluster, ClusterDraft, Label, Tree, build_tree


class CorrectedTree:
    """Arguments keep their indexes and clusters their keys, so what is known of them still holds.

    A change that no longer fits, such as a merge of clusters that an undo has parted, is skipped.
    """

    def __init__(self, imported: Tree, changes: Sequence[Change] = ()) -> None:
        self.imported = imported
        self.changes: list[Change] = []
        """Those that were not skipped."""
        self.withheld: set[int] = set()
        self.redacted: dict[int, str] = {}
        self.kept: set[str] = set()
        """The imported texts that were marked fine as they are."""
        self.mixed: dict[str, Change] = {}
        self.merged: dict[str, str] = {}
        """By cluster, the one that it became part of."""
        self._copies: dict[str, list[int]] = {}
        self._copies = self.indexes_of({c.was for c in changes if c.action in ON_ARGUMENTS})
        self._first_homes = self._homes_of({*chain.from_iterable(self._copies.values())})
        self._homes = dict(self._first_homes)
        for change in changes:
            if self._take(change):
                self.changes.append(change)

    def indexes_of(self, texts: Collection[str]) -> dict[str, list[int]]:
        found, unknown = defaultdict(list), set(texts).difference(self._copies)
        for index, text in enumerate(self.imported.arguments if unknown else ()):
            if text in unknown:
                found[text].append(index)
        return {text: self._copies[text] for text in texts if text in self._copies} | found

    def _homes_of(self, indexes: set[int]) -> dict[int, set[str]]:
        """The lowest of the imported clusters that hold each argument."""
        homes: dict[int, set[str]] = {index: set() for index in indexes}
        for cluster in self.imported.clusters if indexes else ():
            for index in indexes.intersection(cluster.members):
                homes[index] = homes[index] - {cluster.parent} | {cluster.key}
        return homes

    def _take(self, change: Change) -> bool:
        copies = self._copies.get(change.was, ())
        match change.action:
            case ChangeAction.WITHHOLD:
                self.withheld.update(copies)
            case ChangeAction.REDACT:
                self.redacted |= dict.fromkeys(copies, change.text)
            case ChangeAction.KEEP:
                self.kept.add(change.was)
            case ChangeAction.MOVE:
                return sum(self._move(index, change) for index in copies) > 0
            case ChangeAction.MERGE:
                if not self.are_siblings(change.source, change.cluster):
                    return False
                self.merged[self.heir(change.source)] = self.heir(change.cluster)
            case ChangeAction.MIXED:
                self.mixed[change.cluster] = change
        return True

    def _move(self, index: int, change: Change) -> bool:
        homes, source = self._homes[index], self.heir(change.source)
        leaving = {home for home in homes if not source or source in self.path(home)}
        if leaving:
            self._homes[index] = homes - leaving | {change.cluster}
        return bool(leaving)

    def heir(self, key: str) -> str:
        """The cluster itself, or the one that it is now part of."""
        return self.heir(self.merged[key]) if key in self.merged else key

    def path(self, key: str) -> list[str]:
        """From the top level down to the cluster's heir."""
        parent = self.imported.by_key[key := self.heir(key)].parent
        return [*(self.path(parent) if parent else ()), key]

    def are_siblings(self, one: str, other: str) -> bool:
        first, second = self.path(one), self.path(other)
        return first[:-1] == second[:-1] and first != second

    def _seats(self, homes: Collection[str]) -> list[str]:
        keys = {key for home in homes for key in self.path(home)}
        return sorted(keys, key=lambda key: (self.imported.by_key[key].level, key))

    def seats(self, indexes: Collection[int]) -> dict[int, list[str]]:
        """The clusters that hold each argument now, top level first, or would if not withheld."""
        homes = self._homes_of(set(indexes) - self._homes.keys()) | self._homes
        return {index: self._seats(homes[index]) for index in indexes}

    @cached_property
    def moved(self) -> Mapping[int, Sequence[str]]:
        """For each argument that moves have left somewhere else, the clusters that it was in."""
        first = {index: self._seats(homes) for index, homes in self._first_homes.items()}
        return {i: was for i, was in first.items() if was != self._seats(self._homes[i])}

    @cached_property
    def parts(self) -> Mapping[str, Sequence[str]]:
        """By cluster, those that were merged into it."""
        parts = defaultdict(list)
        for key in self.merged:
            parts[self.heir(key)].append(key)
        return dict(parts)

    @cached_property
    def _arrivals(self) -> Mapping[str, Sequence[int]]:
        arrivals = defaultdict(list)
        for index, seats in self.seats(sorted(self.moved)).items():
            for key in seats:
                arrivals[key].append(index)
        return dict(arrivals)

    def ever_in(self, key: str) -> Cluster:
        """The imported cluster, with those that have joined it at the end. Positions hold."""
        cluster = self.imported.by_key[key]
        parts = (self.imported.by_key[part].members for part in self.parts.get(key, ()))
        if not (joined := [*chain(*parts, self._arrivals.get(key, ()))]):
            return cluster
        return replace(cluster, members=list(dict.fromkeys(chain(cluster.members, joined))))

    def _clusters(self) -> Iterator[Cluster]:
        gone = self.withheld.union(self.moved)
        for key in (c.key for c in self.imported.clusters if c.key not in self.merged):
            cluster = self.ever_in(key)
            members = cluster.members
            if not gone.isdisjoint(members):
                left = self.withheld | gone.difference(self._arrivals.get(key, ()))
                members = [index for index in members if index not in left]
            if members:
                parent = cluster.parent and self.heir(cluster.parent)
                yield replace(cluster, members=members, parent=parent)

    @cached_property
    def tree(self) -> Tree:
        """Without the clusters that are empty. A withheld argument is in no cluster."""
        if not (steps := [change.id for change in self.changes if change.action in RESHAPING]):
            return self.imported
        texts = self.imported.arguments
        if self.redacted:
            texts = [self.redacted.get(index, text) for index, text in enumerate(texts)]
        tree_id, clusters = digest(self.imported.id, *steps), tuple(self._clusters())
        return replace(self.imported, id=tree_id, arguments=texts, clusters=clusters)

    def as_read(self, ids: Mapping[str, str]) -> tuple[str, dict[str, str]]:
        """The id that the tree has once written and read again, and each cluster's key there."""
        if (tree := self.tree) is self.imported:
            return tree.id, {key: key for key in tree.by_key}
        drafts = (
            ClusterDraft(ids[c.key], c.level, c.parent and ids[c.parent], c.members)
            for c in tree.clusters
        )
        read = build_tree(tree.arguments, drafts)
        keys = {cluster.id: cluster.key for cluster in read.clusters}
        return read.id, {key: keys[ids[key]] for key in tree.by_key}

    def for_readers(self, key: str, label: Label) -> Label:
        """A label with the sentence that says its cluster is mixed."""
        return with_sentence(label, self.mixed[key].text) if key in self.mixed else label


def with_sentence(label: Label, sentence: str) -> Label:
    if sentence in label.description:
        return label
    gap = " " * (label.description[-1:].isascii() and bool(label.description))
    return label._replace(description=label.description + gap + sentence)
