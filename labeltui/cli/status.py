"""`labeltui status` and `certify`."""

import click

from labeltui import views
from labeltui.cli.console import show, show_blocks, show_json, show_lines, tell, width
from labeltui.cli.options import flag, json_option, level_option, option, study_argument, subcommand
from labeltui.model.contract import RetestPolicy, Status
from labeltui.model.errors import UserError
from labeltui.study import certifying, comparing, core
from labeltui.text.catalogue import later, t


@subcommand(later("Show scores, comparisons, agreement and contracts."))
@study_argument
@json_option
@level_option
@option("--rater NAME", later("Only this reviewer or judge, or `consensus` for the judges' mean."))
@option(
    "--arm NAME", later("Compare only these arms. Repeat it, for up to 8."), "arms", multiple=True
)
@flag("--details", later("Show each criterion too."))
@flag("--classic", later("Use the classic interval, mean ± 1.96 sd/√n."))
@option(
    "--pair ARM ARM",
    later("Declare the one pair to test without a correction. The study keeps it."),
    nargs=2,
)
@flag("--no-pair", later("Take the declared pair back."))
def status(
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
    with core.open_study(study_name) as study, study.steady():
        shown = comparing.filter_by_names(
            study, level=level, rater=rater, arms=arms, classic=classic
        )
        if pair or no_pair:
            declared = comparing.arms_named(study, pair or ())
            comparing.declare_pair(study, [arm.id for arm in declared])
        certifying.run_due_tests(study)
        comparing.update_records(study)
        if as_json:
            show_json(views.status.status_data(study, shown))
        else:
            show_lines(views.status.status_lines(study, shown, width(), details=details))


@subcommand(later("Test the contracts now. Exits 1 if one has failed or lost its pass."))
@study_argument
@flag("--retest", later("Run a split round even if the new reviews only choose thresholds."))
@flag("--details", later("Also show the numbers behind each result."))
@flag(
    "--strict",
    later(
        "Exit with status 1 unless every contract is met: also if one is undecided or out of date."
    ),
)
@json_option
def certify(study_name: str, retest: bool, details: bool, strict: bool, as_json: bool) -> None:
    with core.open_study(study_name) as study:
        if study.is_copy or study.read_only:
            tell(t("A copy or a read-only study starts no test."))
        certifying.run_due_tests(study, RetestPolicy.RETEST if retest else RetestPolicy.NOW)
        comparing.update_records(study)
        results = views.contracts.contract_views(study)
        if as_json:
            show_json({"contracts": [result.as_json() for result in results]})
        elif not results:
            tell(t("This study has no contracts. Add some with `labeltui import STUDY FILE.yaml`."))
        for result in () if as_json else results:
            in_full = [*result.notes, *result.details] if details else ()
            show_blocks(in_full or views.contract_card.card_of(result).notes)
            show()
    found = {result.status for result in results}
    if found & {Status.VIOLATED, Status.INFEASIBLE} or (strict and found != {Status.MET}):
        raise click.exceptions.Exit(1)
