"""The dialogs that narrow the list of labels."""

from collections import Counter
from collections.abc import Callable, Sequence

from labeltui.model.rubric import Rubric
from labeltui.study.fixing import LabelFilter, LabelState, RankedLabel
from labeltui.text.catalogue import listed, t
from labeltui.tui.app import LabelApp
from labeltui.tui.screens.labels.drawing import state_name
from labeltui.tui.widgets import Ask, Choose, ChooseMany

Narrow = Callable[..., None]
"""Takes the changed fields of the filter."""


def filter_words(chosen: LabelFilter, rubric: Rubric) -> list[str]:
    words = [
        t("level {level}", level=chosen.level) if chosen.level else "",
        rubric.name_of(chosen.criterion, as_fault=True),
        listed(map(state_name, chosen.states)),
        f"“{chosen.search}”" if chosen.search else "",
    ]
    return list(filter(None, words))


def ask_search(app: LabelApp, chosen: LabelFilter, narrow: Narrow) -> None:
    dialog = Ask(t("Search the labels, and every argument of the report"), value=chosen.search)
    app.ask(dialog, lambda words: narrow(search=words))


def ask_criterion(
    app: LabelApp, chosen: LabelFilter, narrow: Narrow, items: Sequence[RankedLabel]
) -> None:
    counts = Counter(criterion.id for item in items for criterion in item.assessment.criteria)
    options = [(f"{c.fault_name} ({counts[c.id]})", c.id) for c in app.study.rubric.label_criteria]
    dialog = Choose(t("Criterion"), [(t("Any"), ""), *options], current=chosen.criterion)
    app.ask(dialog, lambda criterion: narrow(criterion=criterion))


def ask_states(app: LabelApp, chosen: LabelFilter, narrow: Narrow) -> None:
    options = [(state_name(state), state) for state in LabelState]
    dialog = ChooseMany(t("State"), options, ticked=chosen.states)
    app.ask(dialog, lambda states: narrow(states=states))


def next_level(app: LabelApp, now: int | None) -> int | None:
    levels = [*app.study.lineup.tree.levels, None]
    return levels[(levels.index(now) + 1) % len(levels)] if now in levels else None
