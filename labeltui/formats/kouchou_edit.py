"""Replaces labels, given by cluster id, in kouchou-ai's files, and changes nothing else."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from labeltui.formats import kouchou_csv
from labeltui.formats.json_data import children
from labeltui.formats.kouchou import ClusterRow
from labeltui.formats.tables import CsvTable
from labeltui.formats.values import clean, identifier
from labeltui.model.tree import Label
from labeltui.text.catalogue import t

_Edit = tuple[slice, str]


def edited_csv(path: Path, text: str, labels: Mapping[str, Label]) -> str:
    table = CsvTable(path, text, kouchou_csv.COLUMNS)
    keys = "label", kouchou_csv.description_column(table)
    return _spliced(text, _row_edits(table, labels, "id", keys))


def edited_json(path: Path, text: str, labels: Mapping[str, Label]) -> str:
    return _spliced(text, sorted(_value_edits(path, text, labels), key=lambda edit: edit[0].start))


def edited_download(path: Path, text: str, labels: Mapping[str, Label]) -> str:
    """Edit the admin download, which repeats a top-level label on each argument's row."""
    table = CsvTable(path, text, kouchou_csv.COLUMNS)
    bare = {cluster_id: Label(label.text) for cluster_id, label in labels.items()}
    return _spliced(text, _row_edits(table, bare, "category_id", ("category", "")))


def _row_edits(
    table: CsvTable, labels: Mapping[str, Label], id_key: str, keys: tuple[str, str]
) -> Iterator[_Edit]:
    for where, cells, place in table.located_rows():
        cells += [""] * (len(table.header) - len(cells))
        label = labels.get(identifier(cells[table.index(id_key)]))
        if label is None:
            continue
        for key, wording in zip(keys, label, strict=True):
            if not key and wording:
                raise where.error(t("There is no column for the description."))
            if key and clean(cells[table.index(key)]) != wording:
                cells[table.index(key)] = wording
        row = io.StringIO()
        csv.writer(row, delimiter=table.delimiter).writerow(cells)
        old = table.text[place]
        yield place, row.getvalue().removesuffix("\r\n") + old[len(old.rstrip("\r\n")) :]


def _value_edits(path: Path, text: str, labels: Mapping[str, Label]) -> Iterator[_Edit]:
    escaped = text.isascii()
    clusters = {key: place for key, _, place in children(text, 0, path)}["clusters"]
    for _, item, place in children(text, clusters.start, path):
        row = ClusterRow.model_validate(item)
        if not row.level or row.id not in labels:
            continue
        label, description = (json.dumps(part, ensure_ascii=escaped) for part in labels[row.id])
        places = {key: part for key, _, part in children(text, place.start, path)}
        if row.label != labels[row.id].text:
            yield places["label"], label
        if row.description != labels[row.id].description:
            if part := places.get("takeaway") or places.get("description"):
                yield part, description
            else:
                end = places["label"].stop
                yield slice(end, end), f', "takeaway": {description}'


def _spliced(text: str, edits: Iterable[_Edit]) -> str:
    parts, position = [], 0
    for place, new in edits:
        parts += [text[position : place.start], new]
        position = place.stop
    return "".join([*parts, text[position:]])
