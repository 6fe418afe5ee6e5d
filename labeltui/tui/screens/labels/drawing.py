"""How the Labels screen words and draws its rows."""

from collections import Counter
from collections.abc import Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from labeltui.model.remark import Priority
from labeltui.model.tree import Arm
from labeltui.study.fixing import (
    DONE,
    TO_DO,
    Flag,
    LabelState,
    ListedArgument,
    ListedOverview,
    RankedLabel,
    WorkItem,
    WorkList,
)
from labeltui.text.catalogue import later, t
from labeltui.text.safe import one_line
from labeltui.text.wrap import pad
from labeltui.tui.app import LabelApp
from labeltui.tui.screens.labels.listing import Listing
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import paragraph
from labeltui.tui.widgets.verdicts import fault_lines
from labeltui.views.flags import flag_name, sign_of
from labeltui.views.stakes import judge_words

_STATE_NAMES = {
    LabelState.CONFLICT: later("conflict"),
    LabelState.CHANGE: later("to fix"),
    LabelState.LOOK: later("doubtful"),
    LabelState.UNCHECKED: later("not checked"),
    LabelState.CLEAN: later("no flag"),
    LabelState.FIXED: later("fixed"),
    LabelState.FINE: later("kept"),
    LabelState.MIXED: later("mixed"),
    LabelState.MERGED: later("merged"),
    LabelState.EMPTIED: later("emptied"),
    LabelState.WITHHELD: later("withheld"),
    LabelState.REDACTED: later("redacted"),
    LabelState.MOVED: later("moved"),
}
_USUAL = (LabelState.CHANGE, LabelState.LOOK, LabelState.FIXED, LabelState.FINE)
_SAY_NOTHING = (LabelState.UNCHECKED, LabelState.CLEAN)
_WIDEST_ID, _ROOMY, _PROGRESS_CELLS = 12, 110, 8


def state_name(state: LabelState) -> str:
    return t(_STATE_NAMES[state])


def _state_of(item: WorkItem) -> str:
    is_unread = isinstance(item, ListedOverview) and (item.is_outdated or not item.check.flags)
    if is_unread and item.state is LabelState.LOOK:
        return t("to read")
    grew = isinstance(item, RankedLabel) and item.took_in and item.state is LabelState.FINE
    return t("enlarged") if grew else state_name(item.state)


def tally(work: WorkList, room: int) -> str:
    """The progress, and what is left and done. A part shows whole or not at all, to add up."""
    done, total = work.progress
    if not total:
        return t("Labels")
    cells = done * _PROGRESS_CELLS // total if total else 0
    bar = f"{'█' * cells:░<{_PROGRESS_CELLS}} " + t("{k:,} of {n:,} done", k=done, n=total)
    parts, items = [bar], sorted(work.items, key=lambda item: item.state.rank)
    for states in (TO_DO, DONE):
        counts = Counter(_state_of(item) for item in items if item.state in states)
        parts += [" · ".join(f"{name} {n:,}" for name, n in counts.items())] * bool(counts)
    while len(parts) > 1 and cell_len(" · ".join(parts)) > room:
        parts.pop()
    return " · ".join(parts)


def _bar_cells(width: int) -> int:
    return 10 if width > _ROOMY else 6


class LabelTable:
    """`lines` is how many a label may take."""

    def __init__(
        self, listing: Listing, arm: Arm, app: LabelApp, *, bars: bool, lines: int
    ) -> None:
        self._listing, self._items, self._app = listing, listing.rows, app
        self._ids, self._bars, self._lines = arm.cluster_ids, bars, lines
        self._headers = [t("State"), t("Cluster"), t("Size")]
        names = {*map(state_name, _USUAL), *map(self._state, self._items)}
        state_width = max(map(cell_len, names))
        id_width = max(map(cell_len, self._ids.values()))
        size_width = len(f"{max((item.size for item in listing.labels), default=0):,}")
        widest = state_width, min(id_width, _WIDEST_ID), size_width
        self._widths = [max(w, cell_len(h)) for w, h in zip(widest, self._headers, strict=True)]

    def _cells(self, cells: Sequence[str]) -> list[str]:
        columns = enumerate(zip(cells, self._widths, strict=True))
        return [pad(cell, width, right=n > 1) + " " for n, (cell, width) in columns]

    def header(self, width: int) -> Text:
        bar = pad(t("Coverage"), _bar_cells(width) + 6) if self._bars else ""
        return Text("".join([*self._cells(self._headers), bar, " ", t("Label")]))

    def _facts(self, item: WorkItem) -> tuple[str, str, str, str]:
        """A row's cluster, size, kind and text."""
        if isinstance(item, ListedOverview):
            return "", "", t("Overview"), item.overview.text
        if isinstance(item, ListedArgument):
            copies = f"×{len(item.indexes):,}" * (len(item.indexes) > 1)
            return self._ids[item.cluster.key], copies, t("Argument"), item.text
        return self._ids[item.key], f"{item.size:,}", "", item.entry.label.text or t("(no label)")

    def _state(self, item: WorkItem) -> str:
        return "-" if self._listing.is_blind and item.state in _SAY_NOTHING else _state_of(item)

    def row(self, index: int, width: int) -> list[Text]:
        item, palette = self._items[index], self._app.palette
        cluster_id, size, kind, text = self._facts(item)
        state, *facts = self._cells([self._state(item), cluster_id, size])
        styles = {
            LabelState.CONFLICT: palette.failing,
            LabelState.CHANGE: palette.failing,
            LabelState.LOOK: palette.unsure,
            LabelState.UNCHECKED: palette.accent,
            LabelState.CLEAN: palette.muted,
        }
        line = Text.assemble((state, styles.get(item.state, palette.fine)))
        line.append("".join(facts), palette.muted)
        if not isinstance(item, RankedLabel):
            # Its kind stands where a label has its bar, which leaves the text as much room.
            room = _bar_cells(width) + 7 if self._bars else 0
            line.append(
                pad(f"{kind}: " if room else f" {kind}: ", max(room, cell_len(kind) + 3)),
                palette.accent,
            )
            return [line.append(pad(text, width - line.cell_len))]
        if self._bars:
            line.append(
                self._listing.coverage.bar(item.cluster, _bar_cells(width), palette)
            ).append(" ")
        line.append(" " + "  " * (item.cluster.level - 1) * self._listing.as_tree)
        style = "" if item.now else palette.muted
        if self._lines == 1:
            return [line.append(pad(text, width - line.cell_len), style)]
        return paragraph(one_line(text), width, style, lead=line, most=self._lines)


def flag_style(flag: Flag, palette: Palette) -> Style:
    return palette.failing if flag.priority is Priority.CHANGE else palette.unsure


def flag_lines(
    flags: Sequence[Flag], width: int, palette: Palette, *, name_raters: bool = False
) -> list[Text]:
    lines: list[Text] = []
    for flag in flags:
        is_named = name_raters and flag.raters
        names = judge_words(rater.name for rater in flag.raters) if is_named else ""
        said = sign_of(flag), flag_name(flag), flag.reason.text
        lines += fault_lines(*said, width, flag_style(flag, palette), names and f" ({names})")
    return lines
