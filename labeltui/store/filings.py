"""The log of filings, and a quick way to read a judge's standing ones."""

import json
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from labeltui.store.log import Log

if TYPE_CHECKING:
    from labeltui.model.filing import Filing  # noqa: F401


class Filed(NamedTuple):
    """The part of a filing that coverage is made from. The later of two is the greater."""

    at: int
    id: str
    label_list: str
    picks: tuple[int, ...]
    offered: int


class FilingSheet:
    """One judge's standing filings, by list of labels and then by argument."""

    def __init__(self) -> None:
        self.by_list: dict[str, dict[str, Filed]] = {}
        self.last_row = 0


@lru_cache(maxsize=4096)
def _picks(stored: str) -> tuple[int, ...]:
    return tuple(json.loads(stored))


class Filings(Log["Filing"]):
    def fill(self, sheet: FilingSheet, rater: str) -> None:
        """Add to the sheet the judge's filings that were stored since it was last filled."""
        rows = self.database.query(
            "SELECT rowid, argument, at, id, label_list, picks, offered FROM filings"
            " WHERE rater = ? AND rowid > ? ORDER BY rowid",
            (rater, sheet.last_row),
        )
        with self.database.decoding():
            for _, argument, at, id_, label_list, picks, offered in rows:
                filed = Filed(at, id_, label_list, _picks(picks), offered)
                standing = sheet.by_list.setdefault(label_list, {})
                standing[argument] = max(filed, standing.get(argument, filed))
        sheet.last_row = rows[-1][0] if rows else sheet.last_row

    def exist(self, rater: str) -> bool:
        return bool(self.database.value("SELECT 1 FROM filings WHERE rater = ? LIMIT 1", (rater,)))
