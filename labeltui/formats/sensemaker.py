"""Jigsaw Sensemaker: comments with their topics, as `Topic:Sub;Topic:Sub`."""

from collections.abc import Iterator
from itertools import repeat

from pydantic import Field

from labeltui.formats.clustering import Clustering, Group
from labeltui.formats.documents import Many, Shape, Text, checked
from labeltui.formats.places import Spot
from labeltui.formats.records import RecordTable
from labeltui.formats.tables import Table
from labeltui.formats.values import clean, identifier
from labeltui.model.source import Output
from labeltui.model.tree import Label

_TEXTS = ("text", "comment_text", "comment_body")
COLUMNS = {"id", "comment_id", "topics", *_TEXTS}


class _Topic(Shape):
    name: Text
    subtopics: Many["_Topic"] = Field(default_factory=list)

    def paths(self) -> Iterator[list[str]]:
        yield [self.name]
        for subtopic in self.subtopics:
            yield from ([self.name, *path] for path in subtopic.paths())


def recognises(table: Table) -> bool:
    return table.has("topics") and bool(table.first_of(*_TEXTS))


def read(table: Table) -> Output:
    clustering = Clustering(table.path, "Sensemaker")
    groups: dict[tuple[Group | None, str], Group] = {}

    def groups_at(spot: Spot, path: list[str]) -> Iterator[Group]:
        parent = None
        for name in filter(None, map(clean, path)):
            if (parent, name) not in groups:
                cluster_id = clustering.free_id("", parent)
                groups[parent, name] = clustering.add_cluster(
                    spot, cluster_id, [Label(name)], parent
                )
            parent = groups[parent, name]
            yield parent

    rows = table.rows(table.first_of("id", "comment_id"), table.first_of(*_TEXTS), "topics")
    parsed = table.values("topics") if isinstance(table, RecordTable) else repeat(None)
    for (spot, (comment_id, text, cell)), topics in zip(rows, parsed, strict=False):
        paths = _paths(topics if isinstance(topics, list) else [cell], spot)
        found = [group for path in paths for group in groups_at(spot, path)]
        clustering.add_argument(spot, text, found, identifier(comment_id))
    return clustering.output()


def _paths(topics: list[object], spot: Spot) -> Iterator[list[str]]:
    """The library's own objects are accepted as well as the text that its tools write."""
    for topic in topics:
        if isinstance(topic, str):
            yield from (path.split(":") for path in topic.split(";"))
        else:
            yield from checked(_Topic, topic, spot).paths()
