"""`labeltui status`."""

import click

from labeltui.cli.console import show, show_json, width
from labeltui.cli.options import json_option, level_option, study_argument
from labeltui.model.errors import UserError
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
@click.option("--details", is_flag=True, help=later("Show each criterion too."))
@click.option("--classic", is_flag=True, help=later("Use the classic interval, mean ± 1.96 sd/√n."))
@click.option(
    "--pair",
    nargs=2,
    metavar="ARM ARM",
    help=later("Declare the one pair to test without a correction. The study keeps it."),
)
@click.option("--no-pair", is_flag=True, help=later("Take the declared pair back."))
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
    from labeltui.study.comparing import arms_named, declare_pair, filter_by_names
    from labeltui.study.core import open_study

    if pair and no_pair:
        raise UserError(t("Give either --pair or --no-pair."))
    with open_study(study_name) as study, study.steady():
        view = filter_by_names(study, level=level, rater=rater, arms=arms, classic=classic)
        if pair or no_pair:
            declare_pair(study, [arm.id for arm in arms_named(study, pair or ())])
        from labeltui.views.status import status_data, status_lines

        if as_json:
            show_json(status_data(study, view))
        else:
            show("\n".join(status_lines(study, view, width(), details=details)))
