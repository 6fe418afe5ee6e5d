"""The pane that tells all about the row under the cursor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from rich.text import Text

from labeltui import views
from labeltui.judges.builtin.finding import quoted
from labeltui.model.corrected import CorrectedTree
from labeltui.model.remark import RemarkKind
from labeltui.model.tree import Arm
from labeltui.study.fixing import (
    TO_DO,
    Assessment,
    Flag,
    LabelState,
    ListedArgument,
    ListedOverview,
    RankedLabel,
    WorkItem,
)
from labeltui.text.catalogue import later, listed, sentences, t, tn
from labeltui.text.search import folded
from labeltui.text.wrap import clip
from labeltui.tui.screens.labels.coverage import ArmCoverage
from labeltui.tui.screens.labels.drawing import flag_lines, state_name
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import paragraph
from labeltui.tui.widgets.verdicts import fault_lines
from labeltui.views.fixes import rival_words

_ADVICE = {
    RemarkKind.JUNK: later("It looks like a test post or a model's refusal, not an opinion."),
    RemarkKind.NAME: later("It names {words}. Keep it unless that is a private person."),
    RemarkKind.CONTACT: later("It gives {words}."),
}


def unchecked_words(assessment: Assessment) -> str:
    reason = assessment.why_unchecked()
    return sentences(filter(None, [t("Not checked against its arguments."), reason]))


def counted_before(width: int, palette: Palette) -> list[Text]:
    return paragraph(t("Judges count the arguments as they were imported."), width, palette.muted)


def more_keys(item: WorkItem | None, width: int, palette: Palette) -> list[Text]:
    """Those that the footer has no room for."""
    said = {
        RankedLabel: t(
            "{press[labels.all_arguments]} all arguments · {press[labels.merge]} merge"
            " · {press[labels.mixed]} mark as mixed · {press[labels.note]} say why"
        ),
        ListedArgument: t(
            "{press[labels.move]} move it · {press[labels.note]} keep it, and say why"
        ),
        ListedOverview: t("In its editor, an LLM can also write a new draft."),
    }
    return [Text(" " + clip(said[type(item)], width - 1), palette.accent)] if item else []


def label_title(item: RankedLabel, people: int | None) -> str:
    size = views.changes.size_words(item.size, people)
    if item.now and item.now.size < item.size:
        size += " · " + t("only {n} read", n=item.now.size)
    elif item.size != item.entry.size:
        size += " · " + t("was {n:,}", n=item.entry.size)
    return f"{item.entry.cluster_id} · {t('level {level}', level=item.cluster.level)} · {size}"


class Details(NamedTuple):
    arm: Arm
    """With its fixes."""
    corrected: CorrectedTree
    coverage: ArmCoverage
    palette: Palette
    name_raters: bool
    is_blind: bool
    has_judge: bool
    """Whether any judge besides the built-in one has been run."""

    def of_label(
        self, item: RankedLabel, flags: Sequence[Flag], note: str, width: int
    ) -> list[Text]:
        label, palette = self.corrected.for_readers(item.key, item.entry.label), self.palette
        lines = paragraph(label.text or t("(no label)"), width, palette.strong)
        if item.now is None:
            return lines + paragraph(self._where_it_went(item), width, palette.accent)
        if item.entry.label != item.original:
            lines += paragraph(t("Before: {label}", label=item.original.text), width, palette.muted)
        for part in self.corrected.parts.get(item.key, ()):
            facts = {"id": self.arm.cluster_ids[part], "label": self.arm.labels[part].text}
            lines += paragraph(t("Took in {id}: {label}", **facts), width, palette.muted)
        lines += self._why(note, width)
        if item.rivals:
            advice = t("It has different fixes. Press {press[labels.fix]} to choose.")
            lines += paragraph(advice, width, palette.unsure)
            lines += [x for r in item.rivals for x in paragraph(rival_words(r), width, lead="- ")]
        counts = self.coverage.detail(item.cluster)
        for flag in flags:
            if counts and flag.kind is RemarkKind.LOW_COVERAGE:
                flag, counts = replace(flag, reason=flag.reason._replace(text=counts)), ""
            lines += flag_lines([flag], width, palette, name_raters=self.name_raters)
        if passers := dict.fromkeys(rater.name for flag in flags for rater in flag.passed_by):
            said = t(
                "{names} did not find what the built-in judge did, but is untested.",
                names=listed(passers),
            )
            lines += paragraph(said, width, palette.muted)
        if item.is_reshaped and any(flag.raters for flag in flags):
            lines += counted_before(width, palette)
        is_open = item.state in (LabelState.UNCHECKED, LabelState.LOOK)
        if is_open and not (item.assessment.checked or self.is_blind):
            hint = t("Read it yourself, or run a judge ({press[app.go_judge]}).")
            hint = t("Read it yourself.") if self.has_judge else hint
            said = sentences([unchecked_words(item.assessment), hint])
            lines += paragraph(said, width, palette.accent)
        lines += paragraph(counts, width) * bool(counts)
        return lines + paragraph(label.description, width, palette.muted)

    def _why(self, reason: str, width: int) -> list[Text]:
        return paragraph(t("Why: {reason}", reason=reason), width, self.palette.muted) * bool(
            reason
        )

    def _where_it_went(self, item: RankedLabel) -> str:
        if item.state is LabelState.EMPTIED:
            return t("All its arguments are withheld or moved, so it leaves the report.")
        heir = self.arm.cluster_ids[self.corrected.heir(item.key)]
        return t("It is now part of {id}. {press[labels.undo]} parts them again.", id=heir)

    def of_argument(self, item: ListedArgument, width: int) -> list[Text]:
        palette, lines = self.palette, list[Text]()
        for kind, words in item.flags.items() if item.state in TO_DO else ():
            own = quoted(word for word in words if folded(word) in folded(item.text))
            sign, style = (
                ("?", palette.unsure) if kind is RemarkKind.NAME else ("✗", palette.failing)
            )
            reason = t(_ADVICE[kind], words=own or t("somebody's details"))
            lines += fault_lines(sign, views.flags.kind_name(kind), reason, width, style)
        lines += paragraph(item.text, width, palette.strong)
        if item.text != item.was:
            lines += paragraph(t("Before: {label}", label=item.was), width, palette.muted)
        where = t("Under: {label}", label=self.arm.labels[item.cluster.key].text)
        lines += paragraph(where, width, palette.muted)
        return lines + self._why(item.last.reason if item.last else "", width)

    def argument_title(self, item: ListedArgument) -> str:
        copies = tn("{n} copy", "{n} identical copies", len(item.indexes))
        place = t("An argument in {id}", id=self.arm.cluster_ids[item.cluster.key])
        state = state_name(item.state) * (item.state not in (*TO_DO, LabelState.CLEAN))
        return " · ".join(filter(None, [place, copies * (len(item.indexes) > 1), state]))

    def of_overview(self, item: ListedOverview, width: int) -> list[Text]:
        from labeltui.tui.screens.labels.editors import sentence_lines

        (text, decided), palette = item.overview[1:3], self.palette
        lines = sentence_lines(text, item.check, width, palette)
        if item.is_outdated:
            said = t("Top-level labels have changed since you read it. Read it again.")
            lines += paragraph(said, width, palette.accent)
        elif not item.check.flags:
            ask = t("Read it against the labels.") * (item.state in TO_DO)
            said = sentences([ask, views.overview.verdict(text, item.check)])
            lines += paragraph(said, width, palette.accent)
        return lines + paragraph(text, width) + self._why(decided.reason if decided else "", width)
