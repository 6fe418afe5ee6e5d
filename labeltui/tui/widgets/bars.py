"""The top bar, which lists the screens, and the footer, which lists the keys."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from labeltui.text.catalogue import later, t
from labeltui.text.wrap import clip
from labeltui.tui.keymap import Hint, first_key, hints, in_force, key_name
from labeltui.tui.themes import Palette
from labeltui.tui.widgets.drawn import Lines, press_style
from labeltui.views.home.goals import screens_of

SCREENS = {
    "home": later("Home"),
    "review": later("Review"),
    "spot": later("Spot check"),
    "ab": later("A/B"),
    "labels": later("Labels"),
    "judge": later("Judge"),
    "stats": later("Stats"),
    "load": later("Load"),
}
_LONGEST_NAME, _ROOM_FOR_A_JOB, _ROOM_FOR_A_NAME = 16, 18, 10


class Tab(NamedTuple):
    key: str
    name: str
    is_open: bool
    on_click: Style


def tab_line(tabs: Sequence[Tab], width: int, palette: Palette) -> Text:
    """Where they do not fit, the tabs move closer, and then the closed ones lose their ends."""
    for most in (None, *range(_LONGEST_NAME, -1, -1)):
        line = Text()
        for key, name, is_open, on_click in tabs:
            shown = t(name) if is_open or most is None else clip(t(name), most)
            tab = Text.assemble(" ", (key, palette.muted), " ", shown, " " * (most is None))
            tab.stylize(palette.cursor + palette.heading + on_click if is_open else on_click)
            line += tab
        if line.cell_len <= width:
            break
    return line


class TopBar(Lines):
    def draw(self, width: int) -> list[Text]:
        palette, jobs, tabs = self.palette, list(self.app.jobs.running), []
        current = self.app.current_mode
        offered = screens_of(self.study) if self.app.has_study else ()
        for mode, name in SCREENS.items():
            if mode == current or mode in offered:
                pressed = first_key(self.app.settings.keys, f"app.go_{mode}")
                tabs.append(Tab(key_name(pressed), name, mode == current, press_style(pressed)))
        line = tab_line(tabs, width - (_ROOM_FOR_A_JOB if jobs else _ROOM_FOR_A_NAME), palette)
        room = width - line.cell_len - 2
        note = jobs[-1].status() if jobs else self.app.reviewer_and_study(room)
        if jobs and self.app.typeahead.awaits_dialog:
            note = t("{doing} ({press[dialog.cancel]} stops)", doing=note)
        note = clip(note, room)
        gap = " " * (room + 1 - cell_len(note))
        return [Text.assemble(line, gap, (note, palette.unsure if jobs else palette.muted))]


class KeyBar(Lines):
    """The footer: as many `footer` keys as fit. The last one, help, always stays.

    Textual's Footer is slower to draw, cannot show "1-8", and pushes help off a narrow screen.
    """

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def draw(self, width: int) -> list[Text]:
        active = in_force(self.screen)
        shown = [self._hint(h) for h in hints(a.binding for a in active if a.binding.show)]
        while len(shown) > 1 and sum(hint.cell_len for hint in shown) > width:
            del shown[-2]
        return [Text().join(shown)]

    def _hint(self, hint: Hint) -> Text:
        text = Text.assemble(" ", (hint.keys(), self.palette.heading), " ", hint.name, " ")
        if len(hint.actions) == 1:
            text.stylize(press_style(hint.bindings[0].key))
        return text
