"""A table of labels with a table of members. They are joined, and read as any table is."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from labeltui.formats import any_table, bertopic
from labeltui.formats.clustering import Clustering, sizes_differ
from labeltui.formats.columns import has_texts, source_columns, sure_text
from labeltui.formats.label_tables import (
    Fit,
    MemberTable,
    TableOfLabels,
    as_labels,
    as_members,
    fit_of,
)
from labeltui.formats.list_cells import items_in
from labeltui.formats.neighbours import (
    fitting,
    identity,
    is_named,
    neighbours,
    several,
    table_beside,
)
from labeltui.formats.places import DOCUMENTS_CSV, Location, arm_name, folder_name
from labeltui.formats.reader import Source
from labeltui.formats.table_levels import cluster_in
from labeltui.formats.tables import InputTable, column_key
from labeltui.model.errors import UserError
from labeltui.model.source import WHOLE_CELLS, Columns, Output
from labeltui.text.catalogue import listed, t

NAME = "Labels and members"
_LARGEST_LABEL_FILE = 50_000_000


class JoinedTable(InputTable):
    """Each row of the members, followed by its cluster's row of the labels."""

    def __init__(self, labels: TableOfLabels, members: MemberTable) -> None:
        self.labels, self.members = labels, members.table
        key = members.key_for(labels)
        self.key_index, self.own_width = members.table.index(key), len(members.table.header)
        text = members.guess.text or sure_text(members.table, key)
        columns, theirs = labels.columns, labels.table
        # Of two columns with one name, the labels' is kept, unless it is about the argument.
        dropped = {text, *source_columns(theirs), *source_columns(members.table)}
        dropped |= {labels.key} - {*map(column_key, columns.labels)}
        added = [n * (k not in dropped) for n, k in zip(theirs.header, theirs.keys, strict=True)]
        taken = set(map(column_key, added))
        own = [name * (column_key(name) not in taken) for name in members.table.header]
        own[self.key_index] = own[self.key_index] or "cluster_id"
        super().__init__(members.table.path, own + added)
        self.columns = replace(
            columns, text=text, cluster=self.keys[self.key_index], separator=WHOLE_CELLS
        )
        worded = set(map(column_key, (*columns.labels, *columns.parents)))
        self.label_rows: dict[str, list[str]] = {}
        for where, cells in theirs.rows_at(range(len(theirs.header))):
            self.label_rows[cluster_in(cells[theirs.index(labels.key)])] = [
                bertopic.label_of(items_in(cell, where)).text if key in worded else cell
                for key, cell in zip(theirs.keys, cells, strict=True)
            ]
        self.label_rows[""] = [""] * len(added)

    def label_row(self, where: Location, cell: str) -> list[str]:
        if (row := self.label_rows.get(cell) or self.label_rows.get(cluster_in(cell))) is None:
            raise where.error(
                t("The argument is in cluster {id}, which has no label.", id=cluster_in(cell)),
                t("Add a row for that cluster to {name}.", name=self.labels.table.path.name),
            )
        return row

    def rows_at(self, indexes: Sequence[int]) -> Iterator[tuple[Location, list[str]]]:
        width = self.own_width
        added = [(n, i - width) for n, i in enumerate(indexes) if width <= i < len(self.header)]
        for where, cells in self.members.rows_at([*indexes, self.key_index]):
            row = self.label_row(where, cells.pop())
            for place, index in added:
                cells[place] = row[index]
            yield where, cells


class Pair(NamedTuple):
    labels: TableOfLabels
    members: MemberTable


def pair_of(labels: Source, members: Source) -> Pair:
    """Two files that are known to belong together."""
    label_table, member_table = as_labels(labels), as_members(members)
    assert label_table and member_table
    return Pair(label_table, member_table)


def _members_for(source: Source) -> Pair | None:
    if not (labels := source.derived(as_labels)):
        return None
    is_bertopic = bertopic.holds_topics(labels.table)
    if is_bertopic and table_beside(source, (DOCUMENTS_CSV,), bertopic.holds_documents):
        return None
    # Members with labels of their own are whole without it. It is then read only on request.
    takes_any = is_bertopic or (is_named(source) and not labels.may_be_fixes)
    for group in neighbours(source):
        fits: dict[MemberTable, Fit] = {}
        for other in group:
            with suppress(UserError):
                members = other.derived(as_members)
                if members and (takes_any or not members.has_labels):
                    fits |= {members: fit} if (fit := fit_of(labels, members)) else {}
        best = [members for members, fit in fits.items() if fit == max(fits.values())]
        if len(best) > 1:
            error = several(source.path, (members.table.path for members in best))
            raise UserError(error.message, t("Name the two files that belong together."))
        if best:
            return Pair(labels, best[0])
        if not (is_bertopic or labels.may_be_fixes):
            _require_sound(fitting(group, lambda table: table.has(labels.key) and has_texts(table)))
    return None


def _require_sound(tables: list[InputTable]) -> None:
    """A damaged row, which kept the members from being found, is the better message."""
    for table in tables:
        deque(table.rows(), maxlen=0)


def _labels_for(source: Source) -> list[Pair]:
    """Several tables of labels for the same members are several arms."""
    members = source.derived(as_members)
    if not members or members.has_labels:
        return []
    for group in neighbours(source, most_bytes=_LARGEST_LABEL_FILE):
        pairs = []
        for other in group:
            with suppress(UserError):
                if (labels := other.derived(as_labels)) and fit_of(labels, members):
                    # Named by the user, these members win a tie with others.
                    pair = _members_for(other if is_named(other) else other.given_with(source))
                    if pair and identity(pair.members.table.path) == identity(source.path):
                        pairs.append(pair)
        if pairs:
            return pairs
    return []


def _pairs(source: Source) -> list[Pair]:
    return [pair] if (pair := _members_for(source)) else _labels_for(source)


def recognises(source: Source) -> bool:
    return bool(source.derived(_pairs))


def has_topic_info(source: Source) -> bool:
    return bertopic.holds_topics(source.table) and recognises(source)


def read(source: Source) -> list[Output]:
    return [read_pair(source, pair)[1].output for pair in source.derived(_pairs)]


def read_pair(source: Source, pair: Pair) -> tuple[JoinedTable, any_table.TableReading]:
    joined, path = JoinedTable(*pair), pair.labels.table.path
    is_bertopic = bertopic.holds_topics(pair.labels.table)
    name = folder_name(path) if pair.labels.has_plain_name else arm_name(path)
    clustering = Clustering(path, t("Two tables"), name)
    clustering.files, clustering.columns = [path, joined.members.path], source.columns
    clustering.notes += [*pair.labels.table.notes, *joined.members.notes, *_notes(joined, pair)]
    columns: Columns = replace(joined.columns, ask=source.columns.ask)
    reading = any_table.read_table(joined, columns, clustering)
    if is_bertopic and not source.columns.labels:
        first, *others = reading.output.arms
        arms = (replace(first, name=clustering.name), *others)
        reading = reading._replace(output=replace(reading.output, arms=arms))
    return joined, reading


def _notes(joined: JoinedTable, pair: Pair) -> Iterator[str]:
    labels, columns = pair.labels, joined.columns
    yield t(
        "The arguments are read from {members} (column {text}), and the labels from {labels}"
        " ({names}). They are matched on {key}.",
        members=joined.members.path.name,
        text=joined.name_of(column_key(columns.text)),
        labels=labels.table.path.name,
        names=listed(joined.name_of(column_key(n)) for n in (*columns.parents, *columns.labels)),
        key=labels.table.name_of(labels.key),
    )
    sizes = pair.members.sizes(pair.members.key_for(labels))
    for cluster, stated in labels.sizes.items():
        if stated is not None and stated != sizes[cluster]:
            yield sizes_differ(cluster, sizes[cluster], stated)
            break
