"""Tells SQLite's files from others, opening them only through SQLite.

On POSIX, closing any handle of a file drops every lock that the process holds on it. Another
process then thinks that an open study is unused, and deletes its log. SQLite keeps its own
handles open until that is safe: sqlite.org/howtocorrupt.html, section 2.2.
"""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path, PurePath

from labeltui.model.errors import UserError
from labeltui.text.catalogue import t

_SHORTEST_DATABASE = 100
_SIDE_FILE = re.compile(r"(.+)-(?:wal|shm|journal|run-\w*)")


def database_uri(path: PurePath, options: str) -> str:
    """SQLite's URI for an absolute path. A UNC server goes in the path, not in the host."""
    uri = path.as_uri()
    if not uri.startswith("file:///"):
        uri = uri.replace("file://", "file:////", 1)
    return f"{uri}?{options}"


def is_database(path: Path) -> bool:
    """Whether SQLite recognises the file, even if it is damaged."""
    if not os.path.isfile(path) or _owner_of(path):  # noqa: PTH113 (never raises)
        return False
    if path.stat().st_size < _SHORTEST_DATABASE:
        return False
    try:
        with closing(sqlite3.connect(database_uri(path.absolute(), "immutable=1"), uri=True)) as db:
            db.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CANTOPEN)
    return True


def _owner_of(path: Path) -> Path | None:
    """The database whose log, index or lock this is, or would be if it existed."""
    side = _SIDE_FILE.fullmatch(os.path.realpath(path))
    return Path(side[1]) if side and is_database(Path(side[1])) else None


def is_side_file(path: Path) -> bool:
    return _owner_of(path) is not None


def refuse_side_file(path: Path) -> None:
    if owner := _owner_of(path):
        raise UserError(
            t("{path} is a working file of the study {study}.", path=path, study=owner.name),
            t("Leave it alone, and name the study itself or another file."),
        )


def refuse_to_read_a_database(path: Path) -> None:
    refuse_side_file(path)
    if is_database(path):
        raise UserError(
            t("{path} is a study or another database, not a text file.", path=path),
            t("Name another file."),
        )


def refuse_to_overwrite_a_database(path: Path) -> None:
    refuse_side_file(path)
    if is_database(path):
        raise UserError(
            t("{path} is a database, and exporting would destroy it.", path=path),
            t("Choose another name."),
        )
