"""One reviewer's sitting at an A/B test: the questions left, and the answer to the open one."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from labeltui.model.activity import Sighting
from labeltui.model.ids import new_id, now
from labeltui.model.lineup import Subject
from labeltui.model.preference import MAX_STARS, Choice, Context, Preference, Rating
from labeltui.model.rater import Rater
from labeltui.study.ab import questions
from labeltui.study.ab.questions import AbKind, AbPlan, AbQuestion, HiddenAnswers, saved_plan
from labeltui.study.ab.queue import QuestionQueue, QuestionsLeft
from labeltui.study.core import Study, is_blind

_LOOK_AHEAD = 30

Defer = Callable[[Callable[[Study], QuestionsLeft], Callable[[QuestionsLeft], None]], None]
"""Runs the first function on another thread, then the second on this one."""


@dataclass(frozen=True)
class AnswerNotes:
    confidence: int | None = None
    reasons: Sequence[str] = ()
    comment: str = ""


class _LastAnswer(NamedTuple):
    question: AbQuestion
    notes: AnswerNotes
    record: Preference | Rating


class AbSitting:
    """Every method that changes an answer has committed it when it returns."""

    def __init__(self, study: Study, reviewer: Rater, defer: Defer | None = None) -> None:
        self.study, self.reviewer, self._defer = study, reviewer, defer
        self.ready = False
        """False while a large test is being ordered through `defer`. It has no question then."""
        self.total = 0
        self._queue: deque[AbQuestion] = deque()
        self._delayed: set[str] = set()
        self.notes = AnswerNotes()
        self.begun = False
        """Whether anybody had answered this kind of test when the plan was made."""
        self.evidence: dict[str, Sequence[int]] = {}
        """The arguments on show, by cluster key. Choosing them is slow, so the caller does it."""
        self._build_queue(saved_plan(study))

    @property
    def question(self) -> AbQuestion | None:
        return self._queue[0] if self._queue else None

    @property
    def _asked(self) -> list[tuple[str, str]]:
        """The subjects and wordings of the open question, which outlast a change of arms."""
        sides = self.question.sides if self.question else ()
        return [(side[0].subject.key, side[0].wording) for side in sides]

    @property
    def done(self) -> int:
        return self.total - len(self._queue)

    def change(self, plan: AbPlan) -> None:
        questions.require_testable(plan.arms)
        self.study.store.meta.set("ab", asdict(plan))
        self._build_queue(plan)

    def refresh(self) -> None:
        """Catch up with changes made elsewhere."""
        if self.study.lineup is not self.whole:
            self._build_queue(saved_plan(self.study))
        self.blind = self._is_blind()

    def _build_queue(self, plan: AbPlan) -> None:
        self.whole, plan = self.study.lineup, questions.fit_plan(self.study, plan)
        if self.question and plan.arms != self.plan.arms:
            # Asked again at once, the label that stayed on screen would give its arm away.
            self._delayed.add(self.question.subject.key)
        self.plan: AbPlan = plan
        asked, notes = self._asked, self.notes
        self.lineup = questions.arms_under_test(self.study, plan)
        self._source = source = QuestionQueue(self.reviewer.id, plan, self.lineup, {*self._delayed})

        def take(found: QuestionsLeft, *, ready: bool = True) -> None:
            if self._source is source:
                self._queue, self.total, self.begun = deque(found.left), found.total, found.begun
                self.ready = ready
                self._last: _LastAnswer | None = None
                self._open()
                if self._asked == asked:
                    self.notes = notes

        if self._defer and source.is_slow:
            take(QuestionsLeft(), ready=False)
            self._defer(source.build, take)
        else:
            take(source.build(self.study))

    def _open(self) -> None:
        self.notes = AnswerNotes()
        self.shows_arms = False
        self.blind = self._is_blind()
        self._clock = time.monotonic()

    def coming(self) -> list[Subject]:
        """The open cluster and the next few, where `evidence` is wanted and still lacking."""
        if self.plan.context is not Context.REPRESENTATIVES:
            return []
        subjects = {q.subject.key: q.subject for q in islice(self._queue, _LOOK_AHEAD)}
        return [subject for key, subject in subjects.items() if key not in self.evidence]

    def arguments(self) -> list[str]:
        if not self.question or not (cluster := self.question.subject.cluster):
            return []
        positions = self.evidence.get(cluster.key, ())
        return [self.lineup.tree.arguments[cluster.members[p]] for p in positions]

    def choose(self, choice: Choice) -> None:
        if self.question and self.plan.kind is AbKind.PAIRS:
            details = self._details(self.question) | self.question.shown()
            self._commit(Preference(choice=choice, reasons=self.notes.reasons, **details))

    def rate(self, stars: int) -> None:
        if self.question and self.plan.kind is AbKind.STARS and 1 <= stars <= MAX_STARS:
            entry, details = self.question.sides[0][0], self._details(self.question)
            details |= {"subject": entry.subject.key, "label": entry.label.text}
            self._commit(Rating(arm=entry.arm.id, stars=stars, **details))

    def _details(self, question: AbQuestion) -> dict[str, Any]:
        with_arguments = self.plan.context is Context.REPRESENTATIVES
        return {
            "rater": self.reviewer.id,
            "context": self.plan.context,
            "tested": self.plan.arms,
            "evidence": self.evidence.get(question.subject.key, ()) if with_arguments else (),
            "blind": self._is_blind(),
            "confidence": self.notes.confidence,
            "comment": self.notes.comment,
            "seconds": time.monotonic() - self._clock,
        }

    def _commit(self, record: Preference | Rating) -> None:
        self._store(record)
        self._last = _LastAnswer(self._queue.popleft(), self.notes, record)
        self._open()

    def _store(self, record: Preference | Rating) -> None:
        if isinstance(record, Preference):
            self.study.store.preferences.add([record])
        else:
            self.study.store.ratings.add([record])

    @property
    def can_undo(self) -> bool:
        return self._last is not None

    def undo(self) -> bool:
        """Take back the last answer, which no figure on the screen has counted yet.

        If earlier ones could be undone too, one could watch the tally and redo unwanted votes.
        """
        if self._last is None:
            return False
        question, notes, record = self._last
        self._store(replace(record, id=new_id(), at=now(), undoes=record.id))
        self._queue.appendleft(question)
        self._open()
        self._last, self.notes = None, notes
        return True

    def settle(self) -> None:
        """Let the last answer count. Call it before the reviewer can see results or arm names."""
        self._last = None

    def show_arms(self) -> None:
        """Show the arms' names, after which answers on this cluster are not votes."""
        if self.question:
            self.settle()
            me, key = self.reviewer.id, self.question.subject.key
            self.study.store.sightings.add([Sighting(reviewer=me, subject=key, rater=me)])
            self.shows_arms, self.blind = True, False

    @property
    def hidden(self) -> HiddenAnswers:
        question = self._last.question if self._last else self.question
        before = self._last.record.at if self._last else now()
        return HiddenAnswers(self.reviewer.id, self.plan, before, question and question.subject.key)

    def unsettled(self) -> list[str]:
        """The cluster of each question whose answer is not final, in order."""
        undoable = [self._last.question] if self._last else []
        return [question.subject.key for question in (*undoable, *self._queue)]

    def _is_blind(self) -> bool:
        if self.question is None:
            return True
        key = self.question.subject.key
        # Whoever fixed a label knows both it and the one it replaced.
        if self.study.store.fixes.count(reviewer=self.reviewer.id, subject=key):
            return False
        return is_blind(self.study, self.reviewer, key)
