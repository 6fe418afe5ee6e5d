"""The command palette: search the active actions and the menu items by name.

Textual's CommandPalette is slower to open and to search (benchmarks/stock_widgets.py).
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual import on
from textual.widgets import Input

from labeltui.text.catalogue import t
from labeltui.text.search import folded
from labeltui.text.wrap import pad
from labeltui.tui.app import LabelApp
from labeltui.tui.keymap import footer, hints, in_force, key, keys
from labeltui.tui.menu.items import menu_items
from labeltui.tui.widgets import Dialog, Rows

_KEYS_WIDTH = 12


class _Command(NamedTuple):
    name: str
    keys: str
    run: Callable[[], object]


def available_commands(app: LabelApp) -> Iterator[_Command]:
    nodes = {active.binding: active.node for active in in_force(app.screen)}
    for hint in hints(nodes):
        binding = hint.bindings[0]
        if len(hint.actions) == 1 and binding.action != "command_palette":
            run = partial(app.call_later, app.run_action, binding.action, nodes[binding])
            yield _Command(hint.name, hint.keys(), run)
    for name, command in menu_items(app):
        yield _Command(name, "", command)


class Commands(Dialog[Callable[[], object]]):
    BINDINGS = keys(
        "commands",
        footer("enter", "run", "Choose", first=True),
        key("up", "step(-1)", "Up, down", first=True),
        key("down", "step(1)", "Up, down", first=True),
    )

    def __init__(self, app: LabelApp) -> None:
        self._all = self._matches = list(available_commands(app))
        self._list = Rows(id="commands", focusable=False)
        search = Input(placeholder=t("Search for a command"), compact=True)
        super().__init__(t("All commands"), "", search, self._list)
        self._show()

    def _show(self) -> None:
        self._list.show(len(self._matches), self._draw, empty=t("Nothing matches."))

    def _draw(self, index: int, width: int) -> Text:
        name, pressed, _ = self._matches[index]
        shortcut = pad(pressed, _KEYS_WIDTH, right=True), self.palette.accent
        return Text.assemble(pad(name, width - _KEYS_WIDTH), shortcut)

    def on_input_changed(self, event: Input.Changed) -> None:
        words = folded(event.value).split()
        self._matches = [c for c in self._all if all(word in folded(c.name) for word in words)]
        self._show()

    def action_step(self, by: int) -> None:
        self._list.action_step(by)

    @on(Rows.Selected)
    def action_run(self) -> None:
        if self._matches:
            self.dismiss(self._matches[self._list.index].run)
