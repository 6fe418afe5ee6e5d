"""Where a reviewer's A/B test stands, in figures that do not tell which arm they picked."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from labeltui.model.ids import now
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm
from labeltui.stats.ab import votes_needed
from labeltui.study.ab import questions
from labeltui.study.ab.decisions import AbState, PairResult, StarResult, pair_results
from labeltui.study.ab.questions import AbKind, HiddenAnswers, answers_of, first_votes
from labeltui.study.ab.results import tests_in_hand
from labeltui.study.core import Study
from labeltui.study.reviewing import compared_by


class Countdown(NamedTuple):
    """The shortest way for one arm to beat all the others."""

    answers: int
    last: PairResult
    """The pair of arms that it would win last."""
    is_raised: bool
    """Whether it failed to win a cluster of that pair, which the figures on screen tell anyway."""
    is_last_cluster: bool
    """Whether one more cluster could do. After a tie that is so again, and again."""


class AbStanding(NamedTuple):
    tests: Sequence[PairResult | StarResult]
    soonest: Countdown | None
    """None if the coming answers cannot name the best arm."""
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
) -> Countdown | None:
    """Votes that are held back are taken to be the winner's, so the count gives none away."""
    votes = first_votes(
        answer
        for answer in answers_of(study, study.store.preferences, study.lineup)
        if answer.rater != hidden.reviewer
        or (answer.at < hidden.before and answer.subject != hidden.subject)
    )

    def to_win(arm: Arm, test: PairResult) -> Countdown | None:
        if test.winner:
            return None
        given = votes[min(test.a.id, test.b.id), max(test.a.id, test.b.id)]
        won, lost = test.score if arm.id == test.a.id else test.score[::-1]
        needed = max(lost - won, 0) + votes_needed(max(won, lost), lost, test.pairs)
        needed -= len(given) - len(test.votes)
        is_raised = won < len(test.votes) or needed < 1
        is_last_cluster = needed <= 1
        needed, answers = max(needed, 1), 0
        for key, run in groupby(coming):
            answers += len(list(run))
            needed -= key not in given and test.a.labels[key] != test.b.labels[key]
            if not needed:
                # A cluster counts once its last answer can no longer be undone.
                return Countdown(min(answers + 1, len(coming)), test, is_raised, is_last_cluster)
        return None

    def to_win_all(arm: Arm) -> Countdown | None:
        own = (test for test in pairs if arm.id in (test.a.id, test.b.id))
        ways = [to_win(arm, test) for test in own if not test.winner or test.winner.id != arm.id]
        return max(filter(None, ways), key=_length) if ways and all(ways) else None

    pairs = [test for test in tests if isinstance(test, PairResult)]
    arms = {arm.id: arm for test in pairs for arm in (test.a, test.b)}
    return min(filter(None, map(to_win_all, arms.values())), key=_length, default=None)


def _length(countdown: Countdown) -> tuple[int, bool]:
    return countdown.answers, countdown.is_raised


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
