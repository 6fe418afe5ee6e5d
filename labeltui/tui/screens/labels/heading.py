"""The lines above the list: where the report stands, and what to do next."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from labeltui import views
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm, WriteBack
from labeltui.study.fixing import (
    Flag,
    FlagSources,
    LabelState,
    WorkList,
)
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.wrap import clip
from labeltui.tui.screens.labels.drawing import flag_style
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import paragraph
from labeltui.views.flags import flag_name, left_out_words, sign_of, things_left, unchecked_labels


def _names(raters: Sequence[Rater], me: Rater) -> str:
    names = [t("you") if rater.id == me.id else rater.name for rater in raters]
    return views.stakes.judge_words(names) if names else ""


class Heading(NamedTuple):
    arm: Arm
    which_arm: str
    """Empty for a single report."""
    reviewer: Rater
    sources: FlagSources
    work: WorkList
    corrections: int
    unwritten: int
    can_check: bool
    """Whether the built-in judge could still be run."""

    def lines(self, filters: Sequence[str], width: int, palette: Palette) -> list[Text]:
        answer, step = self._answer()
        has_more = not self.which_arm and self.sources.others
        is_done = not (self.sources.withheld or self._unchecked or self._left or has_more)
        lead, style = (
            (Text(" ✓ ", palette.fine), palette.fine) if is_done else (" ", palette.strong)
        )
        lines = paragraph(answer, width, style, lead=lead, most=2)
        if lines[-1].cell_len + 1 + cell_len(step) <= width:
            lines[-1].append(" ").append(step, palette.accent)
        else:
            lines += paragraph(step, width, palette.accent, lead=" ", most=2)
        if has_more and not self.sources.withheld:
            more = t(
                "{names} has flags too. {press[labels.show_flags]} shows them.",
                names=_names(self.sources.others, self.reviewer),
            )
            lines += paragraph(more, width, palette.unsure, lead=" ", most=2)
        line = Text(" ")
        if filters:
            only = t("Only {filters} ({press[labels.everything]} clears)", filters=listed(filters))
            line.append(only, palette.accent)
        for fact in self._facts():
            fact = " · " * (line.cell_len > 1) + fact
            if line.cell_len + cell_len(fact) <= width or line.cell_len == 1:
                line.append(clip(fact, width - line.cell_len), palette.muted)
        return lines + [line] * (line.cell_len > 1)

    @property
    def _left(self) -> int:
        done, total = self.work.progress
        return total - done

    @property
    def _unchecked(self) -> bool:
        return self.can_check and not self.sources.shown

    @property
    def _unread(self) -> str:
        return unchecked_labels(sum(item.state is LabelState.UNCHECKED for item in self.work.items))

    def _answer(self) -> tuple[str, str]:
        if self.sources.withheld:
            names = _names(self.sources.withheld, self.reviewer)
            return (
                t("Flags by {names} are hidden, to keep its test fair.", names=names),
                t("{press[labels.show_flags]} shows them."),
            )
        if self._unchecked:
            return (
                t("These labels have not been checked yet."),
                t("{press[labels.show_flags]} checks them, free and offline."),
            )
        if self._left:
            step = t("{press[labels.fix]} fixes one, {press[labels.fine]} keeps it.")
            return things_left(self.work.left), step
        said = [
            t("Nothing flagged is left.") if self.work.progress.done else t("Nothing is flagged."),
            self._unread,
        ]
        return sentences(said), self._publishing()

    def _publishing(self) -> str:
        if self.unwritten and self.arm.write_back is WriteBack.NONE:
            return t(
                "To publish: {press[labels.write_back]} exports your corrections, and"
                " {press[labels.sheet]} a sign-off sheet."
            )
        if self.unwritten:
            return tn(
                "To publish: {press[labels.write_back]} writes your correction to the report, and"
                " {press[labels.sheet]} makes a sign-off sheet.",
                "To publish: {press[labels.write_back]} writes your {n} corrections to the"
                " report, and {press[labels.sheet]} makes a sign-off sheet.",
                self.unwritten,
            )
        written = t("Your corrections are written back.")
        if self.arm.write_back is WriteBack.NONE:
            written = t("Your corrections are exported.")
        written *= bool(self.corrections)
        return sentences([written, t("{press[labels.sheet]} makes a sign-off sheet.")])

    def _facts(self) -> list[str]:
        shown, withheld, others = (_names(own, self.reviewer) for own in self.sources[:3])
        adds = t("{press[labels.show_flags]} adds {names}", names=others)
        left_out = left_out_words([rater.name for rater in self.sources.left_out])
        facts = [
            self.which_arm,
            left_out and t("{said} {press[labels.raters]} changes that.", said=left_out),
            t("Flagged by {names}", names=shown) * bool(shown and not left_out),
            adds * bool(self.which_arm and others and not (withheld or self._unchecked)),
            self._unread * bool(self._left and not (withheld or self._unchecked)),
        ]
        return list(filter(None, facts))


def label_set_lines(
    flags: Mapping[int, Sequence[Flag]], width: int, palette: Palette, *, is_done: bool
) -> list[Text]:
    """One line for what was found on whole levels. A key shows it all."""
    found = [(level, flag) for level, own in flags.items() for flag in own]
    if not found:
        return []
    level, flag = min(found, key=lambda each: (each[1].urgency, each[0]))
    # It has no row to decide on, so it must not look like work that is left.
    sign = t("Optional:") if is_done else sign_of(flag)
    style = palette.muted if is_done else flag_style(flag, palette)
    said = f" {sign} {t('Level {level}', level=level)}: {flag.reason.text or flag_name(flag)}"
    more = " " + t("({press[labels.label_sets]} for more)")
    more *= len(found) > 1 or cell_len(said) > width
    shown = clip(said, width - cell_len(more))
    return [Text.assemble((shown, style), (more, palette.muted))]
