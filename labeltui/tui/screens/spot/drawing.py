"""The lines of the spot-check screen."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from labeltui.model.interval import Interval
from labeltui.model.tree import Arm
from labeltui.study import coverage
from labeltui.study.reviewing import SpotSitting
from labeltui.text.catalogue import sentences, t
from labeltui.text.page import Scale, Span, draw_interval
from labeltui.text.wrap import clip, pad
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import paragraph, press_style
from labeltui.views.coverage import people_doubts, people_statement, range_words

STEP = 5
"""With several arms the ranges move once in this many answers, or they would name the labels."""
_WIDEST_PLOT = 101


def status_line(sitting: SpotSitting, level: int | None, palette: Palette) -> Text:
    """`level` is None where there is only one."""
    facts = [Text(t("{n:,} answered", n=sitting.done), palette.strong)]
    if level:
        facts.append(Text(t("labels of level {level}", level=level), palette.muted))
    if sitting.question and not sitting.question.blind:
        facts.append(Text(t("you have seen where the judge put this one"), palette.unsure))
    if sitting.can_undo:
        facts.append(Text(t("saved"), palette.fine))
    return Text.assemble((" · ", palette.border)).join(facts)


def question_asked(sitting: SpotSitting) -> str:
    if sitting.question is None:
        return ""
    if len(sitting.question.labels) == 1:
        return t("Does this label speak for it? Would its author feel heard?")
    return t(
        "Mark by number any label that does not speak for it, then press {press[spot.rest_do]}."
    )


def argument_lines(sitting: SpotSitting, palette: Palette, width: int) -> list[Text]:
    if sitting.question:
        return paragraph(sitting.question.text, width)
    if sitting.deck is None:
        return paragraph(t("Picking the arguments…"), width, palette.muted)
    note = t("Every argument of this level has its answer. {press[spot.level]} changes the level.")
    return paragraph(note, width)


def label_lines(sitting: SpotSitting, palette: Palette, width: int) -> list[Text]:
    labels, lines = sitting.question.labels if sitting.question else (), []
    for place, label in enumerate(labels):
        lead, marked = Text(), place in sitting.marked
        if len(labels) > 1:
            box = ("[✗] ", palette.failing) if marked else ("[ ] ", palette.muted)
            lead = Text.assemble((f"{place + 1} ", palette.heading), box)
            lead.stylize(press_style(str(place + 1)))
        style = palette.failing if marked else palette.strong
        lines += paragraph(label or t("(no label)"), width, style, lead=lead)
    return lines


def range_lines(
    arms: Sequence[Arm],
    found: Sequence[coverage.PeopleCoverage],
    palette: Palette,
    width: int,
    *,
    in_steps: bool,
) -> list[Text]:
    """Every range is drawn from 0 to 100%, so that it is seen to narrow."""
    by_arm, several = {each.arm.id: each for each in found}, len(arms) > 1
    steps = t("The result is updated every {n} answers.", n=STEP) * in_steps
    if not found:
        purpose = t(
            "Your answers on random arguments show what share of all arguments the labels speak"
            " for. About 100 answers give a useful result."
        )
        return paragraph(sentences([purpose, steps]), width, palette.muted)
    lines = []
    if not several:
        lines += paragraph(people_statement(found[0], brief=True), width, palette.strong)
    names = min(max((cell_len(arm.name) for arm in arms), default=0), width // 4) * several
    ends = cell_len(range_words(Interval(1, 1)))
    room = min(width - names - several - ends - 1, _WIDEST_PLOT)
    for arm in arms:
        line = Text(pad(arm.name, names) + " " * several)
        if own := by_arm.get(arm.id):
            span = Span(own.interval.low, own.share, own.interval.high)
            plot = draw_interval(span, Scale(0, 1), room)
            before, drawn, after = plot.partition(plot.strip())
            line.append("·" * len(before), palette.border).append(drawn, palette.accent)
            line.append("·" * len(after), palette.border)
            line.append(" " + pad(range_words(own.interval), ends, right=True))
        else:
            line.append(t("no answer yet"), palette.muted)
        lines.append(line)
    if doubt := next(people_doubts(found[0]), "") * (not several):
        lines.append(Text(clip(doubt, width), palette.unsure))
    meaning = t("The true share is within the bar, 19 times in 20. More answers narrow it.")
    return lines + paragraph(sentences([meaning, steps]), width, palette.muted)
