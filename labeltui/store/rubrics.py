"""A study keeps a copy of every rubric that its verdicts were given under."""

import json
from dataclasses import asdict
from typing import Any

from labeltui.model.rubric import Criterion, Rubric, Wording
from labeltui.store.database import Database
from labeltui.store.log import to_json


class Rubrics:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, rubric: Rubric) -> None:
        self._database.write(
            "INSERT INTO rubrics VALUES (?, ?) ON CONFLICT DO NOTHING",
            (rubric.version, to_json(asdict(rubric))),
        )

    def all(self) -> dict[str, Rubric]:
        rows = self._database.query("SELECT version, body FROM rubrics ORDER BY version")
        return {version: _rubric(json.loads(body)) for version, body in rows}


def _rubric(body: dict[str, Any]) -> Rubric:
    def criteria(key: str) -> tuple[Criterion, ...]:
        return tuple(
            Criterion(**{k: Wording(**v) if isinstance(v, dict) else v for k, v in c.items()})
            for c in body[key]
        )

    return Rubric(
        body["version"], criteria("label_criteria"), criteria("set_criteria"), body["weighted"]
    )
