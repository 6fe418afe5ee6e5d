"""A saved BERTopic model's `topics.json`, with the documents that it was fitted on."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from labeltui.formats import bertopic, not_read
from labeltui.formats.clustering import Clustering, check_arm_count
from labeltui.formats.columns import (
    columns_needed,
    guess_columns,
    likely_texts,
    source_columns,
    sure_text,
)
from labeltui.formats.decoding import opened, validated
from labeltui.formats.json_data import JsonModel, Text
from labeltui.formats.neighbours import SUFFIXES, identity, is_named, neighbours, several
from labeltui.formats.places import (
    IncompleteError,
    Location,
    arm_name,
    folder_name,
    suffix_of,
)
from labeltui.formats.reader import Source
from labeltui.formats.table_levels import cluster_in
from labeltui.formats.tables import TABLE_SUFFIXES, InputTable
from labeltui.formats.values import clean
from labeltui.model.errors import UserError
from labeltui.model.source import Columns, Output
from labeltui.model.tree import Label
from labeltui.text.catalogue import listed, t

_FILE = "topics.json"
_OUTLIERS = -1
_HEADERS = ("", "0", "text", "texts", "doc", "docs", "document", "documents")


class _Model(JsonModel):
    topics: list[int] = Field(fail_fast=True)
    topic_labels: dict[int, Text]
    custom_labels: list[Text] | dict[int, Text] | None = None
    topic_aspects: dict[str, dict[int, Any]] | None = None


class _Documents(NamedTuple):
    source: Source
    rows: list[list[str]]
    """The id, respondent and text of each."""
    table: InputTable | None = None


def is_model(data: object) -> bool:
    return isinstance(data, dict) and {"topics", "topic_labels"} <= data.keys()


def _model_for(source: Source) -> Source | None:
    """The saved model whose documents these are."""
    named = [path / _FILE if path.is_dir() else path for path in source.company.named]
    for path in (*named * is_named(source), source.path.with_name(_FILE)):
        with suppress(UserError):
            if path == source.path or not _may_be_model(path):
                continue
            model = source.at(path)
            if not is_model(model.json) or not (own := _documents_in(source, _count(model))):
                continue
            guess = guess_columns(own.table, source.columns) if own.table else Columns()
            # Named with it, they are meant for it even if there are too few.
            is_meant = path in named and not guess.cluster
            if not guess.labels and (is_meant or len(own.rows) == _count(model)):
                return model
    return None


def _may_be_model(path: Path) -> bool:
    """Without parsing it: this is asked of every file that is named."""
    if suffix_of(path) != ".json" or not path.is_file():
        return False
    with opened(path) as file:
        return path.name == _FILE or b'"topic' in file.read(4096)


def _count(model: Source) -> int:
    return len(topics) if isinstance(topics := model.json["topics"], list) else 0


def has_model(source: Source) -> bool:
    return source.derived(_model_for) is not None


def read_documents(source: Source) -> list[Output]:
    model = source.derived(_model_for)
    assert model
    return read(model.given_with(source))


def read(source: Source) -> list[Output]:
    model, path = validated(_Model, source.json, source.path), source.path
    documents = _find_documents(source, len(model.topics))
    name = folder_name(path) if path.name.lower() == _FILE else arm_name(path)
    clustering = Clustering(path, bertopic.NAME, name)
    clustering.files = [path, documents.source.path]
    arms = dict(_arms(model, path))
    check_arm_count(len(arms), path)
    groups = {
        topic: clustering.add_cluster(
            Location(path, topic, "topic_labels"),
            str(topic),
            [labels.get(topic, Label("")) for labels in arms.values()],
        )
        for topic in sorted(model.topic_labels.keys() - {_OUTLIERS})
    }
    _check_order(documents, model.topics)
    for n, (topic, (own_id, person, text)) in enumerate(
        zip(model.topics, documents.rows, strict=True)
    ):
        where = Location(path, n, "topics")
        if topic != _OUTLIERS and topic not in groups:
            raise where.error(t("The argument is in cluster {id}, which has no label.", id=topic))
        found = [groups[topic]] if topic in groups else []
        clustering.add_argument(where, text, found, source_id=own_id, respondent=person)
    note = t(
        "{model} has no texts, so they are read from {name}, which has as many. They must be in"
        " the order that the model was fitted on.",
        model=path.name,
        name=documents.source.path.name,
    )
    clustering.notes += [*documents.source.notes, note]
    return [clustering.output([f"{name}-{arm}" if arm else name for arm in arms])]


def _arms(model: _Model, path: Path) -> Iterator[tuple[str, dict[int, Label]]]:
    """Named as the columns of `get_topic_info` are."""
    custom = model.custom_labels
    if custom and isinstance(custom, list):
        if len(custom) != len(model.topic_labels):
            cause = t("There is not one custom label for each topic.")
            raise Location(path, 0, "custom_labels").error(cause)
        custom = dict(zip(sorted(model.topic_labels), custom, strict=True))
    columns = {"": model.topic_labels, "CustomName": custom, **(model.topic_aspects or {})}
    for name, values in columns.items():
        if isinstance(values, dict):
            labels = {topic: bertopic.label_of(_words(value)) for topic, value in values.items()}
            if not name or any(label.text for label in labels.values()):  # One may be of images.
                yield name, labels


def _words(value: object) -> list[str]:
    """An aspect is a text, or a list of words that may each have a weight."""
    items = value if isinstance(value, list) else [value]
    words = (item[0] if isinstance(item, list) and item else item for item in items)
    return list(filter(None, (clean(word) for word in words if isinstance(word, str))))


def _find_documents(source: Source, count: int) -> _Documents:
    seen: list[_Documents] = []
    for group in neighbours(source, (*SUFFIXES, ".txt")):
        found = list(filter(None, (_documents_in(other, count) for other in group)))
        fits = [each for each in found if len(each.rows) == count]
        if len({tuple(clean(row[-1]) for row in each.rows) for each in fits}) > 1:
            error = several(source.path, (each.source.path for each in fits))
            raise IncompleteError(error.message, t("Name the two files that belong together."))
        if fits:
            if (table := fits[0].table) and not any(row[-1] for row in fits[0].rows):
                problem = t(
                    "It is not clear which column of {path} holds the texts.", path=table.path
                )
                raise columns_needed(table, problem, Columns(), t("Name it with --text-column."))
            return fits[0]
        seen += found
        if any(identity(each.source.path) in map(identity, source.company.named) for each in found):
            break
    problem = t(
        "{path} is a saved BERTopic model. It has the topics of {n:,} documents, but not their"
        " texts.",
        path=source.path,
        n=count,
    )
    error = IncompleteError(
        problem,
        t(
            "Put them beside it or name them with it, in the order that the model was fitted on:"
            " a table with one a row, a JSON list, or a text file with one a line."
        ),
    )
    if seen:
        counts = listed(f"{each.source.path.name}: {len(each.rows):,}" for each in seen[:3])
        error.explain(t("The number of texts differs in {counts}.", counts=counts))
    raise error


def _documents_in(source: Source, count: int) -> _Documents | None:
    """The texts of any file, read in the way that gives `count` of them if there is one."""
    from_table = None
    with suppress(UserError):
        table = source.table
        key = guess_columns(table, Columns(source.columns.text)).text or sure_text(table)
        if (key or likely_texts(table)) and not bertopic.holds_topics(table):
            rows = [cells for _, cells in table.rows(*source_columns(table), key)]
            from_table = _Documents(source, rows, table)
        # Lines of prose with tabs in them look like a table too.
        if suffix_of(source.path) != ".txt" or (from_table and len(from_table.rows) == count):
            return from_table
    with suppress(UserError, csv.Error):
        if readings := list(_plain_texts(source)):
            texts = next((texts for texts in readings if len(texts) == count), readings[0])
            return _Documents(source, [["", "", text] for text in texts])
    return from_table


def _plain_texts(source: Source) -> Iterator[list[str]]:
    if isinstance(data := source.json, list) and all(isinstance(item, str) for item in data):
        yield data
    elif data is not None or not_read.markup(source.path, source.text):
        return
    elif source.parts or suffix_of(source.path) in TABLE_SUFFIXES:
        rows = list(filter(None, csv.reader(io.StringIO(source.text, newline=""))))
        # One column, perhaps after pandas' index.
        texts = [row[-1] for row in rows]
        if rows and (len(rows[0]) == 1 or (len(rows[0]) == 2 and not rows[0][0])):
            has_header = len(rows[0]) == 2 or texts[0].strip().lower() in _HEADERS
            yield from [texts[1:]] if has_header else [texts[1:], texts]
    else:
        lines = source.text.replace("\r\n", "\n").removesuffix("\n").split("\n")
        yield from ([line for line in lines if line.strip()], lines)


def _check_order(documents: _Documents, topics: list[int]) -> None:
    """A table that has the topics too shows whether it is still in the model's order."""
    if not (table := documents.table) or not table.sole_of("topic") or table.is_worded("topic"):
        return
    for (where, (cell,)), topic in zip(table.rows("topic"), topics, strict=True):
        if cluster_in(cell) != cluster_in(str(topic)):
            raise IncompleteError(
                f"{where}: " + t("The saved model has this document in topic {id}.", id=topic),
                t("Give the documents in the order that this model was fitted on."),
            )
