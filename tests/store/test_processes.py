import subprocess
import sys

import pytest

from tests.reports import exported

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs a Linux pseudo-terminal")

REVIEW = """
import sys
from pathlib import Path
from labeltui.model.verdict import Answer
from labeltui.study.reviewing.sitting import Sitting
from labeltui.study.core import sign_in
from labeltui.study.core.study import Study

with Study(Path(sys.argv[1])) as study:
    sitting = Sitting(study, sign_in(study, sys.argv[2]))
    print(flush=True)
    input()
    for subject in sitting.queue:
        sitting.open(subject)
        for cell in sitting.unanswered():
            sitting.answer([cell], Answer.FINE)
"""


@pytest.mark.parametrize("kind", ["review", "judge", "load", "merge", "hang_up", "idle"])
def test_a_kill_loses_nothing_confirmed(tmp_path, kind):
    from benchmarks.kills import Trial

    Trial(tmp_path, clusters=30).play(kind)


def test_processes_that_write_at_once_lose_no_key(study):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    commands = ([sys.executable, "-c", REVIEW, study.path, f"simulated-{n}"] for n in range(3))
    processes = [subprocess.Popen(command, **pipes) for command in commands]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    for process in processes:
        process.communicate()
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert study.store.verdicts.count() == 3 * 6 * 22
    assert {row["score"] for row in exported(study.path, "judgments")} == {80}
