"""How the Labels screen words and draws its rows."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from labeltui.model.remark import Priority
from labeltui.study.fixing import Assessment, Flag, LabelState, RankedLabel
from labeltui.text.catalogue import later, listed, sentences, t, tn
from labeltui.text.wrap import clip, pad
from labeltui.tui.app import LabelApp
from labeltui.tui.screens.labels.coverage import ArmCoverage
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import paragraph
from labeltui.tui.widgets.verdicts import fault_lines
from labeltui.views.fixes import rival_words
from labeltui.views.flags import flag_name, sign_of

_STATE_NAMES = {
    LabelState.CONFLICT: later("conflict"),
    LabelState.CHANGE: later("change"),
    LabelState.LOOK: later("look"),
    LabelState.UNCHECKED: later("not checked"),
    LabelState.CLEAN: later("no flag"),
    LabelState.FIXED: later("fixed"),
    LabelState.FINE: later("kept"),
}
_WIDEST_ID, _ROOMY = 12, 85


def state_name(state: LabelState) -> str:
    return t(_STATE_NAMES[state])


def tally(items: Sequence[RankedLabel]) -> str:
    counts = Counter(item.state for item in items)
    return " · ".join(f"{state_name(s)} {counts[s]:,}" for s in LabelState if counts[s])


def title(item: RankedLabel) -> str:
    size = tn("{n} argument", "{n} arguments", item.entry.size)
    if item.cluster.size < item.entry.size:
        size += " · " + t("only {n} read", n=item.cluster.size)
    return f"{item.entry.cluster_id} · {t('level {level}', level=item.cluster.level)} · {size}"


def _bar_cells(width: int) -> int:
    return 10 if width > _ROOMY else 6


class LabelTable:
    def __init__(
        self,
        items: Sequence[RankedLabel],
        app: LabelApp,
        coverage: ArmCoverage | None,
        flags: Callable[[RankedLabel], Sequence[Flag]],
        *,
        indent: bool,
    ) -> None:
        self._items, self._app, self._indent = items, app, indent
        self._coverage, self._flags = coverage, flags
        self._headers = [t("State"), t("Cluster"), t("Size"), t("Flags")]
        states = {LabelState.CHANGE, LabelState.FIXED, LabelState.FINE, *(i.state for i in items)}
        state_width = max(map(cell_len, map(state_name, states)))
        id_width = max((cell_len(item.entry.cluster_id or "") for item in items), default=0)
        size_width = len(f"{max((item.entry.size for item in items), default=0):,}")
        widest = state_width, min(id_width, _WIDEST_ID), size_width, 2
        self._widths = [max(w, cell_len(h)) for w, h in zip(widest, self._headers, strict=True)]

    def _cells(self, cells: Sequence[str]) -> list[str]:
        columns = enumerate(zip(cells, self._widths, strict=True))
        return [pad(cell, width, right=n > 1) + " " for n, (cell, width) in columns]

    def header(self, width: int) -> Text:
        bar = pad(t("Coverage"), _bar_cells(width) + 6) if self._coverage else ""
        return Text("".join([*self._cells(self._headers), bar, " ", t("Label")]))

    def row(self, index: int, width: int) -> Text:
        item, palette = self._items[index], self._app.palette
        figures = f"{item.entry.size:,}", str(len(self._flags(item)) or "")
        state, *facts = self._cells([state_name(item.state), item.entry.cluster_id or "", *figures])
        styles = {
            LabelState.CONFLICT: palette.failing,
            LabelState.CHANGE: palette.failing,
            LabelState.LOOK: palette.unsure,
            LabelState.UNCHECKED: palette.accent,
            LabelState.FIXED: palette.fine,
            LabelState.FINE: palette.fine,
        }
        line = Text.assemble((state, styles.get(item.state, palette.muted)))
        line.append("".join(facts), palette.muted)
        if self._coverage:
            line.append(self._coverage.bar(item.cluster, _bar_cells(width), palette)).append(" ")
        line.append(" " + "  " * (item.cluster.level - 1) * self._indent)
        return line.append(pad(item.entry.label.text or t("(no label)"), width - line.cell_len))


def _style(flag: Flag, palette: Palette) -> Style:
    return palette.failing if flag.priority is Priority.CHANGE else palette.unsure


def flag_lines(
    flags: Sequence[Flag], width: int, palette: Palette, *, name_raters: bool = False
) -> list[Text]:
    lines: list[Text] = []
    for flag in flags:
        names = listed(rater.name for rater in flag.raters) if name_raters else ""
        said = sign_of(flag), flag_name(flag), flag.reason.text
        lines += fault_lines(*said, width, _style(flag, palette), names and f" ({names})")
    return lines


def label_set_lines(
    flags: Mapping[int, Sequence[Flag]], width: int, palette: Palette
) -> list[Text]:
    """One line for what was found on whole levels. A key shows the rest."""
    found = [(level, flag) for level, own in flags.items() for flag in own]
    if not found:
        return []
    level, flag = min(found, key=lambda each: (each[1].urgency, each[0]))
    said = (
        f" {sign_of(flag)} {t('Level {level}', level=level)}: {flag.reason.text or flag_name(flag)}"
    )
    more = " " + t("({press[labels.label_sets]} shows all {n})", n=len(found))
    more *= len(found) > 1
    return [
        Text.assemble(
            (clip(said, width - cell_len(more)), _style(flag, palette)), (more, palette.muted)
        )
    ]


def unchecked_words(assessment: Assessment) -> str:
    reason = assessment.why_unchecked()
    return sentences(filter(None, [t("Not checked against its arguments."), reason]))


def detail(
    item: RankedLabel,
    flags: Sequence[Flag],
    coverage: ArmCoverage,
    width: int,
    palette: Palette,
    *,
    name_raters: bool,
) -> list[Text]:
    label = item.entry.label
    lines = paragraph(label.text or t("(no label)"), width, palette.strong)
    if item.entry.label != item.original:
        lines += paragraph(t("Before: {label}", label=item.original.text), width, palette.muted)
    if item.rivals:
        note = t("It has different fixes. Press {press[labels.fix]} to choose.")
        lines += paragraph(note, width, palette.unsure)
        lines += [line for r in item.rivals for line in paragraph(rival_words(r), width, lead="- ")]
    lines += flag_lines(flags, width, palette, name_raters=name_raters)
    if not item.assessment.checked and item.state in (LabelState.UNCHECKED, LabelState.LOOK):
        hint = t("Read it yourself, or run a judge ({press[app.go_judge]}).")
        lines += paragraph(
            sentences([unchecked_words(item.assessment), hint]), width, palette.accent
        )
    lines += coverage.detail(item.cluster, width, palette)
    return lines + paragraph(label.description, width, palette.muted)
