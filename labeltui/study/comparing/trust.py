"""How far each judge can be trusted: the best evidence that the study holds on it."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from labeltui.model.filing import Placement
from labeltui.model.rater import ANSWER_KEY, Rater, Role
from labeltui.stats.agreement import Counts
from labeltui.study import coverage
from labeltui.study.comparing.agreement import Agreement, agreement_between, objections
from labeltui.study.comparing.scores import ScoreAgreement
from labeltui.study.core import Study, kept_probe

# Rules of thumb, to describe the counts. Only a contract makes a claim beyond them.
_FEWEST_FAULTS = 5
_MOST, _NEARLY_ALL = 0.5, 0.8


class CheckedBy(IntEnum):
    """What a judge was held against, the most telling first."""

    REVIEWS = 0
    RATINGS = 1
    SPOT_CHECKS = 2
    SETTLED = 3
    """These cover only what reviewers disagreed on."""
    PLANTED = 4
    JUDGE = 5
    NOTHING = 6

    @property
    def is_people(self) -> bool:
        return self < CheckedBy.PLANTED


class Trust(IntEnum):
    GOOD = 0
    MISSES_SOME = 1
    FALSE_ALARMS = 2
    """It objects to more that is fine than to real faults."""
    MISSES_MOST = 3
    FAILED = 4
    """It did not pass a contract."""
    TOO_EARLY = 5
    UNCHECKED = 6


class JudgeCheck(NamedTuple):
    judge: Rater
    by: CheckedBy
    counts: Counts = Counts()
    against: Sequence[Rater] = ()
    pair: Agreement | None = None
    """Where the counts are those of two raters' answers to the criteria."""
    is_silent: bool = False
    """Whether it objects to almost nothing."""
    passed: bool | None = None
    """Whether it passed its contracts. None while they prove nothing."""
    is_revised: bool = False
    """Whether the reviewer has since changed answers that the counts keep as first given."""
    early: "JudgeCheck | None" = None
    """What people found, while it is too little for a verdict and planted faults give one."""
    viewer: str | None = None
    """The id of the reviewer who is addressed as "you"."""

    @property
    def by_people(self) -> "JudgeCheck | None":
        return self if self.by.is_people else self.early

    @property
    def unchecked(self) -> int:
        """How many of the missed faults it gave no answer on."""
        return sum(self.pair.unchecked.values()) if self.pair else 0

    @property
    def is_answer_key(self) -> bool:
        return self.judge.role == Role.IMPORTED and self.judge.name == ANSWER_KEY

    @property
    def serious(self) -> Counts:
        """Of the labels with a serious fault."""
        return self.pair.all_fatal if self.pair else Counts()

    @property
    def misses_serious(self) -> bool:
        """Many minor faults that it catches must not hide this."""
        serious = self.serious
        is_enough = self.by.is_people and serious.faults >= _FEWEST_FAULTS
        return is_enough and serious.caught < _MOST * serious.faults and self.share_caught >= _MOST

    @property
    def share_caught(self) -> float:
        return self.counts.caught / max(self.counts.faults, 1)

    @property
    def trust(self) -> Trust:
        """The one verdict on the judge. A contract can overrule the rules of thumb."""
        by_counts = self._by_counts
        if self.passed is False and by_counts not in (Trust.FALSE_ALARMS, Trust.MISSES_MOST):
            return Trust.FAILED
        return Trust.GOOD if self.passed and by_counts is Trust.TOO_EARLY else by_counts

    @property
    def _by_counts(self) -> Trust:
        counts = self.counts
        if self.by is CheckedBy.PLANTED and counts.faults:
            # Planted faults are easy to see: a judge can fail on them, but not earn trust.
            if self.share_caught < _MOST:
                return Trust.MISSES_MOST
            if counts.false_alarms > _MOST * counts.fine:
                return Trust.FALSE_ALARMS
        if not self.by.is_people:
            return Trust.UNCHECKED
        if counts.faults < _FEWEST_FAULTS:
            return Trust.TOO_EARLY
        if self.share_caught < _MOST or self.misses_serious:
            return Trust.MISSES_MOST
        if counts.false_alarms > counts.caught:
            return Trust.FALSE_ALARMS
        return Trust.GOOD if self.share_caught >= _NEARLY_ALL else Trust.MISSES_SOME


def spot_counts(people: coverage.PeopleCoverage) -> Counts:
    """A fault is an argument that its label does not speak for."""
    (passed, found), *others = map(people.confirmed, Placement)
    spoken_for, not_found = (sum(column) for column in zip(*others, strict=True))
    return Counts(not_found - spoken_for, found - passed, spoken_for, passed)


def judge_checks(
    study: Study,
    pairs: Sequence[Agreement],
    ratings: Sequence[ScoreAgreement],
    spot_checks: Sequence[coverage.PeopleCoverage],
    level: int | None = None,
) -> list[JudgeCheck]:
    """One for each judge that has done anything, in the order of `leading_first`."""
    found = [*_against_raters(study, pairs, level), *_on_their_own(study)]
    found += [
        JudgeCheck(each.rater, CheckedBy.RATINGS, each.tally.counts, each.people)
        for each in ratings
        if each.rater and not each.rater.is_human
    ]
    found += [
        JudgeCheck(each.filer, CheckedBy.SPOT_CHECKS, counts)
        for each in spot_checks
        if each.filer and (counts := spot_counts(each)).n
    ]
    best: dict[str, JudgeCheck] = {}
    for check in sorted(found, key=lambda c: (c.trust >= Trust.TOO_EARLY, c.by, -c.counts.n)):
        first = best.setdefault(check.judge.id, check)
        if check.by.is_people and not first.by_people:
            best[check.judge.id] = first._replace(early=check)
    checks = (
        c._replace(is_silent=objections(study, c.judge).almost_nothing) for c in best.values()
    )
    return leading_first(checks)


def leading_first(checks: Iterable[JudgeCheck]) -> list[JudgeCheck]:
    """The user's own judges, the most trusted first; then the built-in one; then a sample's key."""
    return sorted(
        checks,
        key=lambda c: (c.is_answer_key, c.judge.role == Role.BUILTIN, c.trust, -c.share_caught),
    )


def has_first_answer(study: Study, judge: Rater) -> bool:
    """Whether a reviewer has found enough faults for a verdict. It tells nothing of the verdict."""
    people = (rater for rater in study.raters_with_verdicts() if rater.is_human)
    pairs = (agreement_between(study, person, judge, blind_first=True) for person in people)
    return any(pair.in_full().faults >= _FEWEST_FAULTS for pair in pairs)


def _against_raters(
    study: Study, pairs: Sequence[Agreement], level: int | None
) -> Iterator[JudgeCheck]:
    for pair in (pair for pair in pairs if not pair.rater.is_human):
        latest = pair.in_full()
        if pair.assisted and pair.reference.role == Role.REVIEWER:
            # A judge must not gain by the reviewer's agreeing with it afterwards.
            raters = pair.reference, pair.rater
            pair = agreement_between(study, *raters, level=level, blind_first=True)
        by = CheckedBy.REVIEWS if pair.reference.is_human else CheckedBy.JUDGE
        by = CheckedBy.SETTLED if pair.reference.role == Role.SETTLED else by
        # A jury is made of the other judges' verdicts, so it is no check on them.
        if pair.reference.role != Role.JURY:
            check = JudgeCheck(pair.rater, by, pair.in_full(), [pair.reference], pair)
            yield check._replace(is_revised=check.counts != latest)


def planted_check(study: Study, judge: Rater) -> JudgeCheck | None:
    """None unless it was tested on planted faults."""
    if not (probe := kept_probe(study, judge)):
        return None
    missed, passed = probe.faults - probe.caught, probe.fine - probe.false_alarms
    counts = Counts(probe.caught, missed, probe.false_alarms, passed)
    return JudgeCheck(judge, CheckedBy.PLANTED, counts)


def _on_their_own(study: Study) -> Iterator[JudgeCheck]:
    for judge in study.judges().values():
        if check := planted_check(study, judge):
            yield check
        elif judge in study.raters_with_verdicts():
            yield JudgeCheck(judge, CheckedBy.NOTHING)
