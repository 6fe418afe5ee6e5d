"""The help page and the command palette, both made from the bindings in force."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.screen import Screen

from labeltui.text.catalogue import t
from labeltui.text.wrap import pad
from labeltui.tui.keymap import Hint, hints, in_force
from labeltui.tui.themes import Palette
from labeltui.tui.widgets.dialogs import Reader
from labeltui.tui.widgets.drawn import paragraph, plain

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp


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
            lines += [Text(title, palette.heading), *_key_table(group, width, palette), Text()]
        return lines

    return Reader(t("Help"), draw)


def _key_table(group: list[Hint], width: int, palette: Palette) -> list[Text]:
    """In two columns where both fit whole."""
    half = -(-len(group) // 2)
    left, right = _column(group[:half], palette), _column(group[half:], palette)
    if not right or left[0].cell_len + 3 + right[0].cell_len > width:
        return _column(group, palette)
    return [Text.assemble(a, "   ", b) for a, b in zip_longest(left, right, fillvalue=Text())]


def _column(group: list[Hint], palette: Palette) -> list[Text]:
    keys_width = max((cell_len(hint.keys(every=True)) for hint in group), default=0)
    name_width = max((cell_len(hint.name) for hint in group), default=0)
    return [
        Text.assemble(
            (pad(hint.keys(every=True), keys_width + 1), palette.accent), pad(hint.name, name_width)
        )
        for hint in group
    ]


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
