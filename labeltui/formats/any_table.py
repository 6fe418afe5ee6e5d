"""Any table with one argument a row, and its cluster or label beside it."""

import re
from collections.abc import Sequence
from dataclasses import astuple
from itertools import islice

from labeltui.formats.clustering import Clustering, Group, check_arm_count
from labeltui.formats.places import Spot
from labeltui.formats.tables import Table, column_key
from labeltui.formats.values import clean, identifier, is_number
from labeltui.model.errors import UserError
from labeltui.model.source import Columns, ColumnsNeededError, Output
from labeltui.model.tree import Label
from labeltui.text.catalogue import listed, t


def _words(*lines: str) -> list[str]:
    return " ".join(lines).split()


SURE_TEXTS = ("argument", "text", "意見")
_TEXTS = _words(
    "comment comments comment_text comment_body original_comment document doc content body",
    "sentence statement response answer opinion feedback review message claim",
    "コメント 本文 テキスト 回答 内容 自由記述 ご意見 意見内容",
)
_IDS = _words(
    "cluster_id topic_id category_id group_id theme_id label_id cluster_no cluster_number",
    "クラスタid クラスターid クラスタ番号 クラスター番号",
)
_GROUPINGS = _words(
    "cluster topic category theme group",
    "クラスタ クラスター トピック カテゴリ カテゴリー 分類 テーマ グループ",
)
_DESCRIPTIONS = _words(
    "description cluster_description topic_description label_description takeaway takeaways",
    "説明 概要",
)
_LABEL = re.compile(
    "label|ラベル|^(cluster|topic|category|theme|group)_?(name|title)$"
    "|^(クラスター?|トピック|カテゴリー?|グループ)名$"
)
COLUMNS = {*SURE_TEXTS, *_TEXTS, *_IDS, *_GROUPINGS, *_DESCRIPTIONS, "label", "ラベル"}
# What HDBSCAN, pandas and spreadsheets write for a row that is in no cluster.
_NO_CLUSTER = re.compile(r"|-1|nan|null|<na>|#?n/a|#[a-z/0]+[!?]", re.IGNORECASE)
_EXAMPLE_ROWS = 50
_COLUMNS_SHOWN = 12


def named_keys(columns: Columns) -> list[str]:
    text, cluster, labels, description = astuple(columns)
    return [column_key(name) for name in (text, cluster, *labels, description) if name]


def has_texts(table: Table) -> bool:
    return bool(table.first_of(*SURE_TEXTS, *_TEXTS))


def _guess(table: Table, given: Columns) -> Columns:
    """As column keys. A text column is guessed only where there is no doubt."""
    taken = named_keys(given)
    free = [key for key in dict.fromkeys(table.keys) if key and key not in taken]
    texts = [key for key in SURE_TEXTS if key in free][:1] or [k for k in _TEXTS if k in free]
    groupings = [key for key in (*_IDS, *_GROUPINGS) if key in free]
    named_label = [
        key for key in free if _LABEL.search(key) and not re.search("description|説明|_id$", key)
    ]
    check_arm_count(len(given.labels or named_label), table.path)
    labels = list(map(column_key, given.labels)) or list(filter(table.is_worded, named_label))
    # scikit-learn calls the number of a cluster its label.
    numbered = [key for key in ("label", "cluster_label") if key in free and key not in labels]
    cluster = column_key(given.cluster) or next(iter(groupings + numbered), "")
    if not labels and table.has(cluster) and (cluster in _IDS or not table.is_worded(cluster)):
        others = [key for key in (*_GROUPINGS, "name") if key in free and key != cluster]
        labels = list(filter(table.is_worded, others))[:1]
    return Columns(
        column_key(given.text) or (texts[0] if len(texts) == 1 else ""),
        cluster,
        tuple(labels),
        column_key(given.description) or next((key for key in _DESCRIPTIONS if key in free), ""),
    )


def _settle(table: Table, given: Columns) -> Columns:
    columns = _guess(table, given)
    names = (given.text, given.cluster, *given.labels, given.description)
    if missing := [name for name in names if name and not table.has(column_key(name))]:
        problem = t("{path} has no column called {name}.", path=table.path, name=missing[0])
    elif not columns.text:
        problem = t("It is not clear which column of {path} holds the texts.", path=table.path)
    elif not columns.cluster and not columns.labels:
        problem = t("It is not clear which column of {path} holds the clusters.", path=table.path)
    else:
        return columns
    raise _columns_needed(table, problem, columns)


def _columns_needed(table: Table, problem: str, guess: Columns) -> ColumnsNeededError:
    examples = dict.fromkeys(filter(None, table.header), "")
    for _, cells in islice(table.rows_at(range(len(table.header))), _EXAMPLE_ROWS):
        for name, cell in zip(table.header, cells, strict=True):
            if name and not examples[name]:
                examples[name] = clean(cell)
    headers = {"": ""} | dict(zip(table.keys, table.header, strict=True))
    shown = [name[:30] for name in islice(examples, _COLUMNS_SHOWN)]
    return ColumnsNeededError(
        problem,
        t(
            "Name the columns with --text-column and --cluster-column or --label-column: {names}.",
            names=listed(shown + ["…"] * (len(examples) > len(shown))),
        ),
        examples=examples,
        guess=Columns(
            headers.get(guess.text, ""),
            headers.get(guess.cluster, ""),
            tuple(headers[key] for key in guess.labels if key in headers),
            headers.get(guess.description, ""),
        ),
    )


def read(table: Table, given: Columns) -> Output:
    columns = _settle(table, given)
    clustering = Clustering(table.path, t("Table"))
    labels = columns.labels or (columns.cluster,)
    descriptions = [_description_of(table, key, columns.description) for key in labels]
    # A column called "description" may describe the row, not its cluster.
    optional = set(descriptions) - {column_key(given.description), *labels}
    wording = _Wording([*labels, *descriptions], optional)
    groups: dict[str, Group] = {}
    for spot, (text, cell, *cells) in table.rows(
        columns.text, columns.cluster or labels[0], *wording.keys
    ):
        value = identifier(cell)
        if value not in groups and _NO_CLUSTER.fullmatch(value):
            clustering.add_argument(spot, text, [])
            continue
        if value not in groups:
            cluster_id = value if columns.cluster else clustering.free_id("", None)
            groups[value] = clustering.add_cluster(spot, cluster_id, [])
        wording.take(spot, value, cells if columns.labels else [value, *cells[1:]])
        clustering.add_argument(spot, text, [groups[value]])
    for value, group in groups.items():
        found = wording.of(value)
        group.labels = list(map(Label, found[: len(labels)], found[len(labels) :]))
    clustering.notes += [
        t(
            "The column {name} differs within a cluster, so it is not read as a description.",
            name=key,
        )
        for key in sorted(wording.varying)
    ]
    if groups and all(is_number(group.labels[0].text) for group in groups.values()):
        clustering.notes.append(
            t("The labels are only numbers. Name a column of labels if there is one.")
        )
    names = [f"{clustering.name}-{table.header[table.index(key)]}" for key in labels]
    return clustering.output(names if len(names) > 1 else ())


def _description_of(table: Table, label: str, shared: str) -> str:
    """`description_b` goes with `label_b`."""
    own = label.replace("label", "description").replace("ラベル", "説明")
    return own if label not in (own, "label", "ラベル") and table.has(own) else shared


class _Wording:
    """Each cluster's label and description cells. They may be filled in on only one of its rows."""

    def __init__(self, keys: Sequence[str], optional: set[str]) -> None:
        self.keys = keys
        self.varying: set[str] = set()
        self._optional = optional
        self._cells: dict[str, list[str]] = {}

    def take(self, spot: Spot, cluster: str, cells: Sequence[str]) -> None:
        known = self._cells.setdefault(cluster, [""] * len(cells))
        if known == cells:
            return
        for number, cell in enumerate(map(clean, cells)):
            known[number] = known[number] or cell
            if cell and cell != known[number]:
                if self.keys[number] not in self._optional:
                    raise self._disagreement(spot, cluster, self.keys[number])
                self.varying.add(self.keys[number])

    def of(self, cluster: str) -> list[str]:
        cells = zip(self.keys, self._cells[cluster], strict=True)
        return ["" if key in self.varying else cell for key, cell in cells]

    @staticmethod
    def _disagreement(spot: Spot, cluster: str, key: str) -> UserError:
        return spot.refusal(
            t("Cluster {id} has another {name} in an earlier row.", id=cluster, name=key),
            t("Make them the same, or name the columns with --cluster-column and --label-column."),
        )
