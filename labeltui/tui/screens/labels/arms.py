"""Telling arms apart, by number while their names would end the reviewer's blindness."""

from collections.abc import Callable
from functools import partial

from labeltui.model.tree import Arm
from labeltui.study import fixing
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.text.safe import one_line
from labeltui.text.wrap import clip
from labeltui.tui.app import LabelApp
from labeltui.tui.jobs import Command
from labeltui.tui.widgets import Choose

_EXAMPLE_WIDTH = 56


def _shuffled(study: Study) -> list[Arm]:
    """Ids follow neither the names nor the order of import."""
    return sorted(fixing.listed_arms(study), key=lambda arm: arm.id)


def arm_words(study: Study, arm: Arm, *, named: bool) -> str:
    """Nothing for a single report."""
    ids = [each.id for each in _shuffled(study)]
    if len(ids) == 1:
        return ""
    if named:
        return t("Arm {name} ({press[labels.arm]} switches)", name=arm.name)
    return t("Arm {k} of {n} ({press[labels.arm]} switches)", k=ids.index(arm.id) + 1, n=len(ids))


def ask_which_arm(
    app: LabelApp, shown: Arm, use: Callable[[Arm], object], name_them: Command | None
) -> None:
    """With `name_them`, the names are hidden and that is offered too."""
    study, example = app.study, _example(app.study)
    arms = _shuffled(study) if name_them else fixing.listed_arms(study)
    choices = {arm.id: partial(use, arm) for arm in arms}
    options: list[tuple[str, Command]] = []
    for number, arm in enumerate(arms, 1):
        label = clip(one_line(arm.labels[example].text), _EXAMPLE_WIDTH)
        words = t("Arm {k}: “{label}”", k=number, label=label) if name_them else arm.name
        options.append((words, choices[arm.id]))
    if name_them:
        options.append((t("Show their names…"), name_them))
    about = t("An arm is one set of labels for these clusters. Which do you want to fix?")
    app.ask(Choose(t("Arm"), options, about, current=choices.get(shown.id)), app.run_command)


def _example(study: Study) -> str:
    """The first cluster on which the arms differ most."""
    arms, clusters = fixing.listed_arms(study), study.lineup.tree.by_key
    return max(clusters, key=lambda key: len({arm.labels[key].text for arm in arms}))
