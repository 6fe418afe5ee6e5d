"""What A/B votes say, in the same sentences on the A/B screen, Home and Stats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import sub
from typing import NamedTuple

from labeltui.model.tree import Arm
from labeltui.study import ab
from labeltui.text.catalogue import listed, sentences, t
from labeltui.views.figures import quoted

# So many votes to none are worth a headline before the test has decided.
_SWEEP = 5


class Outlook(NamedTuple):
    """Who is ahead by one kind of evidence."""

    text: str
    ahead: Arm | None = None
    is_real: bool = False
    is_sweep: bool = False
    brief: str = ""
    """For a line that has its own title."""
    lead: str = ""
    """Without the sentence on luck."""
    catch: str = ""
    """What speaks against the arm that is ahead."""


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


def votes_are_settled(votes: Sequence[ab.AbResult]) -> bool:
    """Whether people have picked enough labels to stop."""
    pairs = [each for each in votes if isinstance(each, ab.PairResult) and not each.judge]
    return bool(pairs) and ab.is_settled(pairs)


def _by_voter(results: Sequence[ab.PairResult], judge: str | None) -> Outlook | None:
    if decided := [(each, each.winner) for each in results if each.winner]:
        net = Counter(winner.id for _, winner in decided)
        net.subtract(_loser(*each).id for each in decided)
        best = max((winner for _, winner in decided), key=lambda arm: net[arm.id])
        beaten = listed(
            t("{b} by {votes[0]} to {votes[1]}", b=quoted(_loser(*each)), votes=_tally(*each))
            for each in decided
            if each[1].id == best.id
        )
        said = t("{a} beat {others}.", a=quoted(best), others=beaten)
        arms = {arm.id: arm for each in results for arm in (each.a, each.b)}
        known = {best.id, *(_loser(*each).id for each in decided if each[1].id == best.id)}
        rest = [arm for arm in arms.values() if arm.id not in known]
        rivals = t("{rest} may be as good.", rest=quoted(*rest)) * bool(rest)
        luck = sentences([t("That is more than luck."), rivals])
        return _voted(said, luck, judge, best)._replace(is_real=True)
    if not (leaning := [(each, each.lean) for each in results if each.lean]):
        return None
    result, arm = max(leaning, key=lambda each: (abs(sub(*each[0].score)), sum(each[0].score)))
    k, n = _tally(result, arm)
    alike = (each for each in leaning if each[1].id == arm.id and _tally(*each) == (k, n))
    behind = quoted(*(_loser(*each) for each in alike))
    said = t("{a} leads {b} by {k} to {n}.", a=quoted(arm), b=behind, k=k, n=n)
    doubt = t("That could be luck.") if n else t("That is too few to rule out luck.")
    return _voted(said, doubt, judge, arm)._replace(is_sweep=k >= _SWEEP and not n)


def _voted(said: str, luck: str, judge: str | None, ahead: Arm) -> Outlook:
    text, brief = t("In blind A/B votes, {result}", result=said), said
    if judge:
        text = t("In the A/B votes of {judge}, {result}", judge=judge, result=said)
        brief = f"{judge}: {said}"
    return Outlook(sentences([text, luck]), ahead, brief=brief, lead=text)


def _by_stars(votes: Sequence[ab.AbResult]) -> Iterator[Outlook]:
    for each in votes:
        if isinstance(each, ab.StarResult) and (arm := each.winner):
            facts = {"a": quoted(arm), "b": quoted(_loser(each, arm))}
            text = t("In blind ratings, {a} got more stars than {b}.", **facts)
            yield Outlook(sentences([text, t("That is more than luck.")]), arm, True, brief=text)


def ab_headline(votes: Sequence[ab.AbResult]) -> str:
    """What is decided, or else who leads and whether more answers help. Empty without a test."""
    if not (tests := [each for each in votes if isinstance(each, ab.PairResult | ab.StarResult)]):
        return ""
    outlook = vote_outlook(votes)
    if outlook and outlook.is_real:
        return outlook.text
    is_level = all(isinstance(test, ab.PairResult) for test in tests)
    lead = outlook.lead if outlook else t("No arm is ahead.") * is_level
    if any(test.state is ab.AbState.RUNNING for test in tests):
        return sentences([lead, t("More answers are needed to name a winner.")])
    if all(test.state is ab.AbState.UNDECIDABLE for test in tests):
        return sentences([lead, t("There are too few clusters to name a winner.")])
    return sentences([lead, t("The ratings differ, but name no winner.")])
