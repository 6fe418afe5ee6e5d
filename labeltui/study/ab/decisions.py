"""The pairwise and star-rating tests: which of two arms is ahead, and whether that is decided."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import combinations
from statistics import fmean
from typing import Any

from labeltui.model.lineup import Lineup
from labeltui.model.preference import MAX_STARS, Choice, Decision, Preference, Rating
from labeltui.model.tree import Arm
from labeltui.stats import ab as stats
from labeltui.study.ab.questions import first_votes


class AbState(StrEnum):
    RUNNING = "running"
    DECIDED = "decided"
    UNDECIDABLE = "undecidable"


def _tested_pairs(
    lineup: Lineup, answers: Sequence[Decision], planned: Iterable[str]
) -> Iterator[tuple[Arm, Arm, int]]:
    """Each pair of arms that is planned or was ever tested, and the number of such pairs.

    A dropped arm still counts in that number, or one could drop the losers.
    """
    lineups = {tuple(planned), *(tuple(answer.tested) for answer in answers)}
    tested = {frozenset(pair) for arms in lineups for pair in combinations(arms, 2)}
    for a, b in combinations(lineup.arms, 2):
        if frozenset((a.id, b.id)) in tested:
            yield a, b, len(tested)


def _spent(answers: Sequence[Decision]) -> set[str]:
    """The clusters on which nobody who takes part is blind any longer."""
    raters = len({answer.rater for answer in answers})
    seen = {(answer.subject, answer.rater) for answer in answers if not answer.blind}
    return {key for key, n in Counter(key for key, _ in seen).items() if n == raters}


@dataclass(frozen=True)
class PairResult:
    a: Arm
    b: Arm
    votes: Sequence[Choice]
    """In the order given. LEFT is a vote for `a`."""
    left: int
    """Clusters whose labels differ, and that have no vote yet but can still get one."""
    pairs: int
    """How many pairs of arms share the allowed error rate."""
    judge: str | None = None

    @cached_property
    def tally(self) -> Counter[Choice]:
        return Counter(self.votes)

    @property
    def score(self) -> tuple[int, int]:
        return self.tally[Choice.LEFT], self.tally[Choice.RIGHT]

    @cached_property
    def decided_at(self) -> tuple[int, int] | None:
        return stats.first_decision((v is Choice.LEFT for v in self.votes if v.picks), self.pairs)

    @cached_property
    def needed(self) -> int:
        return 0 if self.decided_at else stats.votes_needed(*self.score, self.pairs)

    @property
    def shortest_win(self) -> int:
        return stats.votes_needed(0, 0, self.pairs)

    @property
    def state(self) -> AbState:
        if self.decided_at:
            return AbState.DECIDED
        return AbState.RUNNING if self.needed <= self.left else AbState.UNDECIDABLE

    @property
    def winner(self) -> Arm | None:
        return self._ahead(*self.decided_at) if self.decided_at else None

    @property
    def lean(self) -> Arm | None:
        return self._ahead(*self.score)

    def _ahead(self, wins: int, losses: int) -> Arm | None:
        return None if wins == losses else self.a if wins > losses else self.b

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": "pairwise",
            "judge": self.judge,
            "a": self.a.name,
            "b": self.b.name,
            "status": self.state.value,
            "winner": self.winner and self.winner.name,
            "lean": self.lean and self.lean.name,
            "n": len(self.votes),
            "wins": self.score[0],
            "losses": self.score[1],
            "ties": self.tally[Choice.TIE],
            "unsure": self.tally[Choice.UNSURE],
            "left": self.left,
            "needed": self.needed,
            "e_value": stats.e_value(*self.score),
            "threshold": stats.threshold(self.pairs),
        }


def pair_results(
    lineup: Lineup,
    answers: Sequence[Preference],
    planned: Iterable[str] = (),
    judge: str | None = None,
) -> list[PairResult]:
    votes, results, spent = first_votes(answers), [], _spent(answers)
    for a, b, pairs in _tested_pairs(lineup, answers, planned):
        given = votes[min(a.id, b.id), max(a.id, b.id)]
        for_a = [vote if a.id < b.id else vote.mirrored for vote in given.values()]
        used = spent | given.keys()
        left = sum(label != b.labels[key] and key not in used for key, label in a.labels.items())
        results.append(PairResult(a, b, for_a, left, pairs, judge))
    return results


@dataclass(frozen=True)
class StarResult:
    a: Arm
    b: Arm
    stars: tuple[Sequence[int], Sequence[int]]
    """Those of `a` and of `b`, one a cluster, in the order given."""
    left: int
    """Clusters that can still add a rating."""
    pairs: int

    @cached_property
    def looks(self) -> list[stats.StarLook]:
        return stats.star_looks(*self.stars, self.pairs)

    @property
    def milestone(self) -> int:
        return next(size for size in stats.milestones() if size > min(map(len, self.stars)))

    @property
    def _decided(self) -> bool:
        return any(look.differs for look in self.looks)

    @property
    def needed(self) -> int:
        short = (max(self.milestone - len(stars), 0) for stars in self.stars)
        return 0 if self._decided else sum(short)

    @property
    def state(self) -> AbState:
        if self._decided:
            return AbState.DECIDED
        return AbState.RUNNING if self.needed <= self.left else AbState.UNDECIDABLE

    @property
    def winner(self) -> Arm | None:
        return {1: self.a, -1: self.b}.get(self.looks[-1].lead) if self.looks else None

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": "stars",
            "a": self.a.name,
            "b": self.b.name,
            "status": self.state.value,
            "winner": self.winner and self.winner.name,
            "n": [len(stars) for stars in self.stars],
            "means": [fmean(stars) if stars else None for stars in self.stars],
            "counts": [[s.count(n + 1) for n in range(MAX_STARS)] for s in self.stars],
            "looks": [{"n": look.size, "alpha": look.alpha, "p": look.p} for look in self.looks],
            "left": self.left,
            "needed": self.needed,
        }


def star_results(
    lineup: Lineup, ratings: Sequence[Rating], planned: Sequence[str] = ()
) -> list[StarResult]:
    results, spent = [], _spent(ratings)
    for a, b, pairs in _tested_pairs(lineup, ratings, planned):
        first: dict[str, Rating] = {}
        together = planned if a.id in planned and b.id in planned else ()
        # Only ratings given while both were under test were spread evenly between the two.
        for rating in ratings:
            if a.id in rating.tested and b.id in rating.tested:
                together = together or rating.tested
                if rating.blind and rating.arm in (a.id, b.id):
                    first.setdefault(rating.subject, rating)
        rated = Lineup(lineup.tree, [arm for arm in lineup.arms if arm.id in together])
        used = spent | first.keys()
        left = sum(rated.differs(s) and s.key not in used for s in lineup.clusters())
        of_a, of_b = ([r.stars for r in first.values() if r.arm == arm.id] for arm in (a, b))
        results.append(StarResult(a, b, (of_a, of_b), left, pairs))
    return results
