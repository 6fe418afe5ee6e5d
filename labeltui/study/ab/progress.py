"""The figures that a reviewer may see in the middle of an A/B test.

A tally that moved with every answer would tell which arm had just been picked. So a reviewer's own
answers join it several clusters at a time, and never while they can be taken back.
"""

from collections.abc import Callable, Sequence
from itertools import combinations, groupby

from labeltui.model.preference import D, Preference, Rating
from labeltui.store.log import Log
from labeltui.study.ab.decisions import AbState, PairResult, StarResult, pair_results, star_results
from labeltui.study.ab.questions import AbKind, AbPlan
from labeltui.study.ab.results import AbResult, results_from
from labeltui.study.ab.sitting import HiddenAnswers
from labeltui.study.ab.votes import answers_of
from labeltui.study.core import Study

CLUSTERS_A_STEP = 5

Tests = Sequence[PairResult] | Sequence[StarResult]


def _counted(
    study: Study, log: Log[D], hidden: HiddenAnswers, test: Callable[[list[D]], Tests]
) -> list[D]:
    answers = answers_of(study, log, study.lineup)
    others = [answer for answer in answers if answer.rater != hidden.reviewer]
    own = [a for a in answers if a.rater == hidden.reviewer and a.at < hidden.before]
    clusters = [list(run) for _, run in groupby(own, key=lambda answer: answer.subject)]
    if clusters and clusters[-1][0].subject == hidden.subject:
        clusters.pop()

    def with_own(count: int) -> list[D]:
        kept = [answer for cluster in clusters[:count] for answer in cluster]
        return sorted(others + kept, key=lambda answer: (answer.at, answer.id))

    def decided(answers: list[D]) -> int:
        return sum(result.state is AbState.DECIDED for result in test(answers))

    fresh = with_own(len(clusters))
    stepped = with_own(len(clusters) // CLUSTERS_A_STEP * CLUSTERS_A_STEP)
    return fresh if hidden.subject is None or decided(fresh) > decided(stepped) else stepped


def _preferences(study: Study, hidden: HiddenAnswers) -> list[Preference]:
    log = study.store.preferences
    return _counted(study, log, hidden, lambda answers: pair_results(study.lineup, answers))


def _ratings(study: Study, hidden: HiddenAnswers) -> list[Rating]:
    log = study.store.ratings
    return _counted(study, log, hidden, lambda answers: star_results(study.lineup, answers))


def results_so_far(study: Study, hidden: HiddenAnswers) -> list[AbResult]:
    return results_from(study, study.lineup, _preferences(study, hidden), _ratings(study, hidden))


def tests_in_hand(study: Study, hidden: HiddenAnswers) -> list[PairResult | StarResult]:
    """The result so far for each pair of the arms that are under test now."""
    arms = hidden.plan.arms
    results: Tests
    if hidden.plan.kind is AbKind.PAIRS:
        results = pair_results(study.lineup, _preferences(study, hidden), arms)
    else:
        results = star_results(study.lineup, _ratings(study, hidden), arms)
    return [result for result in results if result.a.id in arms and result.b.id in arms]


def fewer_arms_would_help(study: Study, plan: AbPlan) -> bool:
    """Whether more than two arms are under test, and two of them alone could be decided."""
    if len(plan.arms) <= 2:
        return False
    test = pair_results if plan.kind is AbKind.PAIRS else star_results
    return any(
        result.state is AbState.RUNNING
        for pair in combinations(plan.arms, 2)
        for result in test(study.lineup, [], pair)
    )
