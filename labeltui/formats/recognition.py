"""Telling a file's format from its content."""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple

from labeltui.formats import (
    any_table,
    bertopic,
    fixes_csv,
    kouchou,
    kouchou_csv,
    kouchou_judge,
    kouchou_page,
    sensemaker,
    talk_to_the_city,
    topicgpt,
)
from labeltui.formats.columns import COLUMNS as USUAL_COLUMNS
from labeltui.formats.columns import has_texts, named_keys
from labeltui.formats.decoding import decode
from labeltui.formats.json_data import BrokenJsonError, check_end, first_value, skip_space
from labeltui.formats.places import UnrecognisedError
from labeltui.formats.records import RecordTable, read_lines
from labeltui.formats.tables import TABLE_SUFFIXES, CsvTable, InputTable
from labeltui.model.errors import UserError
from labeltui.model.source import Columns, FixRow, JudgeResults, Output
from labeltui.text.catalogue import t

Content = Output | JudgeResults | list[FixRow] | Path
"""A path stands for an output file of the Batch API."""

_KNOWN_COLUMNS = {
    *USUAL_COLUMNS,
    *topicgpt.COLUMNS,
    *bertopic.COLUMNS,
    *fixes_csv.COLUMNS,
    *kouchou_csv.COLUMNS,
    *sensemaker.COLUMNS,
}
_KEYS_OF_OUTPUTS = re.compile(r'"(arguments|clusters|criteria_results|topicName|topics)"\s*:')


class Standing(Enum):
    """What to do with a file that was found in a folder, not named by the user."""

    READ = auto()
    LAST_RESORT = auto()
    """It may be a by-product of an output, or have nothing to do with clusters."""
    ONLY_IF_NAMED = auto()


class Recognised(NamedTuple):
    read: Callable[[], Content]
    standing: Standing = Standing.READ
    notes: Sequence[str] = ()


def recognise(path: Path, columns: Columns) -> Recognised:
    try:
        text, notes = decode(path)
    except UserError as error:
        raise UnrecognisedError(error.message, error.hint) from error
    recognised = _recognise_text(path, text, columns)
    return recognised._replace(notes=[*notes, *recognised.notes])


def _recognise_text(path: Path, text: str, columns: Columns) -> Recognised:
    start = skip_space(text, 0)
    opening = text[start : start + 1]
    if not opening:
        raise UnrecognisedError(t("{path} is empty.", path=path), t("Export or copy it again."))
    is_table = path.suffix.lower() in TABLE_SUFFIXES
    if opening in "{[":
        try:
            return _recognise_json(path, text, columns)
        except BrokenJsonError as error:
            if _KEYS_OF_OUTPUTS.search(text):
                raise
            if not is_table:
                raise UnrecognisedError(error.message, error.hint) from None
    elif not is_table and kouchou_page.recognises(text):
        return Recognised(partial(kouchou_page.read, text, path))
    known = {*_KNOWN_COLUMNS, *named_keys(columns)}
    table = CsvTable(path, text, known)
    # Prose and markup have commas too. Tabs in a .txt file are Excel's "Unicode Text".
    is_table |= len(known.intersection(table.keys)) > 1 or table.delimiter == "\t"
    # Damaged JSON must not pass for a table: its "columns" would be shown, and one may be a key.
    if not is_table or sum(map(bool, table.keys)) < 2 or '"user_api_key"' in text:
        if path.suffix.lower().startswith(".json"):
            raise UnrecognisedError(
                t("{path} is not valid JSON: it does not begin with a bracket.", path=path),
                t("Remove whatever stands before the data, or export it again."),
            )
        raise _unknown(path)
    return _recognise_table(table, columns)


def _recognise_json(path: Path, text: str, columns: Columns) -> Recognised:
    data, end = first_value(text, path)
    if isinstance(data, dict) and "custom_id" in data:
        if "response" in data or "error" in data:
            return Recognised(path.resolve, Standing.LAST_RESORT)
        raise UnrecognisedError(
            t("{path} holds requests for the Batch API, not its answers.", path=path),
            t("Import the output file of the finished batch."),
        )
    read: Callable[[], Content]
    if talk_to_the_city.recognises(data):
        read = partial(talk_to_the_city.read, data, path)
    elif kouchou.recognises(data):
        read = partial(kouchou.read, data, path)
    elif kouchou_judge.recognises(data):
        read = partial(kouchou_judge.read, data, path)
    else:
        return _recognise_table(_records(path, text, data, end), columns)
    check_end(text, end, path)
    return Recognised(read)


def _records(path: Path, text: str, first: object, end: int) -> RecordTable:
    if isinstance(first, dict) and (end < len(text) or path.suffix.lower() == ".jsonl"):
        return read_lines(text, path)
    check_end(text, end, path)
    if isinstance(first, list) and first and isinstance(first[0], dict):
        return RecordTable(path, first)
    raise _unknown(path)


def _recognise_table(table: InputTable, columns: Columns) -> Recognised:
    as_any_table = Recognised(partial(any_table.read, table, columns), Standing.LAST_RESORT)
    if kouchou_csv.holds_labels(table):
        return Recognised(partial(kouchou_csv.read, table))
    if bertopic.holds_topics(table) and not has_texts(table):
        return Recognised(partial(bertopic.read, table))
    if (named := named_keys(columns)) and table.has(*named):
        return as_any_table
    if topicgpt.recognises(table):
        standing = Standing.LAST_RESORT if topicgpt.is_by_product(table) else Standing.READ
        return Recognised(partial(topicgpt.read, table), standing)
    if not (columns.separator or columns.ask) and sensemaker.recognises(table):
        return Recognised(partial(sensemaker.read, table))
    for recognises, read in (
        (kouchou_csv.holds_members, kouchou_csv.read_from_members),
        (kouchou_csv.is_admin_download, kouchou_csv.read_admin_download),
        (bertopic.is_document_info, bertopic.read_from_documents),
    ):
        if recognises(table):
            return Recognised(partial(read, table), Standing.LAST_RESORT)
    if fixes_csv.recognises(table):
        return Recognised(
            partial(fixes_csv.read, table), Standing.ONLY_IF_NAMED, fixes_csv.notes_on(table)
        )
    return as_any_table


def _unknown(path: Path) -> UnrecognisedError:
    return UnrecognisedError(
        t("{path} is in no format that labeltui reads.", path=path), what_is_read()
    )


def what_is_read() -> str:
    return t(
        "Give the output of kouchou-ai, BERTopic, Talk to the City, Sensemaker or TopicGPT, "
        "or a CSV, TSV or JSONL table with a column of texts and one of clusters or labels."
    )
