"""The results of A/B tests as one table, under the answer in one sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from labeltui.model.tree import Arm
from labeltui.study.ab import AbResult, AbState, PairResult, StarResult
from labeltui.text.catalogue import listed, sentences, t, tn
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
        """Rows of one kind share their allowed error, and can be summed up together."""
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


def ab_headline(results: Iterable[AbResult]) -> str:
    """What is decided, or else who leads. Empty if there is no test."""
    if not (rows := _rows(results)):
        return ""
    top = min(rows, key=lambda row: (not row.test.winner, row.lead <= 0))
    alike = [row for row in rows if row.kind == top.kind]
    text = _decided(alike) if top.test.winner else _undecided(alike)
    return t("By judge {name}: {result}", name=top.judge, result=text) if top.judge else text


def _over_all(rows: Sequence[_Row], among: Sequence[_Row]) -> Arm | None:
    """The arm that these rows put before each of the two or more others that were tested."""
    others = len({arm.id for row in among for arm in (row.first, row.second)}) - 1
    firsts = Counter(row.first.id for row in rows)
    return next((row.first for row in rows if firsts[row.first.id] == others > 1), None)


def _decided(rows: Sequence[_Row]) -> str:
    won = [row for row in rows if row.test.winner]
    if best := _over_all(won, rows):
        return t("{arm} is preferred to every other arm tested.", arm=best.name)
    name = Counter(row.first.name for row in won).most_common(1)[0][0]
    beaten = listed(row.second.name for row in won if row.first.name == name)
    count = t("Pairs of arms with a winner: {k} of {n}.", k=len(won), n=len(rows))
    preferred = t("{arm} is preferred to {others}.", arm=name, others=beaten)
    return sentences([preferred, count * (len(rows) > 1)])


def _undecided(rows: Sequence[_Row]) -> str:
    leading = [row for row in rows if row.lead > 0]
    if not leading:
        lead = t("No arm is ahead.")
    elif best := _over_all(leading, rows):
        row = next(row for row in leading if row.first.id == best.id)
        lead = t(
            "{arm} leads every other arm tested ({score} against {other}).",
            arm=best.name,
            other=row.second.name,
            score=row.score,
        )
    else:
        row = leading[0]
        facts = {"arm": row.first.name, "other": row.second.name, "score": row.score}
        lead = t("{arm} leads {other} by {score}.", **facts)
    if any(row.test.state is AbState.RUNNING for row in rows):
        return sentences([lead, t("More answers are needed to name a winner.")])
    if all(row.test.state is AbState.UNDECIDABLE for row in rows):
        return sentences([lead, t("There are too few clusters to name a winner.")])
    return sentences([lead, t("The ratings differ, but name no winner.")])


def _outcome(row: _Row) -> str:
    test = row.test
    if isinstance(test, PairResult) and test.decided_at and test.decided_at != test.score:
        return "✓ " + t(
            "won at {won} to {lost}", won=max(test.decided_at), lost=min(test.decided_at)
        )
    if test.winner:
        return "✓ " + t("winner")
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
    if any(row.lead > 0 and not row.test.winner for row in rows):
        yield Note(t("A lead without a ✓ may be chance."), Tone.MUTED)
