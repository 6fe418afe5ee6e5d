"""The spot check: one argument, its own label, and one key for whether it speaks for it."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from importlib import import_module

from textual import events, on
from textual.timer import Timer
from textual.widget import Widget

from labeltui.model.verdict import Answer
from labeltui.study import coverage, reviewing
from labeltui.study.core import Study
from labeltui.study.reviewing import MOST_SIDE_BY_SIDE, SpotDeck, SpotSitting
from labeltui.text.catalogue import later, t
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.spot import drawing
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Lines, Page, titled

# The two bars, the status, three titles and two lines of the argument.
_LINES_OF_FRAME = 8
_RANGES_DELAY = 0.02


class SpotScreen(StudyScreen):
    AUTO_FOCUS = ""
    HELP = later(
        "Would the argument's author look under this label, and feel heard? A fair broader label "
        "speaks for a narrower point. Vague words do not, nor does a label that turns a complaint "
        "into approval. Arguments come in random order, so your answers give a range for all of "
        "them. Decide beforehand how many to answer: stopping when the range pleases you makes it "
        "less sure than 95%."
    )
    BINDINGS = keys(
        "spot",
        *(footer(str(n), f"mark({n})", "Mark") for n in range(1, MOST_SIDE_BY_SIDE + 1)),
        footer("y,enter", "rest_do", "Done"),
        footer("n", "none_does", "None speaks for it"),
        footer("y,enter", "yes", "Speaks for it"),
        footer("n", "no", "Does not"),
        footer("minus", "unsure", "Unsure"),
        footer("u", "undo", "Undo"),
        footer("l", "level", "Level"),
        key("up,k", "scroll(-1)", "Scroll"),
        key("down,j", "scroll(1)", "Scroll"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._level = 0
        self._dealt_for: object = None
        self._ranges_for: object = None
        self._keys_for: object = None
        self._found: Sequence[coverage.PeopleCoverage] = ()
        self._ranges_due: Timer | None = None
        self._label_room = 0
        self._status = Lines(id="status")
        self._argument = Page(id="argument", classes="pane", focusable=False)
        self._labels = Page(id="labels", classes="pane active", focusable=False)
        self._ranges = Lines(id="ranges")
        self._ranges.add_class("pane")

    @cached_property
    def sitting(self) -> SpotSitting:
        return SpotSitting(self.study, self.reviewer)

    def body(self) -> Iterable[Widget]:
        self._level = self.study.store.meta.get("spot level", 1)
        titled(self._argument, t("An argument, picked at random"))
        titled(self._ranges, t("How many of the arguments the labels speak for"))
        return self._status, self._argument, self._labels, self._ranges

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        labels = len(self.sitting.question.labels) if self.sitting.question else 0
        if action == "mark":
            return labels > 1 and parameters[0] in range(labels + 1)
        one, several = labels == 1, labels > 1
        needs = {"yes": one, "no": one, "rest_do": several, "none_does": several}
        return (needs | {"unsure": one or several}).get(action, True)

    def study_changed(self) -> None:
        level = self._level = self._level if self._level in reviewing.spot_levels(self.study) else 1
        if (wanted := (level, self.study.lineups())) == self._dealt_for:
            return

        def dealt(deck: SpotDeck) -> None:
            if wanted == self._dealt_for:
                self.sitting.use(deck)
                self._draw()

        self._dealt_for, self._ranges_for, self._found, self._label_room = wanted, None, (), 0
        self.sitting.use(None)
        self._draw()
        self.compute(lambda study: reviewing.spot_deck(study, level), dealt, "deck", Awaited.SCREEN)

    def changed_elsewhere(self) -> None:
        if not self._in_steps:
            self._ranges_for = None
            self._update_ranges()

    def leave(self) -> None:
        self.sitting.settle()
        self._dealt_for = self._seen_revision = None

    @property
    def _in_steps(self) -> bool:
        return not self.study.is_single_report or len(self.study.lineups()) > 1

    @on(events.Resize)
    def _resized(self) -> None:
        self._label_room = 0
        self._draw()

    def _draw(self) -> None:
        sitting, palette = self.sitting, self.palette
        level = self._level if len(reviewing.spot_levels(self.study)) > 1 else None
        self._status.show(lambda _: [drawing.status_line(sitting, level, palette)])
        self._argument.write(partial(drawing.argument_lines, sitting, palette))
        self._draw_labels()
        # Laying the screen out again is slow, so the pane of labels only ever grows.
        needed = len(drawing.label_lines(sitting, palette, max(self.size.width - 3, 8)))
        if needed >= self._label_room:
            self._label_room = needed + 1
            self._labels.styles.height = min(needed + 2, max(self.size.height - _LINES_OF_FRAME, 2))
            self._show_ranges(self._found)
        if (labels := sitting.question and len(sitting.question.labels)) != self._keys_for:
            self._keys_for = labels
            titled(self._labels, drawing.question_asked(sitting))
            self.refresh_bindings()
        # The next argument is painted first, and a burst of keys updates the ranges once.
        if self._ranges_due is None:
            self._ranges_due = self.set_timer(_RANGES_DELAY, self._update_ranges)

    def _draw_labels(self) -> None:
        self._labels.write(partial(drawing.label_lines, self.sitting, self.palette))

    def _update_ranges(self) -> None:
        self._ranges_due = None
        sitting, level, in_steps = self.sitting, self._level, self._in_steps
        step = sitting.done // drawing.STEP if in_steps else sitting.question
        if sitting.deck is None or (wanted := (step, not sitting.question)) == self._ranges_for:
            return

        def ranges(study: Study) -> list[coverage.PeopleCoverage]:
            import_module("labeltui.stats.shares")  # Now, so that the first answer need not wait.
            return list(coverage.people_coverages(study, level=level))

        self._ranges_for = wanted
        self.compute(ranges, self._show_ranges, "ranges")

    def _show_ranges(self, found: Sequence[coverage.PeopleCoverage]) -> None:
        self._found = found = [each for each in found if each.level == self._level]
        room = max(self.size.height - _LINES_OF_FRAME - self._label_room, 1)
        arms = [arm for arm, _ in self.sitting.deck.arms][:room] if self.sitting.deck else []
        draw = partial(drawing.range_lines, arms, found, self.palette, in_steps=self._in_steps)
        self._ranges.show(draw)

    def _answer(self, answer: Answer) -> None:
        self.sitting.answer(answer)
        self._draw()

    def action_yes(self) -> None:
        self._answer(Answer.FINE)

    def action_no(self) -> None:
        self._answer(Answer.FAILING)

    action_rest_do, action_none_does = action_yes, action_no

    def action_unsure(self) -> None:
        self._answer(Answer.UNSURE)

    def action_mark(self, number: int) -> None:
        self.sitting.toggle(number - 1)
        self._draw_labels()

    def action_undo(self) -> None:
        if not self.sitting.undo():
            self.notify(t("Answers can be undone only until you leave this screen."))
        self._draw()

    def action_level(self) -> None:
        levels = reviewing.spot_levels(self.study)
        self._level = levels[(levels.index(self._level) + 1) % len(levels)]
        self.study_changed()
        if not self.study.read_only:
            self.study.store.meta.set("spot level", self._level)

    def action_scroll(self, lines: int) -> None:
        self._argument.scroll_lines(lines)
        self._labels.scroll_lines(lines)
