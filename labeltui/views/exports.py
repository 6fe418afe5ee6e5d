"""What a study can be exported as."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from labeltui import views
from labeltui.formats.files import write_atomically
from labeltui.formats.spreadsheet import csv_for_excel
from labeltui.study import ab, core, exporting, fixing
from labeltui.text.catalogue import later, t
from labeltui.text.safe import json_text


class ExportKind(NamedTuple):
    about: str
    suffix: str
    make: Callable[[core.Study], bytes]
    shows_contracts: bool = False
    """Whether the caller should run the contracts' due tests first."""


def _jsonl(rows: Iterable[Mapping[str, Any]]) -> bytes:
    return "".join(json_text(row) + "\n" for row in rows).encode()


def _report(study: core.Study, arm: str = "") -> bytes:
    from labeltui.views.report.content import report_html

    return report_html(study, study.arm_named(arm) if arm else None).encode()


def _summary(study: core.Study) -> bytes:
    return csv_for_excel(*exporting.summary_table(study))


def _fixes(study: core.Study) -> bytes:
    return csv_for_excel(fixing.FIXES_HEADER, fixing.fix_rows(study))


def _changes(study: core.Study) -> bytes:
    return csv_for_excel(fixing.CHANGES_HEADER, fixing.change_rows(study))


def _ratings(study: core.Study) -> bytes:
    return csv_for_excel(exporting.SCORES_HEADER, exporting.score_rows(study))


def _certificate(study: core.Study, *, as_json: bool = False) -> bytes:
    return views.certificate.certificate_text(study, as_json=as_json).encode()


def _judgments(study: core.Study, *, every_version: bool = False) -> bytes:
    return _jsonl(exporting.judgment_rows(study, every_version=every_version))


EXPORTS = {
    "report": ExportKind(later("Report or sign-off sheet (HTML)"), ".html", _report, True),
    "summary": ExportKind(later("Scores for Excel (CSV)"), ".csv", _summary, True),
    "fixes": ExportKind(later("Fixes (CSV)"), ".csv", _fixes),
    "changes": ExportKind(
        later("Changes to arguments, clusters and the overview (CSV)"), ".csv", _changes
    ),
    "certificate": ExportKind(
        later("Certificate of the contracts (Markdown)"), ".md", _certificate, True
    ),
    "judgments": ExportKind(later("Every verdict (JSONL)"), ".jsonl", _judgments, True),
    "labels": ExportKind(
        later("Every label (JSONL)"), ".jsonl", lambda s: _jsonl(exporting.label_rows(s))
    ),
    "preferences": ExportKind(
        later("A/B answers (JSONL)"), ".jsonl", lambda s: _jsonl(ab.preference_rows(s))
    ),
    "filings": ExportKind(
        later("Where judges filed each argument (JSONL)"),
        ".jsonl",
        lambda s: _jsonl(exporting.filing_rows(s)),
    ),
    "spot-checks": ExportKind(
        later("Spot-check answers (JSONL)"),
        ".jsonl",
        lambda s: _jsonl(exporting.spot_check_rows(s)),
    ),
    "ratings": ExportKind(later("Scores and fit that were imported (CSV)"), ".csv", _ratings),
    "arguments": ExportKind(
        later("Every argument, with its ids (JSONL)"),
        ".jsonl",
        lambda s: _jsonl(exporting.argument_rows(s)),
    ),
}


def reading_warning() -> str:
    return t(
        "The file shows answers that you have not seen yet. A judge is tested against answers that"
        " you give first, so after reading it, your reviews of the rest could no longer test one."
    )


def export(
    study: core.Study,
    kind: str,
    *,
    as_json: bool = False,
    every_version: bool = False,
    arm: str = "",
) -> bytes:
    if kind == "report":
        return _report(study, arm)
    if kind == "certificate":
        return _certificate(study, as_json=as_json)
    if kind == "judgments":
        return _judgments(study, every_version=every_version)
    return EXPORTS[kind].make(study)


def export_to(
    study: core.Study, kind: str, path: Path, *, as_json: bool = False, **rest: Any
) -> None:
    as_json = as_json or path.suffix.lower() == ".json"
    write_atomically(path, export(study, kind, as_json=as_json, **rest))
