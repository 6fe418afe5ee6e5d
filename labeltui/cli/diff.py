"""`labeltui diff`: two runs compared, as a page or as a gate."""

from __future__ import annotations

from typing import Any

import click

from labeltui import views
from labeltui.cli import llm, options
from labeltui.cli.console import progress_bar, show, show_blocks, show_json, tell, tell_all
from labeltui.cli.coverage import all_option
from labeltui.cli.options import flag, option, subcommand
from labeltui.model.errors import UserError
from labeltui.study import calling, diffing, judging
from labeltui.text.catalogue import later, t


@subcommand(
    later(
        "Compare two runs of a pipeline, whatever their clusters, and say whether the new one is"
        " worse. Needs no study or key. With an LLM named, coverage is compared too."
    )
)
@click.argument("old", type=click.Path())
@click.argument("new", type=click.Path())
@flag("--fail-if-worse", later("Exit with status 1 if the new run is worse."))
@flag("--strict", later("The same, and also on a loss that may be luck."))
@option(
    "--tolerance SHARE",
    later("The loss that is let pass, as a share of the arguments. By default 0.02."),
    default=str(diffing.DEFAULT_TOLERANCE),
)
@options.json_option
@flag("--markdown", later("Print Markdown, for a pull request."))
@option("--level N", later("Only this level of the new run; the top one is 1."), type=int)
@option("--old-arm NAME", later("Which labels, where the old run has several sets."))
@option("--new-arm NAME", later("Which labels, where the new run has several sets."))
@option(
    "--study STUDY",
    later("Keep the LLM's answers here, and use those it has. OLD and NEW may be its arms."),
)
@option("--rubric NAME", later("A rubric or rubric file."))
@all_option
@llm.dry_run_option
@options.column_options
@llm.filing_options
@llm.run_options
def diff(
    old: str,
    new: str,
    fail_if_worse: bool,
    strict: bool,
    tolerance: str,
    as_json: bool,
    markdown: bool,
    dry_run: bool,
    options: judging.JudgeOptions,
    run: calling.Run,
    yes: bool,
    **given: Any,
) -> None:
    if as_json and markdown:
        raise UserError(t("Give either {first} or {second}.", first="--json", second="--markdown"))
    terms = diffing.DiffTerms(tolerance=diffing.tolerance_in(tolerance), judge=options, **given)
    with diffing.open_for_diff(terms) as study:
        with progress_bar() as progress:
            plan = diffing.plan_diff(study, old, new, terms, progress)
        tell_all(views.diff.plan_notes(plan))
        if study and plan.filing:
            work, warnings = plan.filing.work(study), views.coverage.plan_warnings(plan.filing)
            if dry_run:
                llm.show_estimate(work.estimate, as_json, warnings)
                return
            llm.confirm_and_run(study, work, run, *warnings, yes=yes)
            run.raise_if_stopped()
        elif dry_run:
            raise UserError(t("These options are for a judge."), t("Name one with --model."))
        found = plan.compare()
        if as_json:
            show_json(views.diff_json.diff_data(found) | run.as_json())
        elif markdown:
            show(views.diff_page.diff_markdown(found).rstrip())
        else:
            show_blocks(views.diff_page.diff_blocks(found))
    losses = found.trending(diffing.Trend.WORSE) + (found.doubts if strict else [])
    if (fail_if_worse or strict) and losses:
        # The result may have gone to a file, and a CI log should say why the job failed.
        for measure in losses if as_json or markdown else ():
            tell(views.diff.reason(found, measure))
        raise click.exceptions.Exit(1)
