"""The log of calls to LLM endpoints."""

from labeltui.model.call import Call, Outcome, Spending
from labeltui.store.database import Database
from labeltui.store.log import Log

_RECENT = 200


class Calls(Log[Call]):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "calls", Call)

    def answers(self, key: str, since: int = 0) -> dict[int, str]:
        """The id of the latest good answer to a request, by repeat."""
        sql = "SELECT repeat, id FROM calls WHERE key = ? AND outcome = ? AND at >= ? ORDER BY at"
        return dict(self.database.query(sql, (key, Outcome.OK, since)))

    def token_use(self, host: str, model: str, purpose: str) -> list[tuple[float, float]]:
        """For recent calls, the input and output tokens used per token foreseen."""
        return self.database.query(
            "SELECT 1.0 * tokens_in / json_extract(details, '$.foreseen[0]'),"
            " 1.0 * tokens_out / json_extract(details, '$.foreseen[1]') FROM calls"
            " WHERE host = ? AND model = ? AND purpose = ? AND outcome = ?"
            " AND tokens_in > 0 AND tokens_out > 0 AND json_extract(details, '$.foreseen[1]') > 0"
            " ORDER BY rowid DESC LIMIT ?",
            (host, model, purpose, Outcome.OK, _RECENT),
        )

    def spending(self, rater: str) -> Spending:
        (row,) = self.database.query(
            "SELECT count(*), coalesce(sum(tokens_in), 0), coalesce(sum(tokens_out), 0),"
            " total(cost), count(*) - count(cost) FROM calls WHERE rater = ? AND outcome != ?",
            (rater, Outcome.EXPORTED),
        )
        return Spending(*row)

    def errors(self, rater: str, purposes: tuple[str, str]) -> dict[str, str]:
        """The latest error of a rater's calls, by subject."""
        return dict(
            self.database.query(
                "SELECT subject, error FROM calls"
                " WHERE rater = ? AND outcome = ? AND purpose IN (?, ?) ORDER BY at",
                (rater, Outcome.ERROR, *purposes),
            )
        )
