"""Ends labeltui at random moments and checks that nothing confirmed is lost. Needs Linux.

python -m benchmarks.kills [ROUNDS]
"""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path

from benchmarks.corpus import write_arms
from benchmarks.terminal import LABELTUI, Terminal
from labeltui.study.core.study import Study
from labeltui.study.reviewing.copies import hand_out
from labeltui.study.reviewing.reviewers import reviewer_progress
from tests.builders import make_study, rate, simulated_reviewer
from tests.endpoint import Endpoint, answers

_CONCURRENCY = 4
_SECONDS_TO_BE_WHOLE = 3


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


def contents(path):
    tables = ("arguments", "clusters", "arms", "labels", "verdicts", "visits")
    return [query(path, f"SELECT count(*) FROM {table}") for table in tables]


def run(*arguments):
    subprocess.run([*LABELTUI, *map(str, arguments)], check=True, capture_output=True)


def _finished(path):
    with Study(path) as study:
        return sum(s.finished for s in reviewer_progress(study) if s.reviewer.name == "simulated")


def _sent_on(path):
    """By another process: a plain read in this one would drop its own locks on the study."""
    sent = path.with_name("sent.labeltui")
    subprocess.run(["cp", path, sent], check=True)
    return sent


def _open_review(terminal):
    terminal.wait_for("Help")
    terminal.send("R")
    terminal.wait_for("0 done")


def _review(terminal, path, confirmed, rng):
    terminal.send("1aA")
    terminal.wait_for("all saved", f"{confirmed + 1} done")
    terminal.send("n")
    terminal.wait_for(f"{confirmed + 2} of ")
    return 1


def _preview(terminal, path, confirmed, rng):
    """Of the study, of SQLite's index beside it, or of a folder that has it under a CSV's name."""
    folder = path.with_name("outputs")
    folder.mkdir()
    (folder / "table.csv").hardlink_to(path)
    typed, shown = rng.choice(
        [(path, "open now."), (f"{path}-shm", "working file"), (folder, "No cluster")]
    )
    _in_a_dialog(terminal, f"Op{typed}\r", shown)
    terminal.send("R")
    terminal.wait_for(" done")


def _export(terminal, path, confirmed, rng):
    """Onto the study, or onto its log. The reviewer says that it is for somebody else."""
    ending, shown = rng.choice([("", "destroy"), ("-wal", "working file")])
    terminal.send(f"M\rj\r\r{path}{ending}\r")
    terminal.wait_for("Replace")
    _in_a_dialog(terminal, "y", shown)
    terminal.send(f"M\rj\r\r{path.with_name('summary.csv')}\r")
    terminal.wait_for("Wrote")


def _in_a_dialog(terminal, keys, shown):
    terminal.send(keys)
    terminal.wait_for(shown)
    # A key right behind Esc would be read as one with Alt, so wait for the dialog to go.
    terminal.drain(quiet=0.3, longest=5)
    terminal.send("\x1b")
    terminal.drain(quiet=0.5, longest=5)


def _status(terminal, path, confirmed, rng):
    run("status", path)


def _judge(terminal, path, confirmed, rng):
    run("judge", path)


class Trial:
    """Each round works on a fresh copy of a study that already holds reviews.

    A round returns whether the kill came before the work was complete.
    """

    def __init__(self, folder, seed=0, clusters=60):
        self.folder, self.rng = folder, random.Random(seed)
        with make_study(folder / "base.labeltui", top=clusters, children=0) as study:
            rate(study, simulated_reviewer(study, "earlier"), study.lineup.clusters()[:5])
            self.base, self.clusters = study.path, clusters
        self._whole = {}

    def fresh(self):
        return Path(shutil.copy(self.base, Path(tempfile.mkdtemp(dir=self.folder)) / "s.labeltui"))

    def play(self, kind):
        path = self.fresh()
        cut_short = getattr(self, kind)(path)
        assert query(path, "PRAGMA integrity_check") == [("ok",)]
        earlier = query(self.base, "SELECT * FROM verdicts")
        assert set(earlier) <= set(query(path, "SELECT * FROM verdicts"))
        shutil.rmtree(path.parent)
        return cut_short

    def review(self, path):
        confirmed = 0
        with Terminal([*LABELTUI, "--lang", "en", "--reviewer", "simulated", path]) as terminal:
            _open_review(terminal)
            threading.Timer(self.rng.uniform(0.1, 0.8), terminal.process.kill).start()
            with suppress(EOFError, OSError):
                while True:
                    terminal.send("1aA")
                    terminal.wait_for("all saved", f"{confirmed + 1} done")
                    confirmed += 1
                    terminal.send("n")
                    terminal.wait_for(f"{confirmed + 1} of {self.clusters}")
        finished = _finished(path)
        assert finished - confirmed in (0, 1), f"{confirmed} confirmed, {finished} stored"
        return True

    def hang_up(self, path):
        """The terminal is closed, mostly in mid-key. Then the one file is sent on at once."""
        return self._busy_day(path, self.rng.choice([None, None, signal.SIGTERM]))

    def idle(self, path):
        """The one file is sent on while the app is still open, a few seconds after the last key."""
        return self._busy_day(path, signal.SIGKILL)

    def _busy_day(self, path, ending):
        """Reviews, among previews and exports of the open study, and other processes' work."""
        command = [*LABELTUI, "--lang", "en", "--reviewer", "simulated", path]
        is_hard = ending is signal.SIGKILL
        with Terminal(command, controlling=True) as terminal, ExitStack() as others:
            _open_review(terminal)
            steps = [_preview, _export, _review, _review]
            self.rng.shuffle(steps)
            confirmed = 0
            for step in (*steps, self.rng.choice([_status, _judge]), _review, _review):
                confirmed += step(terminal, path, confirmed, self.rng) or 0
            if self.rng.random() < 0.5:
                # With another connection open, SQLite itself would leave the log as it is.
                others.enter_context(Study(path))
            if is_hard:
                terminal.drain(quiet=_SECONDS_TO_BE_WHOLE, longest=_SECONDS_TO_BE_WHOLE)
                sent = _sent_on(path)
            else:
                terminal.send("1aA")
                time.sleep(self.rng.uniform(0, 0.1))
            if ending:
                terminal.process.send_signal(ending)
                with suppress(EOFError):
                    terminal.drain(quiet=30, longest=30)
            terminal.close()
            assert terminal.process.wait(30) == -(ending or signal.SIGHUP)
            sent = sent if is_hard else _sent_on(path)
        assert not list(Path(os.environ["LABELTUI_HOME"]).glob("logs/*")), "the app crashed"
        assert query(sent, "PRAGMA integrity_check") == [("ok",)]
        finished = _finished(sent)
        assert finished - confirmed in (0, 1), f"{confirmed} confirmed, {finished} in the one file"
        assert contents(sent) == contents(path)
        return True

    def judge(self, path):
        calls = self.clusters + 1
        with Endpoint(default=answers(delay=0.01)) as server:
            command = ["judge", path, "--model", "small", "--base-url", server.url, "--yes"]
            command += ["--concurrency", _CONCURRENCY]
            with Terminal([*LABELTUI, *command]) as terminal:
                wanted = self.rng.randint(1, calls - _CONCURRENCY)
                while len(server.requests) < wanted:
                    terminal.read(0.002)
                time.sleep(self.rng.uniform(0, 0.02))
            stored = query(path, "SELECT count(*) FROM calls")[0][0]
            run(*command)
            assert len(server.requests) <= calls + _CONCURRENCY, "a finished call was made again"
        judged = query(path, "SELECT count(*) FROM verdicts WHERE call IS NOT NULL")[0][0]
        assert judged == 2 * (11 * self.clusters + 7)
        return stored < calls

    @cached_property
    def _outputs(self):
        return write_arms(self.folder / "outputs", self.clusters * 100, self.clusters * 5, 4)

    @cached_property
    def _copy(self):
        with Study(self.fresh()) as study:
            (path,) = hand_out(study, ["simulated"], self.folder)
        with Study(path) as copy:
            for number in range(10):
                rate(copy, simulated_reviewer(copy, f"simulated-{number}"))
        return path

    def load(self, path):
        return self._all_or_nothing(path, self._outputs)

    def merge(self, path):
        return self._all_or_nothing(path, self._copy)

    def _all_or_nothing(self, path, source):
        """The kill comes while the study is open, not while Python is still starting."""

        def importing(place, seconds):
            with Terminal([*LABELTUI, "import", place, source]) as terminal, suppress(EOFError):
                while not Path(f"{place}-wal").exists():
                    terminal.read(0.001)
                opened = time.monotonic()
                with suppress(EOFError):
                    while time.monotonic() < opened + seconds:
                        terminal.read(0.001)
                return time.monotonic() - opened

        if source not in self._whole:
            whole = self.fresh()
            self._whole[source] = importing(whole, 600), contents(whole)
        seconds, complete = self._whole[source]
        importing(path, self.rng.uniform(0, seconds))
        found = contents(path)
        assert found in (contents(self.base), complete), "half an import was left behind"
        run("import", path, source)
        assert contents(path) == complete != contents(self.base)
        return found != complete


KINDS = ("hang_up", "review", "hang_up", "judge", "hang_up", "load", "idle", "merge")

if __name__ == "__main__":
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LABELTUI_HOME"] = scratch
        trial, played, cut_short = Trial(Path(scratch)), Counter(), Counter()
        for number in range(rounds):
            kind = KINDS[number % len(KINDS)]
            played[kind] += 1
            cut_short[kind] += trial.play(kind)
    for kind in played:
        print(
            f"{kind}: {played[kind]} rounds, {cut_short[kind]} in mid-work; nothing lost or damaged"
        )
