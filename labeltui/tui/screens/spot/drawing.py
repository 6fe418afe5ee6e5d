"""The lines of the spot-check screen."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from labeltui.model.tree import Arm
from labeltui.study import coverage
from labeltui.study.reviewing import SpotSitting
from labeltui.text.catalogue import t
from labeltui.text.page import Scale, Span, draw_interval
from labeltui.text.wrap import clip, pad
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import paragraph, press_style
from labeltui.views.coverage import people_doubts, people_statement
from labeltui.views.figures import percent

STEP = 5
"""With several arms the ranges move once in this many answers, or they would name the labels."""
_WIDEST_PLOT = 101


def status_line(sitting: SpotSitting, level: int, palette: Palette) -> Text:
    facts = [
        Text(t("Level {level}", level=level), palette.heading),
        Text(t("{n:,} answered", n=sitting.done), palette.strong),
    ]
    if sitting.question and not sitting.question.blind:
        facts.append(Text(t("you have seen the judge's filing of this one"), palette.unsure))
    if sitting.can_undo:
        facts.append(Text(t("saved"), palette.fine))
    return Text.assemble((" · ", palette.border)).join(facts)


def question_asked(sitting: SpotSitting) -> str:
    if sitting.question is None:
        return ""
    if len(sitting.question.labels) == 1:
        return t("Does this label speak for it?")
    return t("Which labels do not speak for it? Mark them by number, then {press[spot.rest_do]}.")


def argument_lines(sitting: SpotSitting, palette: Palette, width: int) -> list[Text]:
    if sitting.question:
        return paragraph(sitting.question.text, width)
    if sitting.deck is None:
        return paragraph(t("Drawing the arguments…"), width, palette.muted)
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


def ranges_title(*, in_steps: bool) -> str:
    title = t("Arguments that their label speaks for (95% range)")
    return f"{title} · " + t("moves every {n} answers", n=STEP) if in_steps else title


def range_lines(
    arms: Sequence[Arm], found: Sequence[coverage.PeopleCoverage], palette: Palette, width: int
) -> list[Text]:
    """Every range is drawn from 0 to 100%, so that it is seen to narrow."""
    by_arm, several = {each.arm.id: each for each in found}, len(arms) > 1
    names = min(max((cell_len(arm.name) for arm in arms), default=0), width // 4) * several
    room = min(width - names - len(" 100%-100% ±50") - several, _WIDEST_PLOT)
    lines = []
    for arm in arms:
        own = by_arm.get(arm.id)
        span = Span(own.interval.low, own.share, own.interval.high) if own else Span(0, 0, 1)
        plot = draw_interval(span, Scale(0, 1), room) if own else f"├{'─' * (room - 2)}┤"
        before, drawn, after = plot.partition(plot.strip())
        line = Text(pad(arm.name, names) + " " * several)
        line.append("·" * len(before), palette.border).append(drawn, palette.accent)
        line.append("·" * len(after), palette.border)
        ends = f"{percent(span.low)}-{percent(span.high)}"
        lines.append(line.append(f" {ends:>9} ±{(span.high - span.low) * 50:.0f}"))
    if several:
        return lines
    if not found:
        hint = t("Answer as the argument's author would. About 100 answers give a useful range.")
        return [*lines, Text(clip(hint, width), palette.muted), Text()]
    doubt = Text(clip(next(people_doubts(found[0]), ""), width), palette.unsure)
    return [
        *lines,
        Text(clip(people_statement(found[0], brief=True), width), palette.strong),
        doubt,
    ]
