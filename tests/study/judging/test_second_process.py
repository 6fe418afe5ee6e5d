import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from labeltui.study.calling import Run
from labeltui.study.core import Study
from labeltui.study.judging import second_process
from labeltui.study.judging.choosing import choose_judges
from labeltui.study.judging.runs import plan_judging
from tests.reports import labeltui


@pytest.fixture
def started(monkeypatch):
    """The second processes, which even a small study gets here."""
    processes, start = [], subprocess.Popen

    def noting(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(second_process, "FEWEST_LABELS", 2)
    monkeypatch.setattr(second_process, "_cores", lambda: 2)
    monkeypatch.setattr(subprocess, "Popen", noting)
    return processes


def said(path):
    with Study(path) as study:
        records = [*study.store.verdicts.find(), *study.store.remarks.find()]
    return {record.id: replace(record, at=0) for record in records}


def judge_with(run, path):
    with Study(path) as study:
        plan_judging(study, choose_judges(study, {}), sets=True).carry_out(study, run)
    return said(path)


def test_two_processes_say_what_one_does_in_the_users_language(town_study, tmp_path, started):
    copy = shutil.copy(town_study, tmp_path / "copy.labeltui")
    labeltui("--lang", "ja", "judge", town_study, "--label-sets")
    assert [process.returncode for process in started] == [0]
    # As in the app, which starts no process. The language is still the command's.
    assert said(town_study) == judge_with(Run(), copy) != {}
    assert len(started) == 1


@pytest.mark.parametrize("mishap", ["cannot start", "crashes"])
def test_what_the_second_process_leaves_is_done_by_the_first(
    town_study, tmp_path, started, monkeypatch, mishap
):
    copy = shutil.copy(town_study, tmp_path / "copy.labeltui")
    if mishap == "crashes":
        monkeypatch.setenv("PYTHONIOENCODING", "no such encoding")
    else:
        monkeypatch.setattr(sys, "executable", str(tmp_path / "nowhere"))
    assert judge_with(Run(is_command=True), town_study) == judge_with(Run(), copy) != {}
    assert [bool(process.returncode) for process in started] == [True] * (mishap == "crashes")


def test_cancelling_ends_the_second_process(town_study, started):
    run = Run(is_command=True, progress=lambda *_: run.cancel())
    assert judge_with(run, town_study) == {}
    assert started[0].returncode


def test_a_forced_run_stays_in_one_process(town_study, started):
    labeltui("judge", town_study, "--force")
    assert said(town_study)
    assert not started
