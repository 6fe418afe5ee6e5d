"""`labeltui relabel` and `ab`: making an arm with an LLM, and comparing arms in pairs."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from labeltui import views
from labeltui.cli import llm, options
from labeltui.cli.console import show, show_blocks, show_json, show_lines
from labeltui.cli.options import flag, level_option, option, study_argument, subcommand
from labeltui.model.errors import UserError
from labeltui.model.judge import ModelConfig
from labeltui.model.preference import Context
from labeltui.study import ab, calling, core, relabelling
from labeltui.text.catalogue import later, t


def _show_prompt(context: click.Context, _parameter: object, wanted: bool) -> None:
    if wanted:
        from labeltui.judges.labelling import LABEL_PROMPT

        show(LABEL_PROMPT)
        context.exit()


@subcommand(later("Make a new arm with a prompt and a model."))
@study_argument
@llm.model_options
@llm.prompt_option
@flag(
    "--show-prompt",
    later("Print the bundled instructions."),
    is_eager=True,
    expose_value=False,
    callback=_show_prompt,
)
@options.gathered(
    "choices",
    dict,
    option("--name ARM", later("What to call the arm. By default, its model.")),
    level_option,
    option(
        "--base ARM", later("The arm whose labels the other levels keep. By default, the first.")
    ),
    llm.scope_option,
    llm.count_option,
    option("--seed", later("A number that decides which arguments are sampled."), type=int),
    flag("--force", later("Ask again where there is an earlier answer.")),
)
@option("--made ARM", later("Print how this arm was made, as JSON."))
@llm.run_options
def relabel(
    study_name: str,
    model: ModelConfig | None,
    prompt_file: Path | None,
    made: str | None,
    run: calling.Run,
    yes: bool,
    choices: dict[str, Any],
) -> None:
    with core.open_study(study_name) as study:
        if made:
            show_json(dict(study.arm_named(made, retired=True).made))
            return
        if model is None:
            raise UserError(t("No model is named."), t("Name one with --model."))
        prompt = calling.read_prompt(prompt_file) if prompt_file else ""
        recipe = relabelling.Recipe(llm=model, prompt=prompt, **choices)
        result = llm.confirm_and_run(study, relabelling.plan_relabel(study, recipe), run, yes=yes)
        show_lines(views.runs.relabel_lines(result))


@subcommand(
    later("Show the A/B results. With --model, a judge first answers the same pairs."), "ab"
)
@study_argument
@options.json_option
@option(
    "--answers",
    later("Print these answers as JSON, instead of the results."),
    type=click.Choice(["reviewers", "judges", "stars"]),
)
@option("--judge NAME", later("Use the model and name of this judge."))
@llm.model_options
@option("--name", later("What to call the judge. By default, its model."), default="")
@llm.prompt_option
@option(
    "--arm NAME",
    later("An arm for the judge to compare. Repeat it. By default, the arms under test."),
    "arms",
    multiple=True,
)
@option(
    "--context",
    later("What the judge is shown with a label. By default, what the A/B screen shows."),
    type=click.Choice([*map(str, Context)]),
)
@level_option
@llm.run_options
def ab_test(
    study_name: str,
    as_json: bool,
    answers: str | None,
    judge: str | None,
    model: ModelConfig | None,
    name: str,
    prompt_file: Path | None,
    arms: tuple[str, ...],
    context: str | None,
    level: int | None,
    run: calling.Run,
    yes: bool,
) -> None:
    if model and judge:
        raise UserError(t("Give either --judge or --model."))
    if not (model or judge) and (name or prompt_file or arms or context or level is not None):
        raise UserError(t("These options are for a judge."), t("Name one with --model."))
    with core.open_study(study_name) as study:
        if model or judge:
            model = model or ab.model_of(study, str(judge))
            plan = ab.ab_plan_for(study, arms, level)
            plan = replace(plan, context=Context(context or plan.context))
            prompt = calling.read_prompt(prompt_file) if prompt_file else ""
            work = ab.plan_pairs(study, model, plan, prompt, name or judge or "")
            llm.confirm_and_run(study, work, run, yes=yes)
        _report(study, answers, as_json=as_json)
        run.raise_if_stopped()


def _report(study: core.Study, answers: str | None, *, as_json: bool) -> None:
    if answers == "stars":
        show_json(list(ab.rating_rows(study)))
    elif answers:
        show_json(list(ab.preference_rows(study, judges=answers == "judges")))
    elif as_json:
        show_json(views.ab_tests.ab_json(ab.ab_results(study)))
    elif results := ab.ab_results(study):
        show_blocks(views.ab_tests.ab_page(results, details=True))
    else:
        show(t("No A/B answers yet. Give some on the A/B screen, or name a judge with --model."))
