"""Corrects BERTopic's tables of topics and of documents."""

import json
import re

from labeltui.formats import bertopic
from labeltui.formats.columns import source_columns
from labeltui.formats.list_cells import is_list, items_in
from labeltui.formats.places import Location
from labeltui.formats.tables import CsvTable, InputTable
from labeltui.formats.values import clean, identifier
from labeltui.formats.writing.edits import ReportEdits
from labeltui.formats.writing.splicing import edited_rows

_ABOUT_THE_TOPIC = ("topic", "representation", "top_n_words", bertopic.EXAMPLES)
_PADDED = re.compile(r"(-?\d+_)[^_]+(_{2,})")


def edited_topics(table: InputTable, text: str, label_key: str, edits: ReportEdits) -> str:
    """Either table. `label_key` is the column that the fixes are to; by default the name."""
    return edited_rows(table, text, _Rows(table, label_key, edits).edited)


class _Rows:
    def __init__(self, table: InputTable, label_key: str, edits: ReportEdits) -> None:
        self._table, self._edits, self._topic = table, edits, table.index("topic")
        columns, keys = bertopic.label_columns(table), table.keys
        self._fixed = [c for c in columns if keys[c] == label_key] if label_key else columns[:1]
        self._shared = [i for i, key in enumerate(keys) if key in _ABOUT_THE_TOPIC or i in columns]
        rows = table.rows_at([self._topic, *self._shared])
        self._about = {identifier(cells[0]): cells[1:] for _, cells in rows}
        self._own_id = source_columns(table)[0]

    def edited(self, where: Location, cells: list[str]) -> list[str] | None:
        table, edits = self._table, self._edits
        if table.has("document") and not self._place_document(cells):
            return None
        if edits.shapes.get(topic := identifier(cells[self._topic]), ()) is None:
            return None
        if (shape := edits.shapes.get(topic)) and table.has("count"):
            cells[table.index("count")] = str(shape.size)
        if edits.arguments and table.has(bertopic.EXAMPLES):
            place = table.index(bertopic.EXAMPLES)
            was = items_in(cells[place], where) if is_list(cells[place]) else []
            found = (edits.argument(each, "", [topic]) for each in was)
            now = [each.text for each in found if each.text and topic in each.cluster_ids]
            cells[place] = cells[place] if now == was else _as_list(table, now)
        for index in self._fixed if topic in edits.labels else ():
            label = edits.labels[topic].text
            if bertopic.label_of(items_in(cells[index], where)).text != label:
                cells[index] = relabelled(table, cells[index], label)
        return cells

    def _place_document(self, cells: list[str]) -> bool:
        """False if it is withheld."""
        table = self._table
        was, text = identifier(cells[self._topic]), cells[table.index("document")]
        own_id = cells[table.index(self._own_id)] if self._own_id else ""
        if (new := self._edits.argument(text, own_id, [was])).text is None:
            return False
        if new.text != clean(text):
            cells[table.index("document")] = str(new.text)
        if was not in new.cluster_ids:
            for index, value in zip(self._shared, self._about[new.cluster_ids[0]], strict=True):
                cells[index] = value
            if table.has("representative_document"):
                cells[table.index("representative_document")] = "False"
        return True


def relabelled(table: InputTable, cell: str, label: str) -> str:
    """A new label in the form of the old cell, which may be a list, or numbered and padded."""
    if (padded := _PADDED.fullmatch(cell)) and "_" not in label:
        return f"{padded[1]}{label}{padded[2]}"
    return _as_list(table, [label]) if is_list(cell) else label


def _as_list(table: InputTable, items: list[str]) -> str:
    return repr(items) if isinstance(table, CsvTable) else json.dumps(items)
