"""The results of a study's A/B tests, and the answers behind them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby
from typing import Any, NamedTuple

from labeltui.model.ids import digest
from labeltui.model.lineup import Lineup
from labeltui.model.preference import Choice, D, Decision, Preference, Rating, standing
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm
from labeltui.store.log import Log
from labeltui.study.ab.decisions import AbState, PairResult, StarResult, pair_results, star_results
from labeltui.study.ab.questions import AbKind, AbPlan, HiddenAnswers, answers_of, judge_answers
from labeltui.study.ab.raters import JudgeMatch, PairPositionBias, judge_match, pair_position_bias
from labeltui.study.ab.sitting import AbSitting
from labeltui.study.core import Study

CLUSTERS_A_STEP = 5
SCHEMA_VERSION = "kouchou-ai.human-preference.v1"


class NotBlind(NamedTuple):
    n: int

    def as_json(self) -> dict[str, Any]:
        return {"kind": "not_blind", "n": self.n}


@dataclass(frozen=True)
class HeldBack:
    """Says that the results beside it leave out the reviewer's latest answers."""

    def as_json(self) -> dict[str, Any]:
        return {"kind": "held_back"}


AbResult = PairResult | StarResult | JudgeMatch | PairPositionBias | NotBlind | HeldBack


def ab_results(study: Study, lineups: Sequence[Lineup] | None = None) -> list[AbResult]:
    """From every answer, on these trees or on all."""
    results = []
    for lineup in study.lineups() if lineups is None else lineups:
        preferences = answers_of(study, study.store.preferences, lineup)
        ratings = answers_of(study, study.store.ratings, lineup)
        results += _results(study, lineup, preferences, ratings)
    return results


def _results(
    study: Study, lineup: Lineup, preferences: Sequence[Preference], ratings: Sequence[Rating]
) -> list[AbResult]:
    results: list[AbResult] = [*pair_results(lineup, preferences), *star_results(lineup, ratings)]
    if not_blind := sum(not answer.blind for answer in (*preferences, *ratings)):
        results.append(NotBlind(not_blind))
    biases = [
        pair_position_bias(person, [answer for answer in preferences if answer.rater == person.id])
        for person in study.people()
    ]
    for judge in (rater for rater in study.all_raters().values() if not rater.is_human):
        if answers := answers_of(study, study.store.preferences, lineup, judge):
            results += pair_results(lineup, judge_answers(answers), judge=judge.name)
            results.append(judge_match(judge, answers, preferences))
            biases.append(pair_position_bias(judge, answers))
    return [*results, *filter(None, biases)]


def preference_rows(study: Study, *, judges: bool = False) -> Iterator[dict[str, Any]]:
    """The reviewers' standing answers in kouchou-ai's shape, or the judges'.

    `a` is the arm that came into the study first, whichever side it was shown on.
    """
    # The answers are read first, so that whoever gave one is among the raters.
    answers = standing(study.store.preferences.find())
    arms = {arm.id: arm for arm in study.arms(retired=True)}
    raters = study.all_raters()
    for answer in answers:
        if raters[answer.rater].is_human == judges:
            continue
        left = [arm for arm in arms.values() if arm.id in answer.left_arms]
        right = [arm for arm in arms.values() if arm.id in answer.right_arms]
        # An arm of fixes is gone once its last fix is undone.
        if left and right:
            first = next(arm for arm in arms.values() if arm in left + right)
            row = _preference_row(study, answer, left, right, 1 if first in left else -1)
            # The schema is one of human preferences.
            yield row if judges else {"schema_version": SCHEMA_VERSION, **row}


def _preference_row(
    study: Study, answer: Preference, left: list[Arm], right: list[Arm], order: int
) -> dict[str, Any]:
    a, b = (left, right)[::order]
    label_a, label_b = (answer.left_label, answer.right_label)[::order]
    side_a, side_b = (Choice.LEFT, Choice.RIGHT)[::order]
    return {
        "preference_id": answer.id,
        "comparison_id": digest(answer.subject, *sorted((a[0].id, b[0].id))),
        **_shared_fields(study, answer, a[0]),
        "winner": {side_a: "a", side_b: "b"}.get(answer.choice, answer.choice.value),
        "reason_tags": list(answer.reasons),
        "arm_a": a[0].name,
        "arm_b": b[0].name,
        "side_a": side_a.value,
        "side_b": side_b.value,
        "label_a": label_a,
        "label_b": label_b,
        "also_a": [arm.name for arm in a[1:]],
        "also_b": [arm.name for arm in b[1:]],
    }


def rating_rows(study: Study) -> Iterator[dict[str, Any]]:
    arms = {arm.id: arm for arm in study.arms(retired=True)}
    for rating in standing(study.store.ratings.find()):
        if arm := arms.get(rating.arm):
            stars = {"arm": arm.name, "label": rating.label, "stars": rating.stars}
            yield {"rating_id": rating.id, **stars, **_shared_fields(study, rating, arm)}


def _shared_fields(study: Study, answer: Decision, arm: Arm) -> dict[str, Any]:
    return {
        "cluster_id": arm.cluster_ids[answer.subject],
        "presentation_context": answer.context.value,
        "confidence": answer.confidence,
        "free_text": answer.comment,
        "evaluator_id": study.all_raters()[answer.rater].name,
        "blind": answer.blind,
        "seconds": answer.seconds,
    }


Tests = Sequence[PairResult] | Sequence[StarResult]


Test = Callable[[Lineup, list[D], Sequence[str]], Tests]


def _in_hand(study: Study, test: Test[D], answers: list[D], plan: AbPlan) -> list[Any]:
    results = test(study.lineup, answers, plan.arms)
    return [result for result in results if {result.a.id, result.b.id} <= {*plan.arms}]


def _counted(study: Study, log: Log[D], hidden: HiddenAnswers, test: Test[D]) -> list[D]:
    """The answers that a reviewer's screen may count in the middle of a test.

    A tally that moved with every answer would tell which arm was just picked. So their own
    answers are added several clusters at a time, and never while they can be undone. Once
    every pair is decided, the reviewer has finished.
    """
    answers = answers_of(study, log, study.lineup)
    others = [answer for answer in answers if answer.rater != hidden.reviewer]
    own = [a for a in answers if a.rater == hidden.reviewer and a.at < hidden.before]
    clusters = [list(run) for _, run in groupby(own, key=lambda answer: answer.subject)]
    whole = len(clusters) - bool(clusters and clusters[-1][0].subject == hidden.subject)

    def with_own(count: int) -> list[D]:
        kept = [answer for cluster in clusters[:count] for answer in cluster]
        return sorted(others + kept, key=lambda answer: (answer.at, answer.id))

    def decided(answers: list[D]) -> int:
        return sum(result.state is AbState.DECIDED for result in test(study.lineup, answers, ()))

    final = with_own(len(clusters))
    states = {result.state for result in _in_hand(study, test, final, hidden.plan)}
    if hidden.subject is None or states == {AbState.DECIDED}:
        return final
    # A pair that is decided between two steps moves the figures once, not at every cluster after.
    counts = range(whole // CLUSTERS_A_STEP * CLUSTERS_A_STEP, whole + 1)
    most = decided(with_own(whole))
    return next(kept for kept in map(with_own, counts) if decided(kept) >= most)


def results_so_far(study: Study, hidden: HiddenAnswers) -> list[AbResult]:
    preferences = _counted(study, study.store.preferences, hidden, pair_results)
    ratings = _counted(study, study.store.ratings, hidden, star_results)
    results = _results(study, study.lineup, preferences, ratings)
    given = (answers_of(study, log, study.lineup) for log in _logs(study))
    is_behind = sum(map(len, given)) > len(preferences) + len(ratings)
    return [*results, *ab_results(study, study.lineups()[1:]), *[HeldBack()] * is_behind]


def _logs(study: Study) -> Sequence[Log[Any]]:
    return study.store.preferences, study.store.ratings


def results_in_view(study: Study, reviewer: Rater | None = None) -> list[AbResult]:
    """`ab_results` for any screen: it holds back what the reviewer's A/B screen holds back.

    The reviewer is by default whoever answered last.
    """
    answers = [a for log in _logs(study) for a in answers_of(study, log, study.lineup)]
    if not answers:
        return ab_results(study)
    reviewer = reviewer or study.all_raters()[max(answers, key=lambda answer: answer.at).rater]
    return results_so_far(study, AbSitting(study, reviewer).hidden)


def tests_in_hand(study: Study, hidden: HiddenAnswers) -> list[PairResult | StarResult]:
    """The result so far for each pair of the arms now under test."""

    def so_far(log: Log[D], test: Test[D]) -> list[PairResult | StarResult]:
        # An answer that is held back has already fixed how many pairs share the allowed error.
        given = _in_hand(study, test, answers_of(study, log, study.lineup), hidden.plan)
        counted = _in_hand(study, test, _counted(study, log, hidden, test), hidden.plan)
        return [replace(result, pairs=given[0].pairs) for result in counted]

    if hidden.plan.kind is AbKind.PAIRS:
        return so_far(study.store.preferences, pair_results)
    return so_far(study.store.ratings, star_results)


def fewer_arms_would_help(study: Study, plan: AbPlan) -> bool:
    if len(plan.arms) <= 2:
        return False
    test = pair_results if plan.kind is AbKind.PAIRS else star_results
    return any(
        result.state is AbState.RUNNING
        for pair in combinations(plan.arms, 2)
        for result in test(study.lineup, [], pair)
    )
