"""Corrects a table with one argument a row, in the columns that it was read from."""

import json
from collections.abc import Iterator, Sequence

from labeltui.formats.any_table import LevelReader, TableReading
from labeltui.formats.clustering import Group
from labeltui.formats.columns import source_columns
from labeltui.formats.list_cells import AS_LIST
from labeltui.formats.places import Location
from labeltui.formats.tables import InputTable
from labeltui.formats.values import clean
from labeltui.formats.writing.edits import ReportEdits
from labeltui.formats.writing.splicing import EditRow


def _with_ancestors(group: Group | None) -> Iterator[Group]:
    if group:
        yield from _with_ancestors(group.parent)
        yield group


def _joined(values: Sequence[str], separator: str) -> str:
    if separator != AS_LIST:
        return separator.join(values)
    items = [int(value) if value.isdecimal() else value for value in values]
    return json.dumps(items, ensure_ascii=False)


def _cells_of(
    reader: LevelReader, held: Sequence[Group], separator: str, arm: int, edits: ReportEdits
) -> dict[str, str]:
    """By column, what one level says of a row in these clusters."""
    cells = {reader.level.cluster: _joined([reader.values[group] for group in held], separator)}
    for place, (key, described) in enumerate(zip(reader.labels, reader.described, strict=True)):
        labels = [group.labels[place] for group in held]
        if is_fixed := place == arm % len(reader.labels):
            labels = [edits.labels.get(group.id, group.labels[place]) for group in held]
        cells[key] = _joined([label.text for label in labels], separator)
        # Several label columns can share one description.
        if len(labels) == 1 and (is_fixed or described not in cells):
            cells[described] = labels[0].description
    return cells


def row_editor(table: InputTable, reading: TableReading, arm: int, edits: ReportEdits) -> EditRow:
    """`arm` is the place of the label column that the fixes are to."""
    groups = {group.id: group for group in reading.readers[0].clustering.groups}
    own_id = source_columns(table)[0]

    def edit(_: Location, cells: list[str]) -> list[str] | None:
        def cell(key: str) -> str:
            return cells[table.index(key)] if table.has(key) else ""

        placed = reading.groups[tuple(map(cell, reading.keys))]
        before = list(dict.fromkeys(g.id for group in placed for g in _with_ancestors(group)))
        new = edits.argument(cell(reading.text), cell(own_id), before)
        if new.text is None:
            return None
        if new.text != clean(cell(reading.text)):
            cells[table.index(reading.text)] = new.text
        for reader in reading.readers:
            was, now = (
                [groups[id_] for id_ in ids if groups[id_] in reader.values]
                for ids in (before, new.cluster_ids)
            )
            if set(was) != set(now) or any(group.id in edits.labels for group in now):
                separator = reading.separator * (reader is reading.readers[-1])
                now = was if set(was) == set(now) else now
                for key, value in _cells_of(reader, now, separator, arm, edits).items():
                    if key and clean(cell(key)) != value:
                        cells[table.index(key)] = value
        return cells

    return edit
