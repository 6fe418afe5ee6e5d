"""The star-rating test: whether one arm's labels get more stars than another's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from labeltui.model.lineup import Lineup
from labeltui.model.preference import MAX_STARS, Rating
from labeltui.model.tree import Arm
from labeltui.stats.ab import StarLook, milestones, star_looks
from labeltui.study.ab.pairwise import AbState, matched_arms
from labeltui.study.ab.votes import ever_tested, matches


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
    def looks(self) -> list[StarLook]:
        return star_looks(*self.stars, self.pairs)

    @property
    def milestone(self) -> int:
        return next(size for size in milestones() if size > min(map(len, self.stars)))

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
    """One for each pair of arms that was ever under test, or is among the `planned` arms."""
    tested = ever_tested(ratings).union(matches(planned))
    results = []
    for a, b in matched_arms(lineup, tested):
        first: dict[str, Rating] = {}
        together = planned if a.id in planned and b.id in planned else ()
        # Only ratings given while both were under test were dealt evenly between the two.
        for rating in ratings:
            if a.id in rating.tested and b.id in rating.tested:
                together = together or rating.tested
                if rating.blind and rating.arm in (a.id, b.id):
                    first.setdefault(rating.subject, rating)
        left = len(_rateable(lineup, together) - first.keys())
        of_a, of_b = ([r.stars for r in first.values() if r.arm == arm.id] for arm in (a, b))
        results.append(StarResult(a, b, (of_a, of_b), left, len(tested)))
    return results


def _rateable(lineup: Lineup, arm_ids: Iterable[str]) -> set[str]:
    tested = Lineup(lineup.tree, [arm for arm in lineup.arms if arm.id in arm_ids])
    return {subject.key for subject in lineup.clusters() if tested.differs(subject)}
