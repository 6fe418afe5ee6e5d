"""One reviewer's sitting: a queue of clusters, and the answers given on the open one."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from enum import StrEnum
from typing import NamedTuple

from labeltui.model.activity import Comment, Sighting, Step, Visit
from labeltui.model.lineup import MAX_ARMS, Entry, Lineup, Subject
from labeltui.model.rater import Rater
from labeltui.model.rubric import Criterion
from labeltui.model.verdict import Answer, Mark, Verdict
from labeltui.study import certifying
from labeltui.study.core import Study, is_blind, tests_judges
from labeltui.study.reviewing.scope import Queue, ReviewScope, compare_queue
from labeltui.study.reviewing.settle import comments_on

# A longer gap between two keys is a break, not reading time.
_LONGEST_THOUGHT_SECONDS = 300


class Way(StrEnum):
    """How a reviewer answers."""

    BY_LABEL = "label"
    BY_CRITERION = "criterion"


class GridCell(NamedTuple):
    row: int
    column: int


class _Change(NamedTuple):
    entry: Entry
    criterion: Criterion
    answer: Answer
    score: int | None = None
    bulk: bool = False


def _key_of(reviewer: Rater) -> str:
    return f"sitting:{reviewer.id}"


def chose_random(study: Study, reviewer: Rater) -> bool:
    """Whether the reviewer last asked for the random order, which tests a judge."""
    scope = study.store.meta.get(_key_of(reviewer), {}).get("scope", {})
    return bool(scope.get("queue") == Queue.CERTIFY)


class Sitting:
    """Every method that changes an answer has committed it when it returns."""

    subject: Subject
    columns: list[Entry]
    """One for each distinct label, shuffled for this reviewer and subject."""
    criteria: list[Criterion]

    def __init__(self, study: Study, reviewer: Rater, *, plans_later: bool = False) -> None:
        """With `plans_later`, the caller works out the Certify queue, and calls `take_queue`."""
        self.study, self.reviewer, self._plans_later = study, reviewer, plans_later
        self._key = _key_of(reviewer)
        self.shows_arms = False
        self._undo: list[list[_Change]] = []
        self._is_open = False
        self._clock = time.monotonic()
        saved = study.store.meta.get(self._key, {})
        # Whoever answered before there was a choice must find that their keys do what they did.
        is_used_to_it = saved and "way" not in saved and study.sheet(reviewer)
        self.way = Way.BY_CRITERION if is_used_to_it else Way(saved.get("way", Way.BY_LABEL))
        self._shown: set[tuple[str, str, str]] = set()
        self._build_queue(ReviewScope(**saved.get("scope", {})), saved.get("subject"))

    def _build_queue(self, scope: ReviewScope, resume_at: str | None) -> None:
        self._whole, self.rubric = self.study.lineup, self.study.rubric
        arms = [arm for arm in self._whole.arms if arm.id in scope.arms] or self._whole.arms
        self.lineup = Lineup(self._whole.tree, arms[:MAX_ARMS])
        differs = any(map(self.lineup.differs, self.lineup.clusters()))
        self.queue_kind = Queue(scope.queue or (Queue.COMPARE if differs else Queue.CERTIFY))
        level = scope.level if scope.level in self.lineup.tree.levels else None
        self.scope = replace(scope, level=level)
        self._sheet = self.study.sheet(self.reviewer)
        subject = self.lineup.subjects.get(resume_at or "")
        # Another rubric may ask nothing of label sets.
        subject = subject if subject and self._criteria_of(subject) else None
        # For one reviewer under the starting contracts, the queue begins as the random order does.
        knows_start = subject or not (tests_judges(self.study) or self.study.people()[1:])
        is_random = self.queue_kind is Queue.CERTIFY
        self.awaits_queue = bool(self._plans_later and is_random and knows_start)
        self._use([] if self.awaits_queue else self._queued())
        unfinished = (s for s in self.queue if s.key not in self.finished)
        self._guessed = subject is None
        self.place = 0
        self._undo.clear()
        self.open(subject or next(unfinished, self.queue[0]))

    def _use(self, queued: list[Subject]) -> None:
        self.nothing_needed = not (queued or self.awaits_queue)
        self._enqueue(queued or self._in_scope(self.study.random_order(self.lineup)))

    def take_queue(self, planned: Iterable[Subject] | None = None) -> None:
        """Stop waiting for the Certify queue. The open cluster stays, since it is being read."""
        if not self.awaits_queue:
            return
        self.awaits_queue, own = False, self.lineup.subjects
        if planned is None:
            queued = self._queued()
        else:
            queued = self._in_scope([own[each.key] for each in planned if each.key in own])
        if queued and self._guessed and self.in_queue:
            queued = [self.subject, *(each for each in queued if each.key != self.subject.key)]
        self._use(queued)
        self.place = self._places.get(self.subject.key, 0)

    def _queued(self) -> list[Subject]:
        if self.queue_kind is Queue.COMPARE:
            return self._in_scope(compare_queue(self.study, self.lineup))
        return self._in_scope(certifying.certify_queue(self.study, self.reviewer))

    def _in_scope(self, subjects: list[Subject]) -> list[Subject]:
        return [subject for subject in subjects if self.scope.level in (None, subject.level)]

    def _enqueue(self, subjects: list[Subject]) -> None:
        self.queue = subjects
        self._places = {subject.key: place for place, subject in enumerate(subjects)}
        self.finished = {subject.key for subject in subjects if self._is_finished(subject)}
        compared = subjects if self.queue_kind is Queue.COMPARE else ()
        self.differing = [subject.key for subject in compared if self.lineup.differs(subject)]
        """In the order of the queue. Only these clusters can tell which arm is better."""

    @property
    def is_compared(self) -> bool:
        return bool(self.differing) and self.finished.issuperset(self.differing)

    @property
    def goal(self) -> int:
        """How far the queue has to be followed: while comparing, to the last that differs."""
        last = self._places[self.differing[-1]] if self.differing else -1
        return last + 1 if self.place <= last else len(self.queue)

    def narrow(self, scope: ReviewScope) -> None:
        same_queue = (scope.queue, scope.level) == (self.scope.queue, self.scope.level)
        if not same_queue:
            self.pause()
        self._build_queue(scope, self.subject.key if same_queue else None)

    def refresh(self) -> None:
        """Catch up with changes made elsewhere."""
        if self.study.lineup is not self._whole or self.study.rubric != self.rubric:
            self._build_queue(self.scope, self.subject.key)
        self._read_answers()
        self.blind = is_blind(self.study, self.reviewer, self.subject.key)

    def open(self, subject: Subject) -> None:
        with self.study.store.writing():
            if self._is_open and subject.key != self.subject.key:
                self._visit(self.subject, Step.LEFT)
            self._visit(subject, Step.OPENED)
            if self.shows_arms:
                self._record_arm_names(subject)
            self._remember(subject, self.way)
        self.subject, self._is_open = subject, True
        self.place = self._places.get(subject.key, self.place)
        self.columns = self.columns_of(subject)
        self.criteria = self._criteria_of(subject)
        self._read_answers()
        self.blind = is_blind(self.study, self.reviewer, self.subject.key)
        self._clock = time.monotonic()

    def _remember(self, subject: Subject, way: Way) -> None:
        place = {"scope": asdict(self.scope), "subject": subject.key, "way": way}
        self.study.store.meta.set(self._key, place)

    def answer_by(self, way: Way) -> None:
        self._remember(self.subject, way)
        self.way = way

    def pause(self) -> None:
        """Leave the cluster. A finished one now counts; an unfinished one is not a skip."""
        if self._is_open and self._is_finished(self.subject):
            self._visit(self.subject, Step.LEFT)
        self._is_open = False

    def resume(self) -> None:
        if not self._is_open:
            self.open(self.subject)

    @property
    def in_queue(self) -> bool:
        return self.subject.key in self._places

    def step(self, by: int) -> bool:
        """Move along the queue, or return to it from a cluster outside it. False at either end."""
        self.take_queue()
        if by > 0 and not self.unanswered() and self._still_owed(self.subject):
            self.open(self.subject)
            return True
        place = self.place + by if self.in_queue else self.place
        if 0 <= place < len(self.queue):
            self.open(self.queue[place])
            return True
        self.pause()
        if by > 0 and self.queue_kind is Queue.CERTIFY:
            # This queue grows when a test turns out to need more.
            more = [s for s in self._queued() if s.key not in self._places]
            self._enqueue([*self.queue, *more])
        self.open(self.queue[max(0, min(place, len(self.queue) - 1))])
        return 0 <= place < len(self.queue)

    def next_unfinished(self) -> Subject | None:
        self.take_queue()
        ahead = self.queue[self.place + 1 :] + self.queue[: self.place + 1]
        return next((subject for subject in ahead if subject.key not in self.finished), None)

    def columns_of(self, subject: Subject) -> list[Entry]:
        def draw(*parts: str) -> str:
            return self.study.draw(self.reviewer.id, subject.key, *parts)

        def preference(entry: Entry) -> tuple[bool, bool, int, str]:
            covered = any(entry.arm.id in arms for arms in self._covered_arms)
            return covered, entry in owed, len(self._sheet.marks(entry)), draw(entry.context)

        owed = self._still_owed(subject)
        # Arms that share a label may differ in its siblings. Those shown must be the ones that a
        # contract asks about, and then the ones already answered for.
        columns = [max(group, key=preference) for group in self.lineup.distinct(subject)]
        return sorted(columns, key=lambda entry: draw(entry.wording))

    @property
    def _covered_arms(self) -> set[frozenset[str]]:
        return self.study.recall("covered arms", lambda: certifying.covered_arms(self.study))

    def _still_owed(self, subject: Subject) -> list[Entry]:
        """Where contracts cover different arms, a shared label comes once for each of them."""
        if len(self._covered_arms) < 2:
            return []
        wanted = {criterion.id for criterion in self._criteria_of(subject)}
        owed = []
        for group in self.lineup.distinct(subject):
            for arms in self._covered_arms:
                own = [entry for entry in group if entry.arm.id in arms]
                if not any(wanted <= self._sheet.marks(entry).keys() for entry in own):
                    owed += own
        return owed

    def arms_of(self, column: Entry) -> list[str]:
        entries = self.lineup.entries(column.subject)
        return [entry.arm.name for entry in entries if entry.wording == column.wording]

    def show_arms(self, shown: bool) -> None:
        if shown:
            self._record_arm_names(self.subject)
        self.shows_arms = shown
        self.blind = is_blind(self.study, self.reviewer, self.subject.key)

    def mark(self, cell: GridCell) -> Mark | None:
        return self._marks[cell.column].get(self.criteria[cell.row].id)

    def answers_on(self, column: int) -> list[Answer | None]:
        """One for each criterion."""
        given = self._marks[column]
        return [given[c.id].answer if c.id in given else None for c in self.criteria]

    def count_open(self) -> int:
        asked = {criterion.id for criterion in self.criteria}
        return sum(len(asked.difference(given)) for given in self._marks)

    def unanswered(self, row: int | None = None) -> list[GridCell]:
        rows = range(len(self.criteria)) if row is None else [row]
        return [
            GridCell(row, column)
            for row in rows
            for column, given in enumerate(self._marks)
            if self.criteria[row].id not in given
        ]

    def note_shown(self, column: int) -> None:
        """The screen shows a label's siblings, or the labels of a label set."""
        entry = self.columns[column]
        self._shown.add((entry.subject.key, entry.wording, entry.context))

    def can_pass(self, cell: GridCell) -> bool:
        """Whether a key that passes many cells may pass this one: what it asks about was shown."""
        entry = self.columns[cell.column]
        if entry.subject.is_set or (self.criteria[cell.row].siblings and len(entry.family) > 1):
            return (entry.subject.key, entry.wording, entry.context) in self._shown
        return True

    def pass_the_rest(self, row: int | None = None) -> list[GridCell]:
        """Pass what is unanswered, on one criterion or in bulk. Returns what had to be left."""
        self.answer(filter(self.can_pass, self.unanswered(row)), Answer.FINE, bulk=row is None)
        return self.unanswered(row)

    def answer(
        self,
        cells: Iterable[GridCell],
        answer: Answer,
        *,
        score: int | None = None,
        bulk: bool = False,
    ) -> None:
        changes, before = [], []
        for cell in cells:
            entry, criterion = self.columns[cell.column], self.criteria[cell.row]
            old = self.mark(cell)
            changes.append(_Change(entry, criterion, answer, score, bulk))
            # An undo must not turn a bulk answer into one that was given by itself.
            was_bulk = bool(old and self.study.store.verdicts.count(id=old.id, bulk=True))
            standing = (old.answer, old.score, was_bulk) if old else (Answer.CLEARED, None, False)
            before.append(_Change(entry, criterion, *standing))
        if changes:
            self._commit(changes)
            self._undo.append(before)

    def undo(self) -> GridCell | None:
        """Take back the last key, on whichever cluster it was. Returns a cell that it changed."""
        if not self._undo:
            return None
        first = self._undo[-1][0]
        if first.entry.subject.key != self.subject.key:
            self.open(first.entry.subject)
        self._commit(self._undo[-1])
        self._undo.pop()
        return GridCell(self.criteria.index(first.criterion), self._column_of(first.entry))

    def comment(self, entry: Entry) -> str:
        return comments_on(self.study, entry).get(self.reviewer.id, "")

    def set_comment(self, entry: Entry, text: str) -> None:
        me, key = self.reviewer.id, entry.subject.key
        comment = Comment(reviewer=me, subject=key, wording=entry.wording, text=text)
        self.study.store.comments.add([comment])

    def _commit(self, changes: Sequence[_Change]) -> None:
        self.resume()
        moment = time.monotonic()
        seconds = min(moment - self._clock, _LONGEST_THOUGHT_SECONDS) / len(changes)
        self.study.store.verdicts.add(
            Verdict.on(
                change.entry,
                change.criterion,
                change.answer,
                score=change.score,
                rater=self.reviewer.id,
                rubric=self.rubric.version,
                position=self._column_of(change.entry),
                shown=len(self.columns),
                blind=self.blind,
                bulk=change.bulk,
                seconds=seconds,
            )
            for change in changes
        )
        self._clock = moment
        self._read_answers()

    def _read_answers(self) -> None:
        self._sheet = self.study.sheet(self.reviewer, self.rubric)
        self._marks = [self._sheet.marks(entry) for entry in self.columns]
        if self.in_queue and not (self.count_open() or self._still_owed(self.subject)):
            self.finished.add(self.subject.key)
        else:
            self.finished.discard(self.subject.key)

    def _column_of(self, entry: Entry) -> int:
        return [column.wording for column in self.columns].index(entry.wording)

    def _criteria_of(self, subject: Subject) -> list[Criterion]:
        criteria = self.rubric.criteria(for_set=subject.is_set)
        return [c for c in criteria if c.id in self.scope.criteria] or list(criteria)

    def _is_finished(self, subject: Subject) -> bool:
        if subject.key not in self._sheet.subjects or self._still_owed(subject):
            return False
        wanted = {criterion.id for criterion in self._criteria_of(subject)}
        return all(
            any(wanted <= self._sheet.marks(entry).keys() for entry in group)
            for group in self.lineup.distinct(subject)
        )

    def _visit(self, subject: Subject, step: Step) -> None:
        visit = Visit(reviewer=self.reviewer.id, subject=subject.key, step=step)
        self.study.store.visits.add([visit])

    def _record_arm_names(self, subject: Subject) -> None:
        me = self.reviewer.id
        if not self.study.store.sightings.count(reviewer=me, subject=subject.key, rater=me):
            self.study.store.sightings.add([Sighting(reviewer=me, subject=subject.key, rater=me)])
