"""`labeltui certify`: test the contracts now."""

import click

from labeltui.cli.console import show, show_json, tell, width
from labeltui.cli.options import json_option, study_argument
from labeltui.text.catalogue import later, t


@click.command(help=later("Test the contracts now. Exits 1 if one is violated or infeasible."))
@study_argument
@click.option(
    "--retest",
    is_flag=True,
    help=later("Run a split round even if the new reviews only choose thresholds."),
)
@click.option("--details", is_flag=True, help=later("Also show thresholds, samples and looks."))
@json_option
def command(study_name: str, retest: bool, details: bool, as_json: bool) -> None:
    from labeltui.contracts.sample import RetestPolicy
    from labeltui.model.contract import Status
    from labeltui.study.certifying import contract_results
    from labeltui.study.core import open_study
    from labeltui.text.page import lay_out

    with open_study(study_name) as study:
        if study.is_copy or study.read_only:
            tell(t("A copy or a read-only study starts no test."))
        results = contract_results(study, RetestPolicy.RETEST if retest else RetestPolicy.NOW)
        if as_json:
            show_json({"contracts": [result.as_json() for result in results]})
        elif not results:
            tell(t("This study has no contracts. Add some with `labeltui import STUDY FILE.yaml`."))
        for result in () if as_json else results:
            for line in lay_out([*result.notes, *(result.details if details else ())], width()):
                show(line.text)
            show()
    if any(result.status in (Status.VIOLATED, Status.INFEASIBLE) for result in results):
        raise click.exceptions.Exit(1)
