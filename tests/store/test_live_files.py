"""An open study keeps its locks whatever is done with its path, and its one file stays whole."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from labeltui.formats.writing.targets import open_target
from labeltui.model.databases import database_uri
from labeltui.model.errors import UserError
from labeltui.study.calling.endpoints import read_prompt
from labeltui.study.core.places import open_study, study_path
from labeltui.study.core.rubrics import find_rubric
from labeltui.study.housekeeping.studies import contents_of
from labeltui.study.loading.finding import find_files
from labeltui.study.reviewing.copies import hand_out, merge_copy
from labeltui.views.exports import export_to
from tests.builders import rate, simulated_reviewer
from tests.endpoint import Endpoint, answers, hangs
from tests.steps import merged

on_posix = pytest.mark.skipif(os.name != "posix", reason="POSIX locks and signals")

# Prints, for the study and its index, whether any other process holds a lock on it.
LOCKED = """
import fcntl, sys
for end in ("", "-shm"):
    try:
        fcntl.lockf(open(sys.argv[1] + end, "r+b"), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        print("locked")
"""


def locks_on(study):
    command = [sys.executable, "-S", "-c", LOCKED, study.path]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.count(
        "locked"
    )


USES = {
    "preview": lambda study, path: find_files([str(path)]),
    "folder search": lambda study, path: find_files([str(path.parent)]),
    "naming": lambda study, path: open_study(study_path(path.name)).close(),
    "listing": lambda study, path: contents_of(path),
    "export": lambda study, path: export_to(study, "labels", path),
    "prompt": lambda study, path: read_prompt(path),
    "rubric": lambda study, path: find_rubric(str(path)),
    "write back": lambda study, path: open_target(study.arms()[0], str(path)),
    "merge": merge_copy,
    "copies": lambda study, path: hand_out(study, [path.name], path.parent / "out"),
}


@on_posix
@pytest.mark.parametrize("use", USES)
def test_no_use_of_an_open_studys_files_drops_its_locks(study, tmp_path, monkeypatch, use):
    monkeypatch.chdir(tmp_path)
    rate(study, simulated_reviewer(study))
    (tmp_path / "linked.csv").symlink_to(study.path)
    (tmp_path / "index.csv").symlink_to(f"{study.path}-shm")
    (tmp_path / "twin.json").hardlink_to(study.path)
    files = sorted(path for path in tmp_path.iterdir() if path.is_file())
    # SQLite knows a database by its name, so a hard link is never opened as one.
    files = [path for path in files if path.stem != "twin" or use not in ("naming", "listing")]
    for path in files:
        with suppress(UserError):
            USES[use](study, path)
    assert locks_on(study) == 2
    assert study.store.verdicts.count() == 6 * 22


@on_posix
def test_the_check_above_notices_a_plain_read(study):
    study.path.read_bytes()
    assert locks_on(study) == 1


def verdicts_in_the_one_file(path):
    with closing(sqlite3.connect(database_uri(path, "immutable=1"), uri=True)) as connection:
        return connection.execute("SELECT count(*) FROM verdicts").fetchone()[0]


def test_closing_makes_the_one_file_whole_while_others_still_have_it_open(study):
    with study.reopen() as other:
        rate(other, simulated_reviewer(other))
    assert verdicts_in_the_one_file(study.path) == 6 * 22


def test_a_copy_that_is_open_and_reached_by_a_link_is_merged_in_full(study, tmp_path):
    (path,) = hand_out(study, ["ann"], tmp_path / "out")
    with open_study(path) as copy:
        rate(copy, simulated_reviewer(copy))
        (tmp_path / "link.labeltui").symlink_to(path)
        assert "132 new verdicts" in merged(study, tmp_path / "link.labeltui")


@on_posix
@pytest.mark.parametrize("ending", ["SIGHUP", "SIGTERM"])
def test_a_judge_run_that_is_ended_leaves_one_whole_file(study, tmp_path, ending):
    study.close()
    with Endpoint(answers(), default=hangs) as server:
        where = ["--model", "small", "--base-url", server.url, "--concurrency", "1", "--yes"]
        process = subprocess.Popen([sys.executable, "-m", "labeltui", "judge", study.path, *where])
        server.wait_for(2)
        process.send_signal(getattr(signal, ending))
        assert process.wait(60) == -getattr(signal, ending)
    assert list(tmp_path.glob("study.*")) == [study.path]
    assert verdicts_in_the_one_file(study.path) == 22


def test_a_unc_path_has_its_server_in_the_uris_path(study):
    unc = database_uri(PureWindowsPath(r"\\files\share\町 #1.labeltui"), "mode=rw")
    assert unc == "file:////files/share/%E7%94%BA%20%231.labeltui?mode=rw"
    assert database_uri(PureWindowsPath(r"C:\a.db"), "mode=rw") == "file:///C:/a.db?mode=rw"
    if os.name == "posix":
        # Here //a/b is /a/b, so SQLite can be asked whether it takes such a URI.
        as_unc = PureWindowsPath(f"/{PurePosixPath(study.path)}")
        with closing(sqlite3.connect(database_uri(as_unc, "mode=ro"), uri=True)) as connection:
            assert connection.execute("SELECT count(*) FROM arms").fetchone() == (2,)
