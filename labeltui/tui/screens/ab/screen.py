"""The A/B screen: two labels, blind, and one key for the better."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, TypeVar

from rich.text import Text
from textual import events, on
from textual.widget import Widget

from labeltui import views
from labeltui.model.preference import MAX_CONFIDENCE, MAX_STARS, Choice, Context
from labeltui.study import ab
from labeltui.study.core import Study
from labeltui.study.reviewing import MakeUp, make_up_of
from labeltui.text.catalogue import later, t
from labeltui.text.page import Block
from labeltui.text.wrap import wrap
from labeltui.tui import blindness
from labeltui.tui.keymap import footer, hints, key, keys
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.ab import drawing
from labeltui.tui.screens.ab.contents import PairContents, rows_of
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import (
    Ask,
    ChooseMany,
    Descriptions,
    Draw,
    Lines,
    Page,
    paragraph,
    titled,
)
from labeltui.tui.widgets.evidence import ArgumentFilter, evidence_for
from labeltui.tui.widgets.make_up import MakeUpDialog
from labeltui.tui.widgets.results import block_lines

T = TypeVar("T")

# The bars, the status, two lines of headline, the notes, two titles and the topics.
_LINES_OF_FRAME = 9
# The bars, the status, two lines of headline and the notes.
_LINES_AROUND = 6
_FEWEST_LINES_OF_ARGUMENTS, _MOST_ROWS = 4, 8
_STARS = [footer(str(n + 1), f"rate({n + 1})", "Stars") for n in range(MAX_STARS)]
_ONLY_FOR = {"choose": ab.AbKind.PAIRS, "reasons": ab.AbKind.PAIRS, "rate": ab.AbKind.STARS}
_NEED_A_QUESTION = {
    *_ONLY_FOR,
    "undo",
    "confidence",
    "comment",
    "show_arms",
    "evidence",
    "descriptions",
}


class AbScreen(StudyScreen):
    AUTO_FOCUS = ""
    HELP = later(
        "An arm is one set of labels. You see two arms' labels for a cluster, without their names:"
        " pick the better. If both are good, or both bad, it is a tie."
        " Words that tell two like labels apart are underlined."
        " Confidence, reasons and a comment are"
        " optional, and go before the deciding key. A cluster's vote is its first blind answer."
        " The figures here move once in five clusters, so that they never tell which arm you"
        " picked. The number of answers to go supposes that one arm wins them all, so ties and"
        " split votes raise it."
    )
    BINDINGS = keys(
        "ab",
        footer("1,left,h", "choose('left')", "Left"),
        footer("2,right,l", "choose('right')", "Right"),
        footer("3,equals_sign,t", "choose('tie')", "Tie"),
        footer("minus", "choose('unsure')", "Unsure"),
        *_STARS,
        footer("u", "undo", "Undo"),
        footer("r", "results", "Results"),
        footer("f", "set_up", "Set up"),
        footer("s", "confidence", "Confidence"),
        footer("w", "reasons", "Reasons"),
        footer("c", "comment", "Comment"),
        footer("v", "next_context", "Next context"),
        key("d", "descriptions", "Descriptions in full"),
        key("e", "evidence", "Enlarge the evidence"),
        key("up,k", "scroll(-1)", "Scroll"),
        key("down,j", "scroll(1)", "Scroll"),
        key("b", "show_arms", "Show arm names"),
        footer("g", "judge", "Ask a judge"),
        footer("N", "relabel", "New arm from a prompt"),
        key("x", "cancel_run", "Cancel the run"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._shown: object = None
        self._headline_for: object = None
        self._advice = ""
        self._result: Sequence[Block] = ()
        """What stands in place of the labels once every question is answered."""
        self._standing: tuple[ab.AbStanding, int] | None = None
        """With the number of answers that were final when it was worked out."""
        self._status = Lines(id="status")
        self._headline = Lines(self._draw_headline, id="headline")
        self._notes = Lines(id="notes")
        self._contents = PairContents(lambda: None)
        self._evidence = self._contents.evidence
        self._sides = Page(classes="pane active", focusable=False)

    @cached_property
    def sitting(self) -> ab.AbSitting:
        return ab.AbSitting(self.study, self.reviewer, self._prepare)

    def _prepare(self, work: Callable[[Study], T], take: Callable[[T], None]) -> None:
        def prepared(questions: T) -> None:
            take(questions)
            self.study_changed()

        self.app.jobs.compute("A/B questions", work, prepared, Awaited.SCREEN)

    def body(self) -> Iterable[Widget]:
        return self._status, self._headline, self._sides, self._contents, self._notes

    def study_changed(self) -> None:
        self.sitting.refresh()
        self._draw()
        hidden = self.sitting.hidden
        # One's own answers move the figures only from one cluster to the next.
        if (hidden.plan, hidden.subject) != self._headline_for:
            self._update_headline()

    def changed_elsewhere(self) -> None:
        self._update_headline()

    def leave(self) -> None:
        # Other screens can show a tally with the last answer in it.
        self.sitting.settle()
        self._headline_for = None

    def on_screen_resume(self) -> None:
        self.app.run_command(self.study_changed)

    def check_action(self, action: str, _: object) -> bool:
        sitting = self.sitting
        if action == "results":
            return sitting.ready
        if action in _NEED_A_QUESTION and sitting.question is None:
            return False
        if action in ("evidence", "descriptions"):
            return sitting.plan.context is Context.REPRESENTATIVES
        return _ONLY_FOR.get(action, sitting.plan.kind) is sitting.plan.kind

    def _update_headline(self) -> None:
        sitting = self.sitting
        # Before the first question, `hidden` would be that of a reviewer who has finished.
        if not sitting.ready:
            return
        hidden, testable = sitting.hidden, len(sitting.lineup.arms) > 1
        self._headline_for = hidden.plan, hidden.subject
        not_begun = not (sitting.done or sitting.begun)
        coming, settled = sitting.unsettled(), sitting.done - sitting.can_undo

        def read(study: Study) -> tuple[ab.AbStanding | None, Sequence[Block], str]:
            if not testable:
                return None, (), ""
            if hidden.subject is None:
                votes = ab.results_so_far(study, hidden)
                page = views.ab_tests.ab_page(votes, viewer=hidden.reviewer)
                return None, page if sitting.total else (), ""
            advice = views.ab_tests.advice_on_arms(study, hidden.plan) if not_begun else ""
            return ab.standing_of(study, sitting.reviewer, hidden, coming), (), advice

        def show(found: tuple[ab.AbStanding | None, Sequence[Block], str]) -> None:
            standing, self._result, self._advice = found
            self._standing = (standing, settled) if standing else None
            if sitting.question is None:
                self._draw_question()
            for line in (self._status, self._headline, self._notes):
                line.redraw()

        self.compute(read, show, "headline")

    def _draw_headline(self, width: int) -> list[Text]:
        if not self._standing or self.sitting.question is None:
            return []
        standing, settled = self._standing
        text = views.ab_tests.blind_headline(standing, self.sitting.done - settled)
        if ab.is_settled(standing.tests):
            return paragraph(f"✓ {text}", width, self.palette.fine + self.palette.strong)
        return paragraph(text, width, self.palette.accent)

    def _draw_status(self, width: int) -> list[Text]:
        standing = self._standing and self._standing[0]
        may_end_early = bool(standing and (standing.soonest or ab.is_settled(standing.tests)))
        return [drawing.status_line(self.sitting, self.palette, width, may_end_early)]

    @on(events.Resize)
    def _draw(self) -> None:
        sitting, palette = self.sitting, self.palette
        self._status.show(self._draw_status)
        self._notes.show(lambda w: [drawing.notes_line(sitting, palette, w, self._advice)])
        question = sitting.question or sitting.ready
        shown = question, sitting.plan, sitting.shows_arms, self.size, palette
        if shown != self._shown:
            self._shown = shown
            self._headline.redraw()
            self._draw_question()
            self.refresh_bindings()

    def _draw_question(self) -> None:
        sitting = self.sitting
        with_arguments = bool(sitting.question) and sitting.plan.context is Context.REPRESENTATIVES
        self._contents.display = with_arguments
        titled(self._sides, drawing.question_asked(sitting))
        if sitting.question and with_arguments:
            subject = sitting.question.subject
            make_up = make_up_of(self.study, sitting.lineup, subject, self.reviewer)
            draw, lines = self._labels_above_evidence(min(rows_of(make_up), _MOST_ROWS))
            self._show_evidence(make_up, lines)
            self._fetch_evidence()
        else:
            self._sides.styles.height = "1fr"
            draw = self._labels()
            if self._result and sitting.ready and sitting.question is None:
                draw = partial(drawing.final_result, self._result, self.palette)
        self._sides.write(draw)

    def _labels_above_evidence(self, rows: int) -> tuple[Draw, int]:
        """The labels, with descriptions as far as the evidence allows, and the lines left."""
        width, room = self.size.width - 2, self.size.height - _LINES_OF_FRAME
        arguments = sum(len(wrap(text, width - 5)) for text in self.sitting.arguments())
        kept = min(arguments or room, _FEWEST_LINES_OF_ARGUMENTS)
        kept = max(kept, rows + 2)
        most = max(room - len(self._labels(most=0)(width)) - kept, 1)
        draw = self._labels(most=most)
        if len(draw(width)) < len(self._labels(most=most + 1)(width)):
            more = t("{press[ab.descriptions]} shows the descriptions in full")
            titled(self._sides, f"{drawing.question_asked(self.sitting)} · {more}")
        self._sides.styles.height = height = min(len(draw(width)) + 1, max(room - 1, 2))
        return draw, self.size.height - _LINES_AROUND - height

    def _labels(self, most: int | None = None) -> Draw:
        sitting, palette = self.sitting, self.palette
        return partial(drawing.side_by_side, sitting, palette, keys=self._side_keys(), most=most)

    def _side_keys(self) -> list[str]:
        bound = hints(active.binding for active in self.active_bindings.values())
        by_action = {hint.actions[0]: hint.keys() for hint in bound}
        return [by_action.get(f"choose('{side}')", "") for side in ("left", "right")]

    def _fetch_evidence(self) -> None:
        tree_id, subjects = self.sitting.lineup.tree.id, self.sitting.coming()

        def arrived(evidence: Mapping[str, Sequence[int]]) -> None:
            question = self.sitting.question
            awaited = question and question.subject.key not in self.sitting.evidence
            self.sitting.evidence.update(evidence)
            if awaited and question and question.subject.key in evidence:
                self._draw_question()

        if subjects:
            self.compute(
                lambda s: ab.representatives(s.tree(tree_id), subjects), arrived, "evidence"
            )

    def _show_evidence(self, make_up: MakeUp, lines: int) -> None:
        question = self.sitting.question
        if question is None or (cluster := question.subject.cluster) is None:
            return
        if (positions := self.sitting.evidence.get(cluster.key)) is None:
            self._contents.clear()
            self._evidence.arguments.show(0, lambda *_: (), empty=t("Choosing arguments…"))
            return
        rest = (position for position in range(cluster.size) if position not in positions)
        order = ArgumentFilter("", [*positions, *rest])
        evidence = evidence_for(self.app, question.sides[0][0])
        self._contents.show(make_up, replace(evidence, order=order, numbered=False), lines)

    def _apply(self, change: Callable[..., None], *arguments: Any) -> None:
        change(*arguments)
        if self.sitting.question is None and self.sitting.can_undo:
            # The result comes next, and no answer may be redone with that in view.
            self.sitting.settle()
            self._update_headline()
        self._draw()

    def action_choose(self, choice: str) -> None:
        self._apply(self.sitting.choose, Choice(choice))

    def action_rate(self, stars: int) -> None:
        self._apply(self.sitting.rate, stars)

    def action_undo(self) -> None:
        if not self.sitting.undo():
            self.notify(t("Only the last answer can be undone, and only until it counts."))
        self._draw()

    def _note(self, **changes: Any) -> None:
        self.sitting.notes = replace(self.sitting.notes, **changes)
        self._draw()

    def action_confidence(self) -> None:
        following = ((self.sitting.notes.confidence or 0) + 1) % (MAX_CONFIDENCE + 1)
        self._note(confidence=following or None)

    def action_reasons(self) -> None:
        options = [(t(words), reason.value) for reason, words in drawing.REASONS.items()]
        dialog = ChooseMany(t("Why is it better?"), options, ticked=self.sitting.notes.reasons)
        self.app.ask(dialog, lambda reasons: self._note(reasons=reasons))

    def action_comment(self) -> None:
        dialog = Ask(t("Comment"), value=self.sitting.notes.comment)
        self.app.ask(dialog, lambda comment: self._note(comment=comment))

    def action_next_context(self) -> None:
        contexts, plan = list(Context), self.sitting.plan
        following = contexts[(contexts.index(plan.context) + 1) % len(contexts)]
        self._apply(self.sitting.change, replace(plan, context=following))

    def action_set_up(self) -> None:
        ab.require_testable(self.sitting.lineup.arms)
        drawing.set_up(self.app, self.sitting.plan, partial(self._apply, self.sitting.change))

    def action_descriptions(self) -> None:
        self.app.push_screen(Descriptions(self._labels()))

    def action_evidence(self) -> None:
        if self._evidence.showing:
            self.app.push_screen(MakeUpDialog(self._contents))

    def action_scroll(self, lines: int) -> None:
        rows = self._evidence.arguments if self._contents.display else self._sides
        rows.scroll_lines(lines)

    def action_show_arms(self) -> None:
        if (question := self.sitting.question) and not self.sitting.shows_arms:
            show = partial(self._apply, self.sitting.show_arms)
            blindness.ask_first(self.app, [question.subject.key], [], show, arm_names=True)

    def action_results(self) -> None:
        # As on leaving the screen, so that Home and Stats show the same figures.
        self._apply(self.sitting.settle)
        self._update_headline()
        hidden = self.sitting.hidden

        def blocks(study: Study) -> list[Block]:
            return views.ab_tests.ab_page(ab.results_so_far(study, hidden), viewer=hidden.reviewer)

        def show(page: Sequence[Block]) -> None:
            draw = partial(block_lines, page, palette=self.palette)
            self.app.push_screen(drawing.results_dialog(draw, self.size.height))

        self.app.jobs.compute("A/B results", blocks, show, Awaited.DIALOG)

    def action_judge(self) -> None:
        from labeltui.tui.llm.paid_work import PaidRun

        ab.require_testable(self.sitting.lineup.arms)
        done = t(
            "The judge has answered. Press {press[ab.results]} on the A/B screen for its results."
        )
        plan = self.sitting.plan
        paid: PaidRun[None] = PaidRun(self.app, t("Judging pairs"), lambda _: self.notify(done))
        paid.begin_with_model(lambda study, llm: ab.plan_pairs(study, llm, plan))

    def action_relabel(self) -> None:
        from labeltui.tui.llm.relabel import start_relabel

        start_relabel(self.app)

    def action_cancel_run(self) -> None:
        if cancels := [job.cancel for job in self.app.jobs.running if job.cancel]:
            cancels[-1]()
        else:
            self.notify(t("Nothing is running."))
