"""Our palette, footer and file browser beside Textual's own, in the real app. Needs Linux.

python -m benchmarks.stock_widgets                   measure
python -m benchmarks.stock_widgets WIDGET ARGS...    run labeltui with that stock widget, to see it

Each stock widget has only what it needs to work in the app, so its cost is a lower bound.
"""

import compileall
import gc
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from statistics import median

from benchmarks.terminal import Terminal
from labeltui.tui.screens.load import browser

ROOT = Path(__file__).parent.parent
STARTS, PRESSES, FILES = 7, 11, 2_000

# Each function imports its own widget, because the import is part of what is measured.


def use_stock_palette():
    from textual.command import CommandPalette, DiscoveryHit, Hit, Provider
    from textual.content import Content

    from labeltui.text.search import folded
    from labeltui.tui import commands

    def palette(app):
        offered = list(commands.available_commands(app))

        class Commands(Provider):
            async def discover(self):
                for name, _, run in offered:
                    yield DiscoveryHit(Content(name), run, name)

            async def search(self, query):
                for name, _, run in offered:
                    if all(word in folded(name) for word in folded(query).split()):
                        yield Hit(1, Content(name), run, name)

        return CommandPalette([Commands], placeholder="Search for a command")

    commands.Commands = palette


def use_stock_footer():
    from textual.widgets import Footer

    from labeltui.tui.widgets import bars, dialogs

    bars.KeyBar = dialogs.KeyBar = lambda: Footer(compact=True)


def use_stock_tree():
    from textual.widgets import DirectoryTree

    class Browser(DirectoryTree):
        Chosen = browser.Browser.Chosen

        def __init__(self, folder):
            super().__init__(folder, classes="pane")

    browser.Browser = Browser


STOCK = {"palette": use_stock_palette, "footer": use_stock_footer, "tree": use_stock_tree}


def run_labeltui(widget):
    gc.disable()  # As labeltui does before it imports Textual.
    import labeltui.tui  # noqa: F401 (sets Textual's environment)
    from labeltui.cli import main

    if widget in STOCK:
        STOCK[widget]()
    main()


def command(widget, *arguments):
    return [sys.executable, "-m", "benchmarks.stock_widgets", widget, "--lang", "en", *arguments]


def cost(terminal, keys="", tab="Review"):
    """Milliseconds of CPU from the keys, or else from the start, until the screen is still."""
    before = terminal.cpu() if keys else 0
    terminal.send(keys)
    terminal.wait_for("[" if keys else tab)
    terminal.drain(quiet=0.2, longest=5)
    return (terminal.cpu() - before) * 1000


def report(widget, name, costs):
    ours, stock = median(costs["ours"]), median(costs[widget])
    print(f"{widget:<9}{name:<36}{ours:6.0f} ms{stock:6.0f} ms{stock / ours:6.2f} x", flush=True)


def first_frame(widget, name, *arguments):
    costs = defaultdict(list)
    for _ in range(STARTS):
        for each in ("ours", widget):
            with Terminal(command(each, *arguments)) as terminal:
                costs[each].append(cost(terminal, tab="Review" if arguments else "Load"))
    report(widget, name, costs)


@contextmanager
def both_apps(widget, study=None):
    with ExitStack() as stack:
        terminals = {}
        for each in ("ours", widget):
            copy = [shutil.copy(study, f"{study}.{widget}.{each}.labeltui")] if study else []
            terminals[each] = stack.enter_context(Terminal(command(each, *copy)))
            terminals[each].wait_for("Review" if study else "Load")
            terminals[each].drain(quiet=1, longest=3)
        yield terminals


def key_costs(widget, terminals, steps):
    """The apps take turns, so that a slow spell of the machine falls on both alike."""
    costs = defaultdict(lambda: defaultdict(list))
    for _ in range(PRESSES):
        for name, keys in steps.items():
            for each, terminal in terminals.items():
                costs[name][each].append(cost(terminal, keys))
    for name in steps:
        report(widget, name, costs[name])


def measure(scratch):
    study = scratch / "sample.labeltui"
    importing = command("ours", "import", study, ROOT / "sample_data" / "ja")
    subprocess.run(importing, capture_output=True, check=True)
    print(f"{'Median CPU':<45}{'ours':>9}{'stock':>9}")

    with both_apps("palette", study) as terminals:
        key_costs("palette", terminals, {"Open": ":", "Type a letter": "e", "Close": "\x1b"})

    first_frame("footer", "First frame, Home", study)
    with both_apps("footer", study) as terminals:
        for terminal in terminals.values():
            cost(terminal, "R")
        steps = {
            "Pick a label": "1",
            "Toggle": "a",
            "Next cluster": "n",
            "Open a dialog": "/",
            "Close it": "\x1b",
        }
        key_costs("footer", terminals, steps)

    for count in (20, FILES):
        (folder := scratch / str(count)).mkdir()
        for number in range(count):
            (folder / f"{number}.csv").touch()
        with chdir(folder):
            first_frame("tree", f"First frame, Load, {count:,} files")
    with chdir(folder), both_apps("tree") as terminals:
        for terminal in terminals.values():
            cost(terminal, "\t")
        key_costs("tree", terminals, {"Down": "\x1b[B"})


if __name__ == "__main__":
    if len(sys.argv) > 1:
        run_labeltui(sys.argv.pop(1))
    else:
        compileall.compile_dir(ROOT / "labeltui", quiet=1)
        with tempfile.TemporaryDirectory() as scratch:
            os.environ |= {"LABELTUI_HOME": scratch, "PYTHONPATH": str(ROOT)}
            measure(Path(scratch))
