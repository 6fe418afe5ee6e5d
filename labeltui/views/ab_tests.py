"""The results of A/B tests in sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any

from labeltui.model.preference import Choice
from labeltui.stats.intervals import bounded_mean_interval
from labeltui.study import ab
from labeltui.study.ab import AbResult, AbState, HiddenAnswers, PairResult, StarResult
from labeltui.study.core import Study
from labeltui.text.catalogue import sentences, t, tn


def ab_statement(result: AbResult) -> str:
    match result:
        case PairResult():
            return _pairs(result)
        case StarResult():
            return _stars(result)
        case ab.JudgeMatch():
            return _judge_match(result)
        case ab.PairPositionBias():
            return _bias(result)
    return tn(
        "{n} answer counts in no test, since it was not blind: its reviewer had seen the"
        " cluster's arm names or verdicts, or fixed one of its labels.",
        "{n} answers count in no test, since they were not blind: their reviewer had seen the"
        " cluster's arm names or verdicts, or fixed one of its labels.",
        result.n,
    )


def ab_json(results: Iterable[AbResult]) -> list[dict[str, Any]]:
    return [result.as_json() | {"statement": ab_statement(result)} for result in results]


def statements_so_far(study: Study, hidden: HiddenAnswers) -> list[str]:
    """The results, with the arms' names, for a reviewer who asks in the middle of a test."""
    statements = list(map(ab_statement, ab.results_so_far(study, hidden)))
    lag = t(
        "Until you finish, your answers join these figures {step} clusters at a time, so that they"
        " do not tell which arm you picked.",
        step=ab.CLUSTERS_A_STEP,
    )
    return (statements or [t("No answer counts yet.")]) + [lag] * (hidden.subject is not None)


def blind_headline(study: Study, hidden: HiddenAnswers) -> str:
    """The state of the current test, without naming any arm."""
    current = ab.tests_in_hand(study, hidden)
    states = Counter(result.state for result in current)
    if len(current) == 1:
        return sentences(_blind_outlook(current[0]))
    if states[AbState.UNDECIDABLE] == len(current):
        return t(
            "None of the {n} pairs of arms can be decided with the clusters left. The results can"
            " only give a lean.",
            n=len(current),
        )
    return t(
        "Of {n} pairs of arms: {decided} decided, {running} open, {never} cannot be decided.",
        n=len(current),
        decided=states[AbState.DECIDED],
        running=states[AbState.RUNNING],
        never=states[AbState.UNDECIDABLE],
    )


def _blind_outlook(result: PairResult | StarResult) -> Iterator[str]:
    if result.state is AbState.DECIDED:
        yield from (t("The test is decided."), t("Press {press[ab.results]} for the results."))
    elif isinstance(result, StarResult):
        yield _star_outlook(result)
    else:
        yield _pair_outlook(result)
        if most := max(result.score):
            yield t("Lean: {most} to {fewest}.", most=most, fewest=min(result.score))


def _pairs(result: PairResult) -> str:
    who = t("judge {name}", name=result.judge) if result.judge else t("reviewers")
    head = t("{a} against {b}, by {who}:", a=result.a.name, b=result.b.name, who=who)
    n = result.tally[Choice.TIE] + result.tally[Choice.UNSURE]
    dropped = tn("{n} cluster was tied or unsure.", "{n} clusters were tied or unsure.", n)
    return sentences([f"{head} {_pair_outlook(result)}", _tally(result), dropped if n else ""])


def _pair_outlook(result: PairResult) -> str:
    if result.winner:
        return t("{arm} is preferred.", arm=result.winner.name)
    facts = {"needed": result.needed, "left": result.left}
    if result.state is AbState.RUNNING:
        return t(
            "Not decided yet: it takes at least {needed} more of the {left} clusters left.", **facts
        )
    if not result.left:
        return t("Neither arm is shown to be better, and no cluster is left to vote on.")
    return t(
        "This cannot be decided: it takes at least {needed} more votes, with only {left} left.",
        **facts,
    )


def _tally(result: PairResult) -> str:
    fewest, most = sorted(result.score)
    if result.decided_at:
        order = 1 if result.winner is result.a else -1
        (won, lost), then = result.score[::order], result.decided_at[::order]
        if result.decided_at == result.score:
            return t("It won {won} clusters to {lost}.", won=won, lost=lost)
        return t(
            "That was decided at {then[0]} clusters to {then[1]}; it is now {won} to {lost}.",
            then=then,
            won=won,
            lost=lost,
        )
    if result.lean:
        arm = result.lean.name
        return t("The votes lean to {arm}, {most} to {fewest}.", arm=arm, most=most, fewest=fewest)
    return t("The votes stand at {n} each.", n=most) if most else t("Neither has won a vote.")


def _stars(result: StarResult) -> str:
    head = t("{a} against {b}, by stars:", a=result.a.name, b=result.b.name)
    means = [
        t("{arm} averages {mean:.1f} (n = {n}).", arm=arm.name, mean=fmean(stars), n=len(stars))
        if stars
        else t("{arm} has no rating yet.", arm=arm.name)
        for arm, stars in zip((result.a, result.b), result.stars, strict=True)
    ]
    return sentences([f"{head} {_star_outlook(result)}", *means])


def _star_outlook(result: StarResult) -> str:
    if result.state is AbState.DECIDED:
        if result.winner:
            return t("{arm} is rated higher.", arm=result.winner.name)
        return t("They are rated differently, but neither is shown to be higher.")
    if result.state is AbState.RUNNING:
        return t(
            "Not decided yet: the next test is at {size} ratings an arm, {needed} from now.",
            size=result.milestone,
            needed=result.needed,
        )
    if result.looks:
        return t(
            "No difference showed at {size} ratings an arm, and too few clusters are left for"
            " another test.",
            size=result.looks[-1].size,
        )
    return t(
        "This cannot be decided: it takes {needed} more ratings, with only {left} left.",
        needed=result.needed,
        left=result.left,
    )


def _bias(bias: ab.PairPositionBias) -> str:
    name = bias.rater.name
    picks = t(
        "{name} picked the label shown first in {k} of {n} picks.",
        name=name if bias.rater.is_human else t("Judge {name}", name=name),
        k=bias.first,
        n=bias.n,
    )
    swings = t(
        "Swapping the order changed {k} of {n} answers, {first} in favour of the first.",
        k=len(bias.swings),
        n=bias.pairs,
        first=sum(bias.swings),
    )
    verdict = t("That is a position bias.") if bias.biased else t("That could be chance.")
    return sentences([picks, swings if bias.swings else "", verdict])


def _judge_match(match: ab.JudgeMatch) -> str:
    if not match.n:
        return t(
            "Judge {name} cannot be scored yet: no reviewer has picked a label, blind, in a"
            " pair that it answered.",
            name=match.judge.name,
        )
    low, high = bounded_mean_interval(match.shares)
    return t(
        "Judge {name} picked the same label as the reviewers in {same} of {n} pairs, the other"
        " in {opposite}, and neither in {neither}. That is {rate:.0%} by cluster (95% interval"
        " {low:.0%} to {high:.0%}); a coin toss a pair gives 50%.",
        name=match.judge.name,
        same=match.same,
        n=match.n,
        opposite=match.opposite,
        neither=match.n - match.same - match.opposite,
        rate=fmean(match.shares),
        low=low,
        high=high,
    )
