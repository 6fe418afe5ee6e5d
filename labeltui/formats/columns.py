"""Which columns of a plain table hold the arguments, clusters, labels and descriptions."""

import re
from collections.abc import Iterable
from itertools import islice

from labeltui.formats.clustering import check_arm_count
from labeltui.formats.tables import SAMPLE_ROWS, InputTable, column_key
from labeltui.formats.values import clean
from labeltui.model.source import Columns, ColumnsNeededError
from labeltui.text.catalogue import listed, t


def _words(*lines: str) -> list[str]:
    return " ".join(lines).split()


SURE_TEXTS = ("argument", "text", "意見")
_TEXTS = _words(
    "comment comments comment_text comment_body original_comment document doc content body",
    "sentence statement response answer opinion feedback review message claim",
    "コメント 本文 テキスト 回答 内容 自由記述 ご意見 意見内容",
)
_TEXT_LIKE = re.compile("(^|_)(text|body|content)(_|$)|本文|テキスト")
IDS = _words(
    "cluster_id topic_id category_id group_id theme_id label_id cluster_no cluster_number",
    "クラスタid クラスターid クラスタ番号 クラスター番号",
)
GROUPINGS = _words(
    "cluster topic category theme group",
    "クラスタ クラスター トピック カテゴリ カテゴリー 分類 テーマ グループ",
    "clusters topics categories themes",
)
DESCRIPTIONS = _words(
    "description cluster_description topic_description label_description takeaway takeaways",
    "説明 概要",
)
_SOURCE_IDS = _words("arg_id argument_id id comment_id doc_id document_id 意見id コメントid")
_RESPONDENTS = _words(
    "respondent_id respondent participant_id participant author_id author user_id",
    "回答者id 回答者 投稿者id 投稿者",
)
_LABEL = re.compile(
    "label|ラベル|^(cluster|topic|category|theme|group)_?(name|title)$"
    "|^(クラスター?|トピック|カテゴリー?|グループ)名$"
)
_ABOUT_A_LABEL = re.compile(
    "description|説明|_id$|label+ed_(by|at|on)$|label_(source|date|author)$"
)
COLUMNS = {*SURE_TEXTS, *_TEXTS, *IDS, *GROUPINGS, *DESCRIPTIONS, "label", "ラベル"}
_NEVER_TEXTS = re.compile(
    r"(^|_)(u?u?id|url|link|path|date|time|timestamp|at|name|label|(key)?words?|terms?)$"
    "|represent|embedding|日時"
)
_SHORTEST_TEXTS = 12
_EXAMPLE_ROWS = 50
_COLUMNS_SHOWN = 12


def named_keys(columns: Columns) -> list[str]:
    return list(map(column_key, columns.names))


def has_texts(table: InputTable, besides: str = "") -> bool:
    return any(table.has(key) for key in (*SURE_TEXTS, *_TEXTS) if key != besides)


def source_columns(table: InputTable) -> tuple[str, str]:
    """The columns of each argument's id and respondent. Either may be missing, and so empty."""
    own_id = table.sole_of(*_SOURCE_IDS)
    comment = ["comment_id"] * (own_id != "comment_id")
    return own_id, table.sole_of(*_RESPONDENTS, *comment)


def is_label_name(key: str) -> bool:
    return bool(_LABEL.search(key)) and not _ABOUT_A_LABEL.search(key)


def guess_columns(table: InputTable, given: Columns) -> Columns:
    """Guess one level's column keys. The text column is guessed only if there is no doubt."""
    taken = named_keys(given)
    free = [key for key in dict.fromkeys(table.keys) if key and key not in taken]
    named_label = list(filter(is_label_name, free))
    check_arm_count(len(given.labels or named_label), table.path)
    labels = list(map(column_key, given.labels)) or list(filter(table.is_worded, named_label))
    # scikit-learn calls the number of a cluster its label.
    numbered = [key for key in ("label", "cluster_label") if key not in labels]
    groupings = (key for key in (*IDS, *GROUPINGS, *numbered) if key in free)
    cluster = column_key(given.cluster) or next(filter(table.is_filled, groupings), "")
    if not labels and table.has(cluster) and (cluster in IDS or not table.is_worded(cluster)):
        others = [key for key in (*GROUPINGS, "name") if key in free and key != cluster]
        labels = list(filter(table.is_worded, others))[:1]
    return Columns(
        column_key(given.text) or _text_column(table, free),
        cluster,
        tuple(labels),
        column_key(given.description) or next((key for key in DESCRIPTIONS if key in free), ""),
        tuple(map(column_key, given.parents)),
        given.separator,
    )


def _text_column(table: InputTable, free: list[str]) -> str:
    sure, usual = ([key for key in names if key in free] for names in (SURE_TEXTS, _TEXTS))
    found = next(([key] for key in sure if table.is_worded(key)), None)
    found = found or list(filter(table.is_worded, usual))
    if not found and (sure or usual):
        # The usual column is empty or holds numbers, and one like `plain_text` may stand in.
        found = [key for key in free if _TEXT_LIKE.search(key) and table.is_worded(key)]
    return found[0] if len(found) == 1 else ""


def likely_texts(table: InputTable, *besides: str) -> list[str]:
    """The columns that hold sentences, whatever they are called. Far shorter ones are left out."""
    keys = [k for k in table.keys if table.sole_of(k) and k not in besides]
    keys = [key for key in keys if not _NEVER_TEXTS.search(key) and table.is_worded(key)]
    rows = [cells for _, cells in islice(table.rows(*keys), SAMPLE_ROWS)]
    lengths = {key: sum(len(row[n].encode()) for row in rows) for n, key in enumerate(keys)}
    least = max(_SHORTEST_TEXTS * len(rows), max(lengths.values(), default=0) / 2)
    return [key for key in keys if lengths[key] >= least]


def sure_text(table: InputTable, *besides: str) -> str:
    """For a table that is known to list the arguments: their column, if only one can be."""
    keys = likely_texts(table, *besides)
    return keys[0] if len(keys) == 1 else ""


def require_texts(table: InputTable, given: Columns, guess: Columns) -> None:
    if missing := [name for name in given.names if not table.has(column_key(name))]:
        problem = t("{path} has no column called {name}.", path=table.path, name=missing[0])
        raise columns_needed(table, problem, guess)
    if guess.text and (not given.text or table.is_filled(guess.text)):
        return
    usual = [guess.text] if given.text else filter(table.has, (*SURE_TEXTS, *_TEXTS))
    if empty := next((key for key in usual if not table.is_filled(key)), ""):
        name = table.name_of(empty)
        problem = t("The column {name} of {path} is empty.", name=name, path=table.path)
    elif not has_texts(table) and _lists_clusters(table, guess):
        problem = t("{path} lists labels, but their arguments are missing.", path=table.path)
        hint = t(
            "Put a table of the arguments and their clusters beside it, or name its own column of"
            " arguments with --text-column. A table of fixes has just cluster_id, label and"
            " description."
        )
        raise columns_needed(table, problem, guess, hint)
    else:
        problem = t("It is not clear which column of {path} holds the texts.", path=table.path)
    raise columns_needed(table, problem, guess)


def _lists_clusters(table: InputTable, guess: Columns) -> bool:
    """Whether each row is a cluster of its own."""
    if not (key := guess.cluster or "".join(guess.labels[:1])):
        return False
    cells = [cell for _, (cell,) in table.rows(key)]
    return len(set(cells)) == len(cells) > 1


def read_as_arms(table: InputTable, names: Iterable[str]) -> str:
    return t(
        "{file}: these columns name the same clusters, so each is read as an arm: {names}.",
        file=table.path.name,
        names=listed(names),
    )


def _first_few(names: list[str]) -> str:
    return listed(names[:_COLUMNS_SHOWN] + ["…"] * (len(names) > _COLUMNS_SHOWN))


def columns_read(table: InputTable, text: str, labels: list[str], unused: list[str]) -> str:
    return t(
        "{file}: the arguments are read from the column {text}, and the labels from {labels}."
        " Not read: {others}.",
        file=table.path.name,
        text=text,
        labels=listed(labels),
        others=_first_few(unused),
    )


def columns_needed(
    table: InputTable, problem: str, guess: Columns, hint: str = ""
) -> ColumnsNeededError:
    examples = dict.fromkeys(filter(None, table.header), "")
    for _, cells in islice(table.rows_at(range(len(table.header))), _EXAMPLE_ROWS):
        for name, cell in zip(table.header, cells, strict=True):
            if name and not examples[name]:
                examples[name] = clean(cell)
    hint = hint or t(
        "Name the columns with --text-column and --cluster-column or --label-column: {names}.",
        names=_first_few([name[:30] for name in examples]),
    )
    named = Columns(
        table.name_of(guess.text),
        table.name_of(guess.cluster),
        tuple(filter(None, map(table.name_of, guess.labels))),
        table.name_of(guess.description),
        tuple(filter(None, map(table.name_of, guess.parents))),
        guess.separator,
    )
    return ColumnsNeededError(problem, hint, examples=examples, guess=named)
