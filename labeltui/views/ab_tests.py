"""The results of A/B tests: the page, the line above a blind test, and each one's sentence."""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any

from labeltui.model.preference import Choice
from labeltui.stats.intervals import bounded_mean_interval
from labeltui.study import ab
from labeltui.study.ab import AbResult, AbState, PairResult, StarResult
from labeltui.study.core import Study
from labeltui.text.catalogue import sentences, t, tn
from labeltui.text.page import Block, Note, Tone
from labeltui.views.ab_answer import ab_headline, votes_are_settled
from labeltui.views.ab_table import ab_table
from labeltui.views.figures import quoted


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
        case ab.HeldBack():
            return t(
                "Your latest answers are not in these figures yet. Until you finish, they join"
                " {step} clusters at a time, so that the figures do not tell which arm you picked.",
                step=ab.CLUSTERS_A_STEP,
            )
    return tn(
        "{n} answer counts in no test, since it was not blind: its reviewer had seen the"
        " cluster's arm names or verdicts, or fixed one of its labels.",
        "{n} answers count in no test, since they were not blind: their reviewer had seen the"
        " cluster's arm names or verdicts, or fixed one of its labels.",
        result.n,
    )


def ab_json(results: Iterable[AbResult]) -> list[dict[str, Any]]:
    return [result.as_json() | {"statement": ab_statement(result)} for result in results]


def ab_blocks(
    results: Sequence[AbResult], *, details: bool = False, viewer: str | None = None
) -> Iterator[Block]:
    """The table and its notes. With `details`, also intervals and every rater's choice of side."""
    yield from ab_table(results)
    for result in results:
        match result:
            case PairResult() | StarResult():
                pass
            case ab.PairPositionBias(biased=True):
                yield Note(_bias(result, viewer), Tone.WARNING)
            case ab.PairPositionBias() if not details:
                pass
            case ab.HeldBack() if votes_are_settled(results):
                text = t(
                    "The result stands. Your latest answers are saved, but left out here to keep"
                    " them blind."
                )
                yield Note(text, Tone.MUTED)
            case ab.JudgeMatch() if result.n and not details:
                text = t(
                    "Judge {name} picked the same label as the reviewers in {same} of {n} pairs."
                    " A coin toss gets half.",
                    name=result.judge.name,
                    same=result.same,
                    n=result.n,
                )
                yield Note(text)
            case _:
                yield Note(ab_statement(result), Tone.MUTED)


def ab_page(
    results: Sequence[AbResult], *, details: bool = False, viewer: str | None = None
) -> list[Block]:
    headline = ab_headline(results) or t("No answer counts yet.")
    return [Note(headline, Tone.HEADLINE), *ab_blocks(results, details=details, viewer=viewer)]


def blind_headline(standing: ab.AbStanding, answered: int = 0) -> str:
    """The state of the current test, `answered` answers on, without naming any arm."""
    tests = standing.tests
    decided = sum(test.state is AbState.DECIDED for test in tests)
    results = t("Press {press[ab.results]} for the results.")
    if decided == len(tests):
        return sentences([t("The test is decided."), t("You can stop here."), results])
    if ab.is_settled(tests):
        return sentences(
            [t("One arm has beaten all the others."), t("You can stop here."), results]
        )
    if soonest := standing.soonest:
        tally = _blind_tally(soonest.last, len(tests))
        if soonest.is_raised and soonest.is_last_cluster:
            soon = t("The best arm may be found soon. Ties and losses put that off.")
            return sentences([soon, tally])
        outlook = tn(
            "At least {n} more answer to find the best arm (set of labels).",
            "At least {n} more answers to find the best arm (set of labels).",
            max(soonest.answers - answered, 1),
        )
        raised = t("Earlier ties or losses made it longer.") * soonest.is_raised
        return sentences([outlook, tally, raised])
    if decided:
        count = t("Pairs of arms that are decided: {k} of {n}.", k=decided, n=len(tests))
        is_over = isinstance(tests[0], PairResult)
        return sentences(
            [count, t("The clusters left cannot name the best arm.") * is_over, results]
        )
    best = max(tests, key=lambda test: test.left - test.needed)
    if isinstance(best, StarResult):
        if best.state is AbState.RUNNING:
            return t("No winner yet. That takes {n} ratings of each arm.", n=best.milestone)
        return t(
            "There are too few clusters to name a winner by stars: that takes {n} ratings of each"
            " arm.",
            n=best.milestone,
        )
    pairs = [test for test in tests if isinstance(test, PairResult)]
    widest = max(pairs, key=lambda test: (abs(test.score[0] - test.score[1]), len(test.votes)))
    tally = _blind_tally(widest, len(pairs), is_widest=True)
    clusters = max(len(test.votes) + test.left for test in pairs)
    if clusters >= best.shortest_win:
        outlook = t("The clusters left cannot name the best arm, but can show who leads.")
        return sentences([outlook, tally])
    too_few = t(
        "A win takes {needed} clusters whose labels differ, and only {n} do.",
        needed=best.shortest_win,
        n=clusters,
    )
    instead = t("Your answers can still show who leads.")
    if standing.try_scores:
        instead = t("Marking faults ({press[app.go_review]}) can name a winner if the gap is wide.")
    return sentences([too_few, tally or instead])


def _blind_tally(test: PairResult, pairs: int, *, is_widest: bool = False) -> str:
    """It lags behind the answers, so it says how many clusters it covers."""
    if not test.votes:
        return ""
    most, fewest = sorted(test.score, reverse=True)
    facts = {"n": len(test.votes), "most": most, "fewest": fewest}
    if pairs == 1:
        return t("After {n} clusters it stood at {most} to {fewest}.", **facts)
    if is_widest:
        return t("After {n} clusters the widest lead was {most} to {fewest}.", **facts)
    return t("After {n} clusters the top two stood at {most} to {fewest}.", **facts)


def advice_on_arms(study: Study, plan: ab.AbPlan) -> str:
    """What to know before the first answer, after which fewer arms no longer help."""
    if left_out := ab.arms_left_out(study.lineup, plan):
        return t(
            "Left out, so that a winner can be named: {arms}. {press[ab.set_up]} changes that.",
            arms=quoted(*left_out),
        )
    if ab.fewer_arms_would_help(study, plan):
        return t("If only two arms matter, choose them now ({press[ab.set_up]}): that is quicker.")
    return ""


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


def _bias(bias: ab.PairPositionBias, viewer: str | None = None) -> str:
    name = t("You") if bias.rater.id == viewer else bias.rater.name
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
