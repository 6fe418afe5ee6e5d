"""The study file's formats, oldest first. A released migration is never edited: add another."""

from pathlib import Path
from typing import NamedTuple

APPLICATION_ID = 0x4C425455
"""Marks an SQLite file as a study: "LBTU"."""


class Migration(NamedTuple):
    name: str
    files: tuple[Path, ...]

    @property
    def sql(self) -> str:
        return "\n".join(file.read_text(encoding="utf-8") for file in self.files)


def _named(name: str) -> Migration:
    folder = Path(__file__).with_name("schema") / name
    return Migration(name, tuple(sorted(folder.glob("*.sql"))))


_NAMES = ("001_first_format", "002_coverage", "003_remarks", "004_changes", "005_scores")
MIGRATIONS = list(map(_named, _NAMES))
