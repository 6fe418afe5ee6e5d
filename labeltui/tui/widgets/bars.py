"""The top bar, which lists the screens, and the footer, which lists the keys."""

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from labeltui.text.catalogue import later, t
from labeltui.text.wrap import clip
from labeltui.tui.keymap import Hint, first_key, hints, in_force, key_name
from labeltui.tui.themes import Palette
from labeltui.tui.widgets.drawn import Lines, press_style

SCREENS = {
    "load": later("Load"),
    "review": later("Review"),
    "ab": later("A/B"),
    "labels": later("Labels"),
    "judge": later("Judge"),
    "stats": later("Stats"),
}


def tab_text(key: str, name: str, is_open: bool, on_click: Style, palette: Palette) -> Text:
    tab = Text.assemble(" ", (key, palette.muted), " ", t(name), " ")
    tab.stylize(palette.cursor + palette.heading + on_click if is_open else on_click)
    return tab


class TopBar(Lines):
    def draw(self, width: int) -> list[Text]:
        palette, line = self.palette, Text()
        for mode, name in SCREENS.items():
            pressed = first_key(self.app.settings.keys, f"app.go_{mode}")
            is_open = mode == self.app.current_mode
            line += tab_text(key_name(pressed), name, is_open, press_style(pressed), palette)
        jobs = list(self.app.jobs.running)
        room = width - line.cell_len - 2
        note = clip(jobs[-1].status() if jobs else self.app.reviewer_and_study(room), room)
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
