"""The sample of one trial: its population, and the draws so far."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Generic, NamedTuple

from typing_extensions import TypeVar

from labeltui.contracts.contract import Contract
from labeltui.contracts.history import History
from labeltui.contracts.records import Draw, Reviews
from labeltui.contracts.schema import Schema, value_at
from labeltui.contracts.trial import Prediction, Trial
from labeltui.model.contract import Look, RetestPolicy
from labeltui.model.ids import digest

C_co = TypeVar("C_co", bound=Contract, default=Contract, covariant=True)
Round = tuple[int, dict[str, Any]]
"""How many draws a round reads, and the facts to record with it."""
PEOPLE = 3
"""The fewest reviewers that a contract about a team can work with."""


class FaultsCaught(NamedTuple):
    """Of the labels that reviewers found fault with, how many the judge objected to."""

    caught: int
    found: int


class Mistakes(NamedTuple):
    """In how many reviewed clusters the judge erred each way. One cluster can have both."""

    missed: int
    false_alarms: int


@dataclass(frozen=True, eq=False)
class Sample(Generic[C_co]):
    contract: C_co
    trial: Trial
    reviews: Reviews
    population: Mapping[str, Prediction]
    """In the order of drawing."""
    rounds: Sequence[Look]
    numbers: Mapping[str, int]
    """The look number of the start and of each round, by record id."""

    @property
    def schema(self) -> Schema:
        return self.reviews.schema

    @property
    def judge_names(self) -> list[str]:
        return [self.reviews.records.raters[judge].name for judge in self.trial.judges]

    @cached_property
    def draws(self) -> list[Draw]:
        return self.reviews.draws(self.population)

    @property
    def has_data(self) -> bool:
        return self.reviews.any_drawn(self.population)

    @property
    def undrawn(self) -> int:
        return len(self.population) - len(self.draws)

    @property
    def unanswered(self) -> int:
        return sum(not draw.answers for draw in self.draws)

    @cached_property
    def out_of_turn(self) -> int:
        """How many clusters were answered before the random order reached them."""
        ahead = islice(self.population, len(self.draws), None)
        opened = (key for key in ahead if key in self.reviews.records.visits)
        return sum(bool(self.reviews.draw(key).answers) for key in opened)

    @property
    def not_blind_ahead(self) -> int:
        """How many unopened clusters none of the present reviewers can answer blind."""
        records = self.reviews.records
        return sum(
            all(self.reviews.assisted(reviewer, key) for reviewer in records.reviewers)
            for key in self.population
            if key in records.sightings and key not in records.visits
        )

    @property
    def needs_a_newcomer(self) -> bool:
        """Whether no further draw can count, whichever of the present reviewers takes it."""
        unopened = self.population.keys() - self.reviews.records.visits.keys()
        return 0 < len(unopened) == self.not_blind_ahead

    @cached_property
    def earlier(self) -> list[Draw]:
        """Blind answers from before the trial. They say nothing about other clusters."""
        outside = (key for key in self.trial.predictions if key not in self.population)
        return [draw for draw in map(self.reviews.draw, outside) if draw.answers]

    @cached_property
    def wrong(self) -> list[bool | None]:
        """For each draw, whether the first judge was wrong; None if it is unanswered."""
        return self.wrong_of(self.population)

    def wrong_of(self, predictions: Mapping[str, Prediction]) -> list[bool | None]:
        return [d.wrong(self.schema, predictions[d.cluster].values) for d in self.draws]

    def prediction(self, tier: int, cluster: str) -> Prediction | None:
        """A tier's verdicts. A later tier runs during the trial, so its first verdicts count."""
        if tier == 0:
            return self.population[cluster]
        labels = self.trial.labels[cluster]
        reading = self._history(tier).read(self.schema, cluster, labels, first=True)
        return Prediction.of(reading.values, reading.sureness) if reading else None

    def was_asked(self, tier: int, cluster: str) -> bool:
        answered = self._history(tier).has_verdicts(cluster, self.trial.labels[cluster])
        return answered or cluster in self._attempted[tier]

    @cached_property
    def _attempted(self) -> list[Collection[str]]:
        return [self.reviews.records.attempted(j, self.trial.rubric) for j in self.trial.judges]

    def _history(self, tier: int) -> History:
        return self.reviews.records.history(self.trial.judges[tier], self.schema.rubric)

    @cached_property
    def never_objecting(self) -> dict[str, Prediction]:
        return {
            key: Prediction(dict.fromkeys(prediction.values, self.schema.clean), {}, None)
            for key, prediction in self.population.items()
        }

    def faults(self, predictions: Mapping[str, Prediction]) -> FaultsCaught:
        objects = self.schema.objects
        caught: dict[tuple[str, str], bool] = {}
        for draw in self.draws:
            for label, value in (draw.reference or {}).items():
                if objects(value):
                    verdict = value_at(predictions[draw.cluster].values, label)
                    caught.setdefault((draw.cluster, label.wording), objects(verdict))
        return FaultsCaught(sum(caught.values()), len(caught))

    def mistakes(self, predictions: Mapping[str, Prediction]) -> Mistakes:
        schema, missed, alarms = self.schema, set[str](), set[str]()
        for draw in self.draws:
            said = predictions[draw.cluster].values
            for answer in (draw.reference, *draw.edits) if draw.reference else ():
                for label, value in answer.items():
                    if schema.differ(said, {label: value}):
                        too_mild = schema.is_milder(value_at(said, label), value)
                        (missed if too_mild else alarms).add(draw.cluster)
        return Mistakes(len(missed), len(alarms))

    def refreshed(self, count: int) -> tuple[int, int]:
        """How many of `count` draws an estimate reads, and at how many it next refreshes.

        An interval that moved with every review would invite stopping at a lucky one.
        """
        read = max((look.draws for look in self.rounds if look.draws <= count), default=0)
        while read < count and (due := min(grown(read), len(self.population))) <= count:
            read = due
        return read, min(grown(read), len(self.population))

    def early_refresh(self, policy: RetestPolicy) -> Round | None:
        """The round that lets an estimate read every draw, when the user asks for that."""
        count = 0 if policy is RetestPolicy.WHEN_DUE else len(self.draws)
        return (count, {}) if 0 < self.refreshed(count)[0] < count else None


def grown(count: int) -> int:
    return count + max(10, -(-count // 4))


def coin(*parts: str) -> float:
    """A number from 0 to 1 that is random, yet the same in every copy of a study."""
    return int(digest(*parts)[:12], 16) / 16**12
