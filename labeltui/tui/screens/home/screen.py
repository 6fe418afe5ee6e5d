"""The Home screen: where the study stands, and what to do next."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from rich.text import Text
from textual import on
from textual.widget import Widget

from labeltui.model.rater import Rater
from labeltui.study.core import Study
from labeltui.text.catalogue import later
from labeltui.tui.keymap import footer, keys
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.home.steps import StepList
from labeltui.tui.typeahead import Awaited, KeyHold
from labeltui.tui.widgets import Lines, Rows, paragraph
from labeltui.views.home.goals import HomeStep, Question, goals_of, introduction

if TYPE_CHECKING:
    from labeltui.views.home.progress import HomeProgress

_MOST_STEPS = 8
# The two bars, the introduction and the words on the step; and a question with its answer.
_LINES_AROUND, _LINES_OF_A_QUESTION = 8, 4

_WAYS: dict[HomeStep, tuple[str, Callable[[Any], object]]] = {
    HomeStep.CHECK: ("judge", lambda screen: screen.run_llm()),
    HomeStep.FIX: ("labels", lambda screen: None),
    HomeStep.PUBLISH: ("labels", lambda screen: screen.publish()),
    HomeStep.PICK: ("ab", lambda screen: None),
    HomeStep.REVIEW: ("review", lambda screen: screen.use_queue("compare")),
    HomeStep.SCORE: ("judge", lambda screen: screen.run_llm()),
    HomeStep.RESULT: ("stats", lambda screen: screen.open_tab("results")),
    HomeStep.CHOOSE_JUDGE: ("judge", lambda screen: screen.choose_judge()),
    HomeStep.PLANT: ("judge", lambda screen: screen.probe_llm()),
    HomeStep.SAMPLE: ("review", lambda screen: screen.use_queue("certify")),
    HomeStep.TRUST: ("stats", lambda screen: screen.open_tab("judges")),
}


def _answers(reviewer: Rater, study: Study) -> Mapping[Question | HomeStep, str]:
    from labeltui.views.home.progress import answers_of

    return answers_of(study, reviewer)


class HomeScreen(StudyScreen):
    AUTO_FOCUS = "StepList"
    HELP = later(
        "Each question has its answer so far, and the steps that lead to it. The cursor starts on"
        " the step to take next. {press[app.go_home]} brings you back here from anywhere."
    )
    BINDINGS = keys(
        "home",
        footer("enter", "take", "Go", first=True),
        *(footer(str(n), f"step({n})", "Steps") for n in range(1, _MOST_STEPS + 1)),
        footer("T", "tour", "Tour"),
    )

    _list: StepList | None = None

    def body(self) -> Iterable[Widget]:
        self._progress: HomeProgress | None = None
        self._answers: Mapping[Question | HomeStep, str] = {}
        self._is_painted = False
        self._hold: KeyHold | None = None
        self._introduction = Lines(self._draw_introduction, id="introduction")
        self._about = Lines(self._draw_about, id="about")
        self._list = StepList()
        self._present()
        return self._introduction, self._list, self._about

    @property
    def _steps(self) -> StepList:
        assert self._list
        return self._list

    def on_mount(self) -> None:
        self.call_after_refresh(self._painted)

    def _painted(self) -> None:
        self._is_painted = True
        self.study_changed()
        if self._is_sample and not self.study.store.meta.get("toured"):
            self.app.run_command(self.action_tour)

    def on_resize(self) -> None:
        self._present()

    def leave(self) -> None:
        self._steps.was_moved = False
        self.app.notes = []

    def study_changed(self) -> None:
        def progress(study: Study) -> "HomeProgress":
            from labeltui.views.home.progress import progress_of

            return progress_of(study, reviewer)

        if self._is_painted:
            reviewer = self.reviewer
            self._introduction.redraw()
            self._present()
            self.compute(progress, self._show_progress, "progress")
            self.compute(partial(_answers, reviewer), self._show_answers, "answers")

    def _show_progress(self, progress: "HomeProgress") -> None:
        self._progress = progress
        self._present()
        if progress.next_step in self._steps.steps and not self._steps.was_moved:
            self._steps.choose(progress.next_step)
        if hold := self._hold:
            self._hold = None
            self.app.typeahead.release(hold)
            if self.is_active:
                self.action_take()

    def _show_answers(self, answers: Mapping[Question | HomeStep, str]) -> None:
        self._answers = answers
        self._present()

    def _present(self) -> None:
        goals, progress, notes = goals_of(self.study), self._progress, self.app.notes
        needed = sum(_LINES_OF_A_QUESTION + len(goal.steps) for goal in goals) + _LINES_AROUND
        needed += len(notes) + 2 if notes else 0
        words = {**(progress.words if progress else {}), **self._answers}
        done = frozenset(progress.done if progress else ())
        self._steps.present(goals, words, done, notes, roomy=needed <= self.app.size.height + 2)
        self._about.redraw()
        self.refresh_bindings()

    def _draw_introduction(self, width: int) -> list[Text]:
        held, meanings = introduction(self.study)
        lines = paragraph(held, width - 1, self.palette.strong, lead=" ")
        return lines + paragraph(meanings, width - 1, self.palette.muted, lead=" ")

    def _draw_about(self, width: int) -> list[Text]:
        rule = Text(" " + "─" * (width - 2), self.palette.border)
        return [rule, *paragraph(self._steps.step.about, width - 1, lead=" ")]

    @on(Rows.Highlighted)
    def _moved(self) -> None:
        self._about.redraw()

    @property
    def _is_sample(self) -> bool:
        return bool(self.study.store.meta.get("sample"))

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool:
        if action == "step":
            return bool(self._list and parameters[0] <= len(self._list.steps))
        return action != "tour" or (self.app.has_study and self._is_sample)

    @on(Rows.Selected)
    def action_take(self) -> None:
        if self._progress is None and not self._steps.was_moved:
            # The cursor has yet to go to the step that is next.
            self._hold = self._hold or self.app.typeahead.hold(Awaited.SCREEN)
        else:
            self.app.go_then(*_WAYS[self._steps.step])

    def action_step(self, number: int) -> None:
        self._steps.choose(step := self._steps.steps[number - 1])
        self.app.go_then(*_WAYS[step])

    def action_tour(self) -> None:
        from labeltui.tui.screens.home.tour import start_tour

        start_tour(self.app)
