"""The Judge screen: choose judges, run them, watch the results arrive, and improve them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from rich.cells import cell_len
from rich.text import Text
from textual.containers import Horizontal
from textual.widget import Widget

from labeltui.judges.protocol import Judge
from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig, ModelConfig
from labeltui.model.lineup import Subject
from labeltui.model.rater import BUILTIN, Rater, Role
from labeltui.model.verdict import Sheet
from labeltui.study import comparing, judging
from labeltui.study.core import Study, free_name
from labeltui.study.judging import JudgeListing, subjects_elsewhere, subjects_to_judge
from labeltui.text.catalogue import later, listed, t
from labeltui.text.page import Note, Table, Tone
from labeltui.tui.jobs import Command, do_nothing
from labeltui.tui.keymap import footer, hints, key, keys
from labeltui.tui.llm.dialogs import ModelDialog
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.judge import against_reviews, drawing
from labeltui.tui.screens.judge.editor import JudgeEditor
from labeltui.tui.screens.judge.runs import Runs
from labeltui.tui.screens.judge.verdicts import VerdictsDialog
from labeltui.tui.widgets import Ask, Choose, Lines, Rows, level_name, titled
from labeltui.tui.widgets.results import Results, block_lines
from labeltui.views.judges import objections_table

_WIDE_FROM = 130


class JudgeScreen(StudyScreen):
    HELP = later(
        "A judge checks every label by machine. To find out whether it can be trusted, plant"
        " faults for it to catch, and compare it with your own reviews. A run takes the ticked"
        " judges, or else the one under the cursor, and goes on while you review. ✓ is a label"
        " with no fault, ✗2 one with two, and ! means that one is serious. No label shows here"
        " until you open a row, so watching keeps your review blind."
    )
    BINDINGS = keys(
        "judge",
        footer("x", "cancel_run", "Cancel"),
        footer("r", "run_missing", "Run"),
        footer("p", "probe", "Plant faults"),
        footer("d", "disagreements", "Disagreements"),
        footer("enter", "open", "Verdicts", first=True),
        footer("m", "more", "More"),
        footer("n", "new", "New judge"),
        footer("e", "edit", "Edit"),
        footer("f", "coverage", "Coverage"),
        footer("space", "tick", "Tick"),
        footer("l", "level", "Level"),
        key("g", "run_llm", "Run an LLM judge"),
        key("c", "run_cluster", "Rerun this cluster"),
        key("a", "run_all", "Rerun everything"),
        key("i", "short_check", "Short check against its record"),
        key("w", "record", "Record on earlier studies"),
        key("b", "before_after", "Before and after"),
        key("t", "repeat", "Repeat the run, to see what is stable"),
        key("v", "scopes", "Compare the evidence scopes"),
        key("y", "jury", "Make a jury of the ticked judges"),
        key("o", "copy", "Copy the judge under another name"),
        key("s", "save", "Save the judge for other studies"),
        key("delete", "remove", "Remove the judge"),
    )

    def body(self) -> Iterable[Widget]:
        self._runs = Runs(self)
        self._listings = judging.list_judges(self.study, offer=True)
        self._judge_name = self._first_judge()
        self._ticked: set[str] = set()
        self._level: int | None = None
        self._subjects: Sequence[Subject] = ()
        self._notes: list[Note] = []
        self._judges = titled(Rows(classes="pane"), t("Judges"))
        self._status = Lines(self._draw_status, id="status")
        self._board = Rows(id="board", classes="pane")
        self._objections = Results(id="objections", classes="pane", focusable=False)
        titled(self._objections, t("Failing labels"))
        return self._judges, self._status, Horizontal(self._board, self._objections)

    def _first_judge(self) -> str:
        """The one that the user left the screen on, or else an LLM judge that has run."""
        saved, llm = self.study.store.meta.get("judge"), judging.llm_to_run(self._listings)
        if any(each.name == saved and each.runnable for each in self._listings):
            return str(saved)
        return llm.name if llm and llm.rater else BUILTIN

    def on_resize(self) -> None:
        self.set_class(self.app.size.width >= _WIDE_FROM, "wide")
        self.study_changed()

    @property
    def _listing(self) -> JudgeListing:
        named = (each for each in self._listings if each.name == self._judge_name)
        return next(named, self._listings[0])

    def _chosen(self) -> Callable[[Study], list[Judge]]:
        """A function for any thread that makes the ticked judges, or the one under the cursor."""
        names = [each.name for each in self._listings if each.name in self._ticked]
        return partial(judging.choose_judges, options={"names": names or [self._listing.name]})

    def _config(self) -> JudgeConfig:
        if not self._listing.config:
            hint = t("Move to one, or press {press[judge.new]} to set one up.")
            raise UserError(t("This is for LLM judges."), hint)
        return self._listing.config

    def _rater(self) -> Rater:
        return self._listing.require_rater(t("Press {press[judge.run_missing]} to run it."))

    def tick(self) -> None:
        super().tick()
        if self._runs.run:
            self._show_board()
        self._runs.show_report()

    def study_changed(self) -> None:
        problems: list[str] = []
        self._listings = listings = judging.list_judges(self.study, problems, offer=True)
        listing, lineup = self._listing, self.study.lineup
        self._level = self._level if self._level in lineup.tree.levels else None
        self._subjects = sorted(subjects_to_judge(lineup, self._level), key=lambda s: s.level)
        self._judges.styles.height = 1 + min(len(listings), max(self.app.size.height // 6, 3))
        self._judges.show(len(listings), self._draw_judge, keep_place=True)
        titled(self._judges, drawing.judges_title(listings)).move_to(listings.index(listing))
        self._show_board()

        def show(notes: list[Note]) -> None:
            self._notes = [note for note in notes if note.text]
            self._notes += [Note(problem, Tone.BAD, 2) for problem in problems]
            self._status.redraw()

        def count(study: Study) -> list[Table]:
            return [objections_table(study, listing.rater)] if listing.rater else []

        if self.has_class("wide"):
            self.compute(count, self._objections.present, "objections")
        if not self._runs.run:
            viewer = self.reviewer
            self.compute(lambda study: list(drawing.judge_notes(study, listing, viewer)), show)

    def _draw_judge(self, row: int, width: int) -> Text:
        listing, names = self._listings[row], max(cell_len(each.name) for each in self._listings)
        ticked = listing.name in self._ticked
        return drawing.judge_row(listing, names, width, self.palette, ticked=ticked)

    def _show_board(self) -> None:
        study, listing, runs = self.study, self._listing, self._runs
        planned = [judge for judge in runs.judges if judge.kind.costs_money]
        running = next((judge.rater for judge in planned if judge.rater.name == listing.name), None)
        rater = running or listing.rater
        board = drawing.Board(
            study.lineup,
            self._subjects,
            study.sheet(rater) if rater else Sheet(study.rubric),
            self.palette,
            judging.standing_errors(study, listing),
            judging.answers_in_flight(runs.run, running) if runs.run and running else {},
        )
        legend = t("✓ no fault, ✗ faults, ! serious")
        titled(self._board, f"{listing.name} · {level_name(self._level)} · {legend}")
        self._board.show(len(self._subjects), board.row, header=board.header, keep_place=True)
        self._status.redraw()
        self.refresh_bindings()

    def _draw_status(self, width: int) -> list[Text]:
        # The notes on a judge that failed already give the cause.
        outcome = [] if self._listing.error else self._runs.outcome
        run, notes = self._runs.run, outcome + self._notes
        if run:
            notes = drawing.progress_notes(run, *self._runs.progress)
        return block_lines(notes, width, self.palette, tight=True)

    def check_action(self, action: str, _: object) -> bool:
        if action == "remove":
            return not self._listing.offered
        return action != "cancel_run" or self._runs.run is not None

    def on_rows_highlighted(self, event: Rows.Highlighted) -> None:
        name = self._listings[self._judges.index].name
        if event.rows is self._judges and name != self._judge_name:
            self._runs.outcome = []
            self._go_to(name)

    def _go_to(self, name: str) -> None:
        self._judge_name = name
        self.study_changed()

    def leave(self) -> None:
        meta, name = self.study.store.meta, self._judge_name
        can_save = not self.study.read_only and self._listing.runnable
        if can_save and name != self._first_judge():
            meta.set("judge", name)

    def on_rows_selected(self, event: Rows.Selected) -> None:
        self.app.run_command(self.action_tick if event.rows is self._judges else self.action_open)

    def action_tick(self) -> None:
        if self._listing.runnable:
            self._ticked ^= {self._listing.name}
            self._judges.redraw()

    def action_level(self) -> None:
        levels = [None, *self.study.lineup.tree.levels]
        self._level = levels[(levels.index(self._level) + 1) % len(levels)]
        self.study_changed()

    def action_open(self) -> None:
        if not self._board.has_focus:
            self._board.focus()
            return
        subject = self._subjects[self._board.index]
        rater, error = judging.version_to_show(self.study, self._listing, subject)
        dialog = partial(VerdictsDialog, rater, subject, error)
        self.reveal([subject.key], [rater], lambda: self.app.push_screen(dialog()), arm_names=True)

    def action_run_missing(self, *, force: bool = False) -> None:
        elsewhere = subjects_elsewhere(self.study, self._level)
        self._runs.judge(self._chosen(), self._subjects, force=force, elsewhere=elsewhere)

    def _go_to_llm(self) -> bool:
        """Move to the study's LLM judge or to the ready one, and say whether there is either."""
        llm = judging.llm_to_run(judging.list_judges(self.study, offer=True), self._judge_name)
        self._ticked = set()
        self._go_to(llm.name if llm else self._judge_name)
        return llm is not None

    def run_llm(self) -> None:
        """Go straight to the estimate for an LLM judge, or else to setting one up."""
        if self._go_to_llm():
            self.action_run_missing()
        else:
            self.action_new(then=self.action_run_missing)

    action_run_llm = run_llm

    def choose_judge(self) -> None:
        """Ask which judge to test. It is then run, and the free one gets planted faults too."""

        def begin(name: str) -> None:
            self._ticked = set()
            if not name:
                self.action_new(then=self.action_run_missing)
                return
            self._go_to(name)
            then = self.action_probe if name == BUILTIN else do_nothing
            if self._listing.rater:
                then()
            else:
                self._runs.judge(self._chosen(), self._subjects, then=then)

        options = drawing.choices(judging.list_judges(self.study, offer=True))
        self.app.ask(Choose(t("Which judge do you want to test?"), options), begin)

    def probe_llm(self) -> None:
        """Plant faults for the study's LLM judge, or else for the one under the cursor."""
        if judging.known_judges(self.study):
            self._go_to_llm()
        self.action_probe()

    def action_run_cluster(self) -> None:
        self._runs.judge(self._chosen(), [self._subjects[self._board.index]], force=True)

    def action_run_all(self) -> None:
        self.action_run_missing(force=True)

    def action_cancel_run(self) -> None:
        if self._runs.run:
            self._runs.run.cancel()

    def action_probe(self) -> None:
        self._runs.probe(self._chosen(), self._level)

    def action_short_check(self) -> None:
        self._runs.probe(self._chosen(), self._level, comparing.SHORT_CHECK_CLUSTERS)

    def action_record(self) -> None:
        self._runs.show_record(self._config())

    def action_coverage(self) -> None:
        self._runs.measure_coverage(self._config(), self._level)

    def action_repeat(self) -> None:
        repeat = partial(self._runs.repeat, self._config(), self._subjects)
        options = [(str(times), times) for times in (2, 3, 5, 10, 20, 50)]
        self.app.ask(Choose(t("How many runs?"), options, current=3), repeat)

    def action_scopes(self) -> None:
        self._runs.scopes(self._config(), self._subjects)

    def action_more(self) -> None:
        own = (active.binding for active in self.active_bindings.values() if active.node is self)
        rest = [hint for hint in hints(own) if not {"more", "open", "tick"} & set(hint.actions)]
        options = [(f"{hint.keys():<6} {hint.name}", hint.bindings[0].key) for hint in rest]
        self.app.ask(Choose(t("Judge"), options), self.app.simulate_key)

    def action_new(self, then: Command = do_nothing) -> None:
        def add(llm: ModelConfig) -> None:
            self._add(JudgeConfig(name=llm.model, llm=llm), then)

        self.app.ask(ModelDialog(), add)

    def action_copy(self) -> None:
        self._add(self._config())

    def _add(self, config: JudgeConfig, then: Command = do_nothing) -> None:
        taken = {each.name for each in self._listings if not each.offered}
        taken |= judging.names_taken(self.study, Role.LLM)

        def keep(name: str) -> None:
            judging.require_free_name(self.study, name, Role.LLM, taken)
            judging.keep_draft(self.study, replace(config, name=name))
            self._ticked, self._runs.outcome = set(), []
            self._go_to(name)
            then()

        self.app.ask(Ask(t("Name of the judge"), value=free_name(config.name, taken)), keep)

    def action_edit(self) -> None:
        self.app.push_screen(JudgeEditor(self._config()))

    def action_save(self) -> None:
        save = partial(comparing.save_with_record, config=self._config())
        self.compute(save, lambda path: self.notify(t("Wrote {path}", path=path)), "save")

    def action_remove(self) -> None:
        name = self._listing.name
        text = t("Its verdicts are kept, and come back if it is run again.")
        remove = partial(judging.remove_judge, self.study, name)
        self.app.confirm(t("Remove {name}?", name=name), text, remove)

    def action_jury(self) -> None:
        choose = self._chosen()
        members = [judge.rater.name for judge in choose(self.study) if not judge.members]
        if len(members) < 2:
            hint = t("Tick them with {press[judge.tick]}.")
            raise UserError(t("A jury needs at least two judges."), hint)

        def run_jury(name: str) -> None:
            judges = judging.with_jury(self.study, choose(self.study), name)
            self._runs.judge(lambda _: judges, self._subjects, then=partial(self._go_to, name))

        name = free_name("jury", {each.name for each in self._listings})
        self.app.ask(Ask(t("Name of the jury"), listed(members), value=name), run_jury)

    def action_before_after(self) -> None:
        against_reviews.before_and_after(self._runs, self._rater())

    def action_disagreements(self) -> None:
        against_reviews.disagreements(self._runs, self._rater(), self._listing.config)
