"""`labeltui certify`: test the contracts now."""

import click

from labeltui import views
from labeltui.cli.console import show, show_blocks, show_json, tell
from labeltui.cli.options import flag, json_option, study_argument
from labeltui.model.contract import RetestPolicy, Status
from labeltui.study import certifying
from labeltui.study.core import open_study
from labeltui.text.catalogue import later, t


@click.command(help=later("Test the contracts now. Exits 1 if one is violated or infeasible."))
@study_argument
@flag("--retest", help=later("Run a split round even if the new reviews only choose thresholds."))
@flag("--details", help=later("Also show thresholds, samples and looks."))
@json_option
def command(study_name: str, retest: bool, details: bool, as_json: bool) -> None:
    with open_study(study_name) as study:
        if study.is_copy or study.read_only:
            tell(t("A copy or a read-only study starts no test."))
        certifying.run_due_tests(study, RetestPolicy.RETEST if retest else RetestPolicy.NOW)
        results = views.contracts.contract_views(study)
        if as_json:
            show_json({"contracts": [result.as_json() for result in results]})
        elif not results:
            tell(t("This study has no contracts. Add some with `labeltui import STUDY FILE.yaml`."))
        for result in () if as_json else results:
            show_blocks([*result.notes, *(result.details if details else ())])
            show()
    if any(result.status in (Status.VIOLATED, Status.INFEASIBLE) for result in results):
        raise click.exceptions.Exit(1)
