"""People's ratings as a table: scores or criteria for labels, and fit for arguments."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from labeltui.formats.columns import IDS
from labeltui.formats.places import Location, resolved
from labeltui.formats.reader import Source
from labeltui.formats.spreadsheet import unguarded
from labeltui.formats.tables import SAMPLE_ROWS, InputTable
from labeltui.formats.values import clean, identifier, is_number
from labeltui.model.errors import UserError
from labeltui.model.score import Grade, RatingRow
from labeltui.text.catalogue import t, tn
from labeltui.text.search import folded

NAME = "Ratings"
_RATERS = (
    "rater",
    "rater_id",
    "reviewer",
    "annotator",
    "annotator_id",
    "coder",
    "rated_by",
    "評価者",
)
_CLUSTERS = (*IDS, "cluster", "topic", "クラスタ", "クラスター")
_LABELS = ("label", "ラベル")
_TEXTS = ("argument", "text", "document", "意見", "本文")
_COMMENTS = ("comment", "comments", "note", "notes", "reason", "コメント", "メモ", "備考")
_ANSWERS = ("answer", "verdict", "result", "判定")
# A header may state its scale: `score (1-7)`.
_VALUE = re.compile(
    r"(?P<name>fit|適合度?|score|rating|stars|評価|点数|スコア)_?(\(?(?P<low>\d+)_?(_|to|~|〜|–)_?(?P<high>\d+)\)?)?"
)
_SCALE = re.compile(r"(\d+(?:\.\d+)?) ?(?:-|to|~|〜|–) ?(\d+(?:\.\d+)?)")
_ABOUT_THE_ROW = ("arm", "scale", "rater_kind", "level", "size", "description", "criterion")
COLUMNS = {*_RATERS, "cluster_id", "score", "rating", "fit", "criterion"}

GOOD = frozenset(["pass", "passed", "fine", "ok", "good", "○", "◯", "〇", "✓", "合格", "問題なし"])
BAD = frozenset(["fail", "failed", "failing", "ng", "bad", "×", "✗", "不合格", "問題あり"])
YES = frozenset(["yes", "y", "true", "1", "はい"])
NO = frozenset(["no", "n", "false", "0", "いいえ"])
UNSURE = frozenset(["unsure", "?", "△", "n/a", "na", "nan", "#n/a", "-", "不明"])


def answer_in(cell: str) -> str:
    return folded(identifier(cell))


def _value_column(table: InputTable) -> re.Match[str] | None:
    # In labeltui's own summary, `score` is a sum of points.
    found = filter(None, map(_VALUE.fullmatch, () if table.has("max_score") else table.keys))
    return min(found, key=lambda match: not _is_fit(match), default=None)


def _is_fit(value: re.Match[str] | None) -> bool:
    return bool(value and value["name"] in ("fit", "適合", "適合度"))


def _other_keys(table: InputTable) -> list[str]:
    known = {"", *_RATERS, *_CLUSTERS, *_LABELS, *_TEXTS, *_COMMENTS, *_ABOUT_THE_ROW}
    return [
        key for key in dict.fromkeys(table.keys) if key not in known and not _VALUE.fullmatch(key)
    ]


def _holds_answers(table: InputTable, key: str) -> bool:
    cells = {answer_in(cell) for _, (cell,) in islice(table.rows(key), SAMPLE_ROWS)} - {""}
    return bool(cells) and cells <= GOOD | BAD | YES | NO | UNSURE


def recognises(source: Source) -> bool:
    """A table of arguments or of fixes can have a reviewer or a score too, and stays what it is."""
    table = source.table
    rater, label, value = table.first_of(*_RATERS), table.first_of(*_LABELS), _value_column(table)
    if source.columns.names or table.has("original_label"):
        return False
    if table.first_of(*_TEXTS):
        has_ids = table.first_of(*IDS) and not label
        return bool(rater and (_is_fit(value) or (value and (has_ids or rater == "rater"))))
    if not (table.first_of(*_CLUSTERS) or label):
        return False
    if not rater:
        return bool(value and table.first_of(*IDS) and not label and not _other_keys(table))
    if rater == "rater" or table.has("criterion") or (value and not table.has("description")):
        return True
    answers = (key for key in _other_keys(table) if _holds_answers(table, key))
    return any(not label or table.name_of(key).isupper() for key in answers)


class _Cells(NamedTuple):
    rater: str
    cluster_id: str
    label: str
    text: str
    comment: str
    arm: str
    value: str
    scale: str
    kind: str
    criterion: str
    answer: str


def read(source: Source) -> list[RatingRow]:
    table, value = source.table, _value_column(source.table)
    named = (_RATERS, _CLUSTERS, _LABELS, _TEXTS, _COMMENTS)
    keys = [*(table.first_of(*names) for names in named), "arm", value[0] if value else ""]
    keys += ["scale", "rater_kind", "criterion", table.first_of(*_ANSWERS)]
    others = [] if table.has("criterion") else _other_keys(table)
    found = []
    for where, raw in table.rows(*keys, *others):
        cells = [clean(unguarded(cell.lstrip())) for cell in raw]
        own = _Cells(*cells[: len(keys)])
        answers = dict(zip(map(table.name_of, others), cells[len(keys) :], strict=True))
        if own.criterion:
            answers, own = {own.criterion: own.answer or own.value}, own._replace(value="")
        found.append((where, own, {name: cell for name, cell in answers.items() if cell}))
    if machines := sum(own.kind == "machine" for _, own, _ in found):
        source.notes.append(
            tn(
                "{n} row is by a judge, and is not read.",
                "{n} rows are by judges, and are not read.",
                machines,
            )
        )
        found = [row for row in found if row[1].kind != "machine"]
    scale = _scale_of(
        source, value, [_number(w, own.value) for w, own, _ in found if not own.scale]
    )
    rows = list(_rows(source, found, scale))
    if not rows:
        raise UserError(t("{path} has no rating in it.", path=table.path))
    return rows


def _rows(
    source: Source,
    found: Sequence[tuple[Location, _Cells, dict[str, str]]],
    scale: tuple[float, float],
) -> Iterator[RatingRow]:
    is_named, folder = source.table.first_of(*_RATERS), resolved(source.path.parent)
    for where, own, answers in found:
        grade = _grade(where, own, scale)
        if grade is None and not answers:
            continue
        if (is_named and not own.rater) or not (own.cluster_id or own.label or own.text):
            cause = t("A rating needs its rater, and a cluster id or a label.")
            raise where.error(cause, t("Fill them in, or delete the row."))
        rater = " ".join(identifier(own.rater).split()) or source.path.stem.strip("<>")
        place = own.arm, identifier(own.cluster_id), own.label, own.text
        yield RatingRow(str(where), rater, *place, grade, answers, own.comment, folder)


def _number(where: Location, cell: str) -> float | bool | None:
    """A bool for a word such as yes. None for no answer."""
    said = answer_in(cell)
    if is_number(said) and math.isfinite(number := float(said.replace(",", "."))):
        return number
    if said in GOOD | BAD | YES | NO:
        return said in GOOD | YES
    if said and said not in UNSURE:
        raise where.error(
            t("{value} is not a number.", value=cell), t("Write a number, or yes or no.")
        )
    return None


def _scale_of(
    source: Source, value: re.Match[str] | None, given: Sequence[float | bool | None]
) -> tuple[float, float]:
    """The header's scale, or else the usual one that the numbers can only be on."""
    numbers = {each for each in given if isinstance(each, float)}
    if value is None or not numbers:
        return 0, 1
    if value["high"]:
        return float(value["low"]), float(value["high"])
    low, high = min(numbers), max(numbers)
    usual = (0, 1) if high <= 1 else (min(math.floor(low), 1), 5) if high <= 5 else (0, 100)
    name = source.table.name_of(value[0])
    if low < 0 or numbers == {1} or 5 < high <= 10 or high > 100:
        raise UserError(
            t(
                "It is not clear what scale the column {name} of {path} is on.",
                name=name,
                path=source.path,
            ),
            t("Put its ends in the header, the worst first, as in `{name} (1-7)`.", name=name),
        )
    source.notes.append(
        t(
            "{file}: {name} is read as running from {low} (worst) to {high} (best). For another"
            " scale, write the header as in `{name} (1-7)`.",
            file=source.path.name,
            name=name,
            low=usual[0],
            high=usual[1],
        )
    )
    return usual


def _grade(where: Location, own: _Cells, scale: tuple[float, float]) -> Grade | None:
    if (number := _number(where, own.value)) is None:
        return None
    if own.scale:
        if not (ends := _SCALE.fullmatch(folded(own.scale))):
            raise where.error(t("The scale should be written as in `1 to 7`."))
        scale = float(ends[1]), float(ends[2])
    grade = Grade(scale[number] if isinstance(number, bool) else number, *scale)
    if grade.low == grade.high or not 0 <= grade.share <= 1:
        ends_given = {"low": f"{grade.low:g}", "high": f"{grade.high:g}"}
        raise where.error(
            t("{value} is not on the scale from {low} to {high}.", value=own.value, **ends_given)
        )
    return grade
