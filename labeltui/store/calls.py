"""The log of calls to LLM endpoints."""

from labeltui.model.call import Call
from labeltui.store.database import Database
from labeltui.store.log import Log


class Calls(Log[Call]):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "calls", Call)
