"""The questions that one reviewer has left in an A/B test, in the order they are asked."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

from labeltui.model.lineup import Lineup
from labeltui.study.ab.questions import (
    AbKind,
    AbPlan,
    AbQuestion,
    Match,
    answers_of,
    first_votes,
    matches_between,
    pairs_of,
)
from labeltui.study.core import Study
from labeltui.study.reviewing import compare_queue

# This many pairs can be ordered in about the time of a frame.
_QUICK_PAIRS = 600


class QuestionsLeft(NamedTuple):
    left: Sequence[AbQuestion] = ()
    total: int = 0
    begun: bool = False


class _Candidate(NamedTuple):
    question: AbQuestion
    answered: bool
    has_vote: bool


@dataclass(frozen=True)
class QuestionQueue:
    reviewer: str
    plan: AbPlan
    lineup: Lineup
    ask_last: Collection[str]

    @property
    def is_slow(self) -> bool:
        return len(self.lineup.tree.clusters) * comb(len(self.lineup.arms), 2) > _QUICK_PAIRS

    def build(self, study: Study) -> QuestionsLeft:
        places = {
            subject.key: study.draw("ask", self.reviewer, subject.key, *self.plan.arms)
            for subject in compare_queue(study, self.lineup)
            if self.plan.level in (None, subject.level)
        }

        def rank(each: _Candidate) -> tuple[bool, bool, str, str]:
            """Clusters without a vote come first, and a cluster's pairs stay together."""
            key = each.question.subject.key
            arms = sorted(entry.arm.id for side in each.question.sides for entry in side)
            return key in self.ask_last, each.has_vote, places[key], study.draw(places[key], *arms)

        find = self._pairs if self.plan.kind is AbKind.PAIRS else self._ratings
        candidates, begun = find(study)
        candidates = [each for each in candidates if each.question.subject.key in places]
        left = sorted((each for each in candidates if not each.answered), key=rank)
        return QuestionsLeft([each.question for each in left], len(candidates), begun)

    def _pairs(self, study: Study) -> tuple[list[_Candidate], bool]:
        answers = answers_of(study, study.store.preferences, self.lineup)
        votes = first_votes(answers)
        mine = {
            (answer.subject, match)
            for answer in answers
            if answer.rater == self.reviewer and answer.context is self.plan.context
            for match, _ in matches_between(answer.left_arms, answer.right_arms)
        }
        candidates = []
        for pair in balanced(study, self.reviewer, pairs_of(self.lineup, self.plan.context)):
            key, matches = pair.subject.key, pair.matches
            answered = all((key, match) in mine for match in matches)
            candidates.append(_Candidate(pair, answered, all(key in votes[m] for m in matches)))
        return candidates, bool(answers)

    def _ratings(self, study: Study) -> tuple[list[_Candidate], bool]:
        given = answers_of(study, study.store.ratings, self.lineup)
        ratings = [rating for rating in given if {*self.plan.arms} <= {*rating.tested}]
        # Whatever the context, a reviewer rates a cluster once in a test.
        mine = {rating.subject for rating in ratings if rating.rater == self.reviewer}
        rated = {rating.subject for rating in ratings if rating.blind}
        found = assignments(study, self.reviewer, self.lineup)
        candidates = [_Candidate(q, q.subject.key in mine, q.subject.key in rated) for q in found]
        return candidates, bool(given)


def balanced(study: Study, reviewer: str, pairs: Sequence[AbQuestion]) -> list[AbQuestion]:
    """The pairs with sides drawn so that each arm is on the left half of the time.

    Sides are drawn in a separate order, so the order of asking gives no side away.
    """

    def draw(pair: AbQuestion) -> str:
        return study.draw("side", reviewer, pair.subject.key, *pair.arm_ids(0), *pair.arm_ids(1))

    lead: Counter[Match] = Counter()
    sided = []
    for drawn, pair in sorted(((draw(pair), pair) for pair in pairs), key=lambda both: both[0]):
        signs = {match: 1 if in_order else -1 for match, in_order in pair.matches.items()}
        excess = sum(lead[match] * sign for match, sign in signs.items())
        swap = excess > 0 if excess else int(drawn[-1], 16) % 2
        lead.update({match: -sign if swap else sign for match, sign in signs.items()})
        sided.append(pair.swapped if swap else pair)
    return sided


def assignments(study: Study, reviewer: str, lineup: Lineup) -> list[AbQuestion]:
    """One arm for each cluster whose labels differ, spread evenly, and the same on every day."""
    arms = sorted(lineup.arms, key=lambda arm: study.draw("stars", reviewer, arm.id))
    subjects = sorted(
        filter(lineup.differs, lineup.clusters()),
        key=lambda subject: study.draw("stars", reviewer, subject.key),
    )
    return [
        AbQuestion(subject, ([lineup.entry(subject, arms[place % len(arms)])],))
        for place, subject in enumerate(subjects)
    ]
