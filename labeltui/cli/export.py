"""`labeltui export`."""

import sys
from pathlib import Path
from typing import Any

import click

from labeltui.cli.console import put, tell
from labeltui.cli.judge_options import judge_options
from labeltui.cli.options import study_argument
from labeltui.model.paths import typed_path
from labeltui.text.catalogue import later, t
from labeltui.text.safe import printable

_KINDS = (
    "labels",
    "judgments",
    "summary",
    "report",
    "certificate",
    "preferences",
    "fixes",
    "requests",
)


@click.command(
    "export",
    help=later(
        "Write out labels, verdicts, scores, fixes or a report. `requests` writes the calls"
        " that a judge would make, as a batch file, and takes the options of `judge`."
    ),
)
@study_argument
@click.argument("kind", type=click.Choice(_KINDS))
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help=later("The file to write. Without it, the export goes to stdout."),
)
@click.option("--json", "as_json", is_flag=True, help=later("A certificate as JSON, not Markdown."))
@click.option(
    "--all-versions",
    is_flag=True,
    help=later("Judgments of earlier judge versions, experiments and retired judges too."),
)
@click.option("--level", type=int, metavar="N", help=later("Requests for this level only."))
@click.option("--force", is_flag=True, help=later("Requests for what has been answered, too."))
@judge_options
def command(
    study_name: str,
    kind: str,
    output: Path | None,
    as_json: bool,
    all_versions: bool,
    judges: dict[str, Any],
    level: int | None,
    force: bool,
) -> None:
    from labeltui.study.core import open_study
    from labeltui.views.exports import export, export_to

    if kind != "requests" and (judges or level is not None or force):
        raise click.UsageError(t("The options of a judge are only for `requests`."))
    if as_json and kind in ("summary", "report", "fixes"):
        tell(t("This export has no JSON form, so --json makes no difference."))
    output = typed_path(output) if output and str(output) != "-" else None
    with open_study(study_name) as study, study.steady():
        if kind == "requests":
            from labeltui.study.judging import write_requests

            tell(
                "\n".join(write_requests(study, judges, output or _print, level=level, force=force))
            )
        elif output:
            export_to(study, kind, output, as_json=as_json, every_version=all_versions)
            tell(t("Wrote {path}", path=output))
        else:
            _print(export(study, kind, as_json=as_json, every_version=all_versions))


def _print(data: bytes) -> None:
    """A pipe gets the file's exact bytes, a terminal only what is safe to show."""
    put(printable(data.decode()) if sys.stdout and sys.stdout.isatty() else data)
