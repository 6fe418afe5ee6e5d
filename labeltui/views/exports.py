"""What a study can be exported as."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from labeltui.formats.files import write_atomically
from labeltui.formats.spreadsheet import csv_for_excel
from labeltui.study.core import Study
from labeltui.study.exporting import judgment_rows, label_rows, summary_table
from labeltui.study.fixing import FIXES_HEADER, fix_rows
from labeltui.text.catalogue import later
from labeltui.text.safe import json_text


def _jsonl(rows: Iterable[Mapping[str, Any]]) -> bytes:
    return "".join(json_text(row) + "\n" for row in rows).encode()


def _report(study: Study) -> bytes:
    from labeltui.views.report.content import report_html

    return report_html(study).encode()


def certificate(study: Study, *, as_json: bool = False) -> bytes:
    from labeltui.views.certificate import certificate_text

    return certificate_text(study, as_json=as_json).encode()


def _preferences(study: Study) -> bytes:
    from labeltui.study.ab import preference_rows

    return _jsonl(preference_rows(study))


class ExportKind(NamedTuple):
    about: str
    suffix: str
    make: Callable[[Study], bytes]


EXPORTS = {
    "report": ExportKind(later("Report for colleagues (HTML)"), ".html", _report),
    "summary": ExportKind(
        later("Scores for Excel (CSV)"), ".csv", lambda study: csv_for_excel(*summary_table(study))
    ),
    "fixes": ExportKind(
        later("Fixes (CSV)"), ".csv", lambda study: csv_for_excel(FIXES_HEADER, fix_rows(study))
    ),
    "certificate": ExportKind(later("Certificate of the contracts (Markdown)"), ".md", certificate),
    "judgments": ExportKind(
        later("Every verdict (JSONL)"), ".jsonl", lambda study: _jsonl(judgment_rows(study))
    ),
    "labels": ExportKind(
        later("Every label (JSONL)"), ".jsonl", lambda study: _jsonl(label_rows(study))
    ),
    "preferences": ExportKind(later("A/B answers (JSONL)"), ".jsonl", _preferences),
}


def export(study: Study, kind: str, *, as_json: bool = False, every_version: bool = False) -> bytes:
    if kind == "certificate":
        return certificate(study, as_json=as_json)
    if kind == "judgments":
        return _jsonl(judgment_rows(study, every_version=every_version))
    return EXPORTS[kind].make(study)


def export_to(
    study: Study, kind: str, path: Path, *, as_json: bool = False, every_version: bool = False
) -> None:
    as_json = as_json or path.suffix.lower() == ".json"
    write_atomically(path, export(study, kind, as_json=as_json, every_version=every_version))
