"""`labeltui relabel`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from labeltui import views
from labeltui.cli import judge_options
from labeltui.cli.console import show, show_json, show_lines
from labeltui.cli.options import flag, gathered, level_option, option, study_argument, subcommand
from labeltui.cli.paid_work import confirm_and_run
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


@subcommand(later("Make a new arm with a prompt and a model."))
@study_argument
@judge_options.model_options
@judge_options.prompt_option
@flag(
    "--show-prompt",
    later("Print the bundled instructions."),
    is_eager=True,
    expose_value=False,
    callback=_show_prompt,
)
@gathered(
    "choices",
    dict,
    option("--name ARM", later("What to call the arm. By default, its model.")),
    level_option,
    option(
        "--base ARM", later("The arm whose labels the other levels keep. By default, the first.")
    ),
    judge_options.scope_option,
    judge_options.count_option,
    option("--seed", later("Seeds a random sample."), type=int),
    flag("--force", later("Ask again where there is an earlier answer.")),
)
@option("--made ARM", later("Print how this arm was made, as JSON."))
@judge_options.run_options
def relabel(
    study_name: str,
    llm: ModelConfig | None,
    prompt_file: Path | None,
    made: str | None,
    run: calling.Run,
    yes: bool,
    choices: dict[str, Any],
) -> None:
    with open_study(study_name) as study:
        if made:
            show_json(dict(study.arm_named(made, retired=True).made))
            return
        if llm is None:
            raise UserError(t("No model is named."), t("Name one with --model."))
        prompt = calling.read_prompt(prompt_file) if prompt_file else ""
        recipe = relabelling.Recipe(llm=llm, prompt=prompt, **choices)
        result = confirm_and_run(study, relabelling.plan_relabel(study, recipe), run, yes=yes)
        show_lines(views.runs.relabel_lines(result))
