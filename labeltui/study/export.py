"""What a study can be exported as."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from labeltui.formats.files import write_atomically
from labeltui.formats.spreadsheet import csv_for_excel
from labeltui.study.fixing.fixes import FIXES_HEADER, fix_rows
from labeltui.study.judgments import judgment_rows, summary_table
from labeltui.study.study import Study
from labeltui.text.catalogue import later
from labeltui.text.safe import json_text


def label_rows(study: Study) -> Iterator[dict[str, Any]]:
    for arm in study.arms():
        for cluster in study.tree(arm.tree).clusters:
            label = arm.labels[cluster.key]
            yield {
                "arm": arm.name,
                "cluster_id": arm.cluster_ids[cluster.key],
                "level": cluster.level,
                "parent": cluster.parent and arm.cluster_ids[cluster.parent],
                "size": arm.size_of(cluster),
                "label": label.text,
                "description": label.description,
            }


def _jsonl(rows: Iterable[Mapping[str, Any]]) -> bytes:
    return "".join(json_text(row) + "\n" for row in rows).encode()


def _report(study: Study) -> bytes:
    from labeltui.study.report import report_html

    return report_html(study).encode()


def certificate(study: Study, *, as_json: bool = False) -> bytes:
    from labeltui.study.certifying.certificate import certificate_text

    return certificate_text(study, as_json=as_json).encode()


def _preferences(study: Study) -> bytes:
    from labeltui.study.ab.results import preference_rows

    return _jsonl(preference_rows(study))


class Kind(NamedTuple):
    about: str
    suffix: str
    make: Callable[[Study], bytes]


KINDS = {
    "report": Kind(later("Report for colleagues (HTML)"), ".html", _report),
    "summary": Kind(
        later("Scores for Excel (CSV)"), ".csv", lambda study: csv_for_excel(*summary_table(study))
    ),
    "fixes": Kind(
        later("Fixes (CSV)"), ".csv", lambda study: csv_for_excel(FIXES_HEADER, fix_rows(study))
    ),
    "certificate": Kind(later("Certificate of the contracts (Markdown)"), ".md", certificate),
    "judgments": Kind(
        later("Every verdict (JSONL)"), ".jsonl", lambda study: _jsonl(judgment_rows(study))
    ),
    "labels": Kind(later("Every label (JSONL)"), ".jsonl", lambda study: _jsonl(label_rows(study))),
    "preferences": Kind(later("A/B answers (JSONL)"), ".jsonl", _preferences),
}


def export(study: Study, kind: str, *, as_json: bool = False, every_version: bool = False) -> bytes:
    if kind == "certificate":
        return certificate(study, as_json=as_json)
    if kind == "judgments":
        return _jsonl(judgment_rows(study, every_version=every_version))
    return KINDS[kind].make(study)


def export_to(
    study: Study, kind: str, path: Path, *, as_json: bool = False, every_version: bool = False
) -> None:
    as_json = as_json or path.suffix.lower() == ".json"
    write_atomically(path, export(study, kind, as_json=as_json, every_version=every_version))
