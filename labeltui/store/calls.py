"""The log of calls to LLM endpoints."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from labeltui import model
from labeltui.store.log import Log

_RECENT = 200


class Answered(NamedTuple):
    """A call without its request, which is long."""

    id: str
    reply: str
    chances: Sequence[float | None]
    details: Mapping[str, Any]


class Calls(Log["model.call.Call"]):
    def answers(self, key: str, since: int = 0) -> dict[int, str]:
        """The id of the latest good answer to a request, by repeat."""
        sql = "SELECT repeat, id FROM calls WHERE key = ? AND outcome = ? AND at >= ? ORDER BY at"
        return dict(self.database.query(sql, (key, model.call.CallOutcome.OK, since)))

    def answered(self, call_id: str) -> Answered:
        sql = "SELECT reply, chances, details FROM calls WHERE id = ?"
        ((reply, chances, details),) = self.database.query(sql, (call_id,))
        return Answered(call_id, reply, json.loads(chances), json.loads(details))

    def keys_behind(self, rater: str) -> list[str]:
        """The keys of the requests that a rater's verdicts came from, whoever first made them."""
        sql = (
            "SELECT DISTINCT key FROM calls WHERE id IN (SELECT call FROM verdicts WHERE rater = ?)"
        )
        return [key for (key,) in self.database.query(sql, (rater,))]

    def sampled_subjects(self, rater: str) -> int:
        """On how many subjects a judge was shown fewer arguments than its scope holds."""
        sql = "SELECT count(DISTINCT subject) FROM verdicts WHERE rater = ? AND evidence LIKE ?"
        return int(self.database.value(sql, (rater, "% of %")))

    def attempted(self, rater: str, rubric: str) -> set[str]:
        """The subjects on which the judge replied, usably or not."""
        rows = self.database.query(
            "SELECT DISTINCT subject FROM calls WHERE rater = ? AND purpose = ? AND reply != ''"
            " AND json_extract(details, '$.rubric') = ?",
            (rater, model.call.JUDGING, rubric),
        )
        return {subject for (subject,) in rows}

    def token_use(self, host: str, name: str, purpose: str) -> list[tuple[float, float]]:
        """For recent calls, the ratios of input and output tokens used to those estimated."""
        return self.database.query(
            "SELECT 1.0 * tokens_in / json_extract(details, '$.foreseen[0]'),"
            " 1.0 * tokens_out / json_extract(details, '$.foreseen[1]') FROM calls"
            " WHERE host = ? AND model = ? AND purpose = ? AND outcome = ?"
            " AND tokens_in > 0 AND tokens_out > 0 AND json_extract(details, '$.foreseen[1]') > 0"
            " ORDER BY rowid DESC LIMIT ?",
            (host, name, purpose, model.call.CallOutcome.OK, _RECENT),
        )

    def spending(self, rater: str) -> "model.call.Spending":
        (row,) = self.database.query(
            "SELECT count(*), coalesce(sum(tokens_in), 0), coalesce(sum(tokens_out), 0),"
            " total(cost), count(*) - count(cost) FROM calls"
            " WHERE rater = ? AND (tokens_in > 0 OR reply != '')",
            (rater,),
        )
        return model.call.Spending(*row)

    def errors(self, rater: str) -> dict[str, str]:
        """The latest error of each subject."""
        rows = self.database.query(
            "SELECT subject, error FROM calls"
            " WHERE rater = ? AND outcome = ? AND purpose IN (?, ?) ORDER BY at",
            (rater, model.call.CallOutcome.ERROR, model.call.JUDGING, model.call.AXES),
        )
        return dict(rows)
