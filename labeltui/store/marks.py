"""Where a rater's verdicts are, so that contracts can fetch only those that they need."""

from collections.abc import Collection
from typing import NamedTuple

from labeltui.model.verdict import Answer, Mark
from labeltui.store.database import Database

_ANSWERS = {answer.value: answer for answer in Answer}


class Batch(NamedTuple):
    """Some verdicts of one rater on one subject."""

    subject: str
    rows: str
    """Their row numbers, joined by commas."""
    last_row: int
    first_at: int
    last_at: int


def batches_since(database: Database, rater: str, rubric: str, after: int) -> list[Batch]:
    """One for each subject with verdicts stored since the row `after`."""
    sql = (
        "SELECT subject, group_concat(rowid), max(rowid), min(at), max(at) FROM verdicts"
        " WHERE rater = ? AND rubric = ? AND rowid > ? GROUP BY subject"
    )
    return list(map(Batch._make, database.query(sql, (rater, rubric, after))))


def marks_in(
    database: Database, batches: Collection[Batch], criteria: Collection[str]
) -> list[tuple[str, str, str, Mark]]:
    """The wording, context, criterion and mark of their verdicts on these criteria."""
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
