"""Jigsaw Sensemaker: comments with `Topic:Sub;Topic:Sub`, or quotes with a topic and an opinion."""

from collections.abc import Iterator, Sequence
from itertools import repeat

from pydantic import Field

from labeltui.formats.clustering import Clustering
from labeltui.formats.columns import has_texts, source_columns
from labeltui.formats.json_data import JsonModel, Many, Text, parse_item
from labeltui.formats.list_cells import AS_LIST, items_in, separator_among
from labeltui.formats.places import Location
from labeltui.formats.reader import Source
from labeltui.formats.tables import InputTable, RecordTable
from labeltui.formats.values import clean, identifier
from labeltui.model.source import Output

_TEXTS = ("text", "comment_text", "comment_body")
COLUMNS = {"id", "comment_id", "topics", "participant_id", "survey_text", "quote", *_TEXTS}


class _Topic(JsonModel):
    name: Text
    subtopics: Many["_Topic"] = Field(default_factory=list)

    def paths(self) -> Iterator[list[str]]:
        yield [self.name]
        for subtopic in self.subtopics:
            yield from ([self.name, *path] for path in subtopic.paths())


def recognises(source: Source) -> bool:
    table = source.table
    if source.columns.separator or source.columns.ask:
        return False
    if _has_quotes(table):
        return True
    if not (table.has("topics") and table.first_of(*_TEXTS)):
        return False
    # With commas or bars between the topics, it is a plain table.
    cells = {cell.strip() for _, (cell,) in table.rows("topics")}
    return any(":" in cell for cell in cells) or separator_among(cells) in ("", ";", AS_LIST)


def _has_quotes(table: InputTable) -> bool:
    has_opinions = table.has("opinion") and not has_texts(table, besides="opinion")
    return table.has("quote", "topic") and (table.has("survey_text") or has_opinions)


def read(source: Source) -> list[Output]:
    table = source.table
    clustering = Clustering(table.path, "Sensemaker")
    if _has_quotes(table):
        rows = table.rows("participant_id", "quote", "topic", "opinion")
        for where, (person, quote, *path) in rows:
            # A quote with several opinions has a row for each.
            same = person.strip() and f"{identifier(person)}\n{clean(quote)}"
            groups = clustering.named_path(where, path) if path[0].strip() else []
            clustering.add_argument(where, quote, groups, same, source_id="", respondent=person)
        return [clustering.output()]
    ids = table.first_of("id", "comment_id"), source_columns(table)[1]
    rows = table.rows(*ids, table.first_of(*_TEXTS), "topics")
    parsed = table.values("topics") if isinstance(table, RecordTable) else repeat(None)
    for (where, (comment_id, person, text, cell)), topics in zip(rows, parsed, strict=False):
        paths = _paths(topics if isinstance(topics, list) else items_in(cell, where), where)
        found = [group for path in paths for group in clustering.named_path(where, path)]
        clustering.add_argument(where, text, found, identifier(comment_id), respondent=person)
    return [clustering.output()]


def _paths(topics: Sequence[object], where: Location) -> Iterator[list[str]]:
    for topic in topics:
        if isinstance(topic, str):
            yield from (path.split(":") for path in topic.split(";"))
        else:
            yield from parse_item(_Topic, topic, where).paths()
