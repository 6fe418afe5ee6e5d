"""Trees and arms. Once stored, their arguments and labels never change."""

import json
import struct
import sys
from array import array
from collections.abc import Iterator, Mapping, Sequence
from typing import overload

from labeltui.model.ids import now
from labeltui.model.tree import Arm, Axis, Cluster, Label, Origin, Tree
from labeltui.store.database import Database
from labeltui.text.safe import to_json


class _StoredArguments(Sequence[str]):
    """Reads a text when it is asked for, so that a large study opens as fast as a small one."""

    def __init__(self, database: Database, tree: str, size: int) -> None:
        self._database = database
        self._tree = tree
        self._size = size
        self._all: list[str] | None = None

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[str]:
        return iter(self._everything())

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        if self._all is not None or isinstance(index, slice):
            return self._everything()[index]
        sql = "SELECT text FROM arguments WHERE tree = ? AND number = ?"
        return str(self._database.value(sql, (self._tree, range(self._size)[index])))

    def _everything(self) -> list[str]:
        if self._all is None:
            sql = "SELECT text FROM arguments WHERE tree = ? ORDER BY number"
            self._all = [text for (text,) in self._database.query(sql, (self._tree,))]
        return self._all


class Trees:
    def __init__(self, database: Database) -> None:
        self._database = database

    def ids(self) -> list[str]:
        return [id_ for (id_,) in self._database.query("SELECT id FROM trees ORDER BY at, id")]

    def add(
        self,
        tree: Tree,
        axes: Mapping[str, Sequence[Axis]],
        corpus: tuple[int, bytes] | None = None,
    ) -> None:
        """`corpus` is the version and bytes of its terms, which only save reading them again."""
        with self._database.writing():
            if tree.id in self.ids():
                return
            if corpus:
                self._database.write("INSERT INTO corpora VALUES (?, ?, ?)", (tree.id, *corpus))
            size = len(tree.arguments)
            row = tree.id, now(), tree.question, tree.intro, size
            arguments = {"number": range(size), "tree": [tree.id] * size, "text": tree.arguments}
            clusters = (
                (tree.id, c.key, rank, c.id, c.level, c.parent, _pack(c), to_json(axes[c.key]))
                for rank, c in enumerate(tree.clusters)
            )
            self._database.write("INSERT INTO trees VALUES (?, ?, ?, ?, ?)", row)
            self._database.insert("arguments", arguments)
            self._database.write_many(
                "INSERT INTO clusters VALUES (?, ?, ?, ?, ?, ?, ?, ?)", clusters
            )

    def get(self, tree_id: str) -> Tree:
        sql = "SELECT question, intro, size FROM trees WHERE id = ?"
        ((question, intro, size),) = self._database.query(sql, (tree_id,))
        sql = "SELECT key, id, level, parent, members FROM clusters WHERE tree = ? ORDER BY rank"
        rows = self._database.query(sql, (tree_id,))
        clusters = tuple(
            Cluster(key, id_, level, up, _unpack(data)) for key, id_, level, up, data in rows
        )
        arguments = _StoredArguments(self._database, tree_id, size)
        return Tree(tree_id, arguments, clusters, question, intro)

    def corpus(self, tree_id: str, version: int) -> bytes | None:
        sql = "SELECT packed FROM corpora WHERE tree = ? AND version = ?"
        packed: bytes | None = self._database.value(sql, (tree_id, version))
        return packed

    def axes(self, tree_id: str, cluster_key: str) -> list[Axis]:
        sql = "SELECT axes FROM clusters WHERE tree = ? AND key = ?"
        with self._database.decoding():
            stored = json.loads(self._database.value(sql, (tree_id, cluster_key)))
        return [Axis(word, positions) for word, positions in stored]


def _pack(cluster: Cluster) -> bytes:
    return struct.pack(f"<{cluster.size}I", *cluster.members)


def _unpack(members: bytes) -> Sequence[int]:
    """An array, since an object for each member would slow the opening of a large study."""
    numbers = array("I", members)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


class Arms:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._labels: dict[str, tuple[dict[str, Label], dict[str, str]]] = {}

    def add(self, arm: Arm) -> None:
        labels = ((arm.id, key, arm.cluster_ids[key], *label) for key, label in arm.labels.items())
        with self._database.writing():
            row = arm.id, now(), arm.name, arm.tree, arm.origin, arm.source, to_json(arm.made)
            self._database.write("INSERT INTO arms VALUES (?, ?, ?, ?, ?, ?, ?, 0)", row)
            self._database.write_many("INSERT INTO labels VALUES (?, ?, ?, ?, ?)", labels)

    def all(self) -> list[Arm]:
        """Oldest first, retired ones included."""
        sql = "SELECT id, name, tree, origin, source, made, retired FROM arms ORDER BY at, id"
        return [
            Arm(id_, name, tree, *self._of(id_), Origin(origin), source, json.loads(made), off == 1)
            for id_, name, tree, origin, source, made, off in self._database.query(sql)
        ]

    def update(self, arm_id: str, *, name: str, retired: bool) -> None:
        sql = "UPDATE arms SET name = ?, retired = ? WHERE id = ?"
        self._database.write(sql, (name, retired, arm_id))

    def describe(self, arm_id: str, made: Mapping[str, object]) -> None:
        self._database.write("UPDATE arms SET made = ? WHERE id = ?", (to_json(made), arm_id))

    def _of(self, arm_id: str) -> tuple[dict[str, Label], dict[str, str]]:
        if arm_id not in self._labels:
            sql = "SELECT cluster, cluster_id, text, description FROM labels WHERE arm = ?"
            rows = self._database.query(sql, (arm_id,))
            self._labels[arm_id] = (
                {key: Label(text, description) for key, _, text, description in rows},
                {key: cluster_id for key, cluster_id, _, _ in rows},
            )
        return self._labels[arm_id]
