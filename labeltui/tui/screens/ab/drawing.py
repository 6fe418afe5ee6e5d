"""The lines of the A/B screen, and its dialogs for setting up a test."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from rich.style import Style
from rich.text import Text

from labeltui.model.lineup import Entry
from labeltui.model.preference import MAX_CONFIDENCE, Context, Reason
from labeltui.study.ab import AbKind, AbPlan, AbSitting
from labeltui.text.catalogue import later, listed, t
from labeltui.text.differences import telling_places
from labeltui.text.page import Block
from labeltui.text.safe import printable
from labeltui.text.wrap import clip
from labeltui.tui.app import LabelApp
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import (
    Choose,
    ChooseMany,
    Dialog,
    Draw,
    Lines,
    Reader,
    ask_level,
    in_columns,
    paragraph,
    press_style,
)
from labeltui.tui.widgets.marked import marked_lines
from labeltui.tui.widgets.results import block_lines

_KINDS = {
    AbKind.PAIRS: later("Pairs: pick the better of two labels"),
    AbKind.STARS: later("Stars: rate one label from 1 to 5"),
}
_CONTEXTS = {
    Context.REPRESENTATIVES: later("with arguments"),
    Context.SIBLINGS: later("among siblings"),
    Context.LABEL: later("label only"),
}
REASONS = {
    Reason.COVERS_MORE: later("covers more"),
    Reason.DISTINGUISHES_SIBLINGS: later("stands apart from siblings"),
    Reason.MORE_CONCISE: later("more concise"),
    Reason.LESS_UNSUPPORTED: later("claims less without support"),
    Reason.BETTER_HEADING: later("better as a heading"),
}

_RESULTS_WIDTH, _RESULTS_FRAME = 76, 4

# One pair is laid out several times, to find how many lines fit.
_telling_places = lru_cache(maxsize=4)(telling_places)


def set_up(app: LabelApp, plan: AbPlan, then: Callable[[AbPlan], object]) -> None:
    """Let the user change one part of the plan."""
    lineup = app.study.lineup

    def choice(title: str, field: str, names: Mapping[Any, str]) -> tuple[str, Callable[[], None]]:
        plans = [(t(name), replace(plan, **{field: value})) for value, name in names.items()]
        return title, lambda: app.ask(Choose(title, plans, current=plan), then)

    def choose_arms() -> None:
        text = t(
            "An arm is one set of labels. The more arms you compare, the more answers it takes to"
            " name a winner. Dropping one later does not undo that, so choose before you begin."
        )
        options = [(arm.name, arm.id) for arm in lineup.arms]
        dialog = ChooseMany(t("Arms under test"), options, text, ticked=plan.arms)
        app.ask(dialog, lambda arms: then(replace(plan, arms=arms)))

    def choose_level() -> None:
        ask_level(app, lineup.tree.levels, plan.level, lambda n: then(replace(plan, level=n)))

    parts = [
        (t("Arms under test"), choose_arms),
        choice(t("Pairs or stars"), "kind", _KINDS),
        choice(t("What is shown with a label"), "context", _CONTEXTS),
        (t("Level"), choose_level),
    ]
    app.offer(t("Set up the test"), parts)


def results_dialog(draw: Draw, height: int) -> Dialog[None]:
    """As tall as the results, unless they need scrolling."""
    if len(draw(_RESULTS_WIDTH)) + _RESULTS_FRAME > height:
        return Reader(t("A/B results"), draw)
    return Dialog(t("A/B results"), "", Lines(draw), classes="for-a-table")


def status_line(sitting: AbSitting, palette: Palette, width: int, may_end_early: bool) -> Text:
    plan, question = sitting.plan, sitting.question
    if len(sitting.whole.arms) < 2:
        return Text()
    count = {"k": sitting.done + bool(question), "n": sitting.total}
    if plan.kind is AbKind.STARS:
        place = t("Stars {k} of {n}", **count)
    elif may_end_early:
        place = t("Pair {k} of at most {n}", **count)
    else:
        place = t("Pair {k} of {n}", **count)
    facts = [Text(place * sitting.ready, palette.heading)]
    if question:
        facts.append(Text(t("blind")) if sitting.blind else Text(t("not blind"), palette.unsure))
    if sitting.can_undo:
        facts.append(Text(t("saved"), palette.fine))
    line = Text.assemble((" · ", palette.border)).join(facts)
    parts = [t(_CONTEXTS[plan.context])]
    if len(sitting.whole.arms) > 2:
        parts.insert(0, t("{k} of {n} arms", k=len(plan.arms), n=len(sitting.whole.arms)))
    if plan.level is not None:
        parts.append(t("level {level}", level=plan.level))
    setup = Text(clip(" · ".join(parts), width - line.cell_len - 2), palette.muted)
    return Text.assemble(line, " " * (width - line.cell_len - setup.cell_len), setup)


def question_asked(sitting: AbSitting) -> str:
    if sitting.question is None:
        return ""
    if sitting.plan.kind is AbKind.PAIRS:
        return t("Which label is better?")
    return t("How good is this label, from 1 (poor) to 5 (excellent)?")


def notes_line(sitting: AbSitting, palette: Palette, width: int, advice: str) -> Text:
    notes = sitting.notes
    parts = [t(REASONS[Reason(reason)]) for reason in notes.reasons]
    if notes.confidence:
        parts.insert(0, t("confidence {k} of {n}", k=notes.confidence, n=MAX_CONFIDENCE))
    if notes.comment:
        parts.append(f"“{notes.comment}”")
    if sitting.question and not parts:
        tie = t("Both good, or both bad? That is a tie.") * (sitting.plan.kind is AbKind.PAIRS)
        if advice and not sitting.done:
            return Text(clip(advice, width))
        return Text(clip(tie, width), palette.muted)
    return Text(clip(" · ".join(parts), width), palette.accent)


def side_by_side(
    sitting: AbSitting, palette: Palette, width: int, keys: Sequence[str], most: int | None
) -> list[Text]:
    """The open question's labels in columns. Descriptions fold after `most` lines."""
    if sitting.question is None:
        return paragraph(_empty_note(sitting), width)
    sides = sitting.question.sides

    def blocks(side: int, room: int) -> list[list[Text]]:
        return _blocks(sitting, sides, side, palette, room, keys[side], most)

    return in_columns(blocks, len(sides), width, palette)


def final_result(page: Sequence[Block], palette: Palette, width: int) -> list[Text]:
    lines = block_lines(page, width, palette=palette)
    return [*lines, Text(), *paragraph(_all_answered(), width, palette.muted)]


def _all_answered() -> str:
    return t("You have answered them all. Press {press[ab.set_up]} to set up another test.")


def _blocks(
    sitting: AbSitting,
    sides: Sequence[Sequence[Entry]],
    column: int,
    palette: Palette,
    width: int,
    key: str,
    most: int | None,
) -> list[list[Text]]:
    side, context = sides[column], sitting.plan.context
    entry, labels = side[0], [each[0].label for each in sides]
    button = palette.cursor + palette.heading + press_style(key)
    lead = Text.assemble((f" {key} ", button), " ") if key else Text()
    indent = " " * lead.cell_len

    def marked(texts: Iterable[str], style: Style, first: Text, most: int | None) -> list[Text]:
        shown = tuple(map(printable, texts))
        places, mark = _telling_places(shown)[column], palette.accent + Style(underline=True)
        lines = marked_lines(shown[column], places, width - lead.cell_len, most, style, mark)
        return [(Text(indent) if n else first) + line for n, line in enumerate(lines)]

    blocks = [marked((own.text or t("(no label)") for own in labels), palette.strong, lead, None)]
    if sitting.shows_arms:
        names = listed(one.arm.name for one in side)
        blocks.append(paragraph(names, width, palette.unsure, lead=indent))
    if context is Context.REPRESENTATIVES:
        blocks.append(marked((own.description for own in labels), Style(), Text(indent), most))
    if context is Context.SIBLINGS:
        title = t("Siblings") if entry.siblings else t("This cluster has no siblings.")
        blocks += [[Text()], paragraph(title, width, palette.muted, lead=indent)]
        bullet = f"{indent[2:]}- "
        blocks += [paragraph(sibling, width, lead=bullet) for sibling in entry.siblings]
    return blocks


def _empty_note(sitting: AbSitting) -> str:
    """What to do when there is no question."""
    if not sitting.ready:
        return t("Preparing the test…")
    if len(sitting.lineup.arms) < 2:
        return t(
            "An A/B test compares two sets of labels for the same clusters, and here there is"
            " only one. Load another output of these clusters, or press {press[ab.relabel]} to"
            " have a model write a second set."
        )
    if not sitting.total:
        return t(
            "These arms look the same on every cluster here. Press {press[ab.set_up]} to "
            "choose other arms, another level or another context."
        )
    return _all_answered()
