"""Verdicts, and what one rater's verdicts on one label add up to."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from labeltui.model.ids import Record, now
from labeltui.model.lineup import Entry
from labeltui.model.rubric import Criterion, Rubric

if TYPE_CHECKING:
    from labeltui.model.remark import Remark

PASS_MARK = 50


class Answer(StrEnum):
    FINE = "fine"
    """The label passes the check, also where the criterion is worded as a fault."""
    FAILING = "failing"
    UNSURE = "unsure"
    """A reviewer could not tell, or a judge abstained. It scores as unanswered."""
    CLEARED = "cleared"
    """An earlier answer was taken back."""

    @classmethod
    def of_score(cls, score: int) -> "Answer":
        return cls.FINE if score >= PASS_MARK else cls.FAILING


@dataclass(frozen=True, kw_only=True)
class Verdict(Record):
    rater: str
    rubric: str
    subject: str
    wording: str
    context: str
    """Empty unless the criterion depends on the siblings."""
    criterion: str
    answer: Answer
    score: int | None = None
    """0 to 100, on a weighted rubric."""
    rationale: str = ""
    cites: Sequence[int] = ()
    """Positions of the arguments behind the verdict."""
    terms: Sequence[str] = ()
    """Words to highlight in those arguments."""
    confidence: float | None = None
    confidence_from: str = ""
    """`repeats`, `jury` or `logprobs`."""
    evidence: str = "all"
    """The scope of arguments that the rater was shown."""
    position: int | None = None
    """Where the label stood among the `shown` ones, from 0."""
    shown: int = 1
    blind: bool = True
    bulk: bool = False
    seconds: float | None = None
    call: str | None = None

    @classmethod
    def on(cls, entry: Entry, criterion: Criterion, answer: Answer, **details: Any) -> "Verdict":
        return cls(
            subject=entry.subject.key,
            wording=entry.wording,
            context=context_of(entry, criterion),
            criterion=criterion.id,
            answer=answer,
            **details,
        )

    @classmethod
    def quickly(cls, verdict_id: str, fields: dict[str, Any]) -> "Verdict":
        """For a judge that gives thousands a second. `__init__` sets 22 frozen fields one by one.

        `fields` is kept, unchecked. What it lacks is read from the defaults on the class.
        """
        verdict = object.__new__(cls)
        object.__setattr__(verdict, "id", verdict_id)
        object.__setattr__(verdict, "at", now())
        object.__setattr__(verdict, "__dict__", fields)
        return verdict


def context_of(entry: Entry, criterion: Criterion) -> str:
    return entry.context if criterion.siblings else ""


class Judged(NamedTuple):
    """All that a judge said of one subject."""

    verdicts: Sequence[Verdict] = ()
    remarks: Sequence["Remark"] = ()


class Mark(NamedTuple):
    """The part of a verdict that scores are made from. The rest is fetched by `id`."""

    id: str
    at: int
    answer: Answer
    score: int | None = None
    confidence: float | None = None
    blind: bool = True


DECIDED = (Answer.FINE, Answer.FAILING)


class Judgment:
    """One rater's current verdicts on one label, scored."""

    def __init__(self, criteria: Sequence[Criterion], marks: Mapping[str, Mark]) -> None:
        self.criteria = criteria
        self.marks = marks
        """By criterion id. Unsure answers are here; cleared ones are not."""
        self.answered = [c for c in criteria if c.id in marks and marks[c.id].answer in DECIDED]

    def failing(self, criterion_id: str) -> bool | None:
        mark = self.marks.get(criterion_id)
        return mark.answer is Answer.FAILING if mark and mark.answer in DECIDED else None

    def met(self, criterion: Criterion) -> bool | None:
        """A positive criterion is met when the label passes, a negative one when it fails."""
        failing = self.failing(criterion.id)
        return None if failing is None else failing == (criterion.points < 0)

    def signed_score(self, criterion: Criterion) -> float:
        mark = self.marks.get(criterion.id)
        if mark and mark.score is not None:
            return criterion.points * mark.score / 100
        return criterion.points if self.met(criterion) else 0

    @property
    def partial(self) -> bool:
        return len(self.answered) < len(self.criteria)

    @property
    def score(self) -> float:
        return sum(map(self.signed_score, self.answered))

    @property
    def max_score(self) -> float:
        return sum(c.points for c in self.answered if c.points > 0)

    @property
    def score_rate(self) -> float | None:
        """Can be negative. None when no positive criterion is answered."""
        most = self.max_score
        return self.score / most if most else None

    @property
    def faults(self) -> list[Criterion]:
        return [c for c in self.answered if self.marks[c.id].answer is Answer.FAILING]

    @property
    def fatal_flags(self) -> list[str]:
        return [c.id.lower() for c in self.faults if c.fatal]

    @property
    def fatal(self) -> bool | None:
        return bool(self.fatal_flags) if any(c.fatal for c in self.answered) else None


class Sheet:
    """The current answers of one rater under one rubric.

    The latest verdict counts, and the id breaks a tie. With `earliest`, the first counts instead.
    """

    def __init__(self, rubric: Rubric, *, earliest: bool = False) -> None:
        self.rubric = rubric
        self.subjects: set[str] = set()
        """The keys of those with any verdict."""
        self.last_row = 0
        """The last row of the store that has been added."""
        self._earliest = earliest
        self._marks: dict[tuple[str, str, str], dict[str, Mark]] = {}

    def __bool__(self) -> bool:
        return bool(self._marks)

    def __iter__(self) -> Iterator[Mark]:
        return (mark for marks in self._marks.values() for mark in marks.values())

    def put(self, subject: str, wording: str, context: str, criterion: str, mark: Mark) -> None:
        self.subjects.add(subject)
        marks = self._marks.setdefault((subject, wording, context), {})
        standing = marks.get(criterion)
        if standing is None or ((standing.at, standing.id) < (mark.at, mark.id)) != self._earliest:
            marks[criterion] = mark

    def add(self, verdicts: Iterable[Verdict]) -> None:
        for v in verdicts:
            mark = Mark(v.id, v.at, v.answer, v.score, v.confidence, v.blind)
            self.put(v.subject, v.wording, v.context, v.criterion, mark)

    def standing(self, subject: str, wording: str, context: str) -> dict[str, Mark]:
        """The marks by criterion id. Unlike `marks`, this includes those that were taken back."""
        marks = self._marks.get((subject, wording, ""), {})
        return marks | self._marks.get((subject, wording, context), {}) if context else marks

    def marks(self, entry: Entry) -> dict[str, Mark]:
        marks = self.standing(entry.subject.key, entry.wording, entry.context)
        return {c: mark for c, mark in marks.items() if mark.answer is not Answer.CLEARED}

    def unanswered(self, entry: Entry) -> list[Criterion]:
        marks = self.marks(entry)
        return [c for c in self.rubric.criteria(for_set=entry.subject.is_set) if c.id not in marks]

    def judgment(self, entry: Entry) -> Judgment:
        return Judgment(self.rubric.criteria(for_set=entry.subject.is_set), self.marks(entry))
