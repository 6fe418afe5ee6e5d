"""A study keeps a copy of every rubric that its verdicts were given under."""

import json
from dataclasses import asdict
from functools import lru_cache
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
        with self._database.decoding():
            return {version: _rubric(body) for version, body in rows}


@lru_cache(maxsize=16)
def _rubric(stored: str) -> Rubric:
    """Remembered, since a study reads its rubrics again after every commit."""
    body = json.loads(stored)
    label, label_set = (tuple(map(_criterion, body[k])) for k in ("label_criteria", "set_criteria"))
    return Rubric(body["version"], label, label_set, body["weighted"])


def _criterion(fields: dict[str, Any]) -> Criterion:
    wordings = {key: Wording(**value) for key, value in fields.items() if isinstance(value, dict)}
    fields.update(wordings)
    return Criterion(**fields)
