"""The verdict log, with a quick way to keep a rater's sheet up to date."""

from labeltui.model.verdict import Answer, Mark, Sheet, Verdict
from labeltui.store.database import Database
from labeltui.store.log import Log

_ANSWERS = {answer.value: answer for answer in Answer}


class Verdicts(Log[Verdict]):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "verdicts", Verdict)

    def fill(self, sheet: Sheet, rater: str) -> None:
        """Put on the sheet the rater's verdicts that were stored since it was last filled."""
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
        """By verdict id, for those that have one."""
        sql = (
            "SELECT id, rationale FROM verdicts WHERE rater = ? AND rubric = ? AND rationale != ''"
        )
        return dict(self.database.query(sql, (rater, rubric)))
