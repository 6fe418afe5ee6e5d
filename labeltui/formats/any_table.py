"""Any table with one argument a row, and its cluster or label beside it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from labeltui.formats import columns as guesses
from labeltui.formats.clustering import Clustering, Group
from labeltui.formats.columns import (
    columns_needed,
    guess_columns,
    named_keys,
    require_texts,
    source_columns,
)
from labeltui.formats.list_cells import doubtful_separator, parts_of, separator_among
from labeltui.formats.not_read import by_product
from labeltui.formats.places import Location
from labeltui.formats.reader import Source
from labeltui.formats.table_levels import ColumnSplits, LevelColumns, cluster_in, find_levels
from labeltui.formats.tables import InputTable, column_key
from labeltui.formats.values import clean, is_number
from labeltui.model.source import WHOLE_CELLS, Columns, ColumnsNeededError, Output
from labeltui.model.tree import Label, WriteBack
from labeltui.text.catalogue import listed, t


class TableReading(NamedTuple):
    """A table's output, and how its columns and rows gave it."""

    output: Output
    text: str
    separator: str
    readers: Sequence["LevelReader"]
    keys: Sequence[str]
    groups: Mapping[tuple[str, ...], Sequence[Group]]
    """The lowest clusters of a row, by its cells under `keys`."""


def read(source: Source) -> list[Output]:
    table, given = source.table, source.columns
    try:
        return [read_table(table, given).output]
    except ColumnsNeededError as error:
        has_clusters = error.guess.cluster or error.guess.labels
        if has_clusters or given != Columns() or not (known := by_product(table.path, table.keys)):
            raise
        raise columns_needed(
            table, known.message, guess_columns(table, given), known.hint
        ) from None


def read_table(
    table: InputTable, given: Columns, clustering: Clustering | None = None
) -> TableReading:
    columns = guess_columns(table, given)
    if not all(map(table.has, columns.names)):
        require_texts(table, given, columns)
    splits = ColumnSplits(table, columns)
    columns = columns if given.labels else splits.without_strays(columns)
    values = splits.values(columns.cluster or "".join(columns.labels[:1]))
    separator = {"": separator_among(values), WHOLE_CELLS: ""}.get(given.separator, given.separator)
    levels = find_levels(columns, splits, guess=not (given.labels or separator))
    columns = _as_columns(columns, levels)
    if given.ask:
        raise columns_needed(table, "", columns)
    require_texts(table, given, columns)
    if not levels:
        problem = t("It is not clear which column of {path} holds the clusters.", path=table.path)
        raise columns_needed(table, problem, columns)
    if clustering is None:
        clustering = Clustering(table.path, t("Table"))
        clustering.columns = given
    clustering.write_back = WriteBack.COPY
    readers = [LevelReader(table, given, level, columns, clustering) for level in levels]
    for depth, reader in enumerate(readers[:-1], 1):
        # Each level may count from 0. The lowest keeps its ids as they are.
        if any(splits.values(reader.level.cluster) & splits.values(v.key) for v in levels[depth:]):
            reader.prefix = f"{depth}_"
    keys, groups = _read_rows(table, columns.text, readers, separator)
    widest = max((reader.labels for reader in readers), key=len)
    for reader in readers:
        reader.finish(len(widest))
    clustering.notes += _guess_notes(table, given, columns.text, levels)
    if not given.separator:
        clustering.notes += _separator_notes(table, levels[-1].key, separator, values)
    clustering.notes += _warnings(clustering)
    names = [f"{clustering.name}-{table.name_of(key)}" for key in widest]
    output = clustering.output(names if len(names) > 1 else ())
    return TableReading(output, columns.text, separator, readers, keys, groups)


def _as_columns(columns: Columns, levels: Sequence[LevelColumns]) -> Columns:
    if not levels:
        return columns
    *above, lowest = levels
    parents = tuple(key for level in above for key in level.labels or [level.cluster])
    return replace(columns, cluster=lowest.cluster, labels=lowest.labels, parents=parents)


def _read_rows(
    table: InputTable, text: str, readers: list["LevelReader"], separator: str
) -> tuple[list[str], dict[tuple[str, ...], list[Group]]]:
    keys = [text]
    for reader in readers:
        reader.cells = slice(len(keys) + 1, len(keys) + 1 + len(reader.keys))
        keys += [reader.level.key, *reader.keys]
    *above, lowest = readers

    def groups_of(where: Location, row: list[str]) -> list[Group]:
        path = [cluster_in(row[reader.cells.start - 1]) for reader in readers]
        for depth in range(len(above), 0, -1):
            path[depth - 1] = path[depth - 1] or readers[depth].level.parents.get(path[depth], "")
        parent = None
        for reader, value in zip(above, path, strict=False):
            parent = reader.group(where, value, row[reader.cells], parent) if value else parent
        topics = _topics(path[-1], row[lowest.cells], len(lowest.labels), separator, where)
        groups = [lowest.group(where, value, cells, parent) for value, cells in topics if value]
        return groups or ([parent] if parent else [])

    # Most rows repeat an earlier one in all but their text.
    known: dict[tuple[str, ...], list[Group]] = {}
    for where, (own_id, person, *row) in table.rows(*source_columns(table), *keys):
        if (cells := tuple(row[1:])) not in known:
            known[cells] = groups_of(where, row)
        lowest.clustering.add_argument(
            where, row[0], known[cells], source_id=own_id, respondent=person
        )
    return keys[1:], known


def _topics(
    value: str, cells: list[str], arms: int, separator: str, where: Location
) -> Iterator[tuple[str, list[str]]]:
    if not separator:
        yield value, cells
        return
    topics = parts_of(value, separator, where)
    labels = [parts_of(cell, separator, where) for cell in cells[:arms]]
    for number, topic in enumerate(topics):
        own = [parts[number] if len(parts) == len(topics) else "" for parts in labels]
        yield cluster_in(topic), own + (cells[arms:] if len(topics) == 1 else [""] * arms)


class LevelReader:
    """Reads one level's clusters. One row of each is enough to give its label."""

    def __init__(
        self,
        table: InputTable,
        given: Columns,
        level: LevelColumns,
        guess: Columns,
        clustering: Clustering,
    ) -> None:
        self.level = level
        self._table, self._guess = table, guess
        self.labels = level.labels or (level.cluster,)
        descriptions = [level.description_of(key, table) for key in self.labels]
        self.keys = [*self.labels, *descriptions]
        self.cells = slice(0)
        self.prefix = ""
        # A column called "description" may describe the row, not its cluster.
        self._optional = set(descriptions) - {column_key(given.description), *self.labels}
        self._varying: set[str] = set()
        self.clustering = clustering
        self._found: dict[tuple[Group | None, str], tuple[Group, list[str]]] = {}
        self.values: dict[Group, str] = {}
        """What the table calls each cluster."""

    @property
    def described(self) -> list[str]:
        """For each label column, the one that its descriptions were read from, if any."""
        return ["" if key in self._varying else key for key in self.keys[len(self.labels) :]]

    def group(self, where: Location, value: str, cells: list[str], parent: Group | None) -> Group:
        if (parent, value) not in self._found:
            wanted = self.prefix + value if self.level.cluster else ""
            cluster_id = self.clustering.free_id(wanted, parent)
            group = self.clustering.add_cluster(where, cluster_id, [], parent)
            self._found[parent, value] = group, [""] * len(cells)
            self.values[group] = value
        group, known = self._found[parent, value]
        cells = cells if self.level.labels else [value, *cells[1:]]
        for number, cell in enumerate(map(clean, cells)) if known != cells else ():
            known[number] = known[number] or cell
            if cell and cell != known[number]:
                self._disagree(where, value, self.keys[number])
        return group

    def _disagree(self, where: Location, cluster: str, key: str) -> None:
        if key not in self._optional:
            cause = t("Cluster {id} has another {name} in an earlier row.", id=cluster, name=key)
            hint = t(
                "Make them the same, or name the columns with --cluster-column and --label-column."
            )
            raise columns_needed(self._table, f"{where}: {cause}", self._guess, hint)
        self._varying.add(key)

    def finish(self, arms: int) -> None:
        """Set the labels. A level with one label column uses it in every arm."""
        own = len(self.labels)
        for group, cells in self._found.values():
            kept = ["" if k in self._varying else c for k, c in zip(self.keys, cells, strict=True)]
            group.labels = list(map(Label, kept[:own], kept[own:])) * (arms // own)
        for key in sorted(self._varying):
            note = t(
                "The column {name} differs within a cluster, so it is not read as a description.",
                name=key,
            )
            self.clustering.notes.append(note)


def _guess_notes(
    table: InputTable, given: Columns, text: str, levels: Sequence[LevelColumns]
) -> Iterator[str]:
    labels = [level.labels or (level.cluster,) for level in levels]
    used = {"", "id", text}
    for level in levels:
        described = (level.description_of(key, table) for key in level.labels)
        used |= {level.cluster, level.description, *level.labels, *described}
    unused = [name for name, key in zip(table.header, table.keys, strict=True) if key not in used]
    if unused and not (given.text and (given.cluster or given.labels)):
        read = [table.name_of(key) for keys in labels for key in keys]
        yield guesses.columns_read(table, table.name_of(text), read, unused)
    if len(levels) > 1 and not given.parents:
        yield t(
            "{file}: these columns nest, so they are read as levels, the top one first: {names}.",
            file=table.path.name,
            names=listed(table.name_of(keys[0]) for keys in labels),
        )
    if len(widest := max(labels, key=len)) > 1 and not given.labels:
        yield guesses.read_as_arms(table, map(table.name_of, widest))


def _separator_notes(
    table: InputTable, key: str, separator: str, values: set[str]
) -> Iterator[str]:
    facts = {"file": table.path.name, "name": table.name_of(key)}
    if separator:
        yield t(
            "{file}: a cell of {name} can name several clusters, and its argument is put in each."
            " To keep cells whole, pass --separator none.",
            **facts,
        )
    elif doubtful := doubtful_separator(values):
        yield t(
            "{file}: each cell of {name} is read as one cluster. If {mark} joins several, pass"
            " --separator '{mark}'.",
            mark=doubtful,
            **facts,
        )


def _warnings(clustering: Clustering) -> Iterator[str]:
    groups = clustering.groups
    if groups and all(is_number(group.labels[0].text) for group in groups):
        yield t("The labels are only numbers. Name a column of labels if there is one.")
    if len(groups) > 2 and all(len(group.members) == 1 for group in groups):
        yield t(
            "Every cluster has just one argument. Is this a list of labels or fixes, rather than"
            " of arguments?"
        )


def has_named_columns(source: Source) -> bool:
    return bool(source.columns.names) and source.table.has(*named_keys(source.columns))
