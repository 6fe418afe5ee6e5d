"""Turns a study's records into draws, by the rules for which reviews count.

Only the records and their times matter, never the order in which they were stored, so merged
copies give the same result as one file.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median
from typing import NamedTuple

from labeltui.contracts.history import History
from labeltui.contracts.schema import LabelKey, Schema, Values
from labeltui.model.activity import Sighting, Step, Visit
from labeltui.model.filing import is_unit
from labeltui.model.rater import JudgeKind, Rater, Role
from labeltui.model.rubric import Rubric

Labels = Mapping[str, tuple[LabelKey, ...]]
"""The distinct labels of each cluster, by cluster key, in the study's random order."""


class Draw(NamedTuple):
    cluster: str
    answers: Mapping[str, Values]
    """Each reviewer's first blind answer, the earliest first."""
    edits: Sequence[Values]
    """What the first of them changed their answer to later."""
    left_by: Collection[str]
    """Everyone who has moved on from it, with an answer or without."""

    @property
    def reference(self) -> Values | None:
        return next(iter(self.answers.values()), None)

    def wrong(self, schema: Schema, said: Values) -> bool | None:
        """None when unanswered. An edit can add an error, never remove one."""
        if self.reference is None:
            return None
        return any(schema.differ(said, answer) for answer in (self.reference, *self.edits))


class Records:
    """What happened in a study. Visits and sightings come oldest first."""

    def __init__(
        self,
        seed: str,
        raters: Mapping[str, Rater],
        rubrics: Mapping[str, Rubric],
        visits: Iterable[Visit],
        sightings: Iterable[Sighting],
        history: Callable[[str, Rubric], History],
        attempted: Callable[[str, str], Collection[str]] = lambda judge, rubric: (),
        kind_of: Callable[[Rater], JudgeKind] = lambda rater: JudgeKind(),
    ) -> None:
        self.seed = seed
        self.raters = raters
        self.rubrics = rubrics
        self.history = history
        self.attempted = attempted
        """The clusters that a judge replied about under a rubric, usably or not."""
        self.kind_of = kind_of
        self._harmless = {r.id: r.role for r in raters.values() if not kind_of(r).ends_blindness}
        self.reviewers = {key for key, rater in raters.items() if rater.role == Role.REVIEWER}
        self.people = [key for key, rater in raters.items() if rater.is_human]
        self.visits: dict[str, list[Visit]] = defaultdict(list)
        self.sightings: dict[str, list[Sighting]] = defaultdict(list)
        for visit in visits:
            self.visits[visit.subject].append(visit)
        for sighting in sightings:
            self.sightings[sighting.subject].append(sighting)

    def assisting(self, cluster: str, judges: Collection[str]) -> list[Sighting]:
        """The sightings on this cluster that end blindness for a test of these judges."""
        counted = (None, *map(self._harmless.get, judges))
        sightings = self.sightings.get(cluster, ())
        return [s for s in sightings if self._harmless.get(s.rater) in counted]

    def seen(self, judges: Collection[str], rubric: Rubric, before: float = math.inf) -> set[str]:
        """The clusters that had been drawn, reviewed or shown, and so could be tuned on."""
        seen = {cluster for cluster, visits in self.visits.items() if visits[0].at < before}
        for cluster in self.sightings:
            if any(sighting.at < before for sighting in self.assisting(cluster, judges)):
                seen.add(cluster)
        for person in self.people:
            seen |= self.history(person, rubric).rated(before)
        return seen

    def is_reviewed(self, schema: Schema, cluster: str, labels: tuple[LabelKey, ...]) -> bool:
        """Whether any person has answered on these labels, blind or not."""
        histories = (self.history(person, schema.rubric) for person in self.people)
        return any(own.read(schema, cluster, labels, left_at=math.inf) for own in histories)

    def pace(self, *, fit: bool = False) -> float | None:
        """The median seconds that a review takes, or a spot check."""
        seconds = [
            (left.at - opened.at) / 1e9
            for subject, visits in self.visits.items()
            if is_unit(subject) is fit
            for opened, left in pairwise(sorted(visits, key=lambda visit: visit.reviewer))
            if (opened.step, left.step) == (Step.OPENED, Step.LEFT)
            and opened.reviewer == left.reviewer
        ]
        return median(seconds) if seconds else None


@dataclass(frozen=True)
class Reviews:
    """The reviews as one contract may use them."""

    records: Records
    schema: Schema
    labels: Labels
    judges: Collection[str]
    until: float = math.inf

    def draws(self, order: Iterable[str]) -> list[Draw]:
        """The draws up to the first unopened cluster, without any last ones still on screen."""
        draws = [self.draw(cluster) for cluster in takewhile(self._visits, order)]
        while draws and not draws[-1].left_by:
            draws.pop()
        return draws

    def any_drawn(self, order: Iterable[str]) -> bool:
        return any(map(self._departures, takewhile(self._visits, order)))

    def draw(self, cluster: str) -> Draw:
        departures = self._departures(cluster)
        answers: dict[str, Values] = {}
        edits = []
        for at, reviewer in self._moments(cluster, departures):
            history = self.records.history(reviewer, self.schema.rubric)
            reading = history.read(self.schema, cluster, self.labels[cluster], left_at=at)
            if reading is None:
                continue
            if reviewer == next(iter(answers), None):
                edits.append(reading.values)
            elif reading.blind and not self.assisted(reviewer, cluster, reading.last_at):
                answers.setdefault(reviewer, reading.values)
        return Draw(cluster, answers, edits, {visit.reviewer for visit in departures})

    def _moments(self, cluster: str, departures: Sequence[Visit]) -> list[tuple[int, str]]:
        """When to read each reviewer's answer: on leaving, and also when blindness ended.

        Otherwise a reviewer who sees the judge's verdict and then agrees would erase its error.
        """
        moments = [(visit.at, visit.reviewer) for visit in departures]
        last_left = {visit.reviewer: visit.at for visit in departures}
        for sighting in self.records.assisting(cluster, self.judges):
            if sighting.at < last_left.pop(sighting.reviewer, 0):
                moments.append((sighting.at, sighting.reviewer))
        return sorted(moments)

    def assisted(self, reviewer: str, cluster: str, at: float = math.inf) -> bool:
        return cluster in self.records.sightings and any(
            sighting.reviewer == reviewer and sighting.at < at
            for sighting in self.records.assisting(cluster, self.judges)
        )

    def _visits(self, cluster: str) -> list[Visit]:
        return [visit for visit in self.records.visits.get(cluster, ()) if visit.at < self.until]

    def _departures(self, cluster: str) -> list[Visit]:
        people = self.records.reviewers
        return [v for v in self._visits(cluster) if v.step is Step.LEFT and v.reviewer in people]
