"""What one rule found."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from labeltui.model.remark import Priority, RemarkKind
from labeltui.model.verdict import Answer
from labeltui.text.catalogue import t

_EXAMPLES = 10


class Finding(NamedTuple):
    answer: Answer
    rationale: str
    cites: Sequence[int] = ()
    terms: Sequence[str] = ()
    kind: RemarkKind | None = None
    """Set where the finding is worth a remark, with a criterion to fail or without."""
    priority: Priority = Priority.LOOK

    @property
    def fails(self) -> bool:
        return self.answer is Answer.FAILING


def failing(rationale: str, cites: Collection[int] = (), terms: Iterable[str] = ()) -> Finding:
    return Finding(Answer.FAILING, rationale, tuple(sorted(cites)), tuple(terms))


def remarkable(
    kind: RemarkKind,
    priority: Priority,
    rationale: str,
    cites: Collection[int] = (),
    terms: Iterable[str] = (),
) -> Finding:
    return failing(rationale, cites, terms)._replace(kind=kind, priority=priority)


def fine(rationale: str, cites: Collection[int] = (), terms: Iterable[str] = ()) -> Finding:
    """A pass. Cites only a few examples, since passes are many and clusters can be huge."""
    return Finding(Answer.FINE, rationale, tuple(sorted(cites)[:_EXAMPLES]), tuple(terms))


def unsure(reason: str) -> Finding:
    return Finding(Answer.UNSURE, reason)


def quoted(words: Iterable[str], joint: str = "") -> str:
    form = t("“{words}”")
    return (joint or t(", ")).join([form.format(words=word) for word in dict.fromkeys(words)])


def low_coverage(found: int, asked: int) -> Finding:
    said = t("It speaks for only {k} of {n} arguments.", k=found, n=asked)
    return remarkable(RemarkKind.LOW_COVERAGE, Priority.LOOK, said)


def old_description() -> Finding:
    said = t("The label has changed a lot, and its description has not.")
    return remarkable(RemarkKind.CLAIM_LEFT, Priority.LOOK, said)


def merged_unchecked() -> Finding:
    said = t("Another cluster has become part of it. See that the label speaks for both.")
    return remarkable(RemarkKind.MERGED, Priority.LOOK, said)
