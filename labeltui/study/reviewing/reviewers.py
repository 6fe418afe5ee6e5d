"""Who is reviewing, and how far each reviewer has come."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import median
from typing import NamedTuple

from labeltui.model.errors import UserError
from labeltui.model.rater import Rater, Role
from labeltui.study import coverage
from labeltui.study.core import Study
from labeltui.text.catalogue import t


def list_reviewers(study: Study) -> list[Rater]:
    return [rater for rater in study.raters() if rater.role == Role.REVIEWER]


def parse_attributes(pairs: list[str]) -> dict[str, str]:
    """An empty value in a `key=value` text removes the attribute."""
    attributes = {}
    for pair in filter(str.strip, pairs):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not key or not equals:
            raise UserError(
                t("{text} is not an attribute.", text=pair.strip()),
                t("Write it as key=value, such as team=north."),
            )
        attributes[key] = value
    return attributes


def set_attributes(study: Study, reviewer: Rater, attributes: Mapping[str, str]) -> None:
    with study.store.writing():
        kept = {key: value for key, value in attributes.items() if value}
        study.store.raters.update(reviewer.id, config=kept)
        # A merge keeps the attributes that were set last.
        study.enrol(reviewer)


class ReviewerProgress(NamedTuple):
    reviewer: Rater
    finished: int
    """Clusters of the current tree with every label and criterion answered."""
    begun: int
    total: int
    seconds: float | None
    """The median time spent on a finished cluster."""
    spot_checks: int

    def as_json(self) -> dict[str, object]:
        return {
            "reviewer": self.reviewer.name,
            "attributes": self.reviewer.config,
            "finished": self.finished,
            "begun": self.begun,
            "clusters": self.total,
            "median_seconds": self.seconds,
            "spot_checks": self.spot_checks,
        }


def reviewer_progress(study: Study) -> list[ReviewerProgress]:
    lineup, criteria = study.lineup, len(study.rubric.label_criteria)
    clusters, result = lineup.clusters(), []
    spot_checked = coverage.spot_answers(study).answered
    for reviewer in list_reviewers(study):
        sheet = study.sheet(reviewer)
        answered = {
            s.key: [max(len(sheet.marks(e)) for e in group) for group in lineup.distinct(s)]
            for s in clusters
            if s.key in sheet.subjects
        }
        finished = [key for key, counts in answered.items() if min(counts) == criteria]
        begun = sum(map(any, answered.values())) - len(finished)
        spent = defaultdict(float, study.store.verdicts.seconds_spent(reviewer.id))
        pace = median(spent[key] for key in finished) if finished else None
        checked = sum(len(own) for (_, who), own in spot_checked.items() if who == reviewer.id)
        counts = len(finished), begun, len(clusters)
        result.append(ReviewerProgress(reviewer, *counts, pace or None, checked))
    return result
