"""`labeltui overview`: a report's overview text, checked, drafted or replaced."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from labeltui import views
from labeltui.cli import llm, options
from labeltui.cli.console import show, show_blocks, show_json, tell
from labeltui.cli.judge_arguments import JudgeArguments
from labeltui.cli.options import flag, option, subcommand
from labeltui.model.errors import UserError
from labeltui.model.paths import typed_path
from labeltui.study import core, filing, fixing, improving
from labeltui.text.catalogue import later, t


@subcommand(
    later(
        "Show a report's overview text, with the sentences that repeat an old label. With a judge"
        " named, an LLM checks each sentence against the clusters."
    )
)
@options.study_argument
@option("--arm NAME", later("Whose overview. By default the first."))
@flag("--draft", later("Have the LLM write a new overview from the fixed labels, and print it."))
@flag("--accept", later("Take the draft as the overview."))
@option(
    "--set FILE",
    later("Take the text of this file as the overview."),
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
)
@llm.dry_run_option
@options.json_option
@llm.endpoint_options
@llm.run_options
def overview(arm: str | None, draft: bool, accept: bool, file: Path | None, **values: Any) -> None:
    args, drafted = JudgeArguments(**values), None
    if (draft or args.dry_run) and not args.options:
        raise UserError(t("These options are for a judge."), t("Name one with --model."))
    if (accept and not draft) or (file and (draft or args.dry_run)):
        raise click.UsageError(t("--accept goes with --draft, and --set with neither."))
    with args.open_study() as study:
        base = improving.arm_to_improve(study, arm, None)

        def take(text: str) -> None:
            reviewer = core.sign_in(study, options.current_reviewer())
            fixing.set_overview(fixing.Corrector(study, reviewer, base), text)
            tell(t("The overview is saved. `labeltui apply` writes it back."))

        if file:
            from labeltui.formats.decoding import read_text

            take(read_text(typed_path(file)))
        if args.options:
            judge = improving.OverviewJudge(filing.one_filer(study, args.options), base)
            work: Any = judge.draft(study) if draft else judge.check(study)
            if args.dry_run:
                llm.show_estimate(work.estimate, args.as_json)
                return
            drafted = llm.confirm_and_run(study, work, args.run, yes=args.yes)
        if drafted and accept:
            take(drafted)
        now = fixing.overview_of(study, base)
        _show(now, fixing.check_overview(study, base, now.text), drafted, args)


def _show(
    now: fixing.Overview, check: fixing.OverviewCheck, drafted: str | None, args: JudgeArguments
) -> None:
    if args.as_json:
        show_json(views.overview.overview_data(now, check) | {"draft": drafted})
    elif drafted:
        show(drafted)
    elif now.text:
        show_blocks(views.overview.overview_blocks(now.text, check))
    else:
        tell(t("This report has no overview. If its source has one, import that again."))
