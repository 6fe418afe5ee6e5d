"""Corrects a table of labels and its table of members."""

from labeltui.formats import bertopic
from labeltui.formats.any_table import TableReading
from labeltui.formats.pairs import JoinedTable
from labeltui.formats.places import Location
from labeltui.formats.table_levels import cluster_in
from labeltui.formats.tables import column_key
from labeltui.formats.writing.edits import ReportEdits
from labeltui.formats.writing.plain_table import row_editor
from labeltui.formats.writing.splicing import edited_rows
from labeltui.formats.writing.topics import edited_topics, relabelled


def edited_pair(
    joined: JoinedTable, reading: TableReading, texts: list[str], arm: int, edits: ReportEdits
) -> list[str]:
    """Each joined row is corrected as in any table, and then parted again. Labels come first."""
    edit, width = row_editor(joined, reading, arm, edits), joined.own_width
    labels, table = joined.labels, joined.labels.table
    corrected: dict[str, list[str]] = {}
    sizes: dict[str, int] = {}

    def member(where: Location, cells: list[str]) -> list[str] | None:
        sizes.setdefault(cluster_in(cells[joined.key_index]), 0)
        if row := edit(where, cells + joined.label_row(where, cells[joined.key_index])):
            cluster = cluster_in(row[joined.key_index])
            corrected[cluster], sizes[cluster] = row[width:], sizes.get(cluster, 0) + 1
        return row and row[:width]

    members = edited_rows(joined.members, texts[1], member)
    worded = set(map(column_key, (*labels.columns.labels, *labels.columns.parents)))
    if bertopic.holds_topics(table):
        key = column_key(labels.columns.labels[arm])
        return [edited_topics(table, texts[0], key, edits), members]
    # A moved row brings the other cells of its old cluster along.
    read = {*reading.keys} - {labels.key}

    def label(where: Location, cells: list[str]) -> list[str] | None:
        if not (cluster := cluster_in(cells[table.index(labels.key)])) or cluster not in sizes:
            return cells
        if not sizes[cluster]:
            return None
        for n, (old, new) in enumerate(
            zip(joined.label_rows[cluster], corrected[cluster], strict=True)
        ):
            if new != old and table.keys[n] in read:
                cells[n] = relabelled(table, cells[n], new) if table.keys[n] in worded else new
        if labels.size_column and cluster in edits.shapes:
            cells[table.index(labels.size_column)] = str(sizes[cluster])
        return cells

    return [edited_rows(table, texts[0], label), members]
