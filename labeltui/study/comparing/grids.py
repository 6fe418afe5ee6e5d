"""Reading a rater's standing answers into a `AnswerGrid`. Only new verdicts are read again.

This is `Sheet`'s rule on whole arrays, which is many times quicker. A test holds the two together.
"""

from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeltui.model.lineup import Lineup, Subject
from labeltui.model.rater import Rater
from labeltui.model.rubric import Rubric
from labeltui.model.verdict import context_of
from labeltui.store.columns import NO_SCORE, columns_since
from labeltui.study.comparing.scores import AnswerGrid
from labeltui.study.core import Study


class _Plan(NamedTuple):
    subjects: list[Subject]
    wordings: NDArray[np.int64]
    slots: NDArray[np.int64]
    """By subject, arm and criterion, the number of the question that a cell holds."""


class _Questions:
    """Everything that a rubric asks of a lineup, numbered from 1. Arms may share a question."""

    def __init__(self, lineup: Lineup, rubric: Rubric) -> None:
        self.lineup = lineup
        self.rubric = rubric
        self.numbers: dict[str, int] = {}
        self.standings: dict[str, _Standing] = {}
        self.plans = {for_set: self._plan(for_set) for for_set in (False, True)}

    def _plan(self, for_set: bool) -> _Plan:
        numbers, criteria = self.numbers, self.rubric.criteria(for_set=for_set)
        subjects = [s for s in self.lineup.subjects.values() if s.is_set == for_set]
        rows = list(map(self.lineup.entries, subjects))
        texts = ([entry.wording for entry in entries] for entries in rows)
        wordings = np.array([list(map(row.index, row)) for row in texts], dtype=np.int64)
        slots = [
            numbers.setdefault(
                f"{entry.subject.key}{entry.wording}{context_of(entry, criterion)}{criterion.id}",
                len(numbers) + 1,
            )
            for entries in rows
            for entry in entries
            for criterion in criteria
        ]
        shape = (*wordings.shape, len(criteria))
        return _Plan(subjects, wordings, np.array(slots, dtype=np.int64).reshape(shape))


class _Standing:
    """The latest verdict on each question. Slot 0 takes those on labels that are not there."""

    def __init__(self, questions: _Questions) -> None:
        self.questions = questions
        self._after = 0
        self._fields = np.zeros((4, len(questions.numbers) + 1), dtype=np.int64)
        self._fields[1] = NO_SCORE
        self._grids: dict[bool, AnswerGrid] = {}

    def catch_up(self, study: Study, rater: Rater, *, by_id: bool = False) -> None:
        version, after = self.questions.rubric.version, 0 if by_id else self._after
        new = columns_since(study.store.database, rater.id, version, after, by_id=by_id)
        if new is None:
            return
        slots = np.fromiter(map(self.questions.numbers.get, new.questions, repeat(0)), np.int64)
        times, earlier = self._fields[0], self._fields[0, slots]
        np.maximum.at(times, slots, new.at)
        latest = new.at == times[slots]
        rivals = np.bincount(slots[latest], 1 + (new.at == earlier)[latest])[1:]
        if not by_id and (rivals > 1).any():
            # Two copies answered at the same instant. That is rare, and sorting by id is slow.
            self.catch_up(study, rater, by_id=True)
            return
        answers = np.stack([new.score, new.assisted, new.first_of])
        self._fields[1:, slots[latest]] = answers[:, latest]
        self._after, self._grids = new.last_row, {}

    def grid(self, for_set: bool) -> AnswerGrid:
        if for_set not in self._grids:
            subjects, wordings, slots = self.questions.plans[for_set]
            at, score, assisted, first_of = self._fields[:, slots]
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
    study: Study, rater: Rater, lineup: Lineup | None = None, *, for_set: bool = False
) -> AnswerGrid:
    """The rater's answers on the clusters of a tree, or on its label sets."""
    lineup, rubric = lineup or study.lineup, study.rubric
    kept = study.reader(_Questions, dict[str, _Questions])
    questions = kept.get(lineup.tree.id)
    if questions is None or questions.lineup is not lineup or questions.rubric != rubric:
        questions = kept[lineup.tree.id] = _Questions(lineup, rubric)
    if rater.id not in questions.standings:
        questions.standings[rater.id] = _Standing(questions)
    standing = questions.standings[rater.id]
    standing.catch_up(study, rater)
    return standing.grid(for_set)
