"""`labeltui export`."""

import sys
from pathlib import Path

import click

from labeltui.cli.console import tell
from labeltui.cli.options import study_argument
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


@click.command("export", help=later("Write out labels, verdicts, scores, fixes or a report."))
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
def command(
    study_name: str, kind: str, output: Path | None, as_json: bool, all_versions: bool
) -> None:
    from labeltui.study.export import export, export_to
    from labeltui.study.places import open_study

    with open_study(study_name) as study:
        if output and str(output) != "-":
            export_to(study, kind, output, as_json=as_json, every_version=all_versions)
            tell(t("Wrote {path}", path=output))
        else:
            _print(export(study, kind, as_json=as_json, every_version=all_versions))


def _print(data: bytes) -> None:
    """A pipe gets the file's exact bytes, a terminal only what is safe to show."""
    to_terminal = sys.stdout.isatty()
    click.echo(printable(data.decode()) if to_terminal else data, nl=False)
