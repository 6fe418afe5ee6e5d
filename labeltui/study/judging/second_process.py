"""Hands half of a long run of the built-in judge to a second process.

The rules are pure Python, so a thread would gain nothing. Both processes save to the study, which
is safe since a verdict's id comes from what it is about.
"""

import gc
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from labeltui.judges.builtin.judge import BuiltinJudge
from labeltui.study.calling import Run
from labeltui.study.core import Study, study_changed
from labeltui.study.judging.answering import Tasks, answer_and_store, tasks_for
from labeltui.text.catalogue import language, set_language

# With fewer, the second process would hardly have started when the first is done.
FEWEST_LABELS = 3_000
_POLL_SECONDS = 0.01


def answer_in_two(study: Study, tasks: Tasks, run: Run) -> None:
    """As `answer_and_store`. What the second process fails to do is done here after all."""
    theirs = _second_half(study, tasks) if run.is_command else {}
    process = _start(study, theirs) if theirs else None
    if process is None:
        answer_and_store(study, tasks, run)
        return
    try:
        answer_and_store(study, {task: tasks[task] for task in tasks if task not in theirs}, run)
        while process.returncode is None and not run.cancelled:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
    finally:
        process.kill()
        process.wait()
    if process.returncode and not run.cancelled:
        answer_and_store(study, theirs, run)


def _second_half(study: Study, tasks: Tasks) -> Tasks:
    """Of the current tree's clusters. A forced run gives new ids, so it cannot be done twice."""
    if _cores() < 2 or not all(isinstance(judge, BuiltinJudge) for judge in tasks.values()):
        return {}
    tree = study.lineup.tree
    tops = {
        task: tree.top_of(task.subject.cluster).key
        for task in tasks
        if task.lineup.tree.id == tree.id and task.subject.cluster and not task.since
    }
    if sum(len(task.labels) for task in tops) < FEWEST_LABELS:
        return {}
    # The clusters of one branch share most of their arguments and siblings.
    own = sorted(tops, key=tops.__getitem__)
    return {task: tasks[task] for task in own[len(own) // 2 :]}


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start(study: Study, tasks: Tasks) -> subprocess.Popen[bytes] | None:
    task, judge = next(iter(tasks.items()))
    order = {
        "path": str(study.path),
        "words": language(),
        "rubric": judge.rubric.version,
        "arms": [arm.id for arm in task.lineup.arms],
        "keys": [task.subject.key for task in tasks],
    }
    # It must import the same labeltui, and nothing from the folder that the user happens to be in.
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    # The threads that numpy starts would spin on the core that this process needs.
    environment["OPENBLAS_NUM_THREADS"] = "1"
    # A pipe would fill up, and hold this process until the other has started.
    with suppress(OSError), TemporaryFile() as file:
        file.write(json.dumps(order).encode())
        file.seek(0)
        quiet = subprocess.DEVNULL
        return subprocess.Popen(command, stdin=file, stdout=quiet, stderr=quiet, env=environment)
    return None


def _carry_out(path: str, words: str, rubric: str, arms: list[str], keys: list[str]) -> None:
    set_language(words)
    with Study(Path(path)) as study:
        lineup, judge = study.lineup, BuiltinJudge(study.rubric)
        if (judge.rubric.version, [arm.id for arm in lineup.arms]) != (rubric, arms):
            raise study_changed()
        tasks = tasks_for(study, judge, lineup, [lineup.subjects[key] for key in keys])
        answer_and_store(study, tasks, Run(is_command=True))


if __name__ == "__main__":
    # The rules make no cycles, so collecting would only take time.
    gc.disable()
    _carry_out(**json.load(sys.stdin))
    gc.freeze()
