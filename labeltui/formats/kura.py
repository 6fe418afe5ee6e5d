"""Kura: clusters that list their `chat_ids`, with a file of each chat's summary."""

from collections import defaultdict
from collections.abc import Iterator

from labeltui.formats.clustering import Clustering, Group
from labeltui.formats.list_cells import AS_LIST, parts_of
from labeltui.formats.neighbours import fitting, neighbours, table_beside
from labeltui.formats.places import Location, arm_name, folder_name, stem_of
from labeltui.formats.reader import Source, lacking
from labeltui.formats.table_levels import cluster_in
from labeltui.formats.tables import InputTable
from labeltui.formats.values import identifier
from labeltui.model.source import Output
from labeltui.model.tree import Label
from labeltui.text.catalogue import t

_COLUMNS = ("id", "name", "description", "chat_ids", "parent_id")
COLUMNS = {*_COLUMNS, "chat_id", "summary"} - {"id", "name"}
_STEPS = ("meta_clusters", "dimensionality", "clusters")
"""Each step writes the clusters again. The first two have the levels above."""


def holds_clusters(table: InputTable) -> bool:
    return table.has("id", "name", "chat_ids")


def _holds_summaries(table: InputTable) -> bool:
    return table.has("chat_id", "summary")


def _cluster_tables(source: Source) -> list[InputTable]:
    """The fullest first."""
    found = next(filter(None, (fitting(g, holds_clusters) for g in neighbours(source))), [])
    steps = {step: number for number, step in enumerate(_STEPS)}
    return sorted(found, key=lambda x: (-len(_ids(x)), steps.get(stem_of(x.path), len(steps))))


def _ids(table: InputTable) -> set[str]:
    return {identifier(id_) for _, (id_,) in table.rows("id")}


def has_clusters_beside(source: Source) -> bool:
    is_asked = bool(source.columns.names)
    return _holds_summaries(source.table) and not is_asked and bool(source.derived(_cluster_tables))


def read_summaries(source: Source) -> list[Output]:
    fullest, *others = source.derived(_cluster_tables)
    earlier = [table for table in others if _ids(table) <= _ids(fullest)]
    return [_read(fullest, source.table, earlier)]


def read(source: Source) -> list[Output]:
    if not (summaries := table_beside(source, ("summaries.jsonl",), _holds_summaries)):
        raise lacking(source.path, "Kura", ["summaries.jsonl"])
    return [_read(source.table, summaries, [])]


def _read(clusters: InputTable, summaries: InputTable, earlier: list[InputTable]) -> Output:
    path = clusters.path
    name = folder_name(path) if stem_of(path) in _STEPS else arm_name(path)
    clustering = Clustering(path, "Kura", name)
    clustering.files = [table.path for table in (clusters, summaries, *earlier)]
    clustering.notes += [*clusters.notes, *summaries.notes]
    homes: dict[str, list[Group]] = defaultdict(list)
    unseen: dict[str, Location] = {}
    for where, group, chats in _groups(clustering, clusters):
        for chat in map(identifier, parts_of(chats, AS_LIST, where)):
            homes[chat].append(group)
            unseen[chat] = where
    for where, (cell, text) in summaries.rows("chat_id", "summary"):
        unseen.pop(chat := identifier(cell), None)
        clustering.add_argument(where, text, homes[chat], chat)
    for chat, where in unseen.items():
        name = summaries.path.name
        raise where.error(t("{name} has no text with the id {id}.", name=name, id=chat))
    return clustering.output()


def _groups(clustering: Clustering, table: InputTable) -> Iterator[tuple[Location, Group, str]]:
    """Parents first, though the file lists them in any order."""
    children = defaultdict(list)
    for where, (*cells, parent_id) in table.rows(*_COLUMNS):
        children[cluster_in(parent_id)].append((where, cells))
    parents: list[Group | None] = [None]
    for parent in parents:
        for where, (id_, name, description, chats) in children.pop(parent.id if parent else "", ()):
            own_id = identifier(id_) or clustering.free_id("", parent)
            group = clustering.add_cluster(where, own_id, [Label(name, description)], parent)
            parents.append(group)
            yield where, group, chats
    for parent_id, ((where, _), *_) in children.items():
        raise where.error(
            t("The parent {id} is missing, or lies under this cluster.", id=parent_id)
        )
