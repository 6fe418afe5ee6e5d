"""`labeltui ab`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from labeltui.cli.console import show, show_json, width
from labeltui.cli.judge_options import (
    confirm_estimate,
    model_options,
    prompt_option,
    run_options,
    watching,
)
from labeltui.cli.options import json_option, level_option, study_argument
from labeltui.model.errors import UserError
from labeltui.model.judge import ModelConfig
from labeltui.model.preference import Context
from labeltui.study.calling import estimate_cost
from labeltui.text.catalogue import later, t

if TYPE_CHECKING:
    from labeltui.study.calling import Run
    from labeltui.study.core import Study


@click.command(
    "ab", help=later("Show the A/B results. With --model, a judge first answers the same pairs.")
)
@study_argument
@json_option
@click.option(
    "--answers",
    type=click.Choice(["reviewers", "judges", "stars"]),
    help=later("Print these answers as JSON, instead of the results."),
)
@click.option("--judge", metavar="NAME", help=later("Use the model and name of this judge."))
@model_options
@click.option("--name", default="", help=later("What to call the judge. By default, its model."))
@prompt_option
@click.option(
    "--arm",
    "arms",
    metavar="NAME",
    multiple=True,
    help=later("An arm for the judge to compare. Repeat it. By default, the arms under test."),
)
@click.option(
    "--context",
    type=click.Choice([context.value for context in Context]),
    help=later("What the judge is shown with a label. By default, what the A/B screen shows."),
)
@level_option
@run_options
def command(
    study_name: str,
    as_json: bool,
    answers: str | None,
    judge: str | None,
    llm: ModelConfig | None,
    name: str,
    prompt_file: Path | None,
    arms: tuple[str, ...],
    context: str | None,
    level: int | None,
    run: "Run",
    yes: bool,
) -> None:
    from labeltui.study.core import open_study

    if llm and judge:
        raise UserError(t("Give either --judge or --model."))
    if not (llm or judge) and (name or prompt_file or arms or context or level is not None):
        raise UserError(t("These options are for a judge."), t("Name one with --model."))
    with open_study(study_name) as study:
        if llm or judge:
            from labeltui.study.ab import ab_plan_for, model_of, pair_jobs
            from labeltui.study.calling import read_prompt, run_calls

            llm = llm or model_of(study, str(judge))
            plan = ab_plan_for(study, arms, level)
            plan = replace(plan, context=Context(context or plan.context))
            prompt = read_prompt(prompt_file) if prompt_file else ""
            jobs = pair_jobs(study, llm, plan, prompt, name or judge or "")
            confirm_estimate(estimate_cost(study, jobs), yes=yes)
            with watching(run):
                run_calls(study, jobs, run)
        _report(study, answers, as_json=as_json)
        run.raise_if_stopped()


def _report(study: "Study", answers: str | None, *, as_json: bool) -> None:
    from labeltui.study.ab import ab_results, preference_rows, rating_rows
    from labeltui.text.wrap import wrap

    if answers == "stars":
        show_json(list(rating_rows(study)))
    elif answers:
        show_json(list(preference_rows(study, judges=answers == "judges")))
    elif as_json:
        show_json([result.as_json() for result in ab_results(study)])
    else:
        statements = [result.statement for result in ab_results(study)] or [
            t("No A/B answers yet. Give some on the A/B screen, or name a judge with --model.")
        ]
        show("\n\n".join("\n".join(wrap(statement, width())) for statement in statements))
