"""All the tables of one study file."""

import json
from dataclasses import asdict
from functools import lru_cache
from typing import Any, NamedTuple

from labeltui import model
from labeltui.model.rubric import Criterion, Rubric, Wording
from labeltui.store.calls import Calls
from labeltui.store.database import Database
from labeltui.store.filings import Filings
from labeltui.store.log import Log
from labeltui.store.trees import Arms, Trees
from labeltui.store.verdicts import Verdicts
from labeltui.text.safe import to_json


class Revision(NamedTuple):
    """Counters that change with each commit, by other connections and by this one."""

    elsewhere: int
    here: int


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.writing = database.writing
        self.meta = Meta(database)
        self.trees = Trees(database)
        self.arms = Arms(database)
        self.rubrics = Rubrics(database)
        self.raters = Log(database, "raters", lambda: model.rater.Rater)
        self.verdicts = Verdicts(database, "verdicts", lambda: model.verdict.Verdict)
        self.visits = Log(database, "visits", lambda: model.activity.Visit)
        self.sightings = Log(database, "sightings", lambda: model.activity.Sighting)
        self.comments = Log(database, "comments", lambda: model.activity.Comment)
        self.fixes = Log(database, "fixes", lambda: model.activity.Fix)
        self.calls = Calls(database, "calls", lambda: model.call.Call)
        self.preferences = Log(database, "preferences", lambda: model.preference.Preference)
        self.ratings = Log(database, "ratings", lambda: model.preference.Rating)
        self.looks = Log(database, "looks", lambda: model.contract.Look)
        self.source_facts = Log(database, "source_facts", lambda: model.source.SourceFacts)
        self.label_lists = Log(database, "label_lists", lambda: model.filing.LabelList)
        self.filings = Filings(database, "filings", lambda: model.filing.Filing)
        self.spot_checks = Log(database, "spot_checks", lambda: model.filing.SpotCheck)
        self.proposals = Log(database, "proposals", lambda: model.filing.Proposal)
        self.rejections = Log(database, "rejections", lambda: model.filing.Rejection)
        self.remarks = Log(database, "remarks", lambda: model.remark.Remark)
        self.changes = Log(database, "changes", lambda: model.change.Change)
        self.scores = Log(database, "scores", lambda: model.score.Score)

    def logs(self) -> list[Log[Any]]:
        return [table for table in vars(self).values() if isinstance(table, Log)]

    def revision(self) -> Revision:
        return Revision(self.database.value("PRAGMA data_version"), self.database.commits)


class Rubrics:
    """A copy of every rubric that verdicts were given under."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, rubric: Rubric) -> None:
        self._database.write(
            "INSERT INTO rubrics VALUES (?, ?) ON CONFLICT DO NOTHING",
            (rubric.version, to_json(asdict(rubric))),
        )

    def all(self) -> dict[str, Rubric]:
        rows = self._database.query("SELECT version, body FROM rubrics ORDER BY version")
        with self._database.decoding():
            return {version: _rubric(body) for version, body in rows}


@lru_cache(maxsize=16)
def _rubric(stored: str) -> Rubric:
    """Cached, since a study reads its rubrics again after every commit."""
    body = json.loads(stored)
    label, label_set = (tuple(map(_criterion, body[k])) for k in ("label_criteria", "set_criteria"))
    return Rubric(body["version"], label, label_set, body["weighted"], body.get("counted", False))


def _criterion(fields: dict[str, Any]) -> Criterion:
    fields.update({key: Wording(**v) for key, v in fields.items() if isinstance(v, dict)})
    return Criterion(**fields)


class Meta:
    """Small facts about this one file. They are not merged between copies."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str, default: Any = None) -> Any:
        value = self._database.value("SELECT value FROM meta WHERE key = ?", (key,))
        with self._database.decoding():
            return default if value is None else json.loads(value)

    def set(self, key: str, value: object) -> None:
        self._database.write("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, to_json(value)))


def count_contents(database: Database) -> tuple[int, int, int]:
    """Count the arms besides fixes, the clusters, and those that a reviewer has answered on."""
    # The plus keeps SQLite off the index by subject, which would visit every judge's verdicts.
    ((arms, clusters, reviewed),) = database.query(
        "SELECT (SELECT count(*) FROM arms WHERE NOT retired AND origin != 'fixes'),"
        " (SELECT count(DISTINCT key) FROM clusters"
        "  WHERE tree IN (SELECT tree FROM arms WHERE NOT retired)),"
        " (SELECT count(DISTINCT subject) FROM verdicts"
        "  WHERE rater IN (SELECT id FROM raters WHERE role = 'reviewer')"
        "  AND +subject IN (SELECT key FROM clusters))"
    )
    return arms, clusters, reviewed
