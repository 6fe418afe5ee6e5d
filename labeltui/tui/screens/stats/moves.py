"""The arguments of one match between two runs, grouped by where they went."""

from rich.text import Text

from labeltui.study import diffing
from labeltui.text.catalogue import t, tn
from labeltui.tui.widgets import Dialog, Page, paragraph
from labeltui.views.diff_page import MatchLink, place_words


class MovesDialog(Dialog[None]):
    def __init__(self, link: MatchLink) -> None:
        self._level, self._match = link
        flows = self._level.flows(self._match)
        self._rows: list[diffing.Flow | str] = []
        for flow in flows:
            self._rows += [flow, *flow.texts]
        page = Page()
        page.show(len(self._rows), self._draw)
        title = (
            t("Where the arguments went") if link.match.moved else t("No argument left or joined")
        )
        super().__init__(title, "", page, classes="large")

    def _draw(self, index: int, width: int) -> list[Text]:
        row, palette = self._rows[index], self.palette
        if isinstance(row, str):
            return paragraph(row or t("(not listed)"), width, lead=Text("  · ", palette.muted))
        old, new = (
            place_words(self._level.old.side, row.old),
            place_words(self._level.new.side, row.new),
        )
        return [
            *[Text()] * bool(index),
            Text(self._count(row), palette.heading),
            *paragraph(old, width, palette.accent, lead=Text(f"  {t('old')} ", palette.muted)),
            *paragraph(new, width, palette.accent, lead=Text(f"  {t('new')} ", palette.muted)),
        ]

    def _count(self, flow: "diffing.Flow") -> str:
        was_in = not set(flow.old or ()).isdisjoint(self._match.old)
        is_in = not set(flow.new or ()).isdisjoint(self._match.new)
        if was_in and is_in:
            return tn("{n} argument stayed", "{n} arguments stayed", len(flow.texts))
        if was_in:
            return tn("{n} argument left", "{n} arguments left", len(flow.texts))
        return tn("{n} argument joined", "{n} arguments joined", len(flow.texts))
