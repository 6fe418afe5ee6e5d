"""Every speed figure beside its baseline from the same run. Needs Linux.

python -m benchmarks.speed [PART...]

The parts are scale, start, keys, busy_keys, large_keys, stats, coverage, write_back and diff.
With none named, all are run.
"""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import median, quantiles

import labeltui
from benchmarks import stats_speed
from benchmarks.corpus import write_arms
from benchmarks.terminal import LABELTUI, Terminal
from labeltui.model.filing import Filing
from labeltui.settings import bundled_folder
from labeltui.study.core.places import studies_folder
from labeltui.study.core.rubric_offer import note_rubric_offered
from labeltui.study.core.study import Study
from labeltui.study.coverage import LevelLabels, layout_of, sample_of
from labeltui.study.filing import store_imported
from labeltui.study.fixing import Corrector, lowest_places
from tests.builders import rate, simulated_judge, simulated_reviewer
from tests.endpoint import Endpoint, answers

MINIMAL_APP = """
from textual.app import App
from textual.widgets import Static
class Minimal(App):
    def compose(self):
        yield Static("Help")
Minimal().run()
"""
ONE_LINE_APP = """
from textual.app import App
from textual.widgets import Static
class OneLine(App):
    presses = 0
    def compose(self):
        yield Static("Help")
    def on_key(self, event):
        self.presses += 1
        self.query_one(Static).update(f"{event.key} {self.presses}")
OneLine().run()
"""
ONLY_PARSING = """
import json, sys
for path in sys.argv[1:]:
    json.load(open(path, "rb"))
"""
LARGE = (100_000, 1_000, 4)
EIGHT_ARMS = (4_000, 400, 8)
ONE_REPORT = (1_000, 100, 1)
STARTS, PRESSES = 11, 200
# On Review: the keys that lead to where a toggle can be pressed, and the toggles.
BEFORE_TOGGLING, TOGGLES = "1", "abc"
_STARTING_A_RUN = (
    ("J", "small"),
    ("jr", "Estimated cost"),
    ("y", "Judging"),
    ("R", "Top level first"),
)


def report(name, value, unit, baseline=None, against="", target=None):
    ratio = f"  {value / baseline:5.2f} x {against}" if baseline else ""
    if target:
        ratio += f" (target {target}{': MISSED' if value > baseline * target else ''})"
    print(f"{name:<58}{value:8.1f} {unit:<3}{ratio}", flush=True)


def medians(rows):
    return [median(column) for column in zip(*rows, strict=True)]


def finish(*arguments, program=LABELTUI):
    """Wall seconds and peak megabytes of one command."""
    start = time.monotonic()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*program, *map(str, arguments)], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return time.monotonic() - start, usage.ru_maxrss / 1000


@cache
def outputs_of(arguments, clusters, arms, moved=0):
    folder = SCRATCH / f"{arguments}-{arms}-{moved}"
    # In a process of its own, since a child starts out with its parent's peak memory.
    write = f"write_arms({str(folder)!r}, {arguments}, {clusters}, {arms}, {moved})"
    subprocess.run(
        [sys.executable, "-c", f"from {write_arms.__module__} import *; {write}"], check=True
    )
    return folder


def import_and_judge(folder, path):
    costs = finish("import", path, folder), finish("judge", path)
    return sum(seconds for seconds, _ in costs), max(peak for _, peak in costs)


@cache
def study_of(*size):
    """The study, judged, and the seconds and megabytes that this took."""
    folder = outputs_of(*size)
    path = folder.with_suffix(".labeltui")
    cost = import_and_judge(folder, path)
    with Study(path) as study:
        note_rubric_offered(study)
    return path, cost


@cache
def sample():
    finish("import", SCRATCH / "sample.labeltui", bundled_folder("sample_data") / "ja")
    finish("judge", SCRATCH / "sample.labeltui")
    return SCRATCH / "sample.labeltui"


def two_runs():
    path = SCRATCH / "runs.labeltui"
    finish("import", path, outputs_of(*ONE_REPORT), outputs_of(*ONE_REPORT, 1 / 3))
    finish("judge", path, "--all-trees")
    with Study(path) as study:
        assert study.is_two_runs
        note_rubric_offered(study)
    return path


def first_frame(command, word="Help"):
    """Milliseconds of CPU, and of waiting."""
    started = time.monotonic()
    with Terminal(command) as terminal:
        terminal.wait_for(word)
        return terminal.cpu() * 1000, (time.monotonic() - started) * 1000


def start():
    # Most people have a settings file: choosing a theme or a name writes one.
    (SCRATCH / "settings.yaml").write_text("theme: dark\nlanguage: en\n")
    minimal, demo = "a minimal Textual app", "Home, `labeltui demo`"
    opening = {
        minimal: [sys.executable, "-c", MINIMAL_APP],
        "Load": LABELTUI,
        "Home, one report": [*LABELTUI, study_of(*ONE_REPORT)[0]],
        "Home, 8 arms": [*LABELTUI, study_of(*EIGHT_ARMS)[0]],
        "Home, two runs": [*LABELTUI, two_runs()],
        demo: [*LABELTUI, "demo"],
        "Home, 100,000 arguments": [*LABELTUI, study_of(*LARGE)[0]],
    }
    reading = {"Home, a report named by its folder": [*LABELTUI, outputs_of(*ONE_REPORT)]}
    commands = opening | reading
    # The first start of these makes a study, behind a progress bar. The demo's begins the tour.
    first = {name: first_frame(commands[name], "Home")[1] for name in (demo, *reading)}
    with Study(studies_folder() / "demo-en.labeltui") as study:
        study.store.meta.set("toured", True)
    turns = [list(map(first_frame, commands.values())) for _ in range(STARTS)]
    costs = dict(zip(commands, map(medians, zip(*turns, strict=True)), strict=True))
    their_cpu, their_wait = costs[minimal]
    for name, (cpu, wait) in costs.items():
        target = None if name == minimal else 1.5
        report(f"CPU to first frame: {name}", cpu, "ms", their_cpu, "minimal", target)
        report("  wait", wait, "ms", their_wait, "minimal")
        if name in first:
            report("  wait the first time", first[name], "ms", their_wait, "minimal")
    traced = [sys.executable, "-X", "importtime", *LABELTUI[1:], "--help"]
    lines = subprocess.run(traced, capture_output=True, text=True, check=True).stderr.splitlines()
    heavy = {line.split("|")[-1].strip() for line in lines} & {
        "textual",
        "numpy",
        "scipy",
        "openai",
    }
    print("Heavy imports of --help:", ", ".join(heavy) or "none")


def press(terminal, key):
    """Milliseconds of CPU until the screen is still, and of waiting until it first changes."""
    before, sent = terminal.cpu(), time.monotonic()
    terminal.send(key)
    terminal.wait_for("[")
    waited = time.monotonic() - sent
    terminal.drain(quiet=0.04)
    return (terminal.cpu() - before) * 1000, waited * 1000


@contextmanager
def settled(command, keys=""):
    """An app that has taken these keys and has finished whatever it does in the background."""
    with Terminal(command) as terminal:
        terminal.wait_for("Help")
        for key in keys:
            terminal.send(key)
            terminal.drain(quiet=0.5, longest=3)
        terminal.wait_until_idle()
        yield terminal


def reviewing(path):
    copy = shutil.copy(path, Path(tempfile.mkdtemp(dir=SCRATCH)) / "keys.labeltui")
    return settled([*LABELTUI, "--lang", "en", copy], "R" + BEFORE_TOGGLING)


def key_costs(*terminals, presses=PRESSES):
    """For each app and key, the CPU and the waiting of every press.

    The apps take turns, so that a slow spell of the machine falls on all of them alike.
    """
    costs = [{"Toggle": [], "Next cluster": []} for _ in terminals]
    for number in range(presses):
        for terminal, cost in zip(terminals, costs, strict=True):
            terminal.drain(quiet=0)
            cost["Toggle"].append(press(terminal, TOGGLES[number % len(TOGGLES)]))
            cost["Next cluster"].append(press(terminal, "np"[number // 30 % 2]))
            for key in BEFORE_TOGGLING:
                press(terminal, key)
    return costs


def p95(values):
    return quantiles(values, n=20)[-1]


def report_keys(where, costs, baseline, against, targets):
    for key, presses in costs.items():
        (cpu, waits), (their_cpu, their_waits) = (
            zip(*own, strict=True) for own in (presses, baseline[key])
        )
        for name, summary, ours, theirs, target in (
            (f"{key}, {where}: median CPU", median, cpu, their_cpu, targets.get(key)),
            ("  95th percentile", p95, cpu, their_cpu, None),
            ("  median wait until it shows", median, waits, their_waits, None),
        ):
            report(name, summary(ours), "ms", summary(theirs), against, target)


def keys():
    with (
        settled([sys.executable, "-c", ONE_LINE_APP]) as minimal,
        reviewing(study_of(*EIGHT_ARMS)[0]) as review,
    ):
        baseline, costs = key_costs(minimal, review)
    report_keys("8 arms", costs, baseline, "minimal", {"Toggle": 2})


def busy_keys():
    """The same keys while a judge runs in the app."""
    eight = study_of(*EIGHT_ARMS)[0]
    with Endpoint(default=answers(delay=0.2, pieces=40)) as server:
        judged = shutil.copy(eight, SCRATCH / "judged.labeltui")
        finish("judge", judged, "--model", "small", "--base-url", server.url, "--yes", "--level", 1)
        with reviewing(eight) as calm, reviewing(judged) as busy:
            for key, words in _STARTING_A_RUN:
                busy.send(key)
                busy.wait_for(words)
                busy.drain(quiet=0.2)
            baseline, costs = key_costs(calm, busy, presses=40)
            assert 8 < len(server.requests) < 400, "the run did not last as long as the keys"
    report_keys("in a judge run", costs, baseline, "calm", dict.fromkeys(costs, 1.5))


def large_keys():
    with reviewing(sample()) as small, reviewing(study_of(*LARGE)[0]) as large:
        baseline, costs = key_costs(small, large)
    report_keys("100,000 arguments", costs, baseline, "the sample", dict.fromkeys(costs, 1.25))


def stats():
    """In the app, from the key to the painted figures; then the parts."""
    path = shutil.copy(study_of(*LARGE)[0], SCRATCH / "rated.labeltui")
    with Study(path) as study:
        raters = [simulated_reviewer(study, name) for name in "pq"]
        for rater in raters + [simulated_judge(study, name) for name in "xy"]:
            rate(study, rater, fails=lambda *_: stats_speed.rng.random() < 0.08)
    with settled([*LABELTUI, "--lang", "en", path]) as terminal:
        sent = time.monotonic()
        terminal.send("S")
        terminal.wait_for("arm0", "arm3")
        report(
            "Stats painted: 1,000 clusters, 4 arms, 5 raters",
            (time.monotonic() - sent) * 1000,
            "ms",
        )
    stats_speed.main(SCRATCH)


def with_filings(size, *, everything):
    """A copy of a study, filed by a simulated judge."""
    path = shutil.copy(study_of(*size)[0], SCRATCH / f"filed-{everything}.labeltui")
    with Study(path) as study, study.store.writing():
        arm = study.lineup.arms[0]
        for level in study.lineup.tree.levels:
            layout = layout_of(study, study.lineup.tree, level)
            labels = LevelLabels(study, arm, layout)
            places = {text: place for place, text in enumerate(labels.now.labels)}
            filings = {}
            for key in layout.seats if everything else sample_of(study, layout):
                own = places[labels.texts[layout.clusters_of(key)[0]]]
                picks = stats_speed.rng.choice([[own], [own], [0], []])
                filings[labels.now.id, key] = Filing(
                    rater="",
                    label_list=labels.now.id,
                    argument=key,
                    picks=picks,
                    offered=len(places),
                )
            study.store.label_lists.add([labels.now])
            store_imported(study, "simulated", filings)
    return path


def coverage():
    """Opening Labels with and without filings, and a spot-check key beside a Review toggle."""
    size = (*LARGE[:2], 1)
    studies = {
        "no filings": study_of(*size)[0],
        "a sample filed": with_filings(size, everything=False),
        "all filed": with_filings(size, everything=True),
    }
    opened, figures = ({name: [] for name in studies} for _ in range(2))
    for _ in range(STARTS):
        for name, path in studies.items():
            with settled([*LABELTUI, "--lang", "en", path]) as terminal:
                started = time.monotonic()
                terminal.send("L")
                painted = terminal.wait_for("充実")
                opened[name].append((time.monotonic() - started) * 1000)
                if name != "no filings" and b"speak for" not in painted:
                    terminal.wait_for("speak for")
                figures[name].append((time.monotonic() - started) * 1000)
    baseline = median(opened["no filings"])
    for name in studies:
        report(
            f"Labels opens, 100,000 arguments, {name}",
            median(opened[name]),
            "ms",
            baseline,
            "none",
            1.25,
        )
        report("  with its bars", median(figures[name]), "ms", baseline, "none")
    for name, path in (("the sample", sample()), ("100,000 arguments", studies["all filed"])):
        with reviewing(path) as review, reviewing(path) as spot:
            spot.send("C")
            spot.wait_for("Unsure")
            spot.drain(quiet=4, longest=10)
            turns = [(press(review, TOGGLES[0]), press(spot, "yyn"[n % 3])) for n in range(PRESSES)]
        toggle, answer = map(medians, zip(*turns, strict=True))
        report(f"Spot-check key, median wait: {name}", answer[1], "ms", toggle[1], "toggle")
        report("  CPU, the range included", answer[0], "ms", toggle[0], "toggle")


def write_back():
    """Applying changes to a large report, beside importing it."""
    folder = shutil.copytree(outputs_of(*LARGE[:2], 1), SCRATCH / "written")
    path = folder.with_suffix(".labeltui")
    importing = finish("import", path, folder)
    with Study(path) as study:
        arm, tree = study.lineup.arms[0], study.lineup.tree
        corrector, texts = Corrector(study, simulated_reviewer(study), arm), tree.arguments[:700]
        corrector.withhold(texts[:500])
        corrector.move(lowest_places(study, arm, texts[500:], tree.clusters[0].key))
    for name, command in (
        ("Apply 700 changes to 100,000 arguments", ("apply", path, "--yes")),
        ("Its sign-off sheet", ("export", path, "report")),
    ):
        report(name, finish(*command)[0], "s", importing[0], "importing it")


def diff():
    """Two runs with a third of the arguments in other clusters, beside checking one."""
    old, new = outputs_of(*LARGE[:2], 1), outputs_of(*LARGE[:2], 1, 1 / 3)
    turns = [(finish("check", old), finish("diff", old, new)) for _ in range(3)]
    check, both = map(medians, zip(*turns, strict=True))
    report("Diff of two runs of 100,000 arguments", both[0], "s", check[0], "one check")
    report("  peak memory", both[1], "MB", check[1], "one check")


def scale():
    folder = outputs_of(*LARGE)
    only_parsing = [sys.executable, "-c", ONLY_PARSING, *folder.glob("*/*.json")]
    turns = [
        (finish(program=only_parsing), import_and_judge(folder, SCRATCH / f"{n}.labeltui"))
        for n in range(3)
    ]
    parsing, large = map(medians, zip(*turns, strict=True))
    _, larger = study_of(1_000_000, 10_000, 4)
    for size, (seconds, megabytes), baseline, against, target in (
        ("100,000", large, parsing, "only parsing the JSON", 8),
        ("1,000,000", larger, large, "100,000", 12),
    ):
        name = f"Import and built-in judge: {size} arguments"
        report(name, seconds, "s", baseline[0], against, target)
        report("  peak memory", megabytes, "MB", baseline[1], against)


if __name__ == "__main__":
    # As an install does. Textual's own modules come compiled, so the baseline has this too.
    compileall.compile_dir(Path(labeltui.__file__).parent, quiet=1)
    parts = (scale, start, keys, busy_keys, large_keys, stats, coverage, write_back, diff)
    with tempfile.TemporaryDirectory() as scratch:
        SCRATCH = Path(scratch)
        os.environ["LABELTUI_HOME"] = scratch
        for part in parts:
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                part()
