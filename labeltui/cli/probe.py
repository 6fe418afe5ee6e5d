"""`labeltui probe`."""

from __future__ import annotations

import click

from labeltui import views
from labeltui.cli.console import show, show_blocks, show_json
from labeltui.cli.help import GroupedCommand
from labeltui.cli.judge_options import judge_options, run_options
from labeltui.cli.options import json_option, level_option, study_argument
from labeltui.cli.paid_work import confirm_and_run, dry_run_option, show_estimate
from labeltui.study import calling, judging
from labeltui.study.core import open_study
from labeltui.text.catalogue import later


@click.command(
    "probe",
    cls=GroupedCommand,
    help=later("Test a judge on faults planted in copies of your labels."),
)
@study_argument
@judge_options
@click.option("--arm", metavar="NAME", help=later("Whose labels to break. By default the first."))
@level_option
@click.option(
    "--clusters",
    type=click.IntRange(1),
    metavar="N",
    help=later("How many clusters to use. By default 12, or all for the built-in judge."),
)
@run_options
@dry_run_option
@json_option
def command(
    study_name: str,
    options: judging.JudgeOptions,
    arm: str | None,
    level: int | None,
    clusters: int | None,
    run: calling.Run,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    # The seed draws the faults too, so it has a meaning for the built-in judge as well.
    seed = options.pop("seed", 0)
    with open_study(study_name) as study:
        judges = judging.choose_judges(study, options)
        chosen = study.arm_named(arm) if arm else None
        work = judging.plan_probe(study, judges, chosen, level, clusters, seed)
        if dry_run:
            show_estimate(work, as_json=as_json)
            return
        results = confirm_and_run(study, work, run, yes=yes)
    if as_json and results:
        data = [r.as_json() | {"statement": views.experiments.probe_statement(r)} for r in results]
        show_json(data if len(judges) > 1 else data[0])
    for number, result in enumerate([] if as_json else results):
        if number:
            show()
        show_blocks(views.experiments.probe_blocks(result))
    run.raise_if_stopped()
