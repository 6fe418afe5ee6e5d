"""A trial, and the judge's verdicts that were recorded at its start."""

from collections.abc import Mapping
from functools import cached_property
from statistics import median
from typing import Any, NamedTuple

from labeltui.contracts.history import lowest
from labeltui.contracts.records import Labels
from labeltui.contracts.registry import make_contract
from labeltui.contracts.schema import LabelKey, Values
from labeltui.model.contract import Look


class Prediction(NamedTuple):
    """A judge's verdicts on one cluster."""

    values: Values
    sureness: Mapping[LabelKey, float | None]
    confidence: float | None

    @classmethod
    def of(cls, values: Values, sureness: Mapping[LabelKey, float | None]) -> "Prediction":
        return cls(values, sureness, lowest(sureness.values()))

    @property
    def level(self) -> float:
        """What thresholds are compared with. Without a confidence, only the loosest accepts it."""
        return self.confidence or 0.0

    def stored(self) -> list[list[Any]]:
        return [[*label, value, self.sureness[label]] for label, value in self.values.items()]


class Account(NamedTuple):
    """Judges that nobody can tune have an account of their own."""

    kind: str
    schema: str
    untunable: bool


class Trial:
    def __init__(self, start: Look) -> None:
        facts = start.facts
        self.start = start
        self.id = start.id
        self.setup: str = facts["setup"]
        self.account = Account(*facts["account"])
        self.contract = make_contract(**facts["contract"])
        self.judges: list[str] = facts["judges"]
        self.rubric: str = facts["rubric"]
        self.tree: str = facts["tree"]
        self.labels_digest: str = facts["labels"]
        self.clusters: int = facts["clusters"]
        """How many the contract covers, with a verdict or without."""
        self.untuned: bool = facts["untuned"]
        self.ends: list[str] = facts["ends"]
        """The trials that it replaced. They can never be taken up again."""
        self.seen: list[str] = facts["seen"]

    @cached_property
    def predictions(self) -> dict[str, Prediction]:
        """The first judge's verdicts, by cluster key, in the study's random order."""
        return {
            key: Prediction.of(
                {LabelKey(w, c): tuple(v) if isinstance(v, list) else v for w, c, v, _ in labels},
                {LabelKey(w, c): sure for w, c, _, sure in labels},
            )
            for key, labels in self.start.facts["verdicts"]
        }

    @cached_property
    def labels(self) -> Labels:
        return {key: tuple(prediction.values) for key, prediction in self.predictions.items()}


def less_confident_half(predictions: Mapping[str, Prediction]) -> list[str]:
    """The clusters to pass to the next tier until there are reviews to set a threshold by."""
    levels = [said.level for said in predictions.values()]
    middle = median(levels) if levels else 0
    below = [key for key, said in predictions.items() if said.level < middle]
    return below or [key for key, said in predictions.items() if said.level <= middle]
