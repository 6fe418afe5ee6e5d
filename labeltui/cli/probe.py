"""`labeltui probe`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from labeltui.cli.console import show, show_json
from labeltui.cli.judge_options import confirm_estimate, judge_options, run_options, watching
from labeltui.cli.judge_views import show_blocks, show_estimate
from labeltui.cli.options import json_option, level_option, study_argument
from labeltui.text.catalogue import later

if TYPE_CHECKING:
    from labeltui.study.calling import Run


@click.command("probe", help=later("Test a judge on faults planted in copies of your labels."))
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
@click.option("--dry-run", is_flag=True, help=later("Show the estimate and stop."))
@json_option
def command(
    study_name: str,
    judges: Mapping[str, Any],
    arm: str | None,
    level: int | None,
    clusters: int | None,
    run: "Run",
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    from labeltui.study.core import open_study
    from labeltui.study.judging import choose_judges, plan_probe, run_probe

    # The seed draws the faults too, so it has a meaning for the built-in judge as well.
    seeded = judges.get("seed", 0)
    options = {name: value for name, value in judges.items() if name != "seed"}
    with open_study(study_name) as study:
        panel = choose_judges(study, options)
        chosen = study.arm_named(arm) if arm else None
        probe = plan_probe(study, panel, chosen, level, clusters, seeded)
        if dry_run:
            show_estimate(probe.estimate, (), as_json=as_json)
            return
        if panel.configs:
            confirm_estimate(probe.estimate, yes=yes)
        with watching(run):
            results = run_probe(study, probe, run)
    if as_json and results:
        data = [result.as_json() for result in results]
        show_json(data if len(panel.names) > 1 else data[0])
    for number, result in enumerate([] if as_json else results):
        if number:
            show()
        show_blocks(result.blocks())
    run.raise_if_stopped()
