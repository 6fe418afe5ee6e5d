"""A rater's standing answers as arrays, from which every statistic is computed.

This is `Sheet`'s rule on whole arrays, which is many times quicker. A test checks that they agree.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeltui.model.lineup import Lineup, Subject
from labeltui.model.rater import Rater
from labeltui.model.rubric import Criterion, Rubric
from labeltui.model.tree import Arm
from labeltui.model.verdict import PASS_MARK, context_of
from labeltui.store.columns import NO_SCORE, columns_since
from labeltui.study.core import Study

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
        fatal = np.array([criterion.fatal for criterion in self.criteria], dtype=bool)
        return np.asarray(cells[:, :, fatal].any(axis=2))

    def passed(self, counted: Mask) -> Floats:
        """By subject and arm, the mean of the `counted` answers, weighted by their points."""
        cells = self.answered & counted
        weights = cells * np.abs([criterion.points for criterion in self.criteria])
        return ratio(np.nansum(self.values * weights, axis=2), weights.sum(axis=2))

    @cached_property
    def first_alike(self) -> NDArray[np.intp]:
        return np.asarray((self.wordings[:, :, None] == self.wordings[:, None]).argmax(2))

    def once(self, cells: Mask) -> Mask:
        """The cells with each wording counted once, under the first arm that has it."""
        merged = np.zeros_like(cells)
        rows = np.arange(len(self.subjects))
        for arm in range(len(self.arms)):
            merged[rows, self.first_alike[:, arm]] |= cells[:, arm]
        return merged

    def narrowed(self, level: int | None = None, arms: Sequence[Arm] | None = None) -> "AnswerGrid":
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
    """Over several raters: how many answers, how many fail, and the mean value."""
    return (
        np.sum([grid.answered for grid in grids], axis=(0, 1)),
        np.sum([grid.failing for grid in grids], axis=(0, 1)),
        mean_of_known(mean_of_known([grid.values for grid in grids])),
    )


def ratio(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    return np.asarray(np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=bottom != 0))


def mean_of_known(values: Floats | Sequence[Floats]) -> Floats:
    """Along the first axis, ignoring NaN."""
    return ratio(np.nansum(values, axis=0), (~np.isnan(values)).sum(axis=0))


def known(values: Floats) -> Floats:
    return values[~np.isnan(values)]


class _Layout(NamedTuple):
    subjects: list[Subject]
    wordings: NDArray[np.int64]
    asked: NDArray[np.int64]
    """By subject, arm and criterion, the number of the question."""


class _Questions:
    """Everything that a rubric asks of a lineup, numbered from 1. Arms may share a question."""

    def __init__(self, lineup: Lineup, rubric: Rubric) -> None:
        self.lineup = lineup
        self.rubric = rubric
        self.numbers: dict[str, int] = {}
        self.standings: dict[tuple[str, bool], _Standing] = {}
        self.layouts = {for_set: self._layout(for_set) for for_set in (False, True)}

    def _layout(self, for_set: bool) -> _Layout:
        numbers, criteria = self.numbers, self.rubric.criteria(for_set=for_set)
        subjects = [s for s in self.lineup.subjects.values() if s.is_set == for_set]
        rows = list(map(self.lineup.entries, subjects))
        texts = ([entry.wording for entry in entries] for entries in rows)
        wordings = np.array([list(map(row.index, row)) for row in texts], dtype=np.int64)
        asked = [
            numbers.setdefault(
                f"{entry.subject.key}{entry.wording}{context_of(entry, criterion)}{criterion.id}",
                len(numbers) + 1,
            )
            for entries in rows
            for entry in entries
            for criterion in criteria
        ]
        shape = (*wordings.shape, len(criteria))
        return _Layout(subjects, wordings, np.array(asked, dtype=np.int64).reshape(shape))


class _Standing:
    """The latest verdict on each question. Number 0 takes those on labels that are gone."""

    def __init__(self, questions: _Questions, only_blind: bool) -> None:
        self.questions, self._only_blind = questions, only_blind
        self._after = 0
        self._fields = np.zeros((4, len(questions.numbers) + 1), dtype=np.int64)
        self._fields[1] = NO_SCORE
        self._grids: dict[bool, AnswerGrid] = {}

    def catch_up(self, study: Study, rater: Rater, *, by_id: bool = False) -> None:
        version, after = self.questions.rubric.version, 0 if by_id else self._after
        new = columns_since(study.store.database, rater.id, version, after, by_id=by_id)
        if new is None:
            return
        asked = np.fromiter(map(self.questions.numbers.get, new.questions, repeat(0)), np.int64)
        if self._only_blind:
            asked[new.assisted > 0] = 0
        times, earlier = self._fields[0], self._fields[0, asked]
        np.maximum.at(times, asked, new.at)
        latest = new.at == times[asked]
        rivals = np.bincount(asked[latest], 1 + (new.at == earlier)[latest])[1:]
        if not by_id and (rivals > 1).any():
            # Two copies answered at the same instant. That is rare, and sorting by id is slow.
            self.catch_up(study, rater, by_id=True)
            return
        answers = np.stack([new.score, new.assisted, new.first_of])
        self._fields[1:, asked[latest]] = answers[:, latest]
        self._after, self._grids = new.last_row, {}

    def grid(self, for_set: bool) -> AnswerGrid:
        if for_set not in self._grids:
            subjects, wordings, asked = self.questions.layouts[for_set]
            at, score, assisted, first_of = self._fields[:, asked]
            self._grids[for_set] = AnswerGrid(
                subjects,
                self.questions.lineup.arms,
                self.questions.rubric.criteria(for_set=for_set),
                np.where(score == NO_SCORE, np.nan, score / 100),
                wordings,
                assisted.any(axis=2),
                at.max(axis=2, initial=0),
                first_of.max(axis=2, initial=0),
            )
        return self._grids[for_set]


def grid_of(
    study: Study,
    rater: Rater,
    lineup: Lineup | None = None,
    *,
    for_set: bool = False,
    only_blind: bool = False,
) -> AnswerGrid:
    """The rater's answers on a tree's clusters or label sets. Only new verdicts are read."""
    lineup, rubric = lineup or study.lineup, study.rubric
    kept = study.reader(_Questions, dict[str, _Questions])
    questions = kept.get(lineup.tree.id)
    if questions is None or questions.lineup is not lineup or questions.rubric != rubric:
        questions = kept[lineup.tree.id] = _Questions(lineup, rubric)
    if (key := (rater.id, only_blind)) not in questions.standings:
        questions.standings[key] = _Standing(questions, only_blind)
    standing = questions.standings[key]
    standing.catch_up(study, rater)
    return standing.grid(for_set)


def as_given_blind(study: Study, reviewer: Rater, *, for_set: bool = False) -> AnswerGrid:
    """The reviewer's answers, without the changes made after seeing other verdicts."""
    latest, blind = (grid_of(study, reviewer, for_set=for_set, only_blind=b) for b in (False, True))
    assisted = np.asarray((latest.answered & ~blind.answered).any(axis=2))
    return replace(
        latest,
        values=np.where(blind.answered, blind.values, latest.values),
        assisted=assisted,
        answered_at=np.where(assisted, latest.answered_at, blind.answered_at),
    )
