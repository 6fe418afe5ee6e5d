"""`labeltui coverage` and `improve`: how many arguments the labels speak for, and raising that."""

from __future__ import annotations

from typing import Any

import click

from labeltui import views
from labeltui.cli import llm, options
from labeltui.cli.console import show_blocks, show_json, tell
from labeltui.cli.judge_arguments import JudgeArguments
from labeltui.cli.options import combined, flag, option, subcommand
from labeltui.model.errors import UserError
from labeltui.study import comparing, core, filing, improving, judging
from labeltui.text.catalogue import later, t, tn

_asking = combined(
    options.level_option,
    llm.dry_run_option,
    options.json_option,
    llm.filing_options,
    llm.run_options,
)
all_option = flag(
    "--all", later("File every argument, even of a large study or after a fix."), "everything"
)
labels_option = option(
    "--labels N",
    later("How many labels to improve at most. By default 10."),
    "most",
    type=click.IntRange(1),
)


@subcommand(
    later(
        "Measure how many arguments the labels speak for. An LLM files each one under a"
        " label, not knowing its cluster. With no judge named, shows the last result."
    ),
    "coverage",
)
@options.study_argument
@option("--arm NAME", later("Only this arm. Repeat it for more."), "arms", multiple=True)
@all_option
@flag("--force", later("Ask again what has been answered before."))
@_asking
def measure(arms: tuple[str, ...], everything: bool, force: bool, **values: Any) -> None:
    args = JudgeArguments(**values)
    with args.open_study() as study:
        chosen = filing.arms_to_measure(study, arms, args.level)
        judges = filing.named_from_files(study, args.options)
        if args.options and not judges:
            filers = filing.choose_filers(study, args.options)
            plan = filing.plan_filing(
                study, filers, chosen, args.level, everything=everything, force=force
            )
            work, warnings = plan.work(study), list(views.coverage.plan_warnings(plan))
            if args.dry_run:
                llm.show_estimate(work.estimate, args.as_json, warnings)
                return
            llm.confirm_and_run(study, work, args.run, *warnings, yes=args.yes)
            judges = [filer.rater for filer in filers]
        elif force or args.dry_run:
            raise UserError(t("These options are for a judge."), t("Name one with --model."))
        report = comparing.coverage_report(study, chosen, args.level, judges)
        if args.as_json:
            show_json(views.coverage_json.coverage_data(report) | args.run.as_json())
        elif report.measured or args.run.complete:
            show_blocks(views.coverage_page.coverage_blocks(report))
    args.run.raise_if_stopped()


@subcommand(
    later(
        "Have an LLM propose better labels. It takes those that miss the most arguments,"
        " and each proposal is tested on arguments that it did not see. With no judge named,"
        " shows the proposals that wait for your decision."
    )
)
@options.study_argument
@option("--arm NAME", later("Whose labels to improve. By default the first."))
@labels_option
@flag("--accept", later("Accept the proposals that were measured to be better."))
@_asking
def improve(arm: str | None, most: int | None, accept: bool, **values: Any) -> None:
    args = JudgeArguments(**values)
    with args.open_study() as study:
        base, name = improving.arm_to_improve(study, arm, args.level), None
        if args.options:
            improvement = improvement_for(study, args.options, arm, args.level, most)
            work, name = improvement.work(study), improvement.filer.name
            if args.dry_run:
                llm.show_estimate(work.estimate, args.as_json)
                return
            llm.confirm_and_run(study, work, args.run, yes=args.yes)
        elif most or args.dry_run:
            raise UserError(t("These options are for a judge."), t("Name one with --model."))
        offers = improving.open_proposals(study, base, args.level)
        offers, accepted = [each for each in offers if name in (None, each.filer.name)], []
        if accept and args.run.complete:
            reviewer = core.sign_in(study, options.current_reviewer())
            accepted = improving.accept_gains(study, reviewer, offers)
        if args.as_json:
            show_json(views.proposals.proposals_data(offers, accepted) | args.run.as_json())
        elif offers or args.run.complete:
            show_blocks(views.proposals.proposal_blocks(offers, accepted))
            tell(_next_step(len(offers), len(accepted), asked=name is not None))
    args.run.raise_if_stopped()


def improvement_for(
    study: core.Study,
    given: judging.JudgeOptions,
    arm: str | None,
    level: int | None,
    most: int | None,
) -> improving.Improvement:
    filer, base = filing.one_filer(study, given), improving.arm_to_improve(study, arm, level)
    return improving.Improvement(filer, base, level, most or improving.MOST_LABELS)


def _next_step(offers: int, accepted: int, *, asked: bool) -> str:
    if accepted:
        return tn(
            "{n} is now a fix. `labeltui apply` writes it back.",
            "{n} are now fixes. `labeltui apply` writes them back.",
            accepted,
        )
    if offers:
        return t(
            "Decide on each on the app's Labels screen, or take the better ones with --accept."
        )
    if asked:
        return t("Every label speaks for nearly all of its arguments, or has had a proposal.")
    return t("Name a model with --model to get some.")
