"""`labeltui relabel`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from labeltui import views
from labeltui.cli.console import show, show_json
from labeltui.cli.help import GroupedCommand
from labeltui.cli.judge_options import model_options, prompt_option, run_options
from labeltui.cli.options import flag, level_option, study_argument
from labeltui.cli.paid_work import confirm_and_run
from labeltui.evidence.scope import SCOPES
from labeltui.model.errors import UserError
from labeltui.model.judge import ModelConfig
from labeltui.study import calling, relabelling
from labeltui.study.core import open_study
from labeltui.text.catalogue import later, t


def _show_prompt(context: click.Context, _parameter: object, wanted: bool) -> None:
    if wanted:
        from labeltui.judges.labelling import LABEL_PROMPT

        show(LABEL_PROMPT)
        context.exit()


@click.command(
    "relabel", cls=GroupedCommand, help=later("Make a new arm with a prompt and a model.")
)
@study_argument
@model_options
@prompt_option
@click.option(
    "--show-prompt",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_prompt,
    help=later("Print the bundled instructions."),
)
@click.option(
    "--name", default="", metavar="ARM", help=later("What to call the arm. By default, its model.")
)
@level_option
@click.option(
    "--base",
    default="",
    metavar="ARM",
    help=later("The arm whose labels the other levels keep. By default, the first."),
)
@click.option(
    "--scope",
    type=click.Choice(SCOPES),
    default="all",
    help=later("Which arguments to show."),
)
@click.option("--count", type=click.IntRange(1), help=later("How many arguments a sample holds."))
@click.option("--seed", type=int, default=0, help=later("Seeds a random sample."))
@flag("--force", help=later("Ask again where there is an earlier answer."))
@click.option("--made", metavar="ARM", help=later("Print how this arm was made, as JSON."))
@run_options
def command(
    study_name: str,
    llm: ModelConfig | None,
    prompt_file: Path | None,
    made: str | None,
    run: calling.Run,
    yes: bool,
    **choices: Any,
) -> None:
    with open_study(study_name) as study:
        if made:
            show_json(dict(study.arm_named(made, retired=True).made))
            return
        if llm is None:
            raise UserError(t("No model is named."), t("Name one with --model."))
        recipe = relabelling.Recipe(llm=llm, **choices)
        if prompt_file:
            recipe = replace(recipe, prompt=calling.read_prompt(prompt_file))
        result = confirm_and_run(study, relabelling.plan_relabel(study, recipe), run, yes=yes)
        show("\n".join(views.runs.relabel_lines(result)))
