"""Tells a table of labels from one of members, and how well the two fit each other."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from labeltui.formats import bertopic, fixes
from labeltui.formats.clustering import MAX_CLUSTERS
from labeltui.formats.columns import (
    DESCRIPTIONS,
    GROUPINGS,
    IDS,
    guess_columns,
    has_texts,
    is_label_name,
    likely_texts,
)
from labeltui.formats.places import stem_of
from labeltui.formats.reader import Source
from labeltui.formats.table_levels import cluster_in, is_level_name
from labeltui.formats.tables import InputTable, column_key
from labeltui.formats.values import count_in
from labeltui.model.errors import UserError
from labeltui.model.source import Columns

_KEY = re.compile("cluster|topic|クラスタ|トピック")
_NOT_A_KEY = re.compile("prob|score|size|count|word|weight|dist|parent")
_NAMES = re.compile(r"(\w+_|custom)?(name|title|heading)|名前|名称|見出し|タイトル")
_KEY_WORDS = re.compile("word|term|representation|キーワード")
_PARENT = re.compile("parent|親")
_PLAIN_NAME = re.compile(r"((cluster|topic)[ _-]?)?(label|name|info|cluster|topic)s?")
_SUMMARIES = (*DESCRIPTIONS, "summary", "explanation", "要約")
_SIZES = ("count", "size", "n", "件数")
# Our own exports, and ratings, also have a row for each cluster or argument.
_NOT_A_CLUSTERING = ("arm", "original_label", "rater", "action")
_CALLED_FIXES = re.compile("(?<![a-z])fix|修正")


@dataclass(frozen=True)
class TableOfLabels:
    table: InputTable
    key: str
    columns: Columns
    """Its labels, description and levels above."""
    sizes: dict[str, int | None]
    """By cluster, as stated."""
    may_be_fixes: bool

    @property
    def has_plain_name(self) -> bool:
        """One that says only that it holds labels."""
        return bool(_PLAIN_NAME.fullmatch(stem_of(self.table.path)))

    @property
    def size_column(self) -> str:
        return self.table.sole_of(*_SIZES)


class MemberTable:
    def __init__(self, table: InputTable, given: Columns) -> None:
        self.table, self._given = table, given
        self.guess = guess_columns(table, Columns(given.text, given.cluster))
        self._sizes: dict[str, Counter[str]] = {}

    @cached_property
    def has_labels(self) -> bool:
        named = [column_key(name) for name in self._given.labels]
        if named:
            return self.table.has(*named)
        return bool(self.guess.labels) or bertopic.is_document_info(self.table)

    def key_for(self, labels: TableOfLabels) -> str:
        shared = labels.key if labels.key != "id" else ""
        return self.table.sole_of(shared, self.guess.cluster, *_keys(self.table))

    def sizes(self, key: str) -> Counter[str]:
        if key not in self._sizes:
            sizes = self._sizes[key] = Counter()
            for cell, n in Counter(cell for _, (cell,) in self.table.rows(key)).items():
                sizes[cluster_in(cell)] += n
            del sizes[""]
        return self._sizes[key]


class Fit(NamedTuple):
    """The greater is the better."""

    same_sizes: bool
    same_clusters: bool
    needs_labels: bool
    shared_words: int


def _keys(table: InputTable) -> list[str]:
    """The columns that may say which cluster a row is about, the likeliest first."""
    others = [k for k in table.keys if _KEY.search(k) and not _NOT_A_KEY.search(k)]
    numbers = [k for k in dict.fromkeys([*others, "label"]) if k not in (*IDS, *GROUPINGS)]
    usual = [key for key in (*IDS, *GROUPINGS) if table.sole_of(key)]
    return usual + [key for key in numbers if table.sole_of(key) and not table.is_worded(key)]


def as_members(source: Source) -> MemberTable | None:
    with suppress(UserError):  # The reader that takes the table instead says what is wrong.
        return _as_members(source)
    return None


def as_labels(source: Source) -> TableOfLabels | None:
    with suppress(UserError):
        return _as_labels(source)
    return None


def _as_members(source: Source) -> MemberTable | None:
    table, given = source.table, source.columns
    is_ours = table.first_of("rater", "original_label") or table.has("argument", "action")
    if is_ours or not (_keys(table) or table.has(column_key(given.cluster))):
        return None
    if given.text and not table.has(column_key(given.text)):
        return None
    return None if source.derived(as_labels) else MemberTable(table, given)


def _as_labels(source: Source) -> TableOfLabels | None:
    table, given = source.table, source.columns
    if has_texts(table) or table.first_of(*_NOT_A_CLUSTERING, column_key(given.text)):
        return None
    for key in filter(table.sole_of, (column_key(given.cluster), *_keys(table), "id")):
        rows = list(islice(table.rows(key, table.sole_of(*_SIZES)), MAX_CLUSTERS + 2))
        listed = [(id_, count_in(n)) for _, (cell, n) in rows if (id_ := cluster_in(cell))]
        if len(dict(listed)) < len(listed) and key in (*IDS, column_key(given.cluster)):
            return None
        if not listed or len(dict(listed)) < len(listed) or (key == "id" and not _ids_only(table)):
            continue
        if not (columns := _label_columns(table, key, given, len(listed))).labels:
            return None
        may_be_fixes = not given.names and fixes.recognises(source)
        if may_be_fixes and _CALLED_FIXES.search(stem_of(table.path)):
            return None
        return TableOfLabels(table, key, columns, dict(listed), may_be_fixes)
    return None


def _ids_only(table: InputTable) -> bool:
    """Whether `id` can be the cluster's. Beside a column of cluster numbers, it is a text's."""
    return all(key not in IDS and table.is_worded(key) for key in _keys(table))


def _label_columns(table: InputTable, key: str, given: Columns, clusters: int) -> Columns:
    worded = [k for k in table.keys if k != key and table.sole_of(k) and table.is_worded(k)]
    description = given.description or next((k for k in _SUMMARIES if k in worded), "")
    if given.labels:
        is_here = table.has(*map(column_key, given.labels))
        return replace(given, labels=given.labels * is_here, description=description)
    if bertopic.holds_topics(table):
        return Columns(labels=tuple(table.keys[n] for n in bertopic.label_columns(table)))

    def size(column: str) -> int:
        return len({cell.strip() for _, (cell,) in table.rows(column)} - {""})

    levels = [k for k in worded if is_level_name(k) and not k.endswith("id")]
    levels = sorted((k for k in levels if _PARENT.search(k) or size(k) < clusters), key=size)
    free = [k for k in worded if k not in (*levels, description)]
    labels = [k for k in free if is_label_name(k) or _NAMES.fullmatch(k)]
    labels = labels or [k for k in free if k in GROUPINGS][:1]
    if not labels and table.is_worded(key):
        labels = [key] * bool(description)
    elif not labels:
        # The lowest may only repeat a label.
        labels = [levels.pop()] if levels and not _PARENT.search(levels[-1]) else []
        labels = labels or [k for k in free if _KEY_WORDS.search(k)][:1] or free * (len(free) == 1)
    return Columns("", "", tuple(labels), description, given.parents or tuple(levels))


def fit_of(labels: TableOfLabels, members: MemberTable) -> Fit | None:
    """None if they are not about the same clusters."""
    if not (key := members.key_for(labels)) or not (sizes := members.sizes(key)):
        return None
    known = len(sizes.keys() & labels.sizes.keys())
    same_clusters = known == len(sizes) == len(labels.sizes)
    same_sizes = same_clusters and labels.sizes == dict(sizes)
    if key == labels.key and (labels.has_plain_name or not labels.may_be_fixes):
        shares_clusters = 2 * known > len(sizes)
    else:
        shares_clusters = same_clusters or (known == len(sizes) and labels.key != "id")
    if not shares_clusters:
        return None
    if not members.guess.text:
        # It may as well hold each cluster's key words, trend or summary.
        is_counted = same_sizes if any(labels.sizes.values()) else max(sizes.values()) > 1
        if not (is_counted and likely_texts(members.table, key)):
            return None
    words = (set(re.findall(r"[^\W\d_]+|\d+", stem_of(x.table.path))) for x in (labels, members))
    return Fit(same_sizes, same_clusters, not members.has_labels, len(set.intersection(*words)))
