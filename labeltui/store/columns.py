"""Reads a rater's verdicts as columns. Statistics need them all, and rows would take seconds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeltui.model.verdict import Answer
from labeltui.store.database import Database

NO_SCORE = 101

# SQLite joins each column into one string, and the small fields into one number first.
_SQL = f"""
    SELECT
        max(rowid),
        group_concat(subject || wording || context || criterion, char(0x1f)),
        group_concat(at),
        group_concat(
            CASE answer
                WHEN '{Answer.FINE}' THEN coalesce(score, 100)
                WHEN '{Answer.FAILING}' THEN coalesce(score, 0)
                ELSE {NO_SCORE}
            END
            + 128 * (blind = 0 AND answer != '{Answer.CLEARED}')
            + 256 * (position IS 0) * shown
        )
    FROM (SELECT rowid, * FROM verdicts WHERE rater = ? AND rubric = ? AND rowid > ? {{order}})
"""


class VerdictColumns(NamedTuple):
    last_row: int
    questions: list[str]
    """The subject, wording, context and criterion of each verdict, joined."""
    at: NDArray[np.int64]
    score: NDArray[np.int64]
    """100 for fine, 0 for failing, or a weighted rubric's score; else `NO_SCORE`."""
    assisted: NDArray[np.int64]
    first_of: NDArray[np.int64]
    """For a label that was shown first, among how many; else 0."""


def columns_since(
    database: Database, rater: str, rubric: str, after: int, *, by_id: bool = False
) -> VerdictColumns | None:
    sql = _SQL.format(order="ORDER BY id" if by_id else "")
    ((last_row, questions, times, numbers),) = database.query(sql, (rater, rubric, after))
    if last_row is None:
        return None
    at, packed = (np.fromstring(text, dtype=np.int64, sep=",") for text in (times, numbers))
    score, assisted, first_of = packed & 127, packed >> 7 & 1, packed >> 8
    return VerdictColumns(last_row, questions.split("\x1f"), at, score, assisted, first_of)
