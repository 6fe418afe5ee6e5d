"""Presses random keys in the app while another process changes the study. Any exception fails it.

python -m benchmarks.random_keys [EVENTS [SEED]]

The keys follow from the seed, but the timing of the two processes does not. The app is kept from
writing outside a scratch folder, and from every address but a simulated endpoint's.
"""

import asyncio
import errno
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from textual import events
from textual.keys import key_to_character
from textual.worker import WorkerFailed

from labeltui.model.errors import UserError
from labeltui.model.tree import Label
from labeltui.settings import Settings
from labeltui.study import housekeeping
from labeltui.study.core.rubrics import find_rubric, rubric_names, use_rubric
from labeltui.study.core.study import Study
from labeltui.study.fixing import Corrector, fixes
from labeltui.study.improving import add_sample_coverage
from labeltui.study.judging.builtin import run_builtin
from labeltui.tui.app import LabelApp
from labeltui.tui.keymap import all_actions
from labeltui.tui.screen import MainScreen
from labeltui.tui.widgets.dialogs import Dialog
from tests.builders import rate, simulated_reviewer
from tests.endpoint import Endpoint, judging
from tests.reports import SAMPLES, labeltui
from tests.tui.driver import Driver

_EPISODE = 150
# Each stretch of random keys starts on a screen, or in a dialog that they would seldom reach.
_OPENINGS = [
    *((screen, "") for screen in ("review", "spot", "labels", "judge", "stats", "ab", "load")),
    ("home", ""),
    ("review", "c"),
    ("review", "w"),
    ("review", "g"),
    ("review", "colon =settle enter y"),
    ("labels", "f"),
    ("labels", "w enter"),
    ("labels", "A"),
    ("labels", "enter end m"),
    ("labels", "g enter enter"),
    ("labels", "slash =school enter end"),
    ("labels", "a down enter slash =regenerated enter end f"),
    ("labels", "i"),
    ("labels", "i e"),
    ("stats", "8"),
    ("judge", "down e"),
    ("judge", "down e down enter"),
    ("judge", "down d down enter y"),
    ("judge", "down enter enter y p"),
    ("judge", "down a"),
    ("judge", "p"),
    ("stats", "down enter enter"),
    ("stats", "3 e"),
    ("ab", "N enter end enter"),
    ("ab", "c"),
    ("load", "p =other.csv enter"),
    ("load", "p =odd.csv enter"),
]
_SIZES = ((80, 24), (160, 45), (100, 30), (80, 24), (160, 45), (60, 15))
_TYPED = ("bus", "0.5", "ann, bo", "", "[/b]", "バス", "~outputs/town", "x" * 300, "odd.csv", "en")
_ROOT = Path(__file__).parent.parent


def prepare(folder, server):
    """Two trees, fixes, filings, an LLM judge in two versions, and reviewers who disagree."""
    shutil.copytree(SAMPLES / "en", folder / "en")
    rows = "".join(f"Remark {n} about topic {n % 3},Topic {n % 3},T{n % 3}\n" for n in range(12))
    (folder / "other.csv").write_text(f"text,label_a,label_b\n{rows}")
    (folder / "odd.csv").write_text(f"said,pile,heap\n{rows}")
    path = folder / "base.labeltui"
    labeltui("import", path, folder / "en", folder / "other.csv")
    with Study(path) as study:
        subjects = study.lineup.clusters(1)[:3]
        for name in ("simulated", "simulated-2"):
            rate(study, simulated_reviewer(study, name), subjects, _at_random(random.Random(name)))
        arm = study.lineup.arms[0]
        fixes.fix_label(study, simulated_reviewer(study), arm, subjects[0].key, Label("Fixed"))
        run_builtin(study)
        add_sample_coverage(study, SAMPLES / "en-coverage.json")
    for seed in (1, 2):
        where = "--model", "small", "--base-url", server.url, "--price", 1, 2
        labeltui("judge", path, *where, "--seed", seed, "--yes")
    return path


def _at_random(rng):
    return lambda *_: rng.random() < 0.2


def meddle(path, seed):
    """The other process. It begins when its input does, and ends with it."""
    rng = random.Random(seed)
    with Study(Path(path)) as study:
        other = simulated_reviewer(study, "simulated-3")
        print(flush=True)
        os.read(0, 1)
        os.set_blocking(0, False)
        while sys.stdin.buffer.read() != b"":
            with suppress(UserError):
                _change_something(study, other, rng)
                print(flush=True)
            time.sleep(rng.uniform(0.02, 0.5))


def _change_something(study, other, rng):
    arm = rng.choice(housekeeping.retirable_arms(study))
    subject, judge = rng.choice(study.lineup.clusters()), rng.choice(["small", "builtin"])
    key, usual = rng.choice(sorted(arm.labels)), rng.random() < 0.7
    rubric = rng.choice(["label-quality-v0", "label-quality-v2"])
    rubric = rubric if usual else rng.choice(rubric_names(study))
    fixed = rng.choice(sorted(study.fixes(arm)) or [key])
    corrector, tree = Corrector(study, other, arm), study.tree(arm.tree)
    text, twin = rng.choice(tree.arguments), rng.choice(tree.children(tree.by_key[key].parent))
    changes = [
        lambda: corrector.withhold(tree.texts(twin) if twin.parent else [text]),
        lambda: corrector.move({text: rng.choice(tree.levels[max(tree.levels)]).key}),
        lambda: corrector.merge(twin.key, key),
        lambda: corrector.undo(rng.sample(own := study.changes(arm), len(own) // 2)),
        lambda: housekeeping.retire_arm(study, arm, retired=not arm.retired and not usual),
        lambda: housekeeping.retire_arm(study, arm, retired=not arm.retired),
        lambda: housekeeping.switch_tree(study, arm),
        lambda: housekeeping.retire_judge(study, judge, retired=not usual),
        lambda: use_rubric(study, find_rubric(rubric, study)),
        lambda: fixes.fix_label(study, other, arm, key, Label(f"Wording {rng.random():.3f}")),
        lambda: fixes.undo_fix(study, other, arm, fixed),
        lambda: rate(study, other, [subject], _at_random(rng)),
    ]
    rng.choice(changes)()


def fence(folder, port):
    """Random keys can edit a path or an address into any other."""
    readable = (folder, _ROOT / "labeltui", _ROOT / "themes", SAMPLES, sys.prefix, sys.base_prefix)

    def check(path, allowed):
        place = Path(os.path.realpath(os.fsdecode(path)))
        if not any(place.is_relative_to(os.path.realpath(each)) for each in allowed):
            raise PermissionError(errno.EACCES, "Outside the scratch folder", str(path))

    def hook(event, args):
        if event in ("socket.connect", "socket.getaddrinfo"):
            host, asked = args[1][:2] if event == "socket.connect" else args[:2]
            if (os.fsdecode(host), asked) != ("127.0.0.1", port):
                raise ConnectionRefusedError(errno.ECONNREFUSED, "Not the simulated endpoint")
        elif (
            event == "open" and not isinstance(args[0], int) and args[2] & (os.O_WRONLY | os.O_RDWR)
        ):
            check(args[0], (folder, os.devnull))
        elif event in ("os.mkdir", "os.rename", "sqlite3.connect") and "file:" not in str(args[0]):
            check(args[event == "os.rename"], (folder,))
        elif event in ("os.scandir", "os.listdir") and not isinstance(args[0], int):
            check(args[0], readable)

    sys.addaudithook(hook)


def _next_event(app, rng, tried):
    screen, chance = app.screen, rng.random()
    if chance < 0.01:
        size = rng.choice(_SIZES)
        return events.Resize.from_dimensions(size, None)
    is_typing = screen.focused and screen.focused.check_consume_key("a", "a")
    if is_typing and chance < 0.35:
        return events.Paste(rng.choice(_TYPED))
    if chance > 0.95 or not screen.is_mounted:
        character = rng.choice("abcxyz019 -ｆあ")
        return events.Key("space" if character == " " else character, character)
    bound = {
        k: a.binding for k, a in screen.active_bindings.items() if "quit" not in a.binding.action
    }
    own = [key for key in sorted(bound) if bound[key].id or key in ("tab", "backspace")]
    # What has been tried least is likeliest, so that the deepest dialogs are reached too.
    weights = [
        (0.15 if bound[key].action.startswith("go(") else 1)
        * (0.3 + 20 / (1 + tried[type(screen), bound[key].id]))
        * (4 if key in ("enter", "down", "y", "M") else 1)
        for key in own
    ]
    (key,) = rng.choices(own, weights) if own else ["escape"]
    tried[type(screen), bound[key].id if own else None] += 1
    return events.Key(key, key_to_character(key))


async def _open_with(driver, keys):
    """A word that begins with = is pasted."""
    await driver.settle()
    for key in keys.split():
        await (driver.type(key[1:]) if key.startswith("=") else driver.press(key))


async def episode(path, opening, count, rng, tried, other):
    """Returns how many events it took before the app was made to quit, if it was."""
    app = LabelApp(Study(path), settings=Settings(reviewer="simulated"), screen=opening[0])
    async with app.run_test(size=rng.choice(_SIZES[:3])) as pilot:
        await _open_with(Driver(pilot), opening[1])
        print(file=other.stdin, flush=True)
        for done in range(count):
            if app._exit or app.crash:
                count = done
                break
            if app.screen.is_attached and type(app.screen).__name__ == "TooSmall":
                tried[type(app.screen), None] += 1
                app.post_message(events.Resize.from_dimensions(_SIZES[0], None))
            else:
                app.post_message(_next_event(app, rng, tried))
            # Mostly the next key comes at once, and now and then after the work is done.
            await pilot.pause(0)
            for _ in range(40 if rng.random() < 0.3 else 0):
                if not (app.jobs.idle and app.typeahead.idle):
                    await asyncio.sleep(0.01)
        # As on a hang-up, with whatever is open or running.
        app.end_soon()
        while app.is_running:
            await asyncio.sleep(0.01)
    if app.crash:
        raise app.crash
    return count


def _kinds_of_screen():
    all_actions()
    found, pending = set(), [MainScreen, Dialog]
    while pending:
        kind = pending.pop()
        pending += kind.__subclasses__()
        if not kind.__subclasses__() or kind.__name__ == "Reader":
            found.add(kind)
    return found


def run(total, seed):
    """Returns the screens and dialogs that got keys, those that got none, and the changes made."""
    tried, changes = Counter(), 0
    with tempfile.TemporaryDirectory() as scratch, Endpoint(default=judging(_by_length)) as server:
        folder = Path(scratch)
        tempfile.tempdir, sys.dont_write_bytecode = scratch, True
        os.environ.update(LABELTUI_HOME=str(folder / "home"), OPENAI_BASE_URL=server.url)
        base, kinds = prepare(folder, server).read_bytes(), _kinds_of_screen()
        fence(folder, server.server_port)
        for number, start in enumerate(range(0, total, _EPISODE)):
            path = folder / f"study-{number}.labeltui"
            path.write_bytes(base)
            command = [sys.executable, "-m", "benchmarks.random_keys", "meddle", path, str(number)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            with subprocess.Popen(command, cwd=_ROOT, **pipes) as other:
                other.stdout.readline()
                os.chdir(folder)
                opening = _OPENINGS[(seed + number) % len(_OPENINGS)]
                count = min(_EPISODE, total - start)
                rng = random.Random(f"{seed} {number}")
                while count:
                    count -= asyncio.run(episode(path, opening, count, rng, tried, other))
                changes += other.communicate()[0].count("\n")
            assert other.returncode == 0, "the other process failed"
        os.chdir(_ROOT)
    seen = {kind for kind, _ in tried}
    return seen, kinds - seen, changes


def _by_length(label, criterion):
    return (len(label) + len(criterion)) % 5 == 0


if __name__ == "__main__":
    if sys.argv[1:2] == ["meddle"]:
        meddle(*sys.argv[2:])
        sys.exit()
    total, seed = (*map(int, sys.argv[1:]), *(20_000, 0)[len(sys.argv) - 1 :])
    try:
        seen, unseen, changes = run(total, seed)
    except WorkerFailed as failure:
        raise failure.error from None
    print(f"{total:,} events on {len(seen)} screens and dialogs, without an exception.")
    print(f"The other process made {changes:,} changes meanwhile.")
    print("Not reached:", ", ".join(sorted(kind.__name__ for kind in unseen)) or "none")
