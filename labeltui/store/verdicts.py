"""The verdict log, and quick ways to read marks from it."""

from collections.abc import Collection
from typing import NamedTuple

from labeltui.model.verdict import Answer, Mark, Sheet, Verdict
from labeltui.store.database import Database
from labeltui.store.log import Log

_ANSWERS = {answer.value: answer for answer in Answer}


class Batch(NamedTuple):
    """Where some verdicts of one rater on one subject are, so contracts can fetch only those."""

    subject: str
    rows: str
    """Their row numbers, joined by commas."""
    last_row: int
    first_at: int
    last_at: int
    wordings: str
    """Each once, joined by commas."""


def batches_since(database: Database, rater: str, rubric: str, after: int) -> list[Batch]:
    sql = (
        "SELECT subject, group_concat(rowid), max(rowid), min(at), max(at),"
        " group_concat(DISTINCT wording)"
        " FROM verdicts WHERE rater = ? AND rubric = ? AND rowid > ? GROUP BY subject"
    )
    return list(map(Batch._make, database.query(sql, (rater, rubric, after))))


def marks_in(
    database: Database, batches: Collection[Batch], criteria: Collection[str]
) -> list[tuple[str, str, str, Mark]]:
    rows = database.query(
        "SELECT wording, context, criterion, verdicts.id, at, answer, score, confidence, blind"
        " FROM json_each(?) AS place CROSS JOIN verdicts ON verdicts.rowid = place.value"
        f" WHERE criterion IN ({', '.join('?' * len(criteria))})",
        (f"[{','.join(batch.rows for batch in batches)}]", *criteria),
    )
    return [
        (wording, context, criterion, Mark(id_, at, _ANSWERS[answer], score, sure, blind == 1))
        for wording, context, criterion, id_, at, answer, score, sure, blind in rows
    ]


class Verdicts(Log[Verdict]):
    def fill(self, sheet: Sheet, rater: str) -> None:
        """Add to the sheet the rater's verdicts that were stored since it was last filled."""
        rows = self.database.query(
            "SELECT rowid, subject, wording, context, criterion,"
            " id, at, answer, score, confidence, blind"
            " FROM verdicts WHERE rater = ? AND rubric = ? AND rowid > ? ORDER BY rowid",
            (rater, sheet.rubric.version, sheet.last_row),
        )
        for _, subject, wording, context, criterion, id_, at, answer, score, sure, blind in rows:
            mark = Mark(id_, at, _ANSWERS[answer], score, sure, blind == 1)
            sheet.put(subject, wording, context, criterion, mark)
        sheet.last_row = rows[-1][0] if rows else sheet.last_row

    def exist(self, rater: str, rubric: str) -> bool:
        sql = "SELECT 1 FROM verdicts WHERE rater = ? AND rubric = ? LIMIT 1"
        return bool(self.database.value(sql, (rater, rubric)))

    def seconds_spent(self, rater: str) -> dict[str, float]:
        """By subject."""
        sql = "SELECT subject, total(seconds) FROM verdicts WHERE rater = ? GROUP BY subject"
        return dict(self.database.query(sql, (rater,)))

    def rationales(self, rater: str, rubric: str) -> dict[str, str]:
        sql = (
            "SELECT id, rationale FROM verdicts WHERE rater = ? AND rubric = ? AND rationale != ''"
        )
        return dict(self.database.query(sql, (rater, rubric)))
