"""Making a new arm in the app."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.containers import Vertical
from textual.widgets import Input, TextArea

from labeltui.evidence.scope import DEFAULT_COUNTS, SCOPES
from labeltui.judges.labelling import LABEL_PROMPT
from labeltui.model.errors import UserError
from labeltui.study import relabelling
from labeltui.study.calling import read_prompt
from labeltui.study.relabelling import Recipe, Relabelled, last_recipe, plan_relabel
from labeltui.text.catalogue import t
from labeltui.text.safe import one_line, printable
from labeltui.tui.app import LabelApp
from labeltui.tui.keymap import footer, keys
from labeltui.tui.llm.paid_work import PaidRun, ask_model
from labeltui.tui.widgets import Ask, Choose, Dialog, Lines, paragraph, titled
from labeltui.views.runs import relabel_lines


def _scope_name(scope: str) -> str:
    return {
        "all": t("all arguments"),
        "random": t("{n} random arguments", n=DEFAULT_COUNTS["random"]),
        "representative": t("{n} representative arguments", n=DEFAULT_COUNTS["representative"]),
    }[scope]


def _level_name(level: int | None, base: str) -> str:
    if level is None:
        return t("All levels")
    return t("Level {level}, the rest from {arm}", level=level, arm=base)


class RelabelDialog(Dialog[Recipe]):
    DEFAULT_CSS = "RelabelDialog #name { height: 2; }"
    AUTO_FOCUS = "Input"
    BINDINGS = keys(
        "relabel",
        footer("ctrl+s", "submit", "Estimate", first=True),
        footer("ctrl+o", "other_prompt", "Prompts", first=True),
        footer("ctrl+l", "level", "Level", first=True),
        footer("ctrl+g", "scope", "Evidence", first=True),
    )

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._summary = Lines(self._draw_summary)
        self._arm_name = Input(one_line(recipe.name or recipe.llm.model), compact=True)
        self._prompt = TextArea(
            printable(recipe.prompt or LABEL_PROMPT), compact=True, highlight_cursor_line=False
        )
        name = titled(
            Vertical(self._arm_name, id="name", classes="pane"),
            t("Name of this set of labels (an arm)"),
        )
        prompt = Vertical(self._prompt, classes="pane")
        titled(prompt, t("Prompt (Tab); the arguments are added after it"))
        title = t("New arm from a prompt")
        super().__init__(title, "", self._summary, name, prompt, classes="large")

    def _draw_summary(self, width: int) -> list[Text]:
        recipe = self._recipe
        level = _level_name(recipe.level, recipe.base or self.study.lineup.arms[0].name)
        facts = recipe.llm.model, recipe.llm.host, level, _scope_name(recipe.scope)
        return paragraph(" · ".join(facts), width, self.palette.muted)

    def _change(self, **changes: Any) -> None:
        self._recipe = replace(self._recipe, **changes)
        self._summary.redraw()

    def action_level(self) -> None:
        lineup = self.study.lineup
        options: list[tuple[str, tuple[int | None, str]]] = [(t("All levels"), (None, ""))]
        options += [
            (_level_name(level, arm.name), (level, arm.name))
            for level in lineup.tree.levels
            for arm in lineup.arms
            if len(lineup.tree.levels) > 1
        ]
        dialog = Choose(t("Level"), options, current=(self._recipe.level, self._recipe.base))
        self.app.ask(dialog, lambda chosen: self._change(level=chosen[0], base=chosen[1]))

    def action_scope(self) -> None:
        options = [(_scope_name(scope), scope) for scope in SCOPES]
        dialog = Choose(t("Evidence"), options, current=self._recipe.scope)
        self.app.ask(dialog, lambda scope: self._change(scope=scope))

    def action_other_prompt(self) -> None:
        def take(prompt: str) -> None:
            self._prompt.text = printable(prompt)

        def from_file() -> None:
            self.app.ask(Ask(t("Path of a prompt file")), lambda at: take(read_prompt(Path(at))))

        prompts = [(t("The bundled prompt"), LABEL_PROMPT)] + [
            (t("The prompt of {arm}", arm=arm.name), arm.made["prompt"])
            for arm in self.study.arms()
            if arm.made.get("prompt")
        ]
        options = [(words, partial(take, prompt)) for words, prompt in prompts]
        self.app.offer(t("Prompts"), [(t("From a file"), from_file), *options])

    def on_input_submitted(self) -> None:
        self.app.run_command(self.action_submit)

    def action_submit(self) -> None:
        if not (prompt := self._prompt.text.strip()):
            raise UserError(t("The prompt is empty."))
        self.dismiss(replace(self._recipe, name=self._arm_name.value, prompt=prompt))


def start_relabel(app: LabelApp) -> None:
    def carry_out(recipe: Recipe) -> None:
        relabelling.remember_recipe(app.study, recipe)
        PaidRun(app, t("Relabelling"), report).begin(lambda study: plan_relabel(study, recipe))

    def report(result: Relabelled) -> None:
        app.notify("\n".join(relabel_lines(result)), timeout=12)

    ask_model(app, lambda llm: app.ask(RelabelDialog(last_recipe(app.study, llm)), carry_out))
