import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from labeltui.model.errors import FailedError, UserError
from labeltui.store import database
from labeltui.store.migrations import MIGRATIONS, Migration
from labeltui.study.core.study import Study
from tests.builders import make_study, rate, simulated_reviewer
from tests.reports import exported, labeltui


@pytest.fixture
def path(tmp_path):
    with make_study(tmp_path / "s.labeltui") as study:
        rate(study, simulated_reviewer(study))
    return study.path


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def refused(path, words, *command):
    before = {file: file.read_bytes() for file in path.parent.glob("*.*")}
    assert words in labeltui(*command or ("export", path, "judgments"), status=2).stderr
    assert {file: file.read_bytes() for file in path.parent.glob("*.*")} == before


def test_commits_are_durable(path):
    with Study(path) as study:
        assert study.store.database.query("PRAGMA journal_mode") == [("wal",)]
        assert study.store.database.query("PRAGMA synchronous") == [(2,)]


def test_a_newer_study_is_refused_untouched(path):
    run_sql(path, "PRAGMA user_version = 99")
    refused(path, "newer labeltui")


def test_another_programs_database_is_refused_untouched(tmp_path):
    run_sql(tmp_path / "other.db", "CREATE TABLE theirs (x)")
    refused(tmp_path / "other.db", "not a labeltui study")


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (tmp_path / "notes.txt").write_text("Dear diary, " * 100)
    refused(tmp_path / "notes.txt", "not a labeltui study")


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b[: len(b) // 2],
        lambda b: b[:200] + b"\xff" * (len(b) - 200),
        lambda b: b.replace(b'"weighted":', b'"weighted"?'),
        lambda b: b.replace(b"a label", b"a \xffabel"),
        lambda b: b[:-4096] + bytes(4096),
    ],
)
def test_a_damaged_study_is_refused_untouched(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    refused(path, "damaged")


def test_a_read_only_study_can_be_exported_but_not_changed(path):
    path.chmod(0o444)
    assert len(exported(path, "judgments")) == 12
    refused(path, "read-only", "retire", path, "--arm", "a")
    refused(path, "read-only", path)


def test_a_full_disk_is_named_and_loses_nothing(path):
    with Study(path) as study:
        before = study.store.verdicts.count()
        judge = simulated_reviewer(study, "second")
        study.store.database.query("PRAGMA max_page_count = 1")
        with pytest.raises(FailedError, match="disk is full"):
            rate(study, judge)
        assert study.store.verdicts.count() == before
        assert not study.sheet(judge)


def with_migration(monkeypatch, tmp_path, sql):
    (tmp_path / "next.sql").write_text(sql)
    monkeypatch.setattr(
        database, "MIGRATIONS", [*MIGRATIONS, Migration("next", (tmp_path / "next.sql",))]
    )


def test_a_migration_leaves_a_backup_in_the_old_format(path, tmp_path, monkeypatch):
    before = exported(path, "judgments")
    with_migration(monkeypatch, tmp_path, "CREATE TABLE later (x)")
    assert exported(path, "judgments") == before
    backup = Path(f"{path}.format{len(MIGRATIONS)}.bak")
    assert run_sql(backup, "PRAGMA user_version") == [(len(MIGRATIONS),)]
    assert run_sql(path, "SELECT * FROM later") == []
    monkeypatch.setattr(database, "MIGRATIONS", MIGRATIONS)
    assert exported(backup, "judgments") == before


def test_a_failed_migration_changes_nothing(path, tmp_path, monkeypatch):
    with_migration(monkeypatch, tmp_path, "DELETE FROM verdicts; SELECT no_such_column")
    with pytest.raises(sqlite3.OperationalError):
        Study(path)
    assert run_sql(path, "SELECT count(*) FROM verdicts") == [(132,)]


def test_opening_a_missing_study_creates_nothing(tmp_path):
    with pytest.raises(UserError, match="no study"):
        Study(tmp_path / "typo.labeltui")
    assert not list(tmp_path.iterdir())
