"""One answer of a judge, and the majority of several."""

from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

from labeltui.model.verdict import Answer


class VerdictKey(NamedTuple):
    """What one verdict is about, within a subject."""

    wording: str
    context: str
    criterion: str


class Vote(NamedTuple):
    answer: Answer
    score: int | None = None
    rationale: str = ""
    cites: Sequence[int] = ()
    confidence: float | None = None
    terms: Sequence[str] = ()


def majority(votes: Sequence[Vote]) -> tuple[int, Vote]:
    """The index of a winning vote, and that vote with the winners' share as its confidence.

    A tie fails: that sends the label to a person, where an abstention would hide the split.
    """
    cast = [vote for vote in votes if vote.answer is not Answer.UNSURE]
    if not cast:
        return 0, Vote(Answer.UNSURE)
    failing = sum(vote.answer is Answer.FAILING for vote in cast)
    answer = Answer.FAILING if 2 * failing >= len(cast) else Answer.FINE
    scores = [vote.score for vote in cast if vote.score is not None]
    score = median_low(scores) if scores else None
    chosen = [(vote.answer, vote.score) for vote in votes].index((answer, score))
    share = sum(vote.answer is answer for vote in votes) / len(votes)
    return chosen, votes[chosen]._replace(confidence=share)


def chance_of_same(votes: Sequence[Vote]) -> float:
    """How often two of the votes agree. Unlike unanimity, it does not fall with their number."""
    n, failing = len(votes), sum(vote.answer is Answer.FAILING for vote in votes)
    return 1 - 2 * failing * (n - failing) / (n * (n - 1))
