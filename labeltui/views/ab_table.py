"""The results of A/B tests as one table."""

from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

from labeltui.model.tree import Arm
from labeltui.study.ab import AbResult, AbState, PairResult, StarResult
from labeltui.text.catalogue import t, tn
from labeltui.text.page import Block, Note, Table, Tone


class _Row(NamedTuple):
    """One test of two arms, with the winner or the leader first."""

    test: PairResult | StarResult
    first: Arm
    second: Arm
    lead: float
    score: str
    """Empty while there is nothing to compare."""
    judge: str = ""
    ties: str = ""

    @property
    def kind(self) -> tuple[str, bool]:
        """Rows of one kind share their allowed error, and stand together."""
        return self.judge, isinstance(self.test, StarResult)


def _row(test: PairResult | StarResult) -> _Row:
    if isinstance(test, PairResult):
        order = -1 if (test.winner or test.lean) is test.b else 1
        (first, second), (won, lost) = (test.a, test.b)[::order], test.score[::order]
        score = t("{won} to {lost}", won=won, lost=lost) if test.votes else ""
        ties = str(len(test.votes) - won - lost or "")
        return _Row(test, first, second, won - lost, score, test.judge or "", ties)
    if not all(test.stars):
        return _Row(test, test.a, test.b, 0, "")
    means = [fmean(stars) for stars in test.stars]
    order = -1 if (test.winner is test.b if test.winner else means[1] > means[0]) else 1
    (first, second), (more, fewer) = (test.a, test.b)[::order], means[::order]
    score = t("{more:.1f} to {fewer:.1f} stars", more=more, fewer=fewer)
    return _Row(test, first, second, more - fewer, score)


def _rows(results: Iterable[AbResult]) -> list[_Row]:
    """People before judges; then what is decided, and the clearest lead."""
    rows = (_row(each) for each in results if isinstance(each, PairResult | StarResult))
    return sorted(rows, key=lambda row: (row.kind, not row.test.winner, -row.lead, not row.score))


def _outcome(row: _Row) -> str:
    test = row.test
    if isinstance(test, PairResult) and test.decided_at and test.decided_at != test.score:
        return "✓ " + t(
            "won at {won} to {lost}", won=max(test.decided_at), lost=min(test.decided_at)
        )
    if test.winner:
        return "✓ " + t("winner")
    if test.state is AbState.RUNNING and isinstance(test, PairResult):
        return tn("at least {n} more cluster", "at least {n} more clusters", test.needed)
    if test.state is AbState.RUNNING:
        return tn("at least {n} more answer", "at least {n} more answers", test.needed)
    return t("differ, no winner") if test.state is AbState.DECIDED else t("too few clusters")


def ab_table(results: Iterable[AbResult]) -> Iterator[Block]:
    """A column that would say nothing, or only what the headline says, is left out."""
    if not (rows := _rows(results)):
        return
    is_open = any(row.test.state is not AbState.UNDECIDABLE for row in rows)
    by_judge = any(row.judge for row in rows)
    columns = [
        (t("Arm"), [row.first.name for row in rows]),
        (t("Against"), [row.second.name for row in rows]),
        (t("Votes"), [row.score or "·" for row in rows]),
        (t("Tie or unsure"), [row.ties for row in rows]),
        (t("Outcome"), [_outcome(row) * is_open for row in rows]),
        (t("Answered by"), [(row.judge or t("reviewers")) * by_judge for row in rows]),
    ]
    header, cells = zip(*((title, own) for title, own in columns if any(own)), strict=True)
    yield Table(header, list(zip(*cells, strict=True)), left=range(len(header)))
    has_tick = any(row.test.winner for row in rows)
    if has_tick and any(row.lead > 0 and not row.test.winner for row in rows):
        yield Note(t("A lead without a ✓ may be chance."), Tone.MUTED)
