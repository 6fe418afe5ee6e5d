"""Records which run is making which call, so that runs on one study never make the same one.

A run is alive while it holds a lock on a small file beside the study. The system drops that lock
when the process dies, so a claim needs no timeout.
"""

import glob
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from labeltui.model.ids import new_id
from labeltui.store.database import Database


class CallLocks:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._run = new_id()
        self._study = database.path.resolve()

    def __enter__(self) -> Self:
        # Under the study's write lock, no other run can see the file before it is locked.
        with self._database.writing():
            pattern = glob.escape(self._study.name) + "-run-*"
            for path in self._study.parent.glob(pattern):
                if not _is_locked(path):
                    self._forget(path.name.rpartition("-")[2])
            self._lock = _lock(self._file(self._run))
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()
        self._forget(self._run)

    @contextmanager
    def deciding(self) -> Iterator[None]:
        """A transaction that does not wait for the disk: no claim matters after a power cut."""
        usual = self._database.value("PRAGMA synchronous")
        self._database.query("PRAGMA synchronous = NORMAL")
        try:
            with self._database.writing():
                yield
        finally:
            self._database.query(f"PRAGMA synchronous = {usual}")

    def take(self, key: str, repeat: int) -> bool:
        """Claim a call. False while a live run, this one included, is making it."""
        with self._database.writing():
            sql = "SELECT run FROM claims WHERE key = ? AND repeat = ?"
            if holder := self._database.value(sql, (key, repeat)):
                if _is_locked(self._file(holder)):
                    return False
                self._forget(holder)
            self._database.write("INSERT INTO claims VALUES (?, ?, ?)", (key, repeat, self._run))
        return True

    def release(self, key: str, repeat: int) -> None:
        sql = "DELETE FROM claims WHERE key = ? AND repeat = ? AND run = ?"
        self._database.write(sql, (key, repeat, self._run))

    def _file(self, run: str) -> Path:
        # The id comes from the study, which may be anyone's: it must not steer the path.
        return self._study.with_name(f"{self._study.name}-run-{run if run.isalnum() else ''}")

    def _forget(self, run: str) -> None:
        with suppress(OSError):
            self._file(run).unlink()
        self._database.write("DELETE FROM claims WHERE run = ?", (run,))


def _lock(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None, timeout=0)
    try:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _is_locked(path: Path) -> bool:
    try:
        _lock(path).close()
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
