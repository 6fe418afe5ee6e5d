"""What one call asks a judge, the schema of its reply, and the votes read from that."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, Self

import jiter
from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter

from labeltui.judges import counting
from labeltui.judges.request import Schema, object_schema
from labeltui.judges.votes import VerdictKey, Vote
from labeltui.model.tree import Axis
from labeltui.model.verdict import Answer
from labeltui.text.catalogue import t

_TOKENS_AN_ANSWER = 60
AXES_TOKENS = 120
_NUMBERS: Schema = {"type": "array", "items": {"type": "integer"}, "maxItems": 5}
_AXES: Schema = {
    "type": "array",
    "items": object_schema(topic={"type": "string", "maxLength": 60}, arguments=_NUMBERS),
    "maxItems": 5,
}
AXES_SCHEMA = object_schema(axes=_AXES)

_Word = Annotated[Literal["pass", "fail"], BeforeValidator(lambda word: str(word).lower())]


class _Axis(BaseModel):
    topic: str
    arguments: list[int] = []


class _Axes(BaseModel):
    axes: list[_Axis]


class _Answer(BaseModel):
    reason: str
    arguments: list[int] | None = None
    verdict: _Word | None = None
    score: float | None = Field(None, ge=0, le=100, strict=True)


class _Reply(BaseModel):
    labels: dict[str, dict[str, _Answer]]


@dataclass(frozen=True)
class BallotLabel:
    letter: str
    wording: str
    contexts: Mapping[str, str]
    """For each criterion that is asked, the context of its verdict."""
    position: int | None = None
    """None for a label that is shown again only because another arm gives it other siblings."""


@dataclass(frozen=True, kw_only=True)
class Ballot:
    """The questions of one call. It is stored with the call, and is enough to read the reply."""

    slots: Sequence[BallotLabel]
    weighted: bool
    evidence: str
    """The scope; `10 of 46` where the arguments were sampled to fit the window."""
    size: int
    """How many arguments can be cited; 0 for a label set."""
    sample: Sequence[int] | None = None
    """The positions shown, unless all were."""
    with_axes: bool = False
    counted: bool = False
    """Whether the reply is a count, as in `counting`."""

    def stored(self) -> dict[str, Any]:
        return {"ballot": _BALLOT.dump_python(self, mode="json")}

    @classmethod
    def of(cls, details: Mapping[str, Any]) -> Self:
        ballot: Self = _BALLOT.validate_python(details["ballot"])
        return ballot

    @property
    def answers(self) -> int:
        return sum(len(label.contexts) for label in self.slots)

    @property
    def shown(self) -> Sequence[int]:
        return range(self.size) if self.sample is None else self.sample

    @property
    def reply_tokens(self) -> int:
        if self.counted:
            return counting.reply_tokens(len(self.shown), len(self.slots))
        return _TOKENS_AN_ANSWER * self.answers + AXES_TOKENS * self.with_axes

    def questions(self) -> Iterator[tuple[BallotLabel, VerdictKey]]:
        for label in self.slots:
            for criterion, context in label.contexts.items():
                yield label, VerdictKey(label.wording, context, criterion)

    def schema(self) -> Schema:
        """The reply's schema. Axes come before verdicts, and each reason before its verdict."""
        if self.counted:
            return counting.reply_schema(self.size, {s.letter: s.contexts for s in self.slots})
        parts: dict[str, Schema] = {"reason": {"type": "string", "maxLength": 160}}
        if self.size:
            number = {"type": "integer", "minimum": 1, "maximum": self.size}
            parts["arguments"] = {**_NUMBERS, "items": number}
        if self.weighted:
            parts["score"] = {"type": "integer", "minimum": 0, "maximum": 100}
        else:
            parts["verdict"] = {"type": "string", "enum": ["pass", "fail"]}
        # Labels with the same criteria share a definition, since a schema is billed as input.
        forms = dict.fromkeys(tuple(label.contexts) for label in self.slots)
        names = {form: f"label{number}" for number, form in enumerate(forms, 1)}
        answer = {"$ref": "#/$defs/answer"}
        definitions = {"answer": object_schema(**parts)}
        for form, name in names.items():
            definitions[name] = object_schema(**dict.fromkeys(form, answer))
        labels = {s.letter: {"$ref": f"#/$defs/{names[tuple(s.contexts)]}"} for s in self.slots}
        first = {"axes": _AXES} if self.with_axes else {}
        return object_schema(**first, labels=object_schema(**labels)) | {"$defs": definitions}

    def parse(self, text: str) -> "FilledBallot | CountedBallot":
        """Parse a reply. Raises ValueError unless every question has an answer."""
        if self.counted:
            return self._parse_count(text)
        labels = _Reply.model_validate_json(text).labels
        for label, key in self.questions():
            given = labels.get(label.letter, {}).get(key.criterion)
            if given is None or (given.score if self.weighted else given.verdict) is None:
                raise ValueError(t("no answer to {criterion}", criterion=key.criterion))
        return FilledBallot(self, labels)

    def _parse_count(self, text: str) -> "CountedBallot":
        reply = counting.CountedReply.model_validate_json(text)
        for slot in self.slots:
            given, counted = reply.labels.get(slot.letter), counting.is_counted(slot.contexts)
            if given is None or (counted and (given.names is None or given.decision is None)):
                raise ValueError(t("no answer on label {letter}", letter=slot.letter))
        return CountedBallot(self, counting.TopicCount(reply, self.shown))

    def read(self, text: str, chances: Sequence[float | None] = ()) -> dict[VerdictKey, Vote]:
        return self.parse(text).votes(chances)

    def vote(self, given: _Answer, confidence: float | None) -> Vote:
        score = round(given.score or 0) if self.weighted else None
        answer = Answer.FINE if given.verdict == "pass" else Answer.FAILING
        shown = self.shown
        numbers = dict.fromkeys(given.arguments or ()) if self.size else {}
        rationale = given.reason.strip()
        # The verdict stands: throwing out badly cited objections would make a judge look lenient.
        if unseen := [str(number) for number in numbers if number - 1 not in shown]:
            note = t("(It cites arguments it was not shown: {numbers}.)", numbers=", ".join(unseen))
            rationale = f"{rationale} {note}".strip()
        cites = [number - 1 for number in numbers if number - 1 in shown]
        answer = answer if score is None else Answer.of_score(score)
        return Vote(answer, score, rationale, cites, confidence)


class FilledBallot(NamedTuple):
    ballot: Ballot
    labels: Mapping[str, Mapping[str, _Answer]]

    def votes(self, chances: Sequence[float | None]) -> dict[VerdictKey, Vote]:
        """`chances` are the probabilities of the verdicts, in the reply's order."""
        ballot, labels = self
        order = [(letter, criterion) for letter in labels for criterion in labels[letter]]
        sure = dict(zip(order, chances, strict=True)) if len(chances) == len(order) else {}
        return {
            key: ballot.vote(labels[s.letter][key.criterion], sure.get((s.letter, key.criterion)))
            for s, key in ballot.questions()
        }


class CountedBallot(NamedTuple):
    ballot: Ballot
    tally: counting.TopicCount

    def votes(self, chances: Sequence[float | None]) -> dict[VerdictKey, Vote]:
        return {
            key: self.tally.vote(slot.letter, key.criterion, slot.contexts)
            for slot, key in self.ballot.questions()
        }


_BALLOT: TypeAdapter[Any] = TypeAdapter(Ballot)


def read_axes(text: str, size: int) -> list[Axis]:
    return [
        Axis(axis.topic, [number - 1 for number in axis.arguments if 1 <= number <= size])
        for axis in _Axes.model_validate_json(text).axes
    ]


def answers_so_far(ballot: Ballot, partial: str) -> int:
    """How many answers of a reply that is still streaming are whole."""
    with suppress(ValueError, AttributeError, TypeError):
        data = jiter.from_json(partial[max(partial.find("{"), 0) :].encode(), partial_mode=True)
        if ballot.counted:
            given = data.get("labels", {})
            return sum(
                len(s.contexts) for s in ballot.slots if "decision" in given.get(s.letter, ())
            )
        answers = [answer for label in data.get("labels", {}).values() for answer in label.values()]
        return sum("verdict" in answer or "score" in answer for answer in answers)
    return 0
