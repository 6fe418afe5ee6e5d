"""The pairwise test: which of two arms wins more clusters, and whether that is decided."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import combinations
from typing import Any

from labeltui.model.lineup import Lineup
from labeltui.model.preference import Choice, Preference
from labeltui.model.tree import Arm
from labeltui.stats.ab import e_value, first_decision, threshold, votes_needed
from labeltui.study.ab.votes import Match, ever_tested, first_votes, matches


class AbState(StrEnum):
    RUNNING = "running"
    DECIDED = "decided"
    UNDECIDABLE = "undecidable"


def matched_arms(lineup: Lineup, tested: Iterable[Match]) -> list[tuple[Arm, Arm]]:
    """The matches whose arms are still in the study, in the study's order."""
    wanted = set(map(frozenset, tested))
    return [(a, b) for a, b in combinations(lineup.arms, 2) if frozenset((a.id, b.id)) in wanted]


def differing(a: Arm, b: Arm) -> set[str]:
    return {key for key, label in a.labels.items() if label != b.labels[key]}


@dataclass(frozen=True)
class PairResult:
    a: Arm
    b: Arm
    votes: Sequence[Choice]
    """In the order given. LEFT is a vote for `a`."""
    left: int
    """Clusters whose labels differ and that have no vote yet."""
    pairs: int
    """How many pairs of arms share the error."""
    judge: str | None = None

    @cached_property
    def tally(self) -> Counter[Choice]:
        return Counter(self.votes)

    @property
    def score(self) -> tuple[int, int]:
        return self.tally[Choice.LEFT], self.tally[Choice.RIGHT]

    @cached_property
    def decided_at(self) -> tuple[int, int] | None:
        return first_decision((v is Choice.LEFT for v in self.votes if v.picks), self.pairs)

    @cached_property
    def needed(self) -> int:
        return 0 if self.decided_at else votes_needed(*self.score, self.pairs)

    @property
    def state(self) -> AbState:
        if self.decided_at:
            return AbState.DECIDED
        return AbState.RUNNING if self.needed <= self.left else AbState.UNDECIDABLE

    @property
    def winner(self) -> Arm | None:
        return self._ahead(self.decided_at or (0, 0))

    @property
    def lean(self) -> Arm | None:
        return self._ahead(self.score)

    def _ahead(self, score: tuple[int, int]) -> Arm | None:
        return None if score[0] == score[1] else self.a if score[0] > score[1] else self.b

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
            "e_value": e_value(*self.score),
            "threshold": threshold(self.pairs),
        }


def pair_results(
    lineup: Lineup,
    answers: Sequence[Preference],
    planned: Iterable[str] = (),
    judge: str | None = None,
) -> list[PairResult]:
    """One for each pair of arms that was ever under test, or is among the `planned` arms."""
    tested = ever_tested(answers).union(matches(planned))
    votes = first_votes(answers)
    results = []
    for a, b in matched_arms(lineup, tested):
        given = votes[min(a.id, b.id), max(a.id, b.id)]
        for_a = [vote if a.id < b.id else vote.mirrored for vote in given.values()]
        left = len(differing(a, b) - given.keys())
        results.append(PairResult(a, b, for_a, left, len(tested), judge))
    return results
