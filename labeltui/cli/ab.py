"""`labeltui ab`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from labeltui import views
from labeltui.cli.console import show, show_json, width
from labeltui.cli.judge_options import model_options, prompt_option, run_options
from labeltui.cli.options import json_option, level_option, option, study_argument, subcommand
from labeltui.cli.paid_work import confirm_and_run
from labeltui.model.errors import UserError
from labeltui.model.judge import ModelConfig
from labeltui.model.preference import Context
from labeltui.study import ab, calling
from labeltui.study.core import Study, open_study
from labeltui.text.catalogue import later, t
from labeltui.text.wrap import wrap


@subcommand(
    later("Show the A/B results. With --model, a judge first answers the same pairs."), "ab"
)
@study_argument
@json_option
@option(
    "--answers",
    later("Print these answers as JSON, instead of the results."),
    type=click.Choice(["reviewers", "judges", "stars"]),
)
@option("--judge NAME", later("Use the model and name of this judge."))
@model_options
@option("--name", later("What to call the judge. By default, its model."), default="")
@prompt_option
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
@run_options
def ab_test(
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
    run: calling.Run,
    yes: bool,
) -> None:
    if llm and judge:
        raise UserError(t("Give either --judge or --model."))
    if not (llm or judge) and (name or prompt_file or arms or context or level is not None):
        raise UserError(t("These options are for a judge."), t("Name one with --model."))
    with open_study(study_name) as study:
        if llm or judge:
            llm = llm or ab.model_of(study, str(judge))
            plan = ab.ab_plan_for(study, arms, level)
            plan = replace(plan, context=Context(context or plan.context))
            prompt = calling.read_prompt(prompt_file) if prompt_file else ""
            work = ab.plan_pairs(study, llm, plan, prompt, name or judge or "")
            confirm_and_run(study, work, run, yes=yes)
        _report(study, answers, as_json=as_json)
        run.raise_if_stopped()


def _report(study: Study, answers: str | None, *, as_json: bool) -> None:
    if answers == "stars":
        show_json(list(ab.rating_rows(study)))
    elif answers:
        show_json(list(ab.preference_rows(study, judges=answers == "judges")))
    elif as_json:
        show_json(views.ab_tests.ab_json(ab.ab_results(study)))
    else:
        statements = list(map(views.ab_tests.ab_statement, ab.ab_results(study))) or [
            t("No A/B answers yet. Give some on the A/B screen, or name a judge with --model.")
        ]
        show("\n\n".join("\n".join(wrap(statement, width())) for statement in statements))
