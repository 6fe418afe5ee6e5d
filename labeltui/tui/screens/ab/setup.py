"""Choosing what an A/B test asks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from labeltui.study.ab import AbPlan
from labeltui.text.catalogue import t
from labeltui.tui.app import LabelApp
from labeltui.tui.screens.ab.drawing import CONTEXTS, KINDS
from labeltui.tui.widgets.dialogs import Choose, ChooseMany


def set_up(app: LabelApp, plan: AbPlan, then: Callable[[AbPlan], object]) -> None:
    """Let the user change one part of the plan."""
    lineup = app.study.lineup

    def choose(title: str, field: str, options: Sequence[tuple[str, Any]]) -> None:
        plans = [(words, replace(plan, **{field: value})) for words, value in options]
        app.ask(Choose(title, plans, current=plan), then)

    def choose_arms() -> None:
        price = t(
            "The more pairs of arms, the more votes each needs. A pair stays in that count once"
            " you have answered with it under test, so choose before you begin."
        )
        options = [(arm.name, arm.id) for arm in lineup.arms]
        dialog = ChooseMany(t("Arms under test"), options, price, ticked=plan.arms)
        app.ask(dialog, lambda arms: then(replace(plan, arms=arms)))

    kinds = [(t(words), kind) for kind, words in KINDS.items()]
    contexts = [(t(words), context) for context, words in CONTEXTS.items()]
    levels: list[tuple[str, int | None]] = [(t("All levels"), None)]
    levels += [(t("Level {level}", level=level), level) for level in lineup.tree.levels]
    parts: list[tuple[str, Callable[[], None]]] = [(t("Arms under test"), choose_arms)]
    parts += [
        (title, partial(choose, title, field, options))
        for title, field, options in (
            (t("Pairs or stars"), "kind", kinds),
            (t("What is shown with a label"), "context", contexts),
            (t("Level"), "level", levels),
        )
    ]
    app.ask(Choose(t("Set up the test"), parts), lambda ask: ask())
