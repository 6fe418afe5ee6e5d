"""Comparing a judge with one person's reviews, from the Judge screen."""

from collections.abc import Callable
from functools import partial

from labeltui.model.judge import JudgeConfig
from labeltui.model.rater import Rater
from labeltui.study import judging
from labeltui.text.catalogue import t
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.judge.disagreements import DisagreementsDialog
from labeltui.tui.screens.judge.runs import Runs
from labeltui.tui.widgets import Choose


def _with_reference(screen: StudyScreen, then: Callable[[Rater], object]) -> None:
    people = judging.references(screen.study, screen.reviewer.name)
    if len(people) == 1:
        then(people[0])
    else:
        screen.app.ask(Choose(t("Whose reviews?"), [(r.name, r) for r in people]), then)


def before_and_after(runs: Runs, judge: Rater) -> None:
    _with_reference(runs.screen, partial(runs.compare, name=judge.name))


def disagreements(runs: Runs, judge: Rater, config: JudgeConfig | None) -> None:
    _with_reference(runs.screen, partial(_show_disagreements, runs, judge, config))


def _show_disagreements(
    runs: Runs, judge: Rater, config: JudgeConfig | None, reviewer: Rater
) -> None:
    screen, study = runs.screen, runs.screen.study
    if not (found := judging.disagreements(study, reviewer, judge)):
        screen.notify(t("They agree on everything that both have answered."))
        return

    def rerun(_: bool) -> None:
        reviewed = study.sheet(reviewer).subjects
        subjects = [s for s in study.lineup.subjects.values() if s.key in reviewed]
        choose = partial(judging.choose_judges, options={"names": [judge.name]})
        runs.judge(choose, subjects, then=partial(runs.compare, reviewer, judge.name))

    dialog = partial(DisagreementsDialog, reviewer, judge, config, found)
    subjects = list({each.entry.subject.key for each in found})
    screen.reveal(subjects, [judge, reviewer], lambda: screen.app.ask(dialog(), rerun))
