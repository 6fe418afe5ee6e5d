"""The connection to a study file: opening it safely, transactions, and errors in plain words."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from labeltui.model.databases import database_uri, is_database, refuse_side_file
from labeltui.model.errors import FailedError, UserError
from labeltui.store.migrations import APPLICATION_ID, MIGRATIONS
from labeltui.text.catalogue import t

_LOCK_WAIT_SECONDS = 60
# Checking a larger file would delay its opening. Its damage is named when a query meets it.
_CHECKED_BYTES = 5_000_000
_FOLD_WAIT_SECONDS = 2
# Ids are random, so a judge run touches every page of their index over and over.
_CACHE_KILOBYTES = 16_000
_ROWS_A_STATEMENT = 250


class Database:
    """A connection that only one thread may use at a time."""

    def __init__(self, path: Path, *, create: bool = False, read_only: bool = False) -> None:
        """With `read_only`, a study in an older format is not migrated."""
        refuse_side_file(path)
        self.path = path
        self.read_only = read_only or (path.exists() and not _writable(path))
        self.commits = 0
        options = "mode=rwc" if create else "mode=rw"
        if self.read_only:
            # Unless it is declared immutable, even reading puts files beside the study.
            has_log = os.path.exists(f"{path.resolve()}-wal")  # noqa: PTH110 (never raises)
            options = "mode=ro" if has_log else "immutable=1"
        with self._explained():
            self._connection = sqlite3.connect(
                database_uri(path.absolute(), options),
                uri=True,
                isolation_level=None,
                timeout=_LOCK_WAIT_SECONDS,
                check_same_thread=False,
            )
        try:
            version = self._checked_version(create)
            if not read_only:
                self._prepare(version)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Fold the log in first. SQLite does that only when the last connection closes."""
        deadline = time.monotonic() + _FOLD_WAIT_SECONDS
        with suppress(UserError):
            while self.commits and not self.fold_log() and time.monotonic() < deadline:
                time.sleep(0.02)
        self.commits = 0
        self._connection.close()

    def fold_log(self) -> bool:
        """Move commits from the `-wal` file into the study file, without blocking anyone.

        False if some have to wait, since another connection is reading or doing the same.
        """
        if self.read_only or self.in_transaction:
            return True
        ((busy, logged, folded),) = self.query("PRAGMA wal_checkpoint(PASSIVE)")
        return not busy and logged == folded

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    def query(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, values: Sequence[object] = ()) -> Any:
        rows = self.query(sql, values)
        return rows[0][0] if rows else None

    def write(self, sql: str, values: Sequence[object] = ()) -> int:
        return self.write_many(sql, [values])

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        """Returns how many rows changed. They are on disk by then, unless inside `writing`."""
        with self.writing():
            return self._connection.executemany(sql, rows).rowcount

    def insert(self, table: str, columns: Mapping[str, Sequence[object]], ending: str = "") -> int:
        """Add rows that are given as columns, and return how many. Quicker than `write_many`."""
        first, *others = columns
        # Passing values takes most of the time, so one that every row has is passed once.
        fixed = {name: columns[name][0] for name in others if _is_constant(columns[name])}
        varying = [name for name in columns if name not in fixed]
        names, blanks = '", "'.join([*fixed, *varying]), f"({','.join('?' * len(varying))})"
        most_values = self._connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER)
        step, added = min(_ROWS_A_STATEMENT, most_values // len(columns)), 0
        with self.writing():
            for start in range(0, len(columns[first]), step):
                parts = [columns[name][start : start + step] for name in varying]
                # OR FAIL spares SQLite a journal for the statement. `writing` undoes a failure.
                sql = (
                    f'INSERT OR FAIL INTO {table} ("{names}") SELECT {"?, " * len(fixed)} *'
                    f" FROM (VALUES {','.join([blanks] * len(parts[0]))}) WHERE true {ending}"
                )
                values = [*fixed.values(), *chain.from_iterable(zip(*parts, strict=True))]
                added += self._connection.execute(sql, values).rowcount
        return added

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction. It takes the lock at once, so that other processes wait their turn."""
        if self.in_transaction:
            yield
            return
        self.require_writable()
        with self._explained():
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.commit()
            except BaseException:
                self._connection.rollback()
                raise
        self.commits += 1

    def copy_to(self, target: Path) -> None:
        """A consistent copy in one file, even while others write."""
        draft = target.with_name(f"{target.name}.{os.getpid()}.part")
        try:
            with self._explained(target), closing(sqlite3.connect(draft)) as copy:
                self._connection.backup(copy)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def require_writable(self) -> None:
        if self.read_only:
            raise _read_only(self.path)

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Report a value that cannot be decoded as damage, which SQLite does not notice."""
        try:
            yield
        except (ValueError, KeyError) as error:
            raise _damaged(self.path) from error

    def check_integrity(self) -> None:
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise _damaged(self.path)

    def _checked_version(self, create: bool) -> int:
        ((owner, tables),) = self.query(
            "SELECT application_id, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id"
        )
        if owner != APPLICATION_ID and (tables or not create):
            raise _foreign(self.path)
        version: int = self.value("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise UserError(
                t("{path} was saved by a newer labeltui.", path=self.path),
                t("Upgrade labeltui to open it. The file was not changed."),
            )
        return version

    def _prepare(self, version: int) -> None:
        if version and self.path.stat().st_size <= _CHECKED_BYTES:
            self.check_integrity()
        self.query("PRAGMA synchronous = FULL")
        self.query(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        if version and self.read_only:
            self._add_empty_tables(version)
        elif version < len(MIGRATIONS):
            if version:
                self.copy_to(self.path.with_name(f"{self.path.name}.format{version}.bak"))
            self._migrate()
        if not self.read_only:
            # SQLite does not wait for this lock. Whoever holds it makes the switch, which lasts.
            with suppress(_BusyError):
                self.query("PRAGMA journal_mode = WAL")

    def _add_empty_tables(self, version: int) -> None:
        """Read an older study that cannot be written. So far, migrations only add tables."""
        for migration in MIGRATIONS[version:]:
            for statement in migration.sql.split(";"):
                self.query(statement.replace("CREATE TABLE", "CREATE TEMP TABLE"))

    def _migrate(self) -> None:
        with self.writing():
            # Read again under the lock: another process may have got here first.
            for migration in MIGRATIONS[self.value("PRAGMA user_version") :]:
                for statement in migration.sql.split(";"):
                    self.query(statement)
            self.query(f"PRAGMA application_id = {APPLICATION_ID}")
            self.query(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def _explained(self, path: Path | None = None) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if explanation := _explain(error, path or self.path):
                raise explanation from error
            raise


def copy_unchanged(source: Path, target: Path) -> None:
    """Check a study and copy it, in whichever format it is. The source is only read."""
    with closing(Database(source, read_only=True)) as database:
        database.check_integrity()
        database.copy_to(target)


class _BusyError(FailedError):
    pass


def _is_constant(values: Sequence[object]) -> bool:
    return bool(values) and values[0] == values[-1] and values.count(values[0]) == len(values)


def _writable(path: Path) -> bool:
    # The mode bit is asked too, so that an administrator's account also respects it.
    marked = bool(path.stat().st_mode & 0o222)
    return marked and os.access(path, os.W_OK) and os.access(path.absolute().parent, os.W_OK)


def _explain(error: sqlite3.DatabaseError, path: Path) -> UserError | None:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB:
            return _damaged(path) if is_database(path) else _foreign(path)
        case sqlite3.SQLITE_CORRUPT:
            return _damaged(path)
        case sqlite3.SQLITE_READONLY:
            return _read_only(path)
        case sqlite3.SQLITE_CANTOPEN:
            return UserError(
                t("Cannot open {path}.", path=path),
                t("Check that its folder exists and that you may write there."),
            )
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return FailedError(
                t("Could not save to {path}: the disk is full or failing.", path=path),
                t("Free some space and try again. What was saved before is safe."),
            )
        case sqlite3.SQLITE_BUSY:
            return _BusyError(
                t("Another program keeps {path} locked.", path=path),
                t("Close that program and try again."),
            )
    # This complaint is Python's own, and has no code.
    return _damaged(path) if str(error).startswith("Could not decode") else None


def _foreign(path: Path) -> UserError:
    return UserError(
        t("{path} is not a labeltui study.", path=path),
        t("Name a study, or a new file for one. The file was not changed."),
    )


def _damaged(path: Path) -> UserError:
    return UserError(
        t("{path} is damaged.", path=path),
        t("Restore it from a backup or a copy. The file was not changed."),
    )


def _read_only(path: Path) -> UserError:
    return UserError(
        t("{path} is read-only, so nothing can be saved in it.", path=path),
        t("Make the file and its folder writable, or work on a copy."),
    )
