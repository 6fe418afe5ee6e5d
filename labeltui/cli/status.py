"""`labeltui status`."""

import click

from labeltui import views
from labeltui.cli.console import show, show_json, width
from labeltui.cli.options import flag, json_option, level_option, study_argument
from labeltui.model.errors import UserError
from labeltui.study import certifying, comparing
from labeltui.study.core import open_study
from labeltui.text.catalogue import later, t


@click.command("status", help=later("Show scores, comparisons, agreement and contracts."))
@study_argument
@json_option
@level_option
@click.option(
    "--rater", metavar="NAME", help=later("Only this rater, or `consensus` for the judges' mean.")
)
@click.option(
    "--arm",
    "arms",
    metavar="NAME",
    multiple=True,
    help=later("Compare only these arms. Repeat it, for up to 8."),
)
@flag("--details", help=later("Show each criterion too."))
@flag("--classic", help=later("Use the classic interval, mean ± 1.96 sd/√n."))
@click.option(
    "--pair",
    nargs=2,
    metavar="ARM ARM",
    help=later("Declare the one pair to test without a correction. The study keeps it."),
)
@flag("--no-pair", help=later("Take the declared pair back."))
def command(
    study_name: str,
    as_json: bool,
    level: int | None,
    rater: str | None,
    arms: tuple[str, ...],
    details: bool,
    classic: bool,
    pair: tuple[str, str] | None,
    no_pair: bool,
) -> None:
    if pair and no_pair:
        raise UserError(t("Give either --pair or --no-pair."))
    with open_study(study_name) as study, study.steady():
        view = comparing.filter_by_names(
            study, level=level, rater=rater, arms=arms, classic=classic
        )
        if pair or no_pair:
            comparing.declare_pair(
                study, [arm.id for arm in comparing.arms_named(study, pair or ())]
            )
        certifying.run_due_tests(study)
        if as_json:
            show_json(views.status.status_data(study, view))
        else:
            show("\n".join(views.status.status_lines(study, view, width(), details=details)))
