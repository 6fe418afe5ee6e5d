"""Small facts about this one file. They are not merged between copies."""

import json
from typing import Any

from labeltui.store.database import Database
from labeltui.store.log import to_json


class Meta:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str, default: Any = None) -> Any:
        value = self._database.value("SELECT value FROM meta WHERE key = ?", (key,))
        with self._database.decoding():
            return default if value is None else json.loads(value)

    def set(self, key: str, value: object) -> None:
        self._database.write("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, to_json(value)))
