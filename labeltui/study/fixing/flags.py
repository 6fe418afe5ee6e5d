"""What is known of one label, weighed: people first, then LLMs and coverage, then word counts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from labeltui.judges.builtin.finding import Finding, low_coverage
from labeltui.judges.builtin.identity import FORM_CRITERIA
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater, Role
from labeltui.model.remark import MILDER_FORM_OF, Priority, Remark, RemarkKind
from labeltui.model.rubric import Criterion, Rubric
from labeltui.model.tree import Label
from labeltui.model.verdict import DECIDED, Answer, Judged, Mark, Sheet, Verdict
from labeltui.study.core import RemarkSheet

MAIN, CATCH_ALL = "COV_MAIN_TOPIC", "GENERIC_BUCKET"
INVENTED, DUPLICATE = "UNSUPPORTED_AXIS", "DUPLICATE_SIBLING"
LOW_COVERAGE, HIGH_COVERAGE = 0.4, 2 / 3
FEWEST_FILED = 5

_SAME_FAULT = {
    "COV_TOP_AXES": "MISSING_VISIBLE_AXIS",
    "GROUND_LABEL": INVENTED,
    "DIST_SIBLING": DUPLICATE,
    **{str(kind): criterion for kind, criterion in MILDER_FORM_OF.items()},
}
"""Criteria and remarks that are a milder form of another criterion's fault."""
_UNPUBLISHABLE = (RemarkKind.EMPTY, RemarkKind.ERROR_TEXT, RemarkKind.DEBRIS, RemarkKind.CONTACT)
_RARELY_WRONG = (*_UNPUBLISHABLE, RemarkKind.NAME)
"""Only a person can overrule these."""


class Standing(IntEnum):
    PERSON = 0
    JUDGE = 1
    WORD_COUNT = 2


@dataclass
class Voice:
    """What one rater has said. Reasons are fetched only when they are to be shown."""

    rater: Rater
    sheet: Sheet
    remarks: RemarkSheet
    verdict: Callable[[str], Verdict]
    fresh: Sheet | None = None
    """Verdicts that take the place of stored ones."""
    is_untested: bool = False
    """A judge that has not shown that it catches faults. Its pass clears no flag."""

    @classmethod
    def of(cls, rater: Rater, rubric: Rubric, judged: Judged) -> "Voice":
        sheet, by_id = Sheet(rubric), {verdict.id: verdict for verdict in judged.verdicts}
        sheet.add(judged.verdicts)
        return cls(rater, sheet, RemarkSheet(judged.remarks), by_id.__getitem__)

    def marks(self, entry: Entry) -> dict[str, Mark]:
        marks = self.sheet.marks(entry)
        return marks | self.fresh.marks(entry) if self.fresh else marks

    @cached_property
    def standing(self) -> Standing:
        if self.rater.is_human:
            return Standing.PERSON
        return Standing.WORD_COUNT if self.rater.role == Role.BUILTIN else Standing.JUDGE


class FiledShare(NamedTuple):
    """A label's coverage: of `asked` arguments, the share that was found under it."""

    share: float
    asked: int
    found: int


class Grounds(NamedTuple):
    text: str = ""
    cites: Sequence[int] = ()
    terms: Sequence[str] = ()


class Fault(NamedTuple):
    """One failing verdict, or one remark that fails no criterion."""

    priority: Priority
    reason: Callable[[], Grounds]
    criterion: Criterion | None = None
    kind: RemarkKind | None = None
    rater: Rater | None = None
    in_arguments: bool = False
    passed_by: Sequence[Rater] = ()
    """The untested judges that found no such fault."""

    @classmethod
    def found(cls, finding: Finding, criterion: Criterion | None = None) -> "Fault":
        reason = Grounds(finding.rationale, finding.cites, finding.terms)
        return cls(finding.priority, lambda: reason, criterion, finding.kind)

    @property
    def about(self) -> str:
        name = self.criterion.id if self.criterion else str(self.kind)
        return f"{name} in arguments" if self.in_arguments else _SAME_FAULT.get(name, name)


@dataclass
class Flag:
    """One finding, however many criteria it fails and however many raters made it."""

    reason: Grounds
    faults: list[Fault] = field(default_factory=list)

    @property
    def priority(self) -> Priority:
        return min((fault.priority for fault in self.faults), key=lambda each: each.rank)

    @property
    def criteria(self) -> list[Criterion]:
        failed = dict.fromkeys(fault.criterion for fault in self.faults if fault.criterion)
        return sorted(failed, key=lambda criterion: not criterion.fatal)

    @property
    def kind(self) -> RemarkKind | None:
        return next((fault.kind for fault in self.faults if fault.kind), None)

    @property
    def raters(self) -> list[Rater]:
        return list({f.rater.id: f.rater for f in self.faults if f.rater}.values())

    @property
    def passed_by(self) -> Sequence[Rater]:
        return self.faults[0].passed_by if all(f.passed_by for f in self.faults) else ()

    @property
    def fatal(self) -> bool:
        return any(criterion.fatal for criterion in self.criteria)

    @property
    def points(self) -> float:
        return sum(abs(criterion.points) for criterion in self.criteria)

    @property
    def urgency(self) -> tuple[int, bool, float]:
        return self.priority.rank, not self.fatal, -self.points


class Assessment(NamedTuple):
    faults: Sequence[Fault]
    """Those of the higher standing first."""
    checked: bool
    """Whether anybody has compared the label with its arguments."""
    why_unchecked: Callable[[], str]
    readers: Sequence[Voice] = ()
    """The people and judges that did so by its meaning, not by counting words."""

    @property
    def priority(self) -> Priority:
        priorities = (fault.priority for fault in self.faults)
        return min(priorities, key=lambda each: each.rank, default=Priority.FINE)

    @property
    def criteria(self) -> list[Criterion]:
        return list(dict.fromkeys(fault.criterion for fault in self.faults if fault.criterion))

    @property
    def unpublishable(self) -> bool:
        """Whether it has a fault that stands even in a person's own wording."""
        own = (fault for fault in self.faults if not fault.in_arguments)
        return any(f.kind in _UNPUBLISHABLE and f.priority is Priority.CHANGE for f in own)

    def claim_left(self, original: Label, fixed: Label) -> Finding | None:
        """Where this is what was found on `original`: an invention that the fix left behind."""
        reasons = [fault.reason() for fault in self.faults if fault.about == INVENTED]
        if not reasons or not fixed.description:
            return None
        from labeltui.judges.builtin.descriptions import claim_left

        return claim_left(original, fixed, [x for r in reasons for x in r.terms or [r.text] if x])

    def flags(self) -> list[Flag]:
        """The findings, the most urgent first. Each has the reason of its best rater."""
        flags: list[Flag] = []
        known: dict[object, Flag] = {}
        for fault in self.faults:
            reason = fault.reason()
            signs: list[object] = [fault.about, *[(reason.text,)] * bool(reason.text)]
            if len(reason.cites) > 1 and not fault.in_arguments and fault.criterion:
                signs.append((fault.rater and fault.rater.id, frozenset(reason.cites)))
            flag = next((known[sign] for sign in signs if sign in known), None)
            if flag is None:
                flags.append(flag := Flag(reason))
            flag.reason = flag.reason if flag.reason.text else reason
            flag.faults.append(fault)
            known.update({sign: flag for sign in signs if sign not in known})
        return sorted(flags, key=lambda flag: flag.urgency)


def assess(
    entry: Entry,
    rubric: Rubric,
    voices: Sequence[Voice],
    filed: FiledShare | None = None,
    plain: Iterable[Finding] = (),
) -> Assessment:
    """Each criterion goes to the highest standing that has answered it.

    `plain` are findings made on the spot, by comparing the labels with each other.
    """
    criteria = {c.id: c for c in rubric.criteria(for_set=entry.subject.is_set)}
    heard = [(voice, voice.marks(entry)) for voice in sorted(voices, key=_standing)]
    scale = _Scale(criteria, heard)
    filed = filed if filed and filed.asked >= FEWEST_FILED else None
    faults = [fault for voice, marks in heard for fault in scale.faults_of(voice, marks, entry)]
    if filed and not scale.passed_above(MAIN, Standing.JUDGE):
        faults = _with_coverage(faults, filed)
    for finding in plain:
        criterion = criteria.get(_SAME_FAULT.get(finding.kind or "", ""))
        name = criterion.id if criterion else ""
        faults += scale.weighed(Fault.found(finding, criterion), name, Standing.WORD_COUNT)
    telling = [MAIN] if MAIN in criteria else [c for c in criteria if c not in FORM_CRITERIA]
    telling = telling or list(criteria)

    def why_unchecked() -> str:
        abstained = (v.verdict(marks[c].id) for v, marks in heard for c in telling if c in marks)
        return next((verdict.rationale for verdict in abstained if verdict.rationale), "")

    checked = bool(filed or scale.best.keys() & telling)
    readers = [
        voice
        for voice, marks in heard
        if voice.standing < Standing.WORD_COUNT
        and any(marks[name].answer in DECIDED for name in telling if name in marks)
    ]
    return Assessment(faults, checked, why_unchecked, readers)


def _standing(voice: Voice) -> Standing:
    return voice.standing


def _with_coverage(faults: list[Fault], filed: FiledShare) -> list[Fault]:
    if filed.share >= HIGH_COVERAGE:
        return [fault for fault in faults if not _guesses_coverage(fault)]
    if filed.share < LOW_COVERAGE:
        return [*faults, Fault.found(low_coverage(filed.found, filed.asked))]
    return faults


def _guesses_coverage(fault: Fault) -> bool:
    by_words = bool(fault.rater and fault.rater.role == Role.BUILTIN)
    return by_words and fault.about in (MAIN, CATCH_ALL) and not fault.kind


class _Scale:
    """Settles which of the raters' faults stand."""

    def __init__(
        self, criteria: Mapping[str, Criterion], heard: Sequence[tuple[Voice, Mapping[str, Mark]]]
    ) -> None:
        self._criteria, self._heard = criteria, heard
        self.best: dict[str, Standing] = {}
        """By criterion, the highest standing that has answered it."""
        self._failing: set[str] = set()
        self._any_failure = False
        for voice, marks in heard:
            decided = {name: voice.standing for name, m in marks.items() if m.answer in DECIDED}
            self.best = decided | self.best
            failed = [name for name in decided if marks[name].answer is Answer.FAILING]
            self._failing.update(name for name in failed if self.best[name] == voice.standing)
            self._any_failure |= bool(failed)

    def passed_above(self, name: str, standing: Standing) -> bool:
        return self.best.get(name, standing) < standing and name not in self._failing

    def weighed(self, fault: Fault, name: str, standing: Standing) -> list[Fault]:
        """The fault, or none if it is overruled. An untested judge overrules nothing."""
        if not self.passed_above(name, standing):
            return [fault]
        passers = [
            voice
            for voice, marks in self._heard
            if voice.standing < standing and name in marks and marks[name].answer is Answer.FINE
        ]
        if not passers or not all(voice.is_untested for voice in passers):
            return []
        return [fault._replace(passed_by=[v.rater for v in passers])]

    def faults_of(self, voice: Voice, marks: Mapping[str, Mark], entry: Entry) -> Iterator[Fault]:
        remarks = voice.remarks.on(entry)
        for name, criterion in self._criteria.items() if self._any_failure else ():
            if name in marks and marks[name].answer is Answer.FAILING:
                remark = next((remark for remark in remarks if name in remark.criteria), None)
                firm = remark and remark.kind in _RARELY_WRONG
                fault = _failure(voice, criterion, marks[name], remark)
                yield from self.weighed(fault, name, Standing.JUDGE if firm else voice.standing)
        for remark in remarks:
            about = MAIN if remark.kind is RemarkKind.DECISION else _SAME_FAULT.get(remark.kind, "")
            if not remark.criteria and remark.priority is not Priority.FINE:
                yield from self.weighed(_remarked(voice.rater, remark), about, voice.standing)


def _failure(voice: Voice, criterion: Criterion, mark: Mark, remark: Remark | None) -> Fault:
    def reason() -> Grounds:
        verdict = voice.verdict(mark.id)
        return Grounds(verdict.rationale, verdict.cites, verdict.terms)

    # Counting words is wrong too often on these two to insist on a change.
    read = voice.standing < Standing.WORD_COUNT and criterion.id in (MAIN, CATCH_ALL)
    serious = remark.priority is Priority.CHANGE if remark else criterion.fatal or read
    kind = remark.kind if remark and remark.kind is not RemarkKind.DECISION else None
    priority = Priority.CHANGE if serious else Priority.LOOK
    return Fault(priority, reason, criterion, kind, voice.rater)


def _remarked(rater: Rater, remark: Remark) -> Fault:
    reason = Grounds(remark.rationale, remark.cites, remark.terms)
    return Fault(remark.priority, lambda: reason, None, remark.kind, rater, not remark.wording)
