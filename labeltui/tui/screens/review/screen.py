"""The Review screen: one cluster, its evidence above and its labels below."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from rich.cells import cell_len
from rich.text import Text
from textual.widget import Widget

from labeltui import views
from labeltui.model.errors import UserError
from labeltui.model.lineup import MAX_ARMS, Subject
from labeltui.study import certifying, comparing, coverage
from labeltui.study.core import Study, judges_of
from labeltui.study.reviewing import Queue, ReviewScope, Sitting
from labeltui.text.catalogue import later, t
from labeltui.text.wrap import clip
from labeltui.tui.jobs import do_nothing
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.review import dialogs
from labeltui.tui.screens.review.answering import AnsweringGrid
from labeltui.tui.screens.review.surroundings import Surroundings
from labeltui.tui.widgets import Ask, Choose, Lines

# The two bars, the status line, and a pane with its title, axes and eight lines of arguments.
_LINES_BESIDE_THE_GRID = 13
_ROOMY_FROM = 110


def _countdown_words(study: Study, roomy: bool) -> str:
    if not study.is_copy:
        certifying.run_due_tests(study)
    return views.contracts.countdown(study, roomy=roomy)


def _load_statistics(_: Study) -> object:
    """Import numpy and scipy while the user reads, so that Stats does not wait for them."""
    return comparing.statistics_of


class ReviewScreen(StudyScreen):
    AUTO_FOCUS = "AnsweringGrid"
    HELP = later(
        "Read the arguments, then take the criteria one by one: press the number of "
        "each label that fails, and {press[review.rest_fine]} for the rest. A tick "
        "always means that the label is fine. Every key is saved at once. The Compare "
        "queue starts with the labels that differ; the Certify queue draws clusters at "
        "random, which is what contracts need."
    )
    BINDINGS = keys(
        "review",
        footer("n", "next", "Next"),
        footer("u", "undo", "Undo"),
        footer("tab", "next_pane", "Siblings, children"),
        footer("p", "previous", "Previous"),
        footer("t", "other_queue", "Other queue"),
        footer("slash", "search", "Search"),
        footer("x", "axis", "Next axis"),
        footer("s", "label_sets", "Label sets"),
        key("N", "next_unfinished", "Next unfinished cluster"),
        key("g", "go_to", "Find a cluster"),
        key("o", "open_child", "Open a child cluster"),
        key("pageup,comma", "page('up')", "Scroll the evidence"),
        key("pagedown,full_stop", "page('down')", "Scroll the evidence"),
        key("e", "enlarge", "Enlarge the evidence"),
        key("escape", "all_arguments", "All arguments"),
        key("d", "descriptions", "Descriptions in full"),
        key("c", "comment", "Comment on a label"),
        key("f", "narrow", "Narrow the sitting"),
        key("v", "verdicts", "Show judges' verdicts"),
        key("b", "arm_names", "Show or hide arm names"),
    )

    def body(self) -> Iterable[Widget]:
        self.sitting = Sitting(self.study, self.reviewer)
        self._status = Lines(self._draw_status, id="status")
        self._around = Surroundings(self.sitting)
        self._grid = AnsweringGrid(self.sitting, self._follow_the_cursor, self.action_next)
        self._countdown = ""
        self._respondents: tuple[str, Sequence[str]] = "", ()
        """With the id of the tree that they are of."""
        return self._status, self._around, self._grid

    def on_mount(self) -> None:
        self._grid.begin(self._room)
        if len(self.study.lineup.arms) > len(self.sitting.lineup.arms) == MAX_ARMS:
            text = t(
                "Only {n} arms show at once. Press {press[review.narrow]} to choose them.",
                n=MAX_ARMS,
            )
            self.notify(text)

    @property
    def _room(self) -> int:
        return self.app.size.height - _LINES_BESIDE_THE_GRID

    def on_resize(self) -> None:
        self._grid.lay_out(self._room)

    def on_screen_resume(self) -> None:
        with self.app.showing_errors():
            self.sitting.resume()
        self.call_after_refresh(self._update_countdown)
        self.call_after_refresh(self.compute, _load_statistics, do_nothing, "imports")

    def leave(self) -> None:
        self.sitting.pause()

    def study_changed(self) -> None:
        columns = self.sitting.columns
        self.sitting.refresh()
        if self.sitting.columns is not columns:
            self._grid.begin(self._room)
            self.refresh_bindings()
            self._update_countdown()
        self._status.redraw()

    def changed_elsewhere(self) -> None:
        self._grid.redraw()
        self._update_countdown()

    def check_action(self, action: str, _: object) -> bool:
        return action != "label_sets" or bool(self.sitting.rubric.set_criteria)

    def _update_countdown(self) -> None:
        def read(study: Study) -> tuple[str, Sequence[str]]:
            return _countdown_words(study, roomy), coverage.respondents_of(study, arm)

        def show(found: tuple[str, Sequence[str]]) -> None:
            self._countdown, self._respondents = found[0], (arm.tree, found[1])
            self._status.redraw()

        roomy, arm = self.app.size.width >= _ROOMY_FROM, self.sitting.lineup.arms[0]
        self.compute(read, show)

    def _opened(self) -> None:
        self._grid.begin(self._room)
        self.call_after_refresh(self._update_countdown)

    def _open(self, subject: Subject) -> None:
        self.sitting.open(subject)
        self._opened()

    def _follow_the_cursor(self) -> None:
        row, column = self._grid.cursor
        self._around.follow(column, about_siblings=self.sitting.criteria[row].siblings)
        self._status.redraw()

    def _draw_status(self, width: int) -> list[Text]:
        sitting, palette = self.sitting, self.palette
        cluster, size = sitting.subject.cluster, sitting.columns[0].size
        known = cluster and cluster.size == size and self._respondents[0] == sitting.lineup.tree.id
        people = (
            coverage.people_among(self._respondents[1], cluster.members)
            if cluster and known
            else None
        )
        queue = t("Compare") if sitting.queue_kind is Queue.COMPARE else t("Certify")
        place = t("{k} of {n}", k=sitting.place + 1, n=len(sitting.queue))
        if not sitting.in_queue:
            place = t("off the queue") if cluster else t("Label sets")
        state = ""
        # When the line is too long, the facts with the highest number are dropped first.
        facts = [
            (0, Text.assemble((queue, palette.heading), " ", (place, palette.strong))),
            (2, Text(t("{n} done", n=len(sitting.finished)))),
            (4, Text(t("level {level}", level=sitting.subject.level))),
            (3, Text(views.changes.size_words(size, people) if cluster else "")),
            (1, Text(t("blind")) if sitting.blind else Text(t("not blind"), palette.unsure)),
            (1, Text(state if sitting.unanswered() else t("✓ all saved"), palette.fine)),
        ]
        for least in (4, 3, 2, 1):
            kept = (fact for rank, fact in facts if fact.plain and rank <= least)
            line = Text(" ") + Text.assemble((" · ", palette.border)).join(kept)
            if line.cell_len + cell_len(self._countdown) + 3 <= width:
                break
        contract = clip(self._countdown, width - line.cell_len - 3)
        line.append(" " * (width - line.cell_len - cell_len(contract) - 1))
        return [line.append(contract, palette.muted)]

    def action_undo(self) -> None:
        subject = self.sitting.subject
        if cell := self.sitting.undo():
            if self.sitting.subject is not subject:
                self._opened()
            self._grid.move_to(cell)
        else:
            self.notify(t("There is nothing to undo."))

    def action_next(self) -> None:
        if not self.sitting.step(1):
            left = len(self.sitting.queue) - len(self.sitting.finished)
            self.notify(dialogs.end_of_queue(left))
        self._opened()

    def action_previous(self) -> None:
        self.sitting.step(-1)
        self._opened()

    def action_next_unfinished(self) -> None:
        if subject := self.sitting.next_unfinished():
            self._open(subject)
        else:
            self.notify(dialogs.end_of_queue(0))

    def action_label_sets(self) -> None:
        sitting = self.sitting
        if sitting.subject.is_set:
            self._open(sitting.queue[sitting.place])
        else:
            self._open(sitting.lineup.label_set(sitting.scope.level))

    def action_other_queue(self) -> None:
        other = Queue.CERTIFY if self.sitting.queue_kind is Queue.COMPARE else Queue.COMPARE
        self._narrow(replace(self.sitting.scope, queue=other))

    def use_queue(self, queue: Queue) -> None:
        if queue is not self.sitting.queue_kind:
            self._narrow(replace(self.sitting.scope, queue=queue))

    def action_narrow(self) -> None:
        dialogs.ask_scope(self.app, self.sitting, self._narrow)

    def _narrow(self, scope: ReviewScope) -> None:
        self.sitting.narrow(scope)
        if self.sitting.nothing_needed:
            self.notify(t("This queue needs no more reviews. It shows every cluster instead."))
        self._opened()

    def action_go_to(self) -> None:
        sitting, options = self.sitting, []
        for place, subject in enumerate(sitting.queue, 1):
            done = "✓" if subject.key in sitting.finished else " "
            options.append((f"{place} {done} {sitting.columns_of(subject)[0].label.text}", subject))
        hint = t("Press {press[pick.search]} to search the labels.")
        dialog = Choose(t("Find a cluster"), options, hint, current=sitting.subject)
        self.app.ask(dialog, self._open)

    def action_open_child(self) -> None:
        lineup, arm = self.sitting.lineup, self.sitting.columns[self._grid.cursor.column].arm
        options = [
            (f"{arm.labels[child.key].text} ({child.size:,})", lineup.subjects[child.key])
            for child in lineup.tree.children(self.sitting.subject.key)
        ]
        if not options:
            raise UserError(t("This cluster has no children."))
        self.app.ask(Choose(t("Open a child cluster"), options), self._open)

    def action_next_pane(self) -> None:
        self._around.next_pane()

    def action_page(self, way: str) -> None:
        self._around.scrolled.action_page(-1 if way == "up" else 1)

    def action_axis(self) -> None:
        self._around.show_evidence().pick_axis()

    def action_search(self) -> None:
        evidence = self._around.show_evidence()
        if not self.sitting.subject.is_set:
            evidence.search()

    def action_all_arguments(self) -> None:
        self._around.show_evidence().narrow(None)

    def action_enlarge(self) -> None:
        if self.sitting.subject.is_set:
            self.action_descriptions()
        else:
            self._around.evidence.enlarge()

    def action_descriptions(self) -> None:
        self.app.push_screen(dialogs.labels_page(self.sitting, self.palette, []))

    def action_verdicts(self) -> None:
        if not (judges := judges_of(self.study, self.sitting.columns)):
            hint = t("Run one on the Judge screen.")
            raise UserError(t("No judge has rated these labels."), hint)
        page = dialogs.labels_page(self.sitting, self.palette, judges)
        self.reveal([self.sitting.subject.key], judges, lambda: self.app.push_screen(page))

    def action_comment(self) -> None:
        column = self._grid.cursor.column
        entry = self.sitting.columns[column]

        def save(text: str) -> None:
            self.sitting.set_comment(entry, text)
            self.notify(t("The comment is saved."))

        title = t("Comment on label {n}", n=column + 1)
        self.app.ask(Ask(title, value=self.sitting.comment(entry)), save)

    def action_arm_names(self) -> None:
        def show(shown: bool) -> None:
            self.sitting.show_arms(shown)
            self.on_resize()
            self._status.redraw()

        text = t(
            "From now on, your answers on each cluster that you see with its arms' names are not"
            " blind: they still feed scores and agreement, but cannot help a contract."
        )
        if self.sitting.shows_arms:
            show(False)
        else:
            self.app.confirm(t("Show arm names?"), text, partial(show, True))
