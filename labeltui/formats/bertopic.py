"""BERTopic: `topic_info.csv`, with members from `document_info.csv`."""

import ast
import re
import warnings
from itertools import takewhile

from labeltui.formats.clustering import Clustering, Group, check_arm_count
from labeltui.formats.places import DOCUMENTS_CSV, TOPICS_CSV, Spot
from labeltui.formats.tables import Table, table_beside
from labeltui.formats.values import clean, count_in, identifier
from labeltui.model.errors import UserError
from labeltui.model.source import Output
from labeltui.model.tree import Label
from labeltui.text.catalogue import listed, t

_EXAMPLES = "representative_docs"
COLUMNS = {"topic", "count", "name", "representation", "document", _EXAMPLES}
_NOT_LABELS = re.compile(r"|unnamed.*|topic|count|name|representation|representative_.*")
_OUTLIERS = "-1"
_LIST = re.compile(r"""\[\s*(?:\]$|\(?(?:np\.str_\()?['"])""")
_STRING = re.compile(r"""'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?""", re.DOTALL)
_PUNCTUATION = re.compile(r"\[(?:[\s,()\d.e+-]|np\.str_|np\.float)*+\]")


def holds_topics(table: Table) -> bool:
    return table.has("topic", "count", "name") and not table.has("document")


def holds_documents(table: Table) -> bool:
    return table.has("document", "topic")


def is_document_info(table: Table) -> bool:
    return holds_documents(table) and table.has("name")


def read_from_documents(documents: Table) -> Output:
    """Each document repeats its topic's labels, so this file can also stand alone."""
    topics = table_beside(documents.path, (TOPICS_CSV,), COLUMNS, holds_topics)
    return read(topics or documents, documents)


def read(topics: Table, documents: Table | None = None) -> Output:
    documents = documents or table_beside(topics.path, (DOCUMENTS_CSV,), COLUMNS, holds_documents)
    if not documents and not topics.has(_EXAMPLES):
        raise UserError(
            t("{path} lists labels, but their arguments are missing.", path=topics.path),
            t("Put {name} in the same folder.", name=DOCUMENTS_CSV),
        )
    clustering = Clustering(topics.path, "BERTopic")
    further = _further_representations(topics)
    groups: dict[str, Group] = {}
    for spot, (cell, count, examples, *cells) in topics.rows(
        "topic", "count", _EXAMPLES, "name", *further
    ):
        topic = _topic(cell, spot)
        if topic == _OUTLIERS or (topics is documents and topic in groups):
            continue
        labels = [Label(listed(_items(cell, spot))) for cell in cells]
        group = groups[topic] = clustering.add_cluster(spot, topic, labels)
        if documents:
            group.stated_size = count_in(count)
        else:
            for text in _items(examples, spot):
                clustering.add_argument(spot, text, [group])
    if documents:
        _add_documents(clustering, groups, documents)
    else:
        clustering.notes.append(
            t(
                "Without {name}, each topic has only its representative documents.",
                name=DOCUMENTS_CSV,
            )
        )
    names = (f"{clustering.name}-{topics.header[topics.index(key)]}" for key in further)
    return clustering.output([clustering.name, *names])


def _further_representations(table: Table) -> list[str]:
    keys = table.keys
    if holds_documents(table):
        # Columns about the document itself follow those about its topic.
        after_name = keys[table.index("name") + 1 :]
        keys = list(takewhile(lambda key: key not in (_EXAMPLES, "top_n_words"), after_name))
    keys = [key for key in keys if not _NOT_LABELS.fullmatch(key)]
    check_arm_count(len(keys), table.path)
    return list(filter(table.is_worded, keys))


def _add_documents(clustering: Clustering, groups: dict[str, Group], documents: Table) -> None:
    for spot, (text, cell) in documents.rows("document", "topic"):
        topic = _topic(cell, spot)
        if topic != _OUTLIERS and topic not in groups:
            raise spot.refusal(t("The argument is in cluster {id}, which has no label.", id=topic))
        clustering.add_argument(spot, text, [groups[topic]] if topic in groups else [])


def _topic(cell: str, spot: Spot) -> str:
    topic = identifier(cell)
    if topic != _OUTLIERS and count_in(topic) is None:
        raise spot.refusal(t("The topic is not a whole number."))
    return topic


def _items(cell: str, spot: Spot) -> list[str]:
    """The texts in a Python list, without the padding. A cell that is no list is one text."""
    cell = cell.strip()
    if not _LIST.match(cell):
        return [cell] if cell else []
    try:
        if not _PUNCTUATION.fullmatch(_STRING.sub("", cell)):
            raise ValueError("not a list of texts")
        # One string at a time: a whole list of any depth or length could exhaust the parser.
        with warnings.catch_warnings(action="ignore"):
            texts = [ast.literal_eval(found[0]) for found in _STRING.finditer(cell)]
    except (SyntaxError, ValueError) as error:
        raise spot.refusal(
            t("A list is cut short or damaged."),
            t("Excel cuts cells at 32,767 characters. Use the file as BERTopic wrote it."),
        ) from error
    return list(filter(None, map(clean, texts)))
