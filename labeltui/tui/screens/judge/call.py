"""One call to an LLM: what was sent and what came back, a page each."""

from collections.abc import Iterable

from rich.text import Text
from textual.widget import Widget

from labeltui.model.call import Call
from labeltui.text.catalogue import later, t
from labeltui.tui.keymap import key, keys
from labeltui.tui.widgets.dialogs import Dialog
from labeltui.tui.widgets.drawn import Lines, paragraph
from labeltui.tui.widgets.rows import Page
from labeltui.views.calls import call_words, outline, parameters, prompt_parts


class CallDialog(Dialog[bool]):
    DEFAULT_CSS = "CallDialog #pages { margin-bottom: 1; }"
    BINDINGS = keys(
        "call",
        key("tab,right,l", "turn(1)", later("Next page"), show=True, first=True),
        key("shift+tab,left,h", "turn(-1)", later("Previous page"), first=True),
    )

    def __init__(self, call: Call) -> None:
        super().__init__(call_words(call), call.error, classes="large")
        reply = call.reply or t("(empty)")
        self._pages = [
            (t("Prompt"), prompt_parts(call)),
            (t("Reply"), [("", outline(reply))]),
            (t("Raw reply"), [("", reply)]),
            (t("Parameters"), [("", outline(parameters(call)))]),
        ]
        self._open = 0
        self._titles = Lines(self._draw_titles, id="pages")
        self._page = Page()

    def body(self) -> Iterable[Widget]:
        self._page.write(self._draw)
        return self._titles, self._page

    def _draw_titles(self, width: int) -> list[Text]:
        palette = self.app.palette
        titles = [
            Text(f"[{title}]", palette.heading)
            if n == self._open
            else Text(f" {title} ", palette.muted)
            for n, (title, _) in enumerate(self._pages)
        ]
        return [Text(" ").join(titles)]

    def _draw(self, width: int) -> list[Text]:
        lines = []
        for heading, text in self._pages[self._open][1]:
            lines += [Text(heading, self.app.palette.heading)] if heading else []
            for line in text.splitlines():
                words = line.lstrip(" ")
                indent = min(len(line) - len(words), width // 2)
                lines += paragraph(words, width, lead=" " * indent) or [Text()]
            lines.append(Text())
        return lines

    def action_turn(self, step: int) -> None:
        self._open = (self._open + step) % len(self._pages)
        self._titles.redraw()
        self._page.write(self._draw)
