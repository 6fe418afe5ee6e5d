"""BERTopic: `topic_info.csv`, with members from `document_info.csv`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from labeltui.formats.clustering import Clustering, Group, check_arm_count
from labeltui.formats.columns import columns_read, has_texts, read_as_arms, source_columns
from labeltui.formats.list_cells import is_list, items_in
from labeltui.formats.neighbours import table_beside
from labeltui.formats.places import DOCUMENTS_CSV, TOPICS_CSV, Location
from labeltui.formats.reader import Source
from labeltui.formats.tables import InputTable, lacking_columns
from labeltui.formats.values import count_in, identifier, is_number
from labeltui.model.errors import UserError
from labeltui.model.source import Output
from labeltui.model.tree import Label, WriteBack
from labeltui.text.catalogue import listed, t

NAME = "BERTopic"
EXAMPLES = "representative_docs"
COLUMNS = {"topic", "count", "name", "representation", "document", EXAMPLES}
_NOT_LABELS = re.compile(r"|unnamed.*|topic|count|document|name|representation|representative_.*")
_STANDARD = re.compile(f"{_NOT_LABELS.pattern}|top_n_words|probability")
_OUTLIERS = "-1"
# A merge with the user's own table renames the columns that both have, or repeats them.
_NAME = re.compile(r"name(_[xy]|\.\d+)?")
_NO_EXAMPLES = re.compile(r"\[?(nan|none|null)?\]?", re.IGNORECASE)


def holds_topics(table: InputTable) -> bool:
    return table.has("topic", "count", "name") and not table.has("document")


def is_topic_info(table: InputTable) -> bool:
    return holds_topics(table) and not has_texts(table)


def holds_documents(table: InputTable) -> bool:
    return table.has("document", "topic")


def is_document_info(table: InputTable) -> bool:
    return holds_documents(table) and _name_column(table) is not None


def _name_column(table: InputTable) -> int | None:
    """The column of topic names, not of people's. BERTopic's begin with the topic's number."""
    named = [index for index, key in enumerate(table.keys) if _NAME.fullmatch(key)]
    if len(named) == 1 and not holds_documents(table):
        return named[0]
    fitting = {i: names for i in named if (names := _by_topic(table, i)) is not None}

    def numbered(index: int) -> int:
        return sum(name.startswith(f"{topic}_") for topic, name in fitting[index].items())

    return max(reversed(fitting), key=numbered, default=None)


def _by_topic(table: InputTable, index: int) -> dict[str, str] | None:
    """A column's cell for each topic, or None if it varies within a topic."""
    found: dict[str, str] = {}
    for _, (topic, cell) in table.rows_at([table.index("topic"), index]):
        if (cell := cell.strip()) and found.setdefault(identifier(topic), cell) != cell:
            return None
    return found


def label_columns(table: InputTable) -> list[int]:
    """The column of each arm."""
    name = _name_column(table)
    return [] if name is None else [name, *_further_representations(table, name)]


def _topics_beside(source: Source) -> InputTable | None:
    return table_beside(source, (TOPICS_CSV,), holds_topics)


def lists_documents(source: Source) -> bool:
    """With the topics' names in it, or in a file beside it."""
    if is_document_info(source.table) or not holds_documents(source.table):
        return holds_documents(source.table)
    with suppress(UserError):
        return source.derived(_topics_beside) is not None
    return False


def read_documents(source: Source) -> list[Output]:
    """Read with or without the topics file: each row repeats its topic's labels."""
    return [read(source.derived(_topics_beside) or source.table, source.table)]


def read_topics(source: Source) -> list[Output]:
    return [read(source.table, table_beside(source, (DOCUMENTS_CSV,), holds_documents))]


def read(topics: InputTable, documents: InputTable | None) -> Output:
    clustering = Clustering(topics.path, NAME)
    clustering.write_back = WriteBack.COPY
    clustering.only_examples = documents is None
    if not (columns := label_columns(topics)):
        raise lacking_columns(topics.path)
    name, *further = columns
    rows = topics.rows_at([*topics.indexes("topic", "count", EXAMPLES), name, *further])
    groups: dict[str, Group] = {}
    for where, (cell, count, examples, *cells) in rows:
        topic = _topic(cell, where)
        if topic == _OUTLIERS and not documents:
            clustering.unread = count_in(count) or 0
        if topic == _OUTLIERS or (topics is documents and topic in groups):
            continue
        labels = [label_of(items_in(cell, where)) for cell in cells]
        group = groups[topic] = clustering.add_cluster(where, topic, labels)
        group.stated_size = count_in(count)
        if not documents and not _NO_EXAMPLES.fullmatch(examples.strip()):
            for text in items_in(examples, where):
                clustering.add_argument(where, text, [group])
    if documents:
        _add_documents(clustering, groups, documents)
        clustering.files += [topics.path, documents.path]
        clustering.notes += [*topics.notes, *documents.notes]
    else:
        clustering.notes.append(_about_examples(clustering))
    clustering.notes += _guess_notes(topics, [name, *further])
    names = (f"{clustering.name}-{topics.header[index]}" for index in further)
    return clustering.output([clustering.name, *names])


def _guess_notes(table: InputTable, labels: list[int]) -> Iterator[str]:
    """Notes on guessed columns. One without lists may be the user's, not BERTopic's."""
    read = [table.header[index] for index in labels]
    cells = ((_by_topic(table, index) or {}).values() for index in labels[1:])
    if not all(any(map(is_list, column)) for column in cells):
        yield read_as_arms(table, read)
    unused = [
        table.header[index]
        for index, key in enumerate(table.keys)
        if index not in labels and (_NAME.fullmatch(key) or not _STANDARD.fullmatch(key))
    ]
    if unused and holds_documents(table):
        yield columns_read(table, table.name_of("document"), read, unused)


def _about_examples(clustering: Clustering) -> str:
    if not clustering.texts:
        raise UserError(
            t("{path} lists labels, but their arguments are missing.", path=clustering.source),
            t(
                "Save the documents with `get_document_info(docs).to_csv('{name}')`, in the same"
                " folder.",
                name=DOCUMENTS_CSV,
            ),
        )
    return t(
        "Only examples were read: without {name}, each topic has only its representative documents"
        " ({k:,} of {n:,} in all). The sizes are BERTopic's own counts.",
        name=DOCUMENTS_CSV,
        k=len(clustering.texts),
        n=sum(max(group.stated_size or 0, len(group.members)) for group in clustering.groups),
    )


def _further_representations(table: InputTable, name: int) -> list[int]:
    columns = list(enumerate(table.keys))
    if holds_documents(table):
        # Columns about the document itself follow those about its topic.
        ends = (EXAMPLES, "top_n_words")
        columns = list(takewhile(lambda column: column[1] not in ends, columns[name + 1 :]))
    indexes = [index for index, key in columns if not _NOT_LABELS.fullmatch(key)]
    check_arm_count(len(indexes), table.path)
    cells = ((index, _by_topic(table, index) or {}) for index in indexes)
    return [index for index, by_topic in cells if not all(map(is_number, by_topic.values()))]


def _add_documents(clustering: Clustering, groups: dict[str, Group], documents: InputTable) -> None:
    rows = documents.rows(*source_columns(documents), "document", "topic")
    for where, (own_id, person, text, cell) in rows:
        topic = _topic(cell, where)
        if topic != _OUTLIERS and topic not in groups:
            raise where.error(t("The argument is in cluster {id}, which has no label.", id=topic))
        found = [groups[topic]] if topic in groups else []
        clustering.add_argument(where, text, found, source_id=own_id, respondent=person)


def _topic(cell: str, where: Location) -> str:
    topic = identifier(cell)
    if topic != _OUTLIERS and count_in(topic) is None:
        raise where.error(t("The topic is not a whole number."))
    return topic


def label_of(items: Sequence[str]) -> Label:
    """BERTopic numbers an LLM's label and pads it to four key words: `0_Bus service___`."""
    text = listed(items)
    return Label(found[1] if (found := re.fullmatch(r"-?\d+_([^_]+)_{2,}", text)) else text)
