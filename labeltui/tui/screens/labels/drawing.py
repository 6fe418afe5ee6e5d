"""How the Labels screen words and draws its rows."""

from collections import Counter
from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from labeltui.model.rubric import Rubric
from labeltui.study.core import StandingVerdict
from labeltui.study.fixing import LabelFilter, LabelState, RankedLabel
from labeltui.text.catalogue import later, listed, t, tn
from labeltui.text.wrap import pad
from labeltui.tui.app import LabelApp
from labeltui.tui.screens.labels.coverage import ArmCoverage
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import paragraph
from labeltui.tui.widgets.verdicts import flag_lines
from labeltui.views.fixes import rival_words

_STATE_NAMES = {
    LabelState.CONFLICT: later("conflict"),
    LabelState.FATAL: later("fatal"),
    LabelState.FLAGGED: later("flagged"),
    LabelState.UNRATED: later("unrated"),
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


def filter_words(chosen: LabelFilter, rubric: Rubric) -> list[str]:
    words = [
        t("level {level}", level=chosen.level) if chosen.level else "",
        rubric.name_of(chosen.criterion, as_fault=True),
        listed(map(state_name, chosen.states)),
        f"“{chosen.search}”" if chosen.search else "",
    ]
    return list(filter(None, words))


def _bar_cells(width: int) -> int:
    return 10 if width > _ROOMY else 6


class LabelTable:
    def __init__(
        self,
        items: Sequence[RankedLabel],
        app: LabelApp,
        coverage: ArmCoverage | None,
        *,
        indent: bool,
    ) -> None:
        self._items, self._app, self._indent = items, app, indent
        self._coverage = coverage
        self._headers = [t("State"), t("Cluster"), t("Size"), t("Score"), t("Flags")]
        state_width = max(map(cell_len, map(state_name, LabelState)))
        id_width = max((cell_len(item.entry.cluster_id or "") for item in items), default=0)
        size_width = len(f"{max((item.entry.size for item in items), default=0):,}")
        widest = state_width, min(id_width, _WIDEST_ID), size_width, len("-100%"), 2
        self._widths = [max(w, cell_len(h)) for w, h in zip(widest, self._headers, strict=True)]

    def _cells(self, cells: Sequence[str]) -> list[str]:
        columns = enumerate(zip(cells, self._widths, strict=True))
        return [pad(cell, width, right=n > 1) + " " for n, (cell, width) in columns]

    def header(self, width: int) -> Text:
        bar = pad(t("Coverage"), _bar_cells(width) + 6) if self._coverage else ""
        return Text("".join([*self._cells(self._headers), bar, " ", t("Label")]))

    def row(self, index: int, width: int) -> Text:
        item, palette = self._items[index], self._app.palette
        score = "-" if item.score_rate is None else f"{item.score_rate:.0%}"
        figures = f"{item.entry.size:,}", score, str(len(item.faults) or "")
        state, *facts = self._cells([state_name(item.state), item.entry.cluster_id or "", *figures])
        styles = {
            LabelState.CONFLICT: palette.failing,
            LabelState.FATAL: palette.failing,
            LabelState.FLAGGED: palette.unsure,
            LabelState.FIXED: palette.fine,
            LabelState.FINE: palette.fine,
        }
        line = Text.assemble((state, styles.get(item.state, palette.muted)))
        line.append("".join(facts), palette.muted)
        if self._coverage:
            line.append(self._coverage.bar(item.cluster, _bar_cells(width), palette)).append(" ")
        line.append(" " + "  " * (item.cluster.level - 1) * self._indent)
        return line.append(pad(item.entry.label.text or t("(no label)"), width - line.cell_len))


def detail(
    item: RankedLabel,
    flags: Sequence[StandingVerdict],
    rubric: Rubric,
    coverage: ArmCoverage,
    width: int,
    palette: Palette,
) -> list[Text]:
    label = item.entry.label
    lines = paragraph(label.text or t("(no label)"), width, palette.strong)
    if item.state is LabelState.FIXED:
        lines += paragraph(t("Before: {label}", label=item.original.text), width, palette.muted)
    lines += coverage.detail(item.cluster, width, palette)
    if item.rivals:
        note = t("It has different fixes. Press {press[labels.fix]} to choose.")
        lines += paragraph(note, width, palette.unsure)
        lines += [line for r in item.rivals for line in paragraph(rival_words(r), width, lead="- ")]
    raters = dict.fromkeys(flag.rater for flag in flags)
    for rater in raters:
        if len(raters) > 1:
            lines.append(Text(rater.name, palette.accent))
        lines += flag_lines((f.verdict for f in flags if f.rater == rater), rubric, width, palette)
    if item.state is LabelState.UNRATED:
        note = t(
            "These raters have no verdict here. Run a judge ({press[app.go_judge]}), or "
            "choose other raters ({press[labels.raters]})."
        )
        lines += paragraph(note, width, palette.unsure)
    return lines + paragraph(label.description, width, palette.muted)
