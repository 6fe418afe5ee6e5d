"""The top bar, which lists the screens, and the footer, which lists the keys."""

from rich.cells import cell_len
from rich.text import Text

from labeltui.text.catalogue import later, t
from labeltui.text.wrap import clip
from labeltui.tui.keymap import Hint, first_key, hints, in_force, key_name
from labeltui.tui.widgets.drawn import Lines, press_style

SCREENS = {
    "load": later("Load"),
    "review": later("Review"),
    "ab": later("A/B"),
    "labels": later("Labels"),
    "judge": later("Judge"),
    "stats": later("Stats"),
}


class TopBar(Lines):
    def draw(self, width: int) -> list[Text]:
        palette, line = self.palette, Text()
        for mode, name in SCREENS.items():
            pressed = first_key(self.app.settings.keys, f"app.go_{mode}")
            tab = Text.assemble(" ", (key_name(pressed), palette.muted), " ", t(name), " ")
            if mode == self.app.current_mode:
                tab.stylize(palette.cursor + palette.heading)
            tab.stylize(press_style(pressed))
            line += tab
        jobs = list(self.app.jobs.running)
        room = width - line.cell_len - 2
        note = clip(jobs[-1].status() if jobs else self.app.reviewer_and_study(room), room)
        gap = " " * (room + 1 - cell_len(note))
        return [Text.assemble(line, gap, (note, palette.unsure if jobs else palette.muted))]


class KeyBar(Lines):
    """The footer: as many of the keys marked `show` as fit. The last one, help, always stays.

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
