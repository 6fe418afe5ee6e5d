"""The questions that one reviewer has left in an A/B test, in the order they are asked."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

from labeltui.model.lineup import Lineup
from labeltui.study.ab.questions import AbKind, AbPlan, AbQuestion, assignments, balanced, pairs_of
from labeltui.study.ab.votes import answers_of, first_votes, matches_between, people
from labeltui.study.core import Study
from labeltui.study.reviewing import compare_queue

# So many pairs are dealt in about the time of a frame.
_QUICK_PAIRS = 600


class QuestionsLeft(NamedTuple):
    left: Sequence[AbQuestion] = ()
    total: int = 0
    begun: bool = False


class _Candidate(NamedTuple):
    question: AbQuestion
    answered: bool
    """By this reviewer."""
    has_vote: bool


@dataclass(frozen=True)
class QuestionQueue:
    reviewer: str
    plan: AbPlan
    lineup: Lineup
    """The arms under test."""
    glimpsed: Collection[str]
    """The keys of clusters to ask about last."""

    @property
    def is_slow(self) -> bool:
        return len(self.lineup.tree.clusters) * comb(len(self.lineup.arms), 2) > _QUICK_PAIRS

    def deal(self, study: Study) -> QuestionsLeft:
        places = {
            subject.key: study.draw("ask", self.reviewer, subject.key, *self.plan.arms)
            for subject in compare_queue(study, self.lineup)
            if self.plan.level in (None, subject.level)
        }

        def rank(card: _Candidate) -> tuple[bool, bool, str, str]:
            """Clusters without a vote come first, and a cluster's pairs stay together."""
            key = card.question.subject.key
            arms = sorted(entry.arm.id for side in card.question.sides for entry in side)
            return key in self.glimpsed, card.has_vote, places[key], study.draw(places[key], *arms)

        cards, begun = (
            self._pairs(study) if self.plan.kind is AbKind.PAIRS else self._ratings(study)
        )
        cards = [card for card in cards if card.question.subject.key in places]
        left = sorted((card for card in cards if not card.answered), key=rank)
        return QuestionsLeft([card.question for card in left], len(cards), begun)

    def _pairs(self, study: Study) -> tuple[list[_Candidate], bool]:
        answers = answers_of(study, study.store.preferences, self.lineup, people(study))
        votes = first_votes(answers)
        mine = {
            (answer.subject, match)
            for answer in answers
            if answer.rater == self.reviewer and answer.context is self.plan.context
            for match, _ in matches_between(answer.left_arms, answer.right_arms)
        }
        cards = []
        for pair in balanced(study, self.reviewer, pairs_of(self.lineup, self.plan.context)):
            key, matches = pair.subject.key, pair.matches
            answered = all((key, match) in mine for match in matches)
            cards.append(_Candidate(pair, answered, all(key in votes[match] for match in matches)))
        return cards, bool(answers)

    def _ratings(self, study: Study) -> tuple[list[_Candidate], bool]:
        given = answers_of(study, study.store.ratings, self.lineup, people(study))
        ratings = [rating for rating in given if {*self.plan.arms} <= {*rating.tested}]
        # Whatever the context, a reviewer rates a cluster once in a test.
        mine = {rating.subject for rating in ratings if rating.rater == self.reviewer}
        rated = {rating.subject for rating in ratings if rating.blind}
        questions = assignments(study, self.reviewer, self.lineup)
        cards = [_Candidate(q, q.subject.key in mine, q.subject.key in rated) for q in questions]
        return cards, bool(given)
