"""One rater's standing answers as arrays, from which every statistic is computed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labeltui.model.lineup import Subject
from labeltui.model.rubric import Criterion
from labeltui.model.tree import Arm
from labeltui.model.verdict import PASS_MARK

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class AnswerGrid:
    """Arrays are indexed by subject, then arm, then criterion."""

    subjects: Sequence[Subject]
    arms: Sequence[Arm]
    criteria: Sequence[Criterion]
    values: Floats
    """1 for fine and 0 for failing, or a weighted rubric's score in 0..1. NaN when unanswered."""
    wordings: NDArray[np.int64]
    """Equal where two arms have the same label and description for a subject."""
    assisted: Mask
    """Where a reviewer gave any answer on a label while not blind."""
    answered_at: NDArray[np.int64]
    """When the rater last answered on a label."""
    first_of: NDArray[np.int64]
    """For a label that was shown first, among how many; else 0."""

    @cached_property
    def answered(self) -> Mask:
        return ~np.isnan(self.values)

    @cached_property
    def failing(self) -> Mask:
        return self.values < PASS_MARK / 100

    @cached_property
    def _earned(self) -> tuple[Floats, Floats]:
        """The points that each answer earns, and the most that it could."""
        points = np.array([criterion.points for criterion in self.criteria], dtype=float)
        earned = points * np.where(points > 0, self.values, 1 - self.values)
        return np.where(self.answered, earned, 0), np.maximum(points, 0)

    def rates(self, counted: Mask | None = None) -> Floats:
        """Score rates clamped to 0..1, by subject and arm, over the answers that are `counted`.

        NaN where no positive criterion is among them.
        """
        cells = self.answered if counted is None else self.answered & counted
        earned, most = self._earned
        score = np.einsum("sac,sac->sa", earned, cells)
        return np.clip(ratio(score, np.einsum("sac,c->sa", cells, most)), 0, 1)

    def fatal(self, counted: Mask | None = None) -> Floats:
        """1 or 0 by subject and arm; NaN where no fatal criterion is answered and `counted`."""
        cells = self.answered if counted is None else self.answered & counted
        return np.where(self.any_fatal(cells), self.any_fatal(cells & self.failing), np.nan)

    def any_fatal(self, cells: Mask) -> Mask:
        """By subject and arm, whether any of these cells is on a fatal criterion."""
        fatal = np.array([criterion.fatal for criterion in self.criteria], dtype=bool)
        return np.asarray(cells[:, :, fatal].any(axis=2))

    def passed(self, counted: Mask) -> Floats:
        """By subject and arm, the mean of the `counted` answers, weighted by their points."""
        cells = self.answered & counted
        weights = cells * np.abs([criterion.points for criterion in self.criteria])
        return ratio(np.nansum(self.values * weights, axis=2), weights.sum(axis=2))

    @cached_property
    def first_alike(self) -> NDArray[np.intp]:
        """By subject and arm, the first arm that has the same wording."""
        alike: NDArray[np.intp] = (self.wordings[:, :, None] == self.wordings[:, None]).argmax(2)
        return alike

    def once(self, cells: Mask) -> Mask:
        """The cells with each wording counted once, under the first arm that has it."""
        merged = np.zeros_like(cells)
        rows = np.arange(len(self.subjects))
        for arm in range(len(self.arms)):
            merged[rows, self.first_alike[:, arm]] |= cells[:, arm]
        return merged

    def narrowed(self, level: int | None = None, arms: Sequence[Arm] | None = None) -> "AnswerGrid":
        """Only the subjects of one level, and only these arms."""
        if level is None and arms is None:
            return self
        ids = [arm.id for arm in self.arms]
        rows = [i for i, subject in enumerate(self.subjects) if level in (None, subject.level)]
        arms = self.arms if arms is None else arms
        kept = np.ix_(rows, [ids.index(arm.id) for arm in arms])
        return replace(
            self,
            subjects=[self.subjects[i] for i in rows],
            arms=arms,
            values=self.values[kept],
            wordings=self.wordings[kept],
            assisted=self.assisted[kept],
            answered_at=self.answered_at[kept],
            first_of=self.first_of[kept],
        )


def by_arm_and_criterion(grids: Sequence[AnswerGrid]) -> tuple[NDArray[Any], NDArray[Any], Floats]:
    """Of several raters together: the answers, the failing ones, and the mean value."""
    return (
        np.sum([grid.answered for grid in grids], axis=(0, 1)),
        np.sum([grid.failing for grid in grids], axis=(0, 1)),
        mean_of_known(mean_of_known([grid.values for grid in grids])),
    )


def ratio(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    """NaN where the bottom is 0."""
    shares: Floats = np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=bottom != 0)
    return shares


def mean_of_known(values: Floats | Sequence[Floats]) -> Floats:
    """The mean along the first axis of what is not NaN; NaN where all is."""
    return ratio(np.nansum(values, axis=0), (~np.isnan(values)).sum(axis=0))


def known(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def figure(value: Any) -> float | None:
    """A plain number, or None for NaN."""
    return None if np.isnan(value) else float(value)
