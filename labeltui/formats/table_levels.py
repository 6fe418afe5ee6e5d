"""Finds a table's levels (columns that nest) and arms (columns that split rows alike)."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from labeltui.formats.columns import DESCRIPTIONS, GROUPINGS, IDS, columns_needed, is_label_name
from labeltui.formats.tables import InputTable
from labeltui.formats.values import identifier, is_number
from labeltui.model.errors import UserError
from labeltui.model.source import Columns
from labeltui.text.catalogue import t

# What HDBSCAN, pandas and spreadsheets write for a row that is in no cluster.
_NO_CLUSTER = re.compile(r"|-1|nan|null|<na>|#?n/a|#[a-z/0]+[!?]", re.IGNORECASE)
# The part of a column's name that shows its level.
_MARK = re.compile(
    r"(?:^|_)(?:(?:grand_?)?parent|child|super|sub|main|major|minor|broad|coarse|fine|meta"
    r"|top(?=_)|(?:layer|level|lvl|depth|tier|l)_?\d+)"
    r"|^(?:[大中小親子]|[上下]位|サブ|第\d階?層)|(?:階層|レベル)\d"
)
_ABOUT_CLUSTERS = re.compile("label|cluster|topic|ラベル|クラスタ|トピック")
_ID = re.compile(r"(id|_no|number|番号)$")
# A name such as "Other" may stand under several parents.
_MOST_STRAYS = 0.2
_MOST_COLUMNS = 120


def cluster_in(cell: str) -> str:
    value = identifier(cell)
    return "" if _NO_CLUSTER.fullmatch(value) else value


@dataclass(frozen=True)
class LevelColumns:
    cluster: str
    labels: tuple[str, ...]
    description: str = ""
    parents: Mapping[str, str] = field(default_factory=dict)
    """Each cluster's parent, for rows that leave it blank."""

    @property
    def key(self) -> str:
        return self.cluster or self.labels[0]

    def description_of(self, label: str, table: InputTable) -> str:
        """The description column of a label column: `description_b` for `label_b`."""
        own = label.replace("label", "description").replace("ラベル", "説明")
        return own if label not in (own, "label", "ラベル") and table.has(own) else self.description


class ColumnSplits:
    """How each column that may name clusters splits the rows."""

    def __init__(self, table: InputTable, columns: Columns) -> None:
        self.table = table
        own = [columns.cluster, *columns.labels, *columns.parents]
        others = [k for k in table.keys if is_level_name(k) and table.keys.count(k) == 1]
        keys = [key for key in dict.fromkeys([*own, *others]) if key and key != columns.text]
        self.keys = keys[:_MOST_COLUMNS]
        self.rows = 0
        distinct = set()
        for _, cells in table.rows(*self.keys):
            self.rows += 1
            distinct.add(tuple(cells))
        self._columns = {
            key: [cluster_in(row[number]) for row in distinct]
            for number, key in enumerate(self.keys)
        }

    def values(self, key: str) -> set[str]:
        return set(self._columns.get(key, ())) - {""}

    def size(self, key: str) -> int:
        return len(self.values(key))

    def is_worded(self, key: str) -> bool:
        return not all(map(is_number, self.values(key)))

    def paired(self, key: str, other: str) -> dict[str, set[str]]:
        """For each value of a column, those that the other has in the same rows."""
        found = defaultdict(set)
        for value, its in zip(self._columns[key], self._columns[other], strict=True):
            if value and its:
                found[value].add(its)
        return found

    def determines(self, key: str, other: str, strays: float = 0) -> bool:
        paired = self.paired(key, other).values()
        return bool(paired) and sum(len(its) > 1 for its in paired) <= strays * len(paired)

    def alike(self, key: str, other: str) -> bool:
        return self.determines(key, other) and self.determines(other, key)

    def is_above(self, upper: str, lower: str) -> bool:
        if self.determines(upper, lower):
            return False
        if _mark(upper) != _mark(lower):
            return self.determines(lower, upper, _MOST_STRAYS)
        # An arm that repeats a label also joins clusters, but only under one or two of its labels.
        families = self.paired(upper, lower).values()
        gathers = sum(len(children) > 1 for children in families) > max(len(families) / 2, 1)
        return gathers and self.determines(lower, upper) and 2 * self.size(lower) <= self.rows

    def without_strays(self, columns: Columns) -> Columns:
        """Drop guessed label columns that describe single rows, or the whole table."""
        key = columns.cluster or "".join(columns.labels[:1])

        def is_stray(label: str) -> bool:
            if _mark(label) or _ABOUT_CLUSTERS.match(label) or self.determines(label, key):
                return False
            return not self.determines(key, label, strays=0.5)

        labels = [label for label in columns.labels if not is_stray(label)]
        if all(self.size(k) == 1 < self.size(key) and not _ABOUT_CLUSTERS.match(k) for k in labels):
            labels = []
        is_named = labels or self.is_worded(columns.cluster)
        return replace(columns, labels=tuple(labels)) if is_named else columns


def _mark(key: str) -> str:
    return "".join(_MARK.findall(key)).replace("_", "")


def _unmarked(key: str) -> str:
    return _MARK.sub("", key).strip("_")


def is_level_name(key: str) -> bool:
    rest = _unmarked(key)
    if rest == key:
        return key in GROUPINGS
    return rest in ("", "id", "name", "title", *IDS, *GROUPINGS) or is_label_name(rest)


def find_levels(columns: Columns, splits: ColumnSplits, *, guess: bool) -> list[LevelColumns]:
    """The levels, top first. Without `guess`, only the named `parents` add levels."""
    named = [key for key in splits.keys if not _ID.search(key) and splits.is_worded(key)]
    own_ids = {key: _own_id(key, splits) for key in (*named, *columns.parents)}
    named = [key for key in named if key not in own_ids.values()]
    anchor = columns.cluster or max(columns.labels or named, key=splits.size, default="")
    if not anchor:
        return []
    apart = list(columns.parents)
    if guess:
        apart += _other_levels(columns, splits, anchor, named)
    labels = tuple(key for key in columns.labels if key not in apart)
    if not apart and (columns.cluster or labels):
        return [LevelColumns(columns.cluster, labels, columns.description)]
    if not columns.cluster and not labels:
        labels = (anchor,)
    cluster = columns.cluster or own_ids.get(labels[0], "")
    levels = [LevelColumns(cluster, labels, columns.description)]
    levels += _as_levels(apart, own_ids, splits)
    lowest = levels[0] if columns.parents else None
    levels.sort(key=lambda level: (level is lowest, splits.size(level.key)))
    return _linked(columns, splits, levels)


def _own_id(key: str, splits: ColumnSplits) -> str:
    """The id column of a label column: `parent` or `parent_id` for `parent_label`."""
    for other in splits.keys if _mark(key) else ():
        is_id = _ID.search(other) or (_names_labels(key) and not _names_labels(other))
        if other != key and _mark(other) == _mark(key) and is_id and splits.determines(other, key):
            return other
    return ""


def _names_labels(key: str) -> bool:
    return is_label_name(_unmarked(key)) or _unmarked(key) in ("name", "title")


def _other_levels(
    columns: Columns, splits: ColumnSplits, anchor: str, named: Sequence[str]
) -> list[str]:
    # One label column always belongs to the anchor's level, even if its labels repeat.
    fitting = [k for k in columns.labels if not _mark(k) and splits.determines(anchor, k)]
    own = max(fitting, key=splits.size, default=anchor)
    apart = []
    for key in (key for key in named if key not in (anchor, own, *columns.parents)):
        # Different labels under one bare number are more likely mistakes than a level.
        may_be_below = own in named or _mark(key)
        if splits.is_above(key, anchor) or (may_be_below and splits.is_above(anchor, key)):
            # `label_a` and `label_b`, or `label` and `new_label`, may be meant as arms.
            if _mark(key) == _mark(own) and all("label" in k or "ラベル" in k for k in (key, own)):
                raise _levels_or_arms(splits.table, columns, own, key)
            apart.append(key)
        elif _mark(key) and _mark(anchor) not in ("", _mark(key)) and not splits.alike(key, anchor):
            raise _crossing(splits.table, columns, key, anchor)
    return apart


def _as_levels(
    keys: Iterable[str], own_ids: Mapping[str, str], splits: ColumnSplits
) -> list[LevelColumns]:
    levels: list[LevelColumns] = []
    for key in keys:
        cluster = own_ids.get(key, "")
        for number, level in enumerate(levels):
            if splits.alike(level.key, cluster or key):
                levels[number] = replace(level, labels=(*level.labels, key))
                break
        else:
            described = (k for k in splits.table.keys if _unmarked(k) in DESCRIPTIONS and _mark(k))
            description = next((k for k in described if _mark(k) == _mark(key)), "")
            levels.append(LevelColumns(cluster, (key,), description))
    return levels


def _linked(
    columns: Columns, splits: ColumnSplits, levels: list[LevelColumns]
) -> list[LevelColumns]:
    table = splits.table
    linked = [levels[0]]
    for level in levels[1:]:
        upper = linked[-1].key
        if not columns.parents and not splits.determines(level.key, upper, _MOST_STRAYS):
            raise _crossing(table, columns, upper, level.key)
        above = splits.paired(level.key, upper).items()
        linked.append(replace(level, parents={v: min(its) for v, its in above if len(its) == 1}))
    if len({len(level.labels) for level in linked} - {0, 1}) > 1:
        problem = t(
            "The levels of {path} have different numbers of label columns.", path=table.path
        )
        raise columns_needed(table, problem, columns)
    return linked


def _levels_or_arms(table: InputTable, columns: Columns, one: str, other: str) -> UserError:
    problem = t(
        "It is not clear whether {one} and {other} in {path} are two levels, or two sets of"
        " labels to compare.",
        one=table.name_of(one),
        other=table.name_of(other),
        path=table.path,
    )
    hint = t(
        "For levels, name the upper with --parent-column and the lower with --label-column."
        " To compare them, name each with --label-column."
    )
    return columns_needed(table, problem, columns, hint)


def _crossing(table: InputTable, columns: Columns, one: str, other: str) -> UserError:
    problem = t(
        "The columns {one} and {other} of {path} look like levels, but neither's clusters lie"
        " inside the other's.",
        one=table.name_of(one),
        other=table.name_of(other),
        path=table.path,
    )
    return columns_needed(table, problem, columns, t("Name the one to read with --label-column."))
