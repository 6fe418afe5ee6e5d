"""Where a reviewer's A/B test stands, in figures that do not tell which arm they picked."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from labeltui.model.ids import now
from labeltui.model.rater import Rater
from labeltui.study.ab import questions
from labeltui.study.ab.decisions import AbState, PairResult, StarResult, pair_results
from labeltui.study.ab.questions import AbKind, HiddenAnswers, answers_of, first_votes
from labeltui.study.ab.results import tests_in_hand
from labeltui.study.core import Study
from labeltui.study.reviewing import compared_by


class AbStanding(NamedTuple):
    tests: Sequence[PairResult | StarResult]
    soonest: int | None
    """The fewest coming answers that could decide another pair of arms. None if they cannot."""
    try_scores: bool
    """Whether only marking faults can name a winner, and the reviewer has yet to do that."""


def standing_of(
    study: Study, reviewer: Rater, hidden: HiddenAnswers, coming: Sequence[str]
) -> AbStanding:
    """`coming` has the cluster of each question, from the first whose answer is not final."""
    tests, try_scores = tests_in_hand(study, hidden), False
    if questions.only_scores_can_decide(study.lineup):
        done, total = compared_by(study, reviewer)
        try_scores = done < total
    return AbStanding(tests, _soonest(study, hidden, tests, coming), try_scores)


def _soonest(
    study: Study,
    hidden: HiddenAnswers,
    tests: Sequence[PairResult | StarResult],
    coming: Sequence[str],
) -> int | None:
    """Votes that are held back are taken to be the leader's, so the count gives none away."""
    votes = first_votes(
        answer
        for answer in answers_of(study, study.store.preferences, study.lineup)
        if answer.rater != hidden.reviewer
        or (answer.at < hidden.before and answer.subject != hidden.subject)
    )

    def answers_for(test: PairResult) -> int | None:
        given = votes[min(test.a.id, test.b.id), max(test.a.id, test.b.id)]
        needed, answers = max(test.needed - (len(given) - len(test.votes)), 1), 0
        for key, run in groupby(coming):
            answers += len(list(run))
            needed -= key not in given and test.a.labels[key] != test.b.labels[key]
            if not needed:
                # A cluster counts once its last answer can no longer be undone.
                return min(answers + 1, len(coming))
        return None

    running = (t for t in tests if isinstance(t, PairResult) and t.state is AbState.RUNNING)
    return min(filter(None, map(answers_for, running)), default=None)


def is_settled(tests: Sequence[PairResult | StarResult]) -> bool:
    """Whether every pair of arms is decided, or one arm has beaten all the others."""
    arms = {arm.id for test in tests for arm in (test.a, test.b)}
    wins = Counter(test.winner.id for test in tests if test.winner)
    return len(arms) - 1 in wins.values() or all(t.state is AbState.DECIDED for t in tests)


def has_finished_pairs(study: Study, reviewer: Rater) -> bool:
    """Whether the reviewer has picked labels, and picking more would add nothing."""
    answers = answers_of(study, study.store.preferences, study.lineup)
    if not (own := [answer for answer in answers if answer.rater == reviewer.id]):
        return False
    plan = questions.fit_plan(study, questions.saved_plan(study))
    if not any(result.left for result in pair_results(study.lineup, answers)):
        return True
    hidden = HiddenAnswers(reviewer.id, plan, now(), own[-1].subject)
    return plan.kind is AbKind.PAIRS and is_settled(tests_in_hand(study, hidden))
