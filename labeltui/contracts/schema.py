"""What a contract compares, and when a judge's verdict counts as right."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from labeltui.model.contract import FATAL, FAULTS, FIT, SCHEMAS, SCORE_RATE, STARS
from labeltui.model.rubric import Criterion, Rubric, Wording
from labeltui.model.verdict import Judgment, Mark
from labeltui.text.catalogue import t

STAR_STEPS = 5
_SCORE_TOLERANCE = 0.05
FIT_RUBRIC = Rubric("(fit)", (Criterion(FIT, FIT, 1, Wording(FIT), Wording(FIT), siblings=True),))
"""Stands in for a rubric in the records of tests on `fit`."""

Value = Any
"""A bool for a criterion and for `fatal`, a number for a score, a tuple of ids for `faults`."""


class LabelKey(NamedTuple):
    """One label of a cluster. `context` is empty unless the schema depends on the siblings."""

    wording: str
    context: str


Values = Mapping[LabelKey, Value]


def value_at(values: Values, label: LabelKey) -> Value:
    """A label's value. Equal wordings are answered once, so any of their contexts will do."""
    if label in values:
        return values[label]
    return next((v for other, v in values.items() if other.wording == label.wording), None)


class Schema:
    def __init__(self, name: str, rubric: Rubric, tolerance: float | None = None) -> None:
        self.name = name
        # A user's rubric may have a criterion of that name, and contracts on it.
        self.rubric = rubric = FIT_RUBRIC if name == FIT and not rubric.find(FIT) else rubric
        default = _SCORE_TOLERANCE if name == SCORE_RATE else 0.0
        self.tolerance = default if tolerance is None else tolerance
        self.criteria = tuple(
            criterion
            for criterion in rubric.label_criteria
            if (criterion.fatal if name == FATAL else name in (*SCHEMAS, criterion.id))
        )
        """Those that a value is made from. Empty if the rubric has none for this schema."""
        self.uses_siblings = any(criterion.siblings for criterion in self.criteria)
        self.is_numeric = name in (SCORE_RATE, STARS)
        self.is_binary = not self.is_numeric and name != FAULTS
        cleans: dict[str, Value] = {SCORE_RATE: 1.0, STARS: STAR_STEPS, FAULTS: ()}
        self.clean: Value = cleans.get(name, False)
        """What a judge that never objects says."""

    @property
    def is_fit(self) -> bool:
        return self.rubric is FIT_RUBRIC

    def __str__(self) -> str:
        if self.is_fit:
            return t("whether a label speaks for its argument")
        names = {
            FATAL: t("serious faults"),
            FAULTS: t("which faults a label has"),
            SCORE_RATE: t("the score"),
            STARS: t("the stars"),
        }
        return names.get(self.name) or f"“{self.rubric.name_of(self.name)}”"

    @property
    def faulty(self) -> str:
        """What a judge or a reviewer objects to, in words."""
        if self.is_fit:
            return t("arguments that their label does not speak for")
        names = {
            FATAL: t("labels with a serious fault"),
            FAULTS: t("labels with any fault"),
            SCORE_RATE: t("labels short of a full score"),
            STARS: t("labels short of full stars"),
        }
        return names.get(self.name) or t("labels that fail on {what}", what=self)

    def value(self, marks: Mapping[str, Mark], *, complete: bool) -> Value:
        """The value that the marks give, or None if they do not decide it.

        A judge's partial answer counts. With `complete`, as for a reviewer, no unanswered
        criterion may be able to change the value.
        """
        judgment = Judgment(self.criteria, marks)
        faults = judgment.faults
        if self.is_binary and faults:
            return True
        if not judgment.answered or (complete and judgment.partial):
            return None
        if self.is_binary:
            return False
        if self.name == FAULTS:
            return tuple(criterion.id for criterion in faults)
        if (rate := judgment.score_rate) is None:
            return None
        rate = min(max(rate, 0.0), 1.0)
        return stars_of(rate) if self.name == STARS else rate

    def objects(self, value: Value) -> bool:
        return bool(value != self.clean)

    def is_milder(self, value: Value, other: Value) -> bool:
        """Whether `value` passes something that `other` objects to."""
        if self.name == FAULTS:
            return bool({*other} - {*value})
        return bool(value > other if self.is_numeric else other and not value)

    def share(self, value: Value) -> float:
        """A numeric value on a scale from 0 to 1."""
        return float((value - 1) / (STAR_STEPS - 1) if self.name == STARS else value)

    def unscaled(self, share: float) -> float:
        return 1 + share * (STAR_STEPS - 1) if self.name == STARS else share

    def category(self, value: Value) -> Value:
        """The value to count votes by. Score rates vary too finely, so they count as stars."""
        return stars_of(value) if self.name == SCORE_RATE else value

    def loss(self, a: Value, b: Value) -> float:
        if a == b:
            return 0.0
        if self.name == FAULTS:
            return 1 - len({*a} & {*b}) / len({*a, *b})
        return abs(self.share(a) - self.share(b)) if self.is_numeric else 1.0

    def differ(self, said: Values, reference: Values) -> bool:
        return any(
            self.loss(value_at(said, label), value) > self.tolerance + 1e-9
            for label, value in reference.items()
        )


def stars_of(rate: float) -> int:
    return 1 + math.floor(rate * (STAR_STEPS - 1) + 0.5)
