"""The answer of a study in plain sentences, for Stats, `status` and the report alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from labeltui import views
from labeltui.model.tree import Arm
from labeltui.study import ab, diffing
from labeltui.study.comparing import ArmRatings, Comparison, LabelCounts, Ranking, Statistics
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.differences import sentences_of
from labeltui.views.figures import names, percent, points, scorer_title

# So many votes to none are worth a headline before the test has decided.
_SWEEP = 5
# A headline that named a smaller lead, in clusters, would make too much of it.
_LEAD = 3


class AnswerKind(Enum):
    """What the study can answer so far."""

    NOTHING = auto()
    ONE_REPORT = auto()
    ARMS = auto()
    TWO_RUNS = auto()
    RATINGS = auto()


class Outlook(NamedTuple):
    """Who is ahead by one kind of evidence."""

    text: str
    ahead: Arm | None = None
    is_real: bool = False
    is_sweep: bool = False
    brief: str = ""
    """For a line that has its own title."""


def question_of(stats: Statistics, votes: Sequence[ab.AbResult]) -> AnswerKind:
    study, is_scored = stats.study, bool(stats.ranking and stats.ranking.scored)
    is_measured = is_scored or vote_outlook(votes) or stats.coverage.exists
    if stats.ratings.arms and not is_measured:
        return AnswerKind.RATINGS
    if study.is_two_runs and diffing.usual_pair(study):
        return AnswerKind.TWO_RUNS
    if study.is_single_report:
        counts = stats.label_counts
        return AnswerKind.ONE_REPORT if counts.unchecked < counts.total else AnswerKind.NOTHING
    return AnswerKind.ARMS if is_measured else AnswerKind.NOTHING


def answer_parts(stats: Statistics, votes: Sequence[ab.AbResult]) -> list[str]:
    """The answer, and then anything that belongs right beside it. Empty if there is none."""
    match question_of(stats, votes):
        case AnswerKind.RATINGS:
            return [ratings_answer(stats.ratings.arms)]
        case AnswerKind.TWO_RUNS:
            return [runs_answer(run_diff(stats))]
        case AnswerKind.ONE_REPORT:
            spoken_for = views.coverage.summary(stats.coverage) if stats.coverage.exists else ""
            return [sentences([labels_answer(stats.label_counts), spoken_for])]
        case AnswerKind.ARMS if found := _outlooks(stats, votes):
            return [each.text for each in found]
    return [views.coverage.summary(stats.coverage)] if stats.coverage.exists else []


def short_answer(stats: Statistics, votes: Sequence[ab.AbResult]) -> str:
    """The first part; or where votes and scores put different arms ahead, a sentence on each."""
    parts = answer_parts(stats, votes)
    clear = (each for each in _outlooks(stats, votes) if each.is_real or each.is_sweep)
    winners = {each.ahead.id for each in clear if each.ahead}
    return sentences([sentences_of(part)[0] for part in parts] if len(winners) > 1 else parts[:1])


def no_answer() -> str:
    return t("No verdicts yet. Review some clusters, or run a judge.")


def _outlooks(stats: Statistics, votes: Sequence[ab.AbResult]) -> list[Outlook]:
    """People's blind votes outweigh scores, once they show anything."""
    scores = [score_outlook(stats.ranking)] if stats.ranking and stats.ranking.scored else []
    voted = vote_outlook(votes)
    if voted is None or (scores and not (voted.is_real or voted.is_sweep)):
        return scores
    by_people = voted == vote_outlook(votes, judges=False)
    decided = [each for each in scores if each.is_real]
    return [voted, *decided] if by_people or not decided else [*decided, voted]


def ahead_by_votes(stats: Statistics, votes: Sequence[ab.AbResult]) -> Arm | None:
    """None unless the answer opens with the votes."""
    voted = vote_outlook(votes)
    return voted.ahead if voted and _outlooks(stats, votes)[0] == voted else None


def score_outlook(ranking: Ranking) -> Outlook:
    scored, rater = ranking.scored, scorer_title(ranking.scorer)
    if not scored:
        return Outlook(t("{rater} has scored none of these labels yet.", rater=rater))
    if not ranking.comparisons:
        facts = {"rater": rater, "arm": scored[0].arm.name, "score": percent(scored[0].mean)}
        return Outlook(t("By the scores of {rater}, {arm} gets {score}.", **facts))
    best = max((score.arm for score in scored), key=lambda arm: len(ranking.beaten_by(arm)))
    won = [pair for pair in ranking.comparisons if pair.winner and pair.a.id == best.id]
    if not won:
        return _undecided(ranking.comparisons, rater)
    beaten = {best.id, *(pair.b.id for pair in won)}
    rest = [score.arm for score in scored if score.arm.id not in beaten]
    facts = {"rater": rater, "a": best.name, "b": names(pair.b for pair in won)}
    if rest:
        cited = max(won, key=_margin)
        text = t(
            "By the scores of {rater}, {a} is better than {b}, but {rest} may be as good.",
            rest=names(rest),
            **facts,
        )
    else:
        cited = min(won, key=lambda pair: pair.difference)
        text = t("By the scores of {rater}, {a} is the best.", **facts)
        if len(won) == 1:
            text = t("By the scores of {rater}, {a} is better than {b}.", **facts)
    catch = t("It has more serious faults, though.") * any(pair.more_fatal for pair in won)
    if not catch and any(pair.trade_off for pair in won):
        catch = t("It covers fewer topics, though.")
    return Outlook(sentences([text, _won(cited), catch]), best, is_real=True)


def _margin(pair: Comparison) -> int:
    return pair.a_ahead - pair.b_ahead


def _won(pair: Comparison) -> str:
    # The test weighs each cluster by its gap, so a winner need not have won the most.
    if _margin(pair) <= 0:
        gap = points(pair.difference)
        return t("It scores {gap} above {b}, which is more than luck.", gap=gap, b=pair.b.name)
    return t(
        "It beat {b} by {k:,} clusters to {n:,}, which is more than luck.",
        b=pair.b.name,
        k=pair.a_ahead,
        n=pair.b_ahead,
    )


def _undecided(pairs: Sequence[Comparison], rater: str) -> Outlook:
    pair = max(pairs, key=_margin)
    if _margin(pair) < _LEAD:
        return Outlook(t("By the scores of {rater}, no arm is clearly ahead.", rater=rater))
    facts = {"rater": rater, "a": pair.a.name, "b": pair.b.name, "n": pair.a_ahead}
    lead = t(
        "By the scores of {rater}, {a} leads {b} by {n} clusters to {lost:,}.",
        lost=pair.b_ahead,
        **facts,
    )
    doubt = t("That could be luck.")
    if pair.too_few:
        doubt = t("That is too few to rule out luck.")
        if len(pairs) > 1:
            doubt = t("Among this many arms, that is too few to rule out luck.")
    return Outlook(sentences([lead, doubt]), pair.a)


def _tally(result: ab.PairResult, arm: Arm) -> tuple[int, int]:
    """For and against the arm. Where later votes have turned, those that decided the test."""
    votes = result.decided_at if result.decided_at and result.lean is not arm else result.score
    return votes if arm is result.a else (votes[1], votes[0])


def _loser(result: ab.PairResult | ab.StarResult, winner: Arm) -> Arm:
    return result.b if winner is result.a else result.a


def vote_outlook(votes: Sequence[ab.AbResult], *, judges: bool = True) -> Outlook | None:
    """Of the A/B tests, the one that says the most."""
    pairs = [each for each in votes if isinstance(each, ab.PairResult)]
    voters = dict.fromkeys([None, *(each.judge for each in pairs if judges)])
    found = [_by_voter([each for each in pairs if each.judge == v], v) for v in voters]
    found.insert(1, next(_by_stars(votes), None))
    return max(filter(None, found), key=lambda each: (each.is_real, each.is_sweep), default=None)


def _by_voter(results: Sequence[ab.PairResult], judge: str | None) -> Outlook | None:
    if decided := [(each, each.winner) for each in results if each.winner]:
        net = Counter(winner.id for _, winner in decided)
        net.subtract(_loser(*each).id for each in decided)
        best = max((winner for _, winner in decided), key=lambda arm: net[arm.id])
        beaten = listed(
            t("{b} by {votes[0]} to {votes[1]}", b=_loser(*each).name, votes=_tally(*each))
            for each in decided
            if each[1].id == best.id
        )
        said = t("{a} beat {others}.", a=best.name, others=beaten)
        return _voted(said, t("That is more than luck."), judge, best)._replace(is_real=True)
    if not (leaning := [(each, each.lean) for each in results if each.lean]):
        return None
    result, arm = max(leaning, key=lambda each: abs(each[0].score[0] - each[0].score[1]))
    k, n = _tally(result, arm)
    alike = (each for each in leaning if each[1].id == arm.id and _tally(*each) == (k, n))
    behind = names(_loser(*each) for each in alike)
    said = t("{a} leads {b} by {k} to {n}.", a=arm.name, b=behind, k=k, n=n)
    doubt = t("That could be luck.") if n else t("That is too few to rule out luck.")
    return _voted(said, doubt, judge, arm)._replace(is_sweep=k >= _SWEEP and not n)


def _voted(said: str, luck: str, judge: str | None, ahead: Arm) -> Outlook:
    text, brief = t("In blind A/B votes, {result}", result=said), said
    if judge:
        text = t("In the A/B votes of {judge}, {result}", judge=judge, result=said)
        brief = f"{judge}: {said}"
    return Outlook(sentences([text, luck]), ahead, brief=brief)


def _by_stars(votes: Sequence[ab.AbResult]) -> Iterator[Outlook]:
    for each in votes:
        if isinstance(each, ab.StarResult) and (arm := each.winner):
            facts = {"a": arm.name, "b": _loser(each, arm).name}
            text = t("In blind ratings, {a} got more stars than {b}.", **facts)
            yield Outlook(sentences([text, t("That is more than luck.")]), arm, True, brief=text)


def labels_answer(counts: LabelCounts) -> str:
    total = f"{counts.total:,}"
    if counts.to_fix:
        found = tn(
            "{n} of {total} labels needs a fix.",
            "{n} of {total} labels need a fix.",
            counts.to_fix,
            total=total,
        )
        more = tn("{n} more is doubtful.", "{n} more are doubtful.", counts.doubtful)
        return sentences([found, more * bool(counts.doubtful)])
    if counts.doubtful:
        return tn(
            "{n} of {total} labels is doubtful.",
            "{n} of {total} labels are doubtful.",
            counts.doubtful,
            total=total,
        )
    left = tn("{n} label is left unchecked.", "{n} labels are left unchecked.", counts.unchecked)
    clear = t("No fault was found in the labels that were checked.")
    if counts.dealt_with:
        clear = t("Every flagged label has been dealt with.")
    return sentences([clear, left * bool(counts.unchecked)])


def ratings_answer(rated: Sequence[ArmRatings]) -> str:
    """Ratings of labels go before those of single arguments."""
    own = [each for each in rated if each.of_fit is rated[0].of_fit]
    best = max(own, key=lambda each: each.mean)
    facts = {"k": best.faulty, "n": best.items}
    low = t("People rated {k:,} of {n:,} labels low.", **facts)
    if best.of_fit:
        low = t("People rated {k:,} of {n:,} arguments a poor fit for their label.", **facts)
    if len(own) == 1:
        return low
    top = names(each.arm for each in own if each.mean == best.mean)
    return t("People's ratings are highest for {arms}, which may be luck.", arms=top)


def run_diff(stats: Statistics) -> diffing.RunDiff:
    pair = diffing.usual_pair(stats.study, stats.shown.runs)
    assert pair
    return diffing.diff_of_arms(stats.study, *pair)


def runs_answer(found: diffing.RunDiff) -> str:
    facts = {"old": found.old.arm.name, "new": found.new.arm.name}
    which = t("The old run is {old}, and the new one {new}.", **facts)
    return sentences([views.diff.verdict(found), which])
