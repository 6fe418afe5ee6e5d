"""TopicGPT: each text with the model's answer, in lines such as `[1] Name: reason`."""

import re
from itertools import islice

from labeltui.formats.clustering import Clustering
from labeltui.formats.columns import source_columns
from labeltui.formats.tables import SAMPLE_ROWS, InputTable
from labeltui.model.errors import UserError
from labeltui.model.source import Output
from labeltui.text.catalogue import t

_ANSWERS = ("refined_responses", "responses")
COLUMNS = {*_ANSWERS, "prompted_docs"}
# The model may put a bullet or a word of its own first, and asterisks round the name.
_TOPIC = re.compile(
    r"^(?:[\s*-]*|\w+: )\[(\d)\]\s*\**([^:\n*]+?)\**"
    r"\s*(?:\((?:Count|Documents?):[^)\n]*\))?\**(?::|$)",
    re.MULTILINE,
)


def _column(table: InputTable, *keys: str) -> str:
    for key in filter(table.has, keys) if table.has("text") else ():
        if any(_TOPIC.search(cell) for _, (cell,) in islice(table.rows(key), SAMPLE_ROWS)):
            return key
    return ""


def recognises(table: InputTable) -> bool:
    return bool(_column(table, *_ANSWERS, "topics"))


def is_by_product(table: InputTable) -> bool:
    """Whether an earlier step than the assignment wrote the file."""
    is_earlier = table.path.name.lower().startswith(("generation", "refine"))
    return recognises(table) and (is_earlier or not _column(table, *_ANSWERS))


def read(table: InputTable) -> Output:
    if not (answers := _column(table, *_ANSWERS)):
        raise UserError(
            t(
                "{path} is TopicGPT's list of subtopics. It does not say where each text belongs.",
                path=table.path,
            ),
            t("Give the output of its assignment step, usually {name}.", name="assignment.jsonl"),
        )
    clustering = Clustering(table.path, "TopicGPT")
    for where, (own_id, person, text, answer) in table.rows(
        *source_columns(table), "text", answers
    ):
        path: list[str] = []
        groups = []
        for level, name in _TOPIC.findall(answer.replace("\r", "")):
            path = [*path[: max(int(level) - 1, 0)], name]
            groups += clustering.named_path(where, path)
        clustering.add_argument(where, text, groups, source_id=own_id, respondent=person)
    if table.has("label"):
        note = t(
            "{file}: the topics are read from {name}. The column label came with the input,"
            " and is not read.",
            file=table.path.name,
            name=answers,
        )
        clustering.notes.append(note)
    return clustering.output()
