"""`labeltui export`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

import click

from labeltui import views
from labeltui.cli import llm
from labeltui.cli.console import put, tell, tell_all
from labeltui.cli.coverage import all_option, improvement_for, labels_option
from labeltui.cli.options import current_reviewer, flag, option, study_argument, subcommand
from labeltui.model.paths import typed_path
from labeltui.model.rater import reviewer_named
from labeltui.study import certifying, core, filing, improving, judging, stakes
from labeltui.text.catalogue import later, t
from labeltui.text.safe import printable
from labeltui.views import exports


@subcommand(
    later(
        "Write out labels, verdicts, scores, fixes, changes or a report. `requests` writes the"
        " calls that a judge would make, as a batch file, and takes the options of `judge`."
    )
)
@study_argument
@click.argument("kind", type=click.Choice([*exports.EXPORTS, "requests"]))
@option(
    "--output",
    later("The file to write. Without it, the export goes to stdout."),
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
)
@flag("--json", later("A certificate as JSON, not Markdown."), "as_json")
@flag(
    "--all-versions",
    later("Judgments of earlier judge versions, experiments and retired judges too."),
)
@flag("--read", later("You will read it: count its verdicts as seen by you."))
@flag("--unread", later("It is for somebody else: ask nothing, and count nothing as seen."))
@option("--level N", later("Requests for this level only."), type=int)
@option(
    "--for",
    later("The command whose calls `requests` writes. By default `judge`."),
    "command",
    type=click.Choice(["judge", "coverage", "improve", "overview"]),
)
@option(
    "--arm NAME", later("The report as this arm's sign-off sheet, or requests for this arm only.")
)
@all_option
@labels_option
@flag("--force", later("Requests for what has been answered, too."))
@llm.judge_options
def export(
    study_name: str,
    kind: str,
    output: Path | None,
    as_json: bool,
    all_versions: bool,
    read: bool,
    unread: bool,
    options: judging.JudgeOptions,
    level: int | None,
    force: bool,
    command: str | None,
    arm: str | None,
    everything: bool,
    most: int | None,
) -> None:
    takes_arm = command == "overview" or kind == "report"
    if ((arm and not takes_arm) or everything or most) and command not in (
        "coverage",
        "improve",
    ):
        raise click.UsageError(t("--arm, --all and --labels go with --for coverage or improve."))
    if kind != "requests" and (options or level is not None or force or command):
        raise click.UsageError(t("The options of a judge are only for `requests`."))
    if read and unread:
        raise click.UsageError(t("Give either --read or --unread."))
    if as_json and kind in ("summary", "report", "fixes", "changes", "ratings"):
        tell(t("This export has no JSON form, so --json makes no difference."))
    output = typed_path(output) if output and str(output) != "-" else None
    with core.open_study(study_name) as study, study.steady():
        if kind == "requests":
            target = output or _print
            if command == "coverage":
                filers = filing.choose_filers(study, options)
                arms = filing.arms_to_measure(study, filter(None, [arm]), level)
                plan = filing.plan_filing(
                    study, filers, arms, level, everything=everything, force=force
                )
                tell_all(views.coverage.plan_warnings(plan))
                tell_all(
                    views.runs.written_lines(filing.write_errands(study, plan.errands, target))
                )
            elif command == "improve":
                improvement = improvement_for(study, options, arm, level, most)
                tell_all(views.proposals.request_lines(*improvement.write_requests(study, target)))
            elif command == "overview":
                base = improving.arm_to_improve(study, arm, None)
                judge = improving.OverviewJudge(filing.one_filer(study, options), base)
                tell_all(views.runs.written_lines(judge.write_requests(study, target)))
            else:
                written = judging.write_requests(study, options, target, level=level, force=force)
                tell_all(views.judges.request_lines(written))
            return
        if exports.EXPORTS[kind].shows_contracts:
            certifying.run_due_tests(study)
        reading = None if unread else _reading(study, kind, sure=read)
        choices: dict[str, Any] = {
            "as_json": as_json,
            "every_version": all_versions,
            "arm": arm or "",
        }
        if output:
            exports.export_to(study, kind, output, **choices)
            tell(t("Wrote {path}", path=output))
        else:
            _print(exports.export(study, kind, **choices))
        if reading:
            reading.record(study)


def _at_a_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def _reading(study: core.Study, kind: str, *, sure: bool) -> stakes.ExportReading | None:
    """What to record as seen: nothing, unless the user says so. A script is never asked."""
    reviewer = reviewer_named(" ".join(current_reviewer().split()))
    if not (sure or _at_a_terminal() or reviewer.id in study.all_raters()):
        return None
    reading = stakes.export_reading(study, reviewer, kind)
    if sure or not reading.costs:
        return reading if sure else None
    tell(exports.reading_warning())
    if _at_a_terminal():
        return reading if click.confirm(t("Will you read it now?"), err=True) else None
    tell(t("Nothing is counted as seen. If you read it, export it with --read."))
    return None


def _print(data: bytes) -> None:
    """Write exact bytes to a pipe, and only safe characters to a terminal."""
    put(printable(data.decode()) if sys.stdout and sys.stdout.isatty() else data)
