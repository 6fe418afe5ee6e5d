import subprocess
import sys
from pathlib import Path

import pytest

from tests.reports import labeltui, write_report

COMMANDS = [
    "{path}",
    "status {path}",
    "check {path}",
    "import {study} {path}",
    "export {study} labels -o {path}",
    "apply {study} {path}",
    "rename {study} {path}",
    "delete {path} --yes",
    "use {study} --rubric {path}",
    "judge {study} --judge {path}.yaml",
    "judge {study} --model m --prompt {path}",
]


@pytest.mark.parametrize(
    "path",
    ["~outputs/town", "x" * 300, "a/" + "町" * 90, "b/" * 3000, "loop/a"],
    ids=["tilde", "long", "wide", "deep", "loop"],
)
def test_a_path_that_cannot_be_used_gets_a_message(study, tmp_path, monkeypatch, home, path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "loop").symlink_to("loop")
    study.close()
    for command in COMMANDS:
        words = [word.format(study=study.path, path=path) for word in command.split()]
        assert labeltui(*words, status=2).stderr
    assert not (home / "logs").exists()


def test_a_tilde_that_names_no_user_is_part_of_a_folders_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_report(tmp_path / "~outputs/town")
    labeltui("import", "~outputs/s.labeltui", "~outputs/town")
    labeltui("copy", "~outputs/s.labeltui", "ann", "--to", "~outputs")
    assert (tmp_path / "~outputs/s-ann.labeltui").is_file()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["export {} labels", "use {}"])
def test_a_full_stdout_is_named(study, command):
    with Path("/dev/full").open("w") as full:
        words = [sys.executable, "-m", "labeltui", *command.format(study.path).split()]
        result = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("The output could not be written in full: No space left")
    assert len(result.stderr.splitlines()) == 1
