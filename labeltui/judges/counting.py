"""A count-first reply: the judge sorts the arguments into topics, and code applies thresholds."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator

from labeltui.judges.request import Schema, object_schema
from labeltui.judges.votes import Vote
from labeltui.model.remark import Priority
from labeltui.model.tree import Axis
from labeltui.model.verdict import Answer
from labeltui.text.catalogue import later, t

MAIN, DROPPED, INVENTED = "COV_MAIN_TOPIC", "MISSING_VISIBLE_AXIS", "UNSUPPORTED_AXIS"
COUNTED = (MAIN, DROPPED, INVENTED)
"""The criteria that code decides from the judge's counts."""

NEARLY_AS_LARGE = 0.75
LARGE_SHARE, LARGE_COUNT = 0.2, 3
TWO_ARGUMENTS_FROM = 10
TRACE = 0.05
"""A topic of the label needs this share of the arguments; one of the description needs one."""
SORTED_SHARE = 0.5
"""A judge that sorts fewer of the arguments into topics has only given examples."""
SPOKEN_FOR = 0.5
"""A label that the judge has doubts about must change if it speaks for no more than this."""
TOLD = 2 / 3
"""With no fault, a label need not change if it and its description tell of this share."""
MOST_ARGUMENTS = 200
"""A larger cluster is counted in a sample: models lose count, and the shares hardly move."""

_MOST_TOPICS = 8
_NOTHING = ("", "-", "none", "n/a", "nothing", "なし", "特になし", "該当なし")
_MISLEADING = ("STANCE_DISTORTED", "DUPLICATE_SIBLING")
_DECISIONS = {"must change": Priority.CHANGE, "worth a look": Priority.LOOK, "fine": Priority.FINE}
_Lowered = BeforeValidator(lambda word: str(word).strip().lower().replace("_", " "))
_TopicId = Annotated[str, _Lowered]


class _Topic(BaseModel):
    id: _TopicId
    topic: str
    arguments: list[int]


class _Claim(BaseModel):
    claim: str
    in_label: bool
    arguments: list[int] = []


class _Fault(BaseModel):
    criterion: Annotated[str, BeforeValidator(lambda name: str(name).strip().upper())]
    reason: str
    arguments: list[int] = []


class CountedLabel(BaseModel):
    names: list[_TopicId] | None = None
    described: list[_TopicId] = []
    unbacked: list[_Claim] = []
    faults: list[_Fault]
    reason: str = ""
    decision: Annotated[Literal["must change", "worth a look", "fine"], _Lowered] | None = None


class CountedReply(BaseModel):
    topics: list[_Topic]
    mixed: bool = False
    labels: dict[str, CountedLabel]


class EditorsDecision(NamedTuple):
    priority: Priority
    reason: str
    cites: Sequence[int] = ()


def is_counted(criteria: Collection[str]) -> bool:
    """Whether a label that is asked these criteria gets a count and a decision."""
    return MAIN in criteria and len(criteria) > 1


def reply_tokens(arguments: int, labels: int) -> int:
    topics = min(_MOST_TOPICS, 2 + arguments // 10)
    return 15 + 25 * topics + 2 * arguments + 70 * labels


def reply_schema(size: int, asked: Mapping[str, Collection[str]]) -> Schema:
    """`asked` has each letter's criteria. The counts come before any decision."""
    numbers, one_id = {"$ref": "#/$defs/numbers"}, {"$ref": "#/$defs/id"}
    ids = _list(one_id)
    topic_id = {"type": "string", "enum": [f"t{n + 1}" for n in range(_MOST_TOPICS)]}
    number = {"type": "integer", "minimum": 1, "maximum": size}
    definitions = {"numbers": _list(number, min(size, MOST_ARGUMENTS)), "id": topic_id}
    claim = object_schema(claim=_text(60), in_label={"type": "boolean"}, arguments=numbers)
    names = {
        form: f"label{n}" for n, form in enumerate(dict.fromkeys(map(tuple, asked.values())), 1)
    }
    for form, name in names.items():
        counted = is_counted(form)
        judged = [criterion for criterion in form if not (counted and criterion in COUNTED)]
        criterion = {"type": "string", "enum": judged or ["NONE"]}
        fault = object_schema(criterion=criterion, reason=_text(160), arguments=numbers)
        parts = {"faults": _list(fault, len(judged))}
        if counted:
            decision = {"type": "string", "enum": list(_DECISIONS)[::-1]}
            parts = {"names": ids, "described": ids, "unbacked": _list(claim, 3), **parts}
            parts |= {"reason": _text(160), "decision": decision}
        definitions[name] = object_schema(**parts)
    labels = {letter: {"$ref": f"#/$defs/{names[tuple(own)]}"} for letter, own in asked.items()}
    topics = _list(object_schema(id=one_id, topic=_text(60), arguments=numbers))
    reply = object_schema(topics=topics, mixed={"type": "boolean"}, labels=object_schema(**labels))
    return reply | {"$defs": definitions}


def _list(items: Schema, most: int = _MOST_TOPICS) -> Schema:
    return {"type": "array", "items": items, "maxItems": most}


def _text(longest: int) -> Schema:
    return {"type": "string", "maxLength": longest}


class TopicCount:
    """One reply, checked against the positions of the arguments that the judge was shown."""

    def __init__(self, reply: CountedReply, shown: Collection[int]) -> None:
        self._reply, self._shown, self._size = reply, frozenset(shown), len(shown)
        self.mixed = reply.mixed
        self._by_id = {
            topic.id: Axis(topic.topic.strip(), self._positions(topic.arguments))
            for topic in reply.topics
        }

    def _positions(self, numbers: Sequence[int]) -> list[int]:
        return sorted(self._shown.intersection(number - 1 for number in numbers))

    @cached_property
    def topics(self) -> list[Axis]:
        """The largest first."""
        found = (topic for topic in self._by_id.values() if topic.positions)
        return sorted(found, key=lambda topic: -len(topic.positions))

    def decision(self, letter: str, asked: Collection[str]) -> EditorsDecision | None:
        """The judge's decision, held to its own counts and faults."""
        label = self._reply.labels[letter]
        if not (label.decision and is_counted(asked)):
            return None
        reason = label.reason.strip() or t("The judge gave no reason.")
        given = EditorsDecision(_DECISIONS[label.decision], reason)
        votes = {name: self.vote(letter, name, asked).answer for name in asked}
        if given.priority is Priority.FINE or self._doubt(label):
            return given
        failed = {name for name, answer in votes.items() if answer is Answer.FAILING}
        named = _union([self._by_id[id_] for id_ in label.names or ()])
        told = named | _union([self._by_id[id_] for id_ in label.described])
        if len(named) <= SPOKEN_FOR * self._size:
            said = t("The label speaks for {k} of {n} arguments.", k=len(named), n=self._size)
            return EditorsDecision(Priority.CHANGE, said, sorted(self._shown - named))
        if not failed.isdisjoint(_MISLEADING):
            return given._replace(priority=Priority.CHANGE)
        borne_out = failed or len(told) < TOLD * self._size
        return given if borne_out else given._replace(priority=Priority.LOOK)

    def vote(self, letter: str, criterion: str, asked: Collection[str]) -> Vote:
        """A judge whose count does not add up passes nothing, though its objections stand."""
        label, counted = self._reply.labels[letter], is_counted(asked)
        doubt = self._doubt(label) if counted else ""
        if counted and criterion in COUNTED:
            fault = (
                self._invented(label) if criterion == INVENTED else self._left_out(label, criterion)
            )
        else:
            faults = (fault for fault in label.faults if fault.criterion == criterion.upper())
            votes = (
                Vote(Answer.FAILING, None, f.reason.strip(), self._positions(f.arguments))
                for f in faults
            )
            fault = next(votes, None)
        return fault or Vote(Answer.UNSURE if doubt else Answer.FINE, None, doubt)

    def _knows_its_ids(self, label: CountedLabel) -> bool:
        used = {*(label.names or ()), *label.described}
        return len(self._reply.topics) == len(self._by_id) and used <= self._by_id.keys()

    def _doubt(self, label: CountedLabel) -> str:
        if not self._knows_its_ids(label):
            return t("The judge mixed up the ids of its own topics.")
        if (k := len(_union(self.topics))) < SORTED_SHARE * self._size:
            return t("The judge sorted only {k} of {n} arguments into topics.", k=k, n=self._size)
        return ""

    def _left_out(self, label: CountedLabel, criterion: str) -> Vote | None:
        if not (self.topics and self._knows_its_ids(label)):
            return None
        named, described = (
            [self._by_id[i] for i in own or ()] for own in (label.names, label.described)
        )
        return (self._main_missed if criterion == MAIN else self._dropped)(named, described)

    def _main_missed(self, named: Sequence[Axis], described: Sequence[Axis]) -> Vote | None:
        largest = self.topics[0]
        if len(_union(named)) >= NEARLY_AS_LARGE * len(largest.positions):
            return None
        said = later(
            "The largest topic, {words}, is in {k} of {n} arguments, and not in the label."
        )
        if largest in described:
            said = later(
                "The largest topic, {words}, is in {k} of {n} arguments, and only in the"
                " description."
            )
        return self._failing(said, largest)

    def _dropped(self, named: Sequence[Axis], described: Sequence[Axis]) -> Vote | None:
        least = max(LARGE_COUNT, LARGE_SHARE * self._size)
        for topic in self.topics:
            if len(topic.positions) >= least and topic not in (*named, *described):
                said = later(
                    "{words} is in {k} of {n} arguments, and in neither label nor description."
                )
                return self._failing(said, topic)
        return None

    def _invented(self, label: CountedLabel) -> Vote | None:
        for_label = max(2, TRACE * self._size) if self._size >= TWO_ARGUMENTS_FROM else 1
        for claim in sorted(label.unbacked, key=lambda claim: not claim.in_label):
            topic = Axis(claim.claim.strip(), self._positions(claim.arguments))
            # Some models fill a list that should be empty.
            if topic.word.lower() not in _NOTHING and len(topic.positions) < (
                for_label if claim.in_label else 1
            ):
                said = later("The description claims {words}, which is in {k} of {n} arguments.")
                if claim.in_label:
                    said = later("The label claims {words}, which is in {k} of {n} arguments.")
                return self._failing(said, topic)._replace(terms=[topic.word])
        return None

    def _failing(self, message: str, topic: Axis) -> Vote:
        words = t("“{words}”", words=topic.word)
        said = t(message, words=words, k=len(topic.positions), n=self._size)
        return Vote(Answer.FAILING, None, said, topic.positions)


def _union(topics: Sequence[Axis]) -> set[int]:
    return {position for topic in topics for position in topic.positions}
