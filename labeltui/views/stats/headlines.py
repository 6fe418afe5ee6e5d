"""The answer of a study in plain sentences, for Stats, `status` and the report alike."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto

from labeltui import views
from labeltui.model.tree import Arm
from labeltui.study import ab, diffing
from labeltui.study.comparing import ArmRatings, Comparison, LabelCounts, Ranking, Statistics
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.differences import sentences_of
from labeltui.views.ab_answer import Outlook, vote_outlook
from labeltui.views.figures import by_scores, nothing_scored, percent, points, quoted
from labeltui.views.stakes import judge_words

# A headline that named a smaller lead, in clusters, would make too much of it.
_LEAD = 3


class AnswerKind(Enum):
    """What the study can answer so far."""

    NOTHING = auto()
    ONE_REPORT = auto()
    ARMS = auto()
    TWO_RUNS = auto()
    RATINGS = auto()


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
            counts = stats.label_counts
            spoken_for = views.coverage.summary(stats.coverage) if stats.coverage.exists else ""
            return [sentences([labels_answer(counts), _whose_flags(counts), spoken_for])]
        case AnswerKind.ARMS if found := _outlooks(stats, votes):
            return [each.text for each in found]
    return [views.coverage.summary(stats.coverage)] if stats.coverage.exists else []


def short_answer(stats: Statistics, votes: Sequence[ab.AbResult]) -> str:
    """The first part; or where votes and scores disagree or only lean, a sentence on each."""
    parts = answer_parts(stats, votes)
    clear = (each for each in _outlooks(stats, votes) if each.is_real or each.is_sweep)
    winners = {each.ahead.id for each in clear if each.ahead}
    if len(winners) > 1:
        return sentences(sentences_of(part)[0] for part in parts)
    if question_of(stats, votes) is not AnswerKind.ARMS or has_winner(stats, votes):
        return sentences(parts[:1])
    voted, advice = vote_outlook(votes), last_word(stats, votes)
    if not (voted and stats.ranking and stats.ranking.scored):
        return sentences([sentences_of(parts[0])[0], advice] if advice else parts[:1])
    scores = sentences_of(score_outlook(stats.ranking).text)[0]
    return sentences([voted.lead, scores, advice or t("That could be luck.")])


def _own_ranking(stats: Statistics) -> Ranking | None:
    """The sample's answer key is no comparison that the user has made."""
    ranking = stats.ranking
    return ranking if ranking and ranking.comparisons and not ranking.scorer.is_answer_key else None


def has_winner(stats: Statistics, votes: Sequence[ab.AbResult]) -> bool:
    voted, pairs = vote_outlook(votes), stats.ranking.comparisons if stats.ranking else ()
    return bool(voted and voted.is_real) or any(pair.winner for pair in pairs)


def last_word(stats: Statistics, votes: Sequence[ab.AbResult]) -> str:
    """What to do when people have compared all there is, with no winner. Otherwise empty."""
    ranking = _own_ranking(stats)
    if ranking and ranking.scorer.raters[0].is_human:
        is_over = ranking.is_compared
    else:
        pairs = [each for each in votes if isinstance(each, ab.PairResult) and not each.judge]
        is_over = bool(pairs) and not any(each.left for each in pairs)
        is_over = is_over and not ab.only_scores_can_decide(stats.lineup)
    if not is_over or has_winner(stats, votes):
        return ""
    voted = vote_outlook(votes, judges=False)
    leaders = [voted.ahead] if voted and voted.ahead else []
    if ranking and len(ranking.scored) > 1:
        first, second, *_ = ranking.scored
        leaders += [first.arm] * (first.mean != second.mean)
    if len({arm.id for arm in leaders}) == 1:
        return t(
            "These labels cannot settle it: take {arm}, which did better here, or compare on more"
            " data.",
            arm=quoted(leaders[0]),
        )
    return t("These labels cannot settle it: take any, or compare on more data.")


def no_answer() -> str:
    return t("No verdicts yet. Review some clusters, or run a judge.")


def _outlooks(stats: Statistics, votes: Sequence[ab.AbResult]) -> list[Outlook]:
    """People's blind votes outweigh scores, once they show anything."""
    scores = [score_outlook(stats.ranking)] if stats.ranking and stats.ranking.scored else []
    voted = vote_outlook(votes)
    is_own = not (stats.ranking and stats.ranking.scorer.is_answer_key)
    if voted is None or (scores and is_own and not (voted.is_real or voted.is_sweep)):
        return scores
    by_people = voted == vote_outlook(votes, judges=False)
    decided = [each for each in scores if each.is_real]
    if by_people and voted.is_real:
        # Scores that only agree, or cannot tell, would read as a second answer.
        decided = [each for each in decided if each.ahead != voted.ahead or each.catch]
    return [voted, *decided] if by_people or not decided else [*decided, voted]


def ahead_by_votes(stats: Statistics, votes: Sequence[ab.AbResult]) -> Arm | None:
    """None unless the answer opens with the votes."""
    voted = vote_outlook(votes)
    return voted.ahead if voted and _outlooks(stats, votes)[0] == voted else None


def score_outlook(ranking: Ranking) -> Outlook:
    scored, scorer = ranking.scored, ranking.scorer
    if not scored:
        return Outlook(nothing_scored(scorer))
    if not ranking.comparisons:
        text = t("{arm} gets {score}.", arm=quoted(scored[0].arm), score=percent(scored[0].mean))
        return Outlook(by_scores(scorer, text))
    best = max((score.arm for score in scored), key=lambda arm: len(ranking.beaten_by(arm)))
    won = [pair for pair in ranking.comparisons if pair.winner and pair.a.id == best.id]
    if not won:
        return _undecided(ranking)
    beaten = {best.id, *(pair.b.id for pair in won)}
    rest = [score.arm for score in scored if score.arm.id not in beaten]
    facts = {"a": quoted(best), "b": quoted(*(pair.b for pair in won))}
    cited = max(won, key=_margin) if rest else min(won, key=lambda pair: pair.difference)
    is_best = len(won) > 1 and not rest
    text = t("{a} is the best.", **facts) if is_best else t("{a} is better than {b}.", **facts)
    catch = t("It has more serious faults, though.") * any(pair.more_fatal for pair in won)
    if not catch and any(pair.trade_off for pair in won):
        catch = t("It covers fewer topics, though.")
    rivals = t("{rest} may be as good.", rest=quoted(*rest)) * bool(rest)
    said = sentences([by_scores(scorer, text), _won(cited), catch, rivals])
    return Outlook(said, best, is_real=True, catch=catch)


def _margin(pair: Comparison) -> int:
    return pair.a_ahead - pair.b_ahead


def _won(pair: Comparison) -> str:
    # The test weighs each cluster by its gap, so a winner need not have won the most.
    if _margin(pair) <= 0:
        gap = points(pair.difference)
        return t("It scores {gap} above {b}, which is more than luck.", gap=gap, b=quoted(pair.b))
    return t(
        "It beat {b} by {k:,} clusters to {n:,}, which is more than luck.",
        b=quoted(pair.b),
        k=pair.a_ahead,
        n=pair.b_ahead,
    )


def _undecided(ranking: Ranking) -> Outlook:
    pairs, scorer = ranking.comparisons, ranking.scorer
    pair = max(pairs, key=_margin)
    over = t("No labels that differ are left to score.") * ranking.is_compared
    if _margin(pair) < _LEAD:
        return Outlook(sentences([by_scores(scorer, t("no arm is clearly ahead.")), over]))
    facts = {"a": quoted(pair.a), "b": quoted(pair.b), "n": pair.a_ahead, "lost": pair.b_ahead}
    lead = by_scores(scorer, t("{a} leads {b} by {n} clusters to {lost:,}.", **facts))
    doubt = t("That could be luck.")
    if pair.too_few:
        doubt = t("That is too few to rule out luck.")
        if len(pairs) > 1:
            doubt = t("Among this many arms, that is too few to rule out luck.")
    return Outlook(sentences([lead, doubt, over]), pair.a)


def _whose_flags(counts: LabelCounts) -> str:
    if names := listed(counts.more_from):
        return t("{names} has flags too: {press[app.go_labels]} offers them.", names=names)
    if len(counts.raters) < 2 or not counts.to_fix + counts.doubtful:
        return ""
    return t("That counts the flags of {names}.", names=judge_words(counts.raters))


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
    top = quoted(*(each.arm for each in own if each.mean == best.mean))
    return t("People's ratings are highest for {arms}, which may be luck.", arms=top)


def run_diff(stats: Statistics) -> diffing.RunDiff:
    pair = diffing.usual_pair(stats.study, stats.shown.runs)
    assert pair
    return diffing.diff_of_arms(stats.study, *pair)


def runs_answer(found: diffing.RunDiff) -> str:
    facts = {"old": found.old.arm.name, "new": found.new.arm.name}
    which = t("The old run is {old}, and the new one {new}.", **facts)
    return sentences([views.diff.verdict(found), which])
