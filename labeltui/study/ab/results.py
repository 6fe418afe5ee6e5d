"""The results of a study's A/B tests, and the answers behind them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from labeltui.model.ids import digest
from labeltui.model.lineup import Lineup
from labeltui.model.preference import Choice, Decision, Preference, Rating, standing
from labeltui.model.tree import Arm
from labeltui.study.ab.decisions import PairResult, StarResult, pair_results, star_results
from labeltui.study.ab.raters import JudgeMatch, PairPositionBias, judge_match, pair_position_bias
from labeltui.study.ab.votes import answers_of, judge_answers
from labeltui.study.core import Study

SCHEMA_VERSION = "kouchou-ai.human-preference.v1"


class NotBlind(NamedTuple):
    """How many answers count in no test."""

    n: int

    def as_json(self) -> dict[str, Any]:
        return {"kind": "not_blind", "n": self.n}


AbResult = PairResult | StarResult | JudgeMatch | PairPositionBias | NotBlind


def ab_results(study: Study) -> list[AbResult]:
    """For every tree, the current one first. Empty until somebody has answered."""
    results = []
    for lineup in study.lineups():
        preferences = answers_of(study, study.store.preferences, lineup)
        ratings = answers_of(study, study.store.ratings, lineup)
        results += results_from(study, lineup, preferences, ratings)
    return results


def results_from(
    study: Study, lineup: Lineup, preferences: Sequence[Preference], ratings: Sequence[Rating]
) -> list[AbResult]:
    """The reviewers' tests on these answers, then each judge's, then position bias."""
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
    arms = {arm.id: arm for arm in study.arms(retired=True)}
    raters = study.all_raters()
    for answer in standing(study.store.preferences.find()):
        if raters[answer.rater].is_human == judges:
            continue
        left = [arm for arm in arms.values() if arm.id in answer.left_arms]
        right = [arm for arm in arms.values() if arm.id in answer.right_arms]
        # An arm of fixes is gone once its last fix is undone.
        if left and right:
            a_is_left = next(arm for arm in arms.values() if arm in left + right) in left
            row = _preference_row(study, answer, left, right, a_is_left)
            # The schema is one of human preferences.
            yield row if judges else {"schema_version": SCHEMA_VERSION, **row}


def _preference_row(
    study: Study, answer: Preference, left: list[Arm], right: list[Arm], a_is_left: bool
) -> dict[str, Any]:
    order = 1 if a_is_left else -1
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
