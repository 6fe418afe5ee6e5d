"""Labels and judgments as rows, for other programs and for Excel."""

from collections.abc import Iterator, Mapping
from typing import Any

from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.model.rubric import Criterion
from labeltui.model.tree import Origin
from labeltui.model.verdict import Judgment
from labeltui.study.certifying import VerdictStates
from labeltui.study.core import Study

_LABEL_KEYS = ("arm", "cluster_id", "level", "size", "label", "description")
_RATER_KEYS = ("rater", "rater_kind", "rubric_version")
_SCORE_KEYS = ("score", "max_score", "score_rate", "fatal_flags", "partial")
_SUMMARY_KEYS = (*_LABEL_KEYS, *_RATER_KEYS, *_SCORE_KEYS, "blind", "state", "comment")


def judgment_rows(study: Study, *, every_version: bool = False) -> Iterator[dict[str, Any]]:
    """One row for each arm's label and each rater, under every rubric that they used.

    Arms with an identical label each get a row, since its verdicts count for all of them.
    """
    states = VerdictStates(study)
    comments = {(c.reviewer, c.subject, c.wording): c.text for c in study.store.comments.find()}
    entries = [
        entry
        for lineup in study.lineups()
        for subject in lineup.subjects.values()
        for entry in lineup.entries(subject)
    ]
    raters = study.all_raters().values() if every_version else study.raters()
    for rubric in study.rubrics().values():
        for rater in raters:
            sheet = study.sheet(rater, rubric)
            rationales = study.store.verdicts.rationales(rater.id, rubric.version)
            tested = rater.is_human or rubric == study.rubric
            for entry in entries:
                if (judgment := sheet.judgment(entry)).marks:
                    yield {
                        "rubric_version": rubric.version,
                        **_about(entry, rater),
                        **_scores(judgment, rationales),
                        "state": states.of(rater, entry) if tested else "unaccepted",
                        "comment": comments.get((rater.id, entry.subject.key, entry.wording), ""),
                    }


def _about(entry: Entry, rater: Rater) -> dict[str, Any]:
    return {
        "arm": entry.arm.name,
        "cluster_id": entry.cluster_id,
        "level": entry.subject.level,
        "size": None if entry.subject.is_set else entry.size,
        "label": entry.label.text,
        "description": entry.label.description,
        "rater": rater.name,
        "rater_kind": rater.kind,
        "rater_version": None if rater.is_human else rater.id,
    }


def _scores(judgment: Judgment, rationales: Mapping[str, str]) -> dict[str, Any]:
    def result(criterion: Criterion) -> dict[str, Any]:
        mark = judgment.marks.get(criterion.id)
        return {
            "id": criterion.id,
            "axis": criterion.axis,
            "points": criterion.points,
            "criteria_met": judgment.met(criterion),
            "signed_score": judgment.signed_score(criterion),
            "rationale": rationales.get(mark.id, "") if mark else "",
            "answer": mark and mark.answer,
            "rating": mark and mark.score,
            "confidence": mark and mark.confidence,
        }

    return {
        "score": round(judgment.score, 9),
        "max_score": judgment.max_score,
        "score_rate": judgment.score_rate,
        "fatal_flags": judgment.fatal_flags,
        "partial": judgment.partial,
        "blind": all(mark.blind for mark in judgment.marks.values()),
        "criteria_results": list(map(result, judgment.criteria)),
    }


def summary_table(study: Study) -> tuple[list[str], list[list[Any]]]:
    """The header and rows: a column for each criterion says fine, failing, unsure, or the score."""
    rows = list(judgment_rows(study))
    criteria = dict.fromkeys(result["id"] for row in rows for result in row["criteria_results"])
    table = []
    for row in rows:
        answers = {
            result["id"]: result["answer"] if result["rating"] is None else result["rating"]
            for result in row["criteria_results"]
        }
        row["fatal_flags"] = " ".join(row["fatal_flags"])
        table.append([*(row[key] for key in _SUMMARY_KEYS), *map(answers.get, criteria)])
    return [*_SUMMARY_KEYS, *criteria], table


def label_rows(study: Study) -> Iterator[dict[str, Any]]:
    for arm in study.arms():
        corrected = study.corrected(arm) if arm.origin is Origin.FIXES else None
        for cluster in study.tree_of(arm).clusters:
            label = arm.labels[cluster.key]
            label = corrected.for_readers(cluster.key, label) if corrected else label
            yield {
                "arm": arm.name,
                "cluster_id": arm.cluster_ids[cluster.key],
                "level": cluster.level,
                "parent": cluster.parent and arm.cluster_ids[cluster.parent],
                "size": arm.size_of(cluster),
                "label": label.text,
                "description": label.description,
            }
