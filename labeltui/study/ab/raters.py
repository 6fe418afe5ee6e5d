"""What A/B answers say about those who gave them: position bias, and how judges match people."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from labeltui.model.preference import Choice, Preference
from labeltui.model.rater import Rater
from labeltui.stats.ab import chi_square_even
from labeltui.stats.intervals import bounded_mean_interval, clopper_pearson
from labeltui.study.ab.questions import both_orders, first_votes, judge_answers, matches_between


class PairPositionBias(NamedTuple):
    rater: Rater
    first: int
    n: int
    """Answers that picked a side."""
    swings: Sequence[bool] = ()
    """For each answer that changed with the order: whether it favoured the first."""
    pairs: int | None = None
    """How many a judge answered in both orders."""

    @property
    def _tested(self) -> tuple[int, int]:
        """Hits and trials. A judge's steady pairs split evenly, and would hide a bias."""
        return (sum(self.swings), len(self.swings)) if self.pairs else (self.first, self.n)

    @property
    def biased(self) -> bool:
        low, high = clopper_pearson(*self._tested)
        return not low <= 0.5 <= high

    def as_json(self) -> dict[str, Any]:
        k, n = self._tested
        return {
            "kind": "position_bias",
            "rater": self.rater.name,
            "rater_kind": self.rater.kind,
            "first": self.first,
            "n": self.n,
            "p": chi_square_even((k, n - k)).p if n else None,
            "biased": self.biased,
            "swings": len(self.swings) if self.pairs else None,
            "pairs": self.pairs,
        }


def pair_position_bias(rater: Rater, answers: Sequence[Preference]) -> PairPositionBias | None:
    swings, pairs = [], None
    if not rater.is_human:
        paired = both_orders(answers)
        answers, pairs = [answer for pair in paired for answer in pair], len(paired)
        swings = [Choice.LEFT in (p.first.choice, p.swapped.choice) for p in paired if not p.steady]
    picks = [answer.choice for answer in answers if answer.choice.picks]
    if not picks:
        return None
    return PairPositionBias(rater, picks.count(Choice.LEFT), len(picks), swings, pairs)


class JudgeMatch(NamedTuple):
    judge: Rater
    outcomes: Sequence[Sequence[tuple[Choice, Choice]]]
    """For each cluster, the people's pick and the judge's answer on each of its pairs."""

    @property
    def n(self) -> int:
        return sum(map(len, self.outcomes))

    @property
    def same(self) -> int:
        return sum(theirs is its for pairs in self.outcomes for theirs, its in pairs)

    @property
    def opposite(self) -> int:
        return sum(theirs.mirrored is its for pairs in self.outcomes for theirs, its in pairs)

    @property
    def shares(self) -> list[float]:
        """Pairs of one cluster share labels, so the cluster is the unit."""
        return [fmean(theirs is its for theirs, its in pairs) for pairs in self.outcomes]

    def as_json(self) -> dict[str, Any]:
        low, high = bounded_mean_interval(self.shares) if self.n else (None, None)
        return {
            "kind": "judge_match",
            "judge": self.judge.name,
            "n": self.n,
            "clusters": len(self.outcomes),
            "same": self.same,
            "opposite": self.opposite,
            "rate": fmean(self.shares) if self.n else None,
            "low": low,
            "high": high,
        }


def judge_match(
    judge: Rater, answers: Sequence[Preference], by_people: Sequence[Preference]
) -> JudgeMatch:
    """The judge against the votes that picked a side. An answer counts once, for all its arms."""
    its_votes = first_votes(judge_answers(answers))
    outcomes = defaultdict(list)
    voted = set()
    for answer in (answer for answer in by_people if answer.blind):
        found = []
        for match, in_order in matches_between(answer.left_arms, answer.right_arms):
            its = its_votes[match].get(answer.subject)
            if its and (match, answer.subject) not in voted:
                found.append(its if in_order else its.mirrored)
            voted.add((match, answer.subject))
        if found and answer.choice.picks:
            outcomes[answer.subject].append((answer.choice, found[0]))
    return JudgeMatch(judge, list(outcomes.values()))
