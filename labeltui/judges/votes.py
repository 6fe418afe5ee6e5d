"""Many votes on one question, from repeats or from a jury, as one."""

from collections.abc import Sequence
from statistics import median_low

from labeltui.judges.ballot import Vote
from labeltui.model.verdict import Answer


def majority(votes: Sequence[Vote]) -> tuple[int, Vote]:
    """The outcome, and which of the votes speaks for it. Its confidence is its share of them all.

    A tie fails: that sends the label to a person, where an abstention would hide the split.
    """
    cast = [vote for vote in votes if vote.answer is not Answer.UNSURE]
    if not cast:
        return 0, Vote(Answer.UNSURE)
    failing = sum(vote.answer is Answer.FAILING for vote in cast)
    answer = Answer.FAILING if 2 * failing >= len(cast) else Answer.FINE
    scores = [vote.score for vote in cast if vote.score is not None]
    score = median_low(scores) if scores else None
    speaker = next(
        i for i, vote in enumerate(votes) if (vote.answer, vote.score) == (answer, score)
    )
    share = sum(vote.answer is answer for vote in votes) / len(votes)
    return speaker, votes[speaker]._replace(confidence=share)


def chance_of_same(votes: Sequence[Vote]) -> float:
    """How often two of the votes agree. Unlike unanimity, it does not fall with their number."""
    n, failing = len(votes), sum(vote.answer is Answer.FAILING for vote in votes)
    return 1 - 2 * failing * (n - failing) / (n * (n - 1))
