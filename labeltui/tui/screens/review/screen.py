"""The Review screen: one cluster, its evidence above and its labels below."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from rich.text import Text
from textual.widget import Widget

from labeltui import views
from labeltui.model.errors import UserError
from labeltui.model.lineup import MAX_ARMS, Subject
from labeltui.study import certifying, comparing, coverage
from labeltui.study.core import Study, judges_of, tests_judges
from labeltui.study.reviewing import Queue, ReviewScope, Sitting, Way
from labeltui.text.catalogue import later, t
from labeltui.tui.jobs import do_nothing
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.review import dialogs
from labeltui.tui.screens.review.by_criterion import ByCriterion
from labeltui.tui.screens.review.by_label import ByLabel
from labeltui.tui.screens.review.panel import LabelPanel
from labeltui.tui.screens.review.status import queue_name, status_line
from labeltui.tui.screens.review.surroundings import Surroundings
from labeltui.tui.widgets import Ask, Choose, Lines
from labeltui.tui.widgets.make_up import MakeUpDialog

_ROOMY_FROM = 110


def _countdown_words(study: Study, queue: Queue, roomy: bool) -> str:
    if not study.is_copy:
        certifying.run_due_tests(study)
    # Only the random order brings a judge's test nearer to its end.
    has_test = queue is Queue.CERTIFY and (study.judges() or tests_judges(study))
    return views.contracts.countdown(study, roomy=roomy) if has_test else ""


def _load_statistics(_: Study) -> object:
    """Import numpy and scipy while the user reads, so that Stats does not wait for them."""
    return comparing.statistics_of


class ReviewScreen(StudyScreen):
    AUTO_FOCUS = None
    HELP = later(
        "Read what the cluster is made of, then its labels. If all are good, press"
        " {press[review.rest_fine]}. If not, type a label's number and the letter of each fault,"
        " and then {press[review.rest_fine]}: the rest counts as fine. Siblings are the labels that"
        " stand beside it in the report, the most alike first. Where two labels are nearly the"
        " same, what differs is underlined. {press[review.by_criterion]} asks"
        " one question at a time instead. Every key is saved at once. To test a judge, review in"
        " random order ({press[review.other_queue]})."
    )
    BINDINGS = keys(
        "review",
        footer("u", "undo", "Undo"),
        footer("e", "enlarge", "Arguments"),
        footer("w", "by_criterion", "By criterion"),
        footer("w", "by_label", "By label"),
        footer("n", "next", "Next"),
        footer("p", "previous", "Previous"),
        footer("x", "axis", "Next topic"),
        footer("tab", "next_pane", "Siblings"),
        footer("slash", "search", "Search"),
        footer("t", "other_queue", "Other order"),
        footer("s", "label_sets", "Label sets"),
        key("N", "next_unfinished", "Next unfinished cluster"),
        key("g", "go_to", "Find a cluster"),
        key("o", "open_child", "Open a child cluster"),
        key("pageup,comma", "page('up')", "Scroll the arguments"),
        key("pagedown,full_stop", "page('down')", "Scroll the arguments"),
        key("escape", "all_arguments", "All arguments"),
        key("d", "descriptions", "Descriptions in full"),
        key("c", "comment", "Comment on a label"),
        key("f", "narrow", "Review only a part"),
        key("v", "verdicts", "Show judges' verdicts"),
        key("b", "arm_names", "Show or hide arm names"),
    )

    def body(self) -> Iterable[Widget]:
        self.sitting = Sitting(self.study, self.reviewer, plans_later=True)
        self._status = Lines(self._draw_status, id="status")
        self._around = Surroundings(self.sitting, self.on_resize)
        ways = {Way.BY_LABEL: ByLabel, Way.BY_CRITERION: ByCriterion}
        self._panels = {
            way: panel(self.sitting, self._follow_the_cursor, self.action_next)
            for way, panel in ways.items()
        }
        self._stated: object = None
        self._labels = 0
        """How many the footer offers to pick."""
        self._chose_scope = False
        self._knows_it_is_compared = self.sitting.is_compared
        self._countdown = ""
        self._respondents: tuple[str, Sequence[str]] = "", ()
        """With the id of the tree that they are of."""
        return self._status, self._around, *self._panels.values()

    def on_mount(self) -> None:
        self._around.begin()
        self._use_way()
        if len(self.study.lineup.arms) > len(self.sitting.lineup.arms) == MAX_ARMS:
            text = t(
                "Only {n} arms show at once. Press {press[review.narrow]} to choose them.",
                n=MAX_ARMS,
            )
            self.notify(text)

    @property
    def _panel(self) -> LabelPanel:
        return self._panels[self.sitting.way]

    def _use_way(self) -> None:
        for panel in self._panels.values():
            panel.display = panel is self._panel
        self.set_focus(self._panel)
        self._panel.begin(self._around.room)

    def _begin(self) -> None:
        self._around.begin()
        self._panel.begin(self._around.room)
        if (count := len(self.sitting.columns)) != self._labels:
            self._labels = count
            self.refresh_bindings()

    def on_resize(self) -> None:
        self._panel.lay_out(self._around.room)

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
            self._begin()
            self.refresh_bindings()
            self._update_countdown()
        self._restate()

    def changed_elsewhere(self) -> None:
        self._panel.redraw()
        self._update_countdown()

    def check_action(self, action: str, _: object) -> bool:
        if action in ("by_label", "by_criterion"):
            return (action == "by_label") == (self.sitting.way is Way.BY_CRITERION)
        if action == "arm_names":
            return len(self.sitting.lineup.arms) > 1 or self.sitting.shows_arms
        return action != "label_sets" or bool(self.sitting.rubric.set_criteria)

    def _plan_queue(self) -> None:
        """The random order takes a while to plan, so the first cluster shows before that."""

        def take(planned: list[Subject]) -> None:
            if self.sitting.awaits_queue:
                self.sitting.take_queue(planned)
                self._tell_if_nothing_is_needed()
                self._status.redraw()

        if self.sitting.awaits_queue:
            self.compute(partial(certifying.certify_queue, reviewer=self.reviewer), take, "queue")

    def _tell_if_nothing_is_needed(self) -> None:
        if self._chose_scope and self.sitting.nothing_needed:
            self.notify(t("This queue needs no more reviews. It shows every cluster instead."))

    def _update_countdown(self) -> None:
        def read(study: Study) -> tuple[str, Sequence[str]]:
            return _countdown_words(study, queue, roomy), coverage.respondents_of(study, arm)

        def show(found: tuple[str, Sequence[str]]) -> None:
            self._countdown, self._respondents = found[0], (arm.tree, found[1])
            self._status.redraw()

        self._plan_queue()
        queue = self.sitting.queue_kind
        roomy, arm = self.app.size.width >= _ROOMY_FROM, self.sitting.lineup.arms[0]
        self.compute(read, show)

    def _opened(self) -> None:
        self._begin()
        self.call_after_refresh(self._update_countdown)

    def _open(self, subject: Subject) -> None:
        self.sitting.open(subject)
        self._opened()

    def _follow_the_cursor(self) -> None:
        panel = self._panel
        about_siblings = panel.asks_about_siblings
        self._around.follow(panel.cursor.column, panel.height, about_siblings=about_siblings)
        self._restate()

    def _restate(self) -> None:
        sitting = self.sitting
        state = sitting.columns, len(sitting.finished), not sitting.count_open(), sitting.blind
        if state != self._stated:
            self._stated = state
            self._status.redraw()

    def _draw_status(self, width: int) -> list[Text]:
        sitting, (tree, respondents), words = self.sitting, self._respondents, None
        cluster, size = sitting.subject.cluster, sitting.columns[0].size
        if cluster and cluster.size == size and tree == sitting.lineup.tree.id:
            people = coverage.people_among(respondents, cluster.members)
            words = views.changes.size_words(size, people)
        return [status_line(sitting, words, self._countdown, self.palette, width)]

    def action_by_criterion(self) -> None:
        self.sitting.answer_by(Way.BY_CRITERION)
        self._use_way()

    def action_by_label(self) -> None:
        self.sitting.answer_by(Way.BY_LABEL)
        self._use_way()

    def action_undo(self) -> None:
        subject = self.sitting.subject
        if cell := self.sitting.undo():
            if self.sitting.subject is not subject:
                self._opened()
            self._panel.show_undone(cell)
        else:
            self.notify(t("There is nothing to undo."))

    def action_next(self) -> None:
        sitting, before = self.sitting, self.sitting.subject
        moved = sitting.step(1)
        if sitting.is_compared and not self._knows_it_is_compared:
            self._knows_it_is_compared = True
            self.notify(dialogs.end_of_comparison())
        elif not moved:
            self.notify(dialogs.end_of_queue(len(sitting.queue) - len(sitting.finished)))
        elif sitting.subject.key == before.key:
            self.notify(t("Once more: in another arm, this label has other siblings."))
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
        self.use_queue(other)
        if not self.sitting.nothing_needed:
            self.notify(t("The order is now: {name}", name=queue_name(other)))

    def use_queue(self, queue: str) -> None:
        """Go on in this order: "compare" is the top level first, and "certify" is random."""
        if Queue(queue) is not self.sitting.queue_kind:
            self._narrow(replace(self.sitting.scope, queue=Queue(queue)))

    def action_narrow(self) -> None:
        dialogs.ask_scope(self.app, self.sitting, self._narrow)

    def _narrow(self, scope: ReviewScope) -> None:
        self.sitting.narrow(scope)
        self._chose_scope, self._countdown = True, ""
        self._knows_it_is_compared = self.sitting.is_compared
        self._tell_if_nothing_is_needed()
        self._opened()

    def action_go_to(self) -> None:
        sitting, options = self.sitting, []
        sitting.take_queue()
        for place, subject in enumerate(sitting.queue, 1):
            done = "✓" if subject.key in sitting.finished else " "
            options.append((f"{place} {done} {sitting.columns_of(subject)[0].label.text}", subject))
        hint = t("Press {press[pick.search]} to search the labels.")
        dialog = Choose(t("Find a cluster"), options, hint, current=sitting.subject)
        self.app.ask(dialog, self._open)

    def action_open_child(self) -> None:
        lineup, arm = self.sitting.lineup, self.sitting.columns[self._panel.cursor.column].arm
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
        if (scrolled := self._around.scrolled) is None:
            self.action_enlarge()
        else:
            scrolled.action_page(-1 if way == "up" else 1)

    def action_axis(self) -> None:
        if not self.sitting.subject.is_set:
            self._around.show_contents().pick_next()

    def action_search(self) -> None:
        if not self.sitting.subject.is_set:
            self._around.show_contents().evidence.search()

    def action_all_arguments(self) -> None:
        self._around.show_contents().evidence.narrow(None)

    def action_enlarge(self) -> None:
        if self.sitting.subject.is_set:
            self.action_descriptions()
        else:
            self.app.push_screen(MakeUpDialog(self._around.contents))

    def action_descriptions(self) -> None:
        self.app.push_screen(dialogs.labels_page(self.sitting, self.palette, []))

    def action_verdicts(self) -> None:
        if not (judges := judges_of(self.study, self.sitting.columns)):
            hint = t("Run one on the Judge screen.")
            raise UserError(t("No judge has rated these labels."), hint)
        page = dialogs.labels_page(self.sitting, self.palette, judges)
        self.reveal([self.sitting.subject.key], judges, lambda: self.app.push_screen(page))

    def action_comment(self) -> None:
        column = self._panel.cursor.column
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
