"""The help page and the command palette, both made from the bindings in force."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.screen import Screen

from labeltui.text.catalogue import t
from labeltui.text.wrap import pad
from labeltui.tui.keymap import Hint, hints, in_force
from labeltui.tui.widgets.dialogs import Reader
from labeltui.tui.widgets.drawn import paragraph, plain

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp

_TWO_COLUMNS_FROM = 72


def help_page(app: "LabelApp") -> Reader:
    screen, palette = app.screen, app.palette
    active = in_force(screen)
    sections = {
        t("Keys here"): hints(a.binding for a in active if a.node is not app),
        t("Keys everywhere"): hints(a.binding for a in active if a.node is app),
    }
    # The focused widget's help comes before its screen's.
    nodes = screen.focused.ancestors_with_self if screen.focused else [screen]
    texts = [t(text) for node in nodes if (text := getattr(node, "HELP", None))]

    def draw(width: int) -> list[Text]:
        lines = []
        for text in texts:
            lines += [*paragraph(text, width), Text()]
        for title, group in sections.items():
            lines += [Text(title, palette.heading), *key_table(group, width), Text()]
        return lines

    def key_table(group: list[Hint], width: int) -> Iterator[Text]:
        columns = 2 if width >= _TWO_COLUMNS_FROM else 1
        height = -(-len(group) // columns)
        key_width = max((cell_len(hint.keys(every=True)) for hint in group), default=0)
        for row in range(height):
            line = Text()
            for hint in group[row::height]:
                line.append(pad(hint.keys(every=True), key_width + 1), palette.accent)
                line.append(pad(hint.name, min(width // columns, 56) - key_width - 1))
            yield line

    return Reader(t("Help"), draw)


class Commands(Provider):
    def _commands(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        screen: Screen[object] = self.screen
        active = in_force(screen)
        nodes = {a.binding: a.node for a in active}
        for hint in hints(nodes):
            binding = hint.bindings[0]
            if len(hint.actions) == 1 and not (binding.id or "").startswith("list."):
                run = partial(self.app.run_action, binding.action, nodes[binding])
                yield hint.name, hint.keys(), run
        app: LabelApp = self.app  # type: ignore[assignment]
        for name, command in app.menu():
            yield name, "", partial(app.run_command, command)

    async def discover(self) -> Hits:
        for name, pressed, run in self._commands():
            yield DiscoveryHit(plain(_with_key(name, pressed)), run, text=name)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for name, pressed, run in self._commands():
            if score := matcher.match(name):
                yield Hit(score, plain(_with_key(name, pressed)), run, text=name)


def _with_key(name: str, pressed: str) -> str:
    return f"{name}  ({pressed})" if pressed else name
