"""How the Labels screen words and draws its rows."""

from collections import Counter
from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from labeltui.model.rubric import Rubric
from labeltui.model.verdict import Verdict
from labeltui.study.core import StandingVerdict
from labeltui.study.fixing import LabelFilter, LabelState, RankedLabel
from labeltui.text.catalogue import later, listed, t, tn
from labeltui.text.wrap import pad
from labeltui.tui.app import LabelApp
from labeltui.tui.themes import Palette
from labeltui.tui.widgets.drawn import paragraph
from labeltui.tui.widgets.verdicts import fault_name, flag_lines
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
_WIDEST_ID = 12


def state_name(state: LabelState) -> str:
    return t(_STATE_NAMES[state])


def tally(counts: Counter[LabelState]) -> str:
    return " · ".join(
        f"{state_name(state)} {counts[state]:,}" for state in LabelState if counts[state]
    )


def title(item: RankedLabel) -> str:
    size = tn("{n} argument", "{n} arguments", item.entry.size)
    if item.cluster.size < item.entry.size:
        size += " · " + t("only {n} read", n=item.cluster.size)
    return f"{item.entry.cluster_id} · {t('level {level}', level=item.cluster.level)} · {size}"


def filter_words(chosen: LabelFilter, rubric: Rubric) -> list[str]:
    words = [
        t("level {level}", level=chosen.level) if chosen.level else "",
        fault_name(chosen.criterion, rubric),
        listed(map(state_name, chosen.states)),
        f"“{chosen.search}”" if chosen.search else "",
    ]
    return list(filter(None, words))


def flag_words(verdicts: Sequence[Verdict], rubric: Rubric) -> str:
    return f"{listed(fault_name(v.criterion, rubric) for v in verdicts)}: {verdicts[0].rationale}"


class LabelTable:
    def __init__(self, items: Sequence[RankedLabel], app: LabelApp, *, indent: bool) -> None:
        self._items, self._app, self._indent = items, app, indent
        self._headers = [t("State"), t("Cluster"), t("Size"), t("Score"), t("Flags")]
        widest = [
            max(map(cell_len, map(state_name, LabelState))),
            min(
                max((cell_len(item.entry.cluster_id or "") for item in items), default=0),
                _WIDEST_ID,
            ),
            len(f"{max((item.entry.size for item in items), default=0):,}"),
            len("-100%"),
            2,
        ]
        self._widths = [max(w, cell_len(h)) for w, h in zip(widest, self._headers, strict=True)]

    def _cells(self, cells: Sequence[str]) -> list[str]:
        return [
            pad(c, w, right=n > 1) + " "
            for n, (c, w) in enumerate(zip(cells, self._widths, strict=True))
        ]

    def header(self, width: int) -> Text:
        return Text("".join([*self._cells(self._headers), " ", t("Label")]))

    def row(self, index: int, width: int) -> Text:
        item, palette = self._items[index], self._app.palette
        state, *facts = self._cells(
            [
                state_name(item.state),
                item.entry.cluster_id or "",
                f"{item.entry.size:,}",
                "-" if item.score_rate is None else f"{item.score_rate:.0%}",
                str(len(item.faults) or ""),
            ]
        )
        styles = {
            LabelState.CONFLICT: palette.failing,
            LabelState.FATAL: palette.failing,
            LabelState.FLAGGED: palette.unsure,
            LabelState.FIXED: palette.fine,
            LabelState.FINE: palette.fine,
        }
        line = Text.assemble((state, styles.get(item.state, palette.muted)))
        line.append("".join(facts), palette.muted)
        line.append(" " + "  " * (item.cluster.level - 1) * self._indent)
        return line.append(pad(item.entry.label.text or t("(no label)"), width - line.cell_len))


def detail(
    item: RankedLabel,
    flags: Sequence[StandingVerdict],
    rubric: Rubric,
    width: int,
    palette: Palette,
) -> list[Text]:
    label = item.entry.label
    lines = paragraph(label.text or t("(no label)"), width, palette.strong)
    if item.state is LabelState.FIXED:
        lines += paragraph(t("Before: {label}", label=item.original.text), width, palette.muted)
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
