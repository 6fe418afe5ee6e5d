"""Small parts of pages: how numbers, names and notes are written."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from labeltui.model.interval import Interval
from labeltui.model.lineup import Subject
from labeltui.model.rater import Rater
from labeltui.model.rubric import Criterion
from labeltui.model.tree import Arm
from labeltui.study.comparing import Scorer
from labeltui.text.catalogue import listed, t
from labeltui.text.page import Note, Tone

heading = partial(Note, tone=Tone.HEADING)
headline = partial(Note, tone=Tone.HEADLINE)
muted = partial(Note, tone=Tone.MUTED)
warning = partial(Note, tone=Tone.WARNING)


def decimal(value: float | None, if_none: str = "") -> str:
    return if_none if value is None else f"{value:z.2f}"


def percent(share: float | None, if_none: str = "") -> str:
    """A rounded percentage, which is 0% or 100% only if the share is exactly that."""
    if share is None:
        return if_none
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def bracketed(interval: Interval) -> str:
    return f"[{decimal(interval.low)}, {decimal(interval.high)}]"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def k_of_n(k: int, n: int) -> str:
    return t("{k:,} of {n:,}", k=k, n=n)


def names(arms: Iterable[Arm]) -> str:
    return listed(arm.name for arm in arms)


class Drilldown(NamedTuple):
    """The labels that a table cell counts, for opening them from the cell."""

    title: str
    criteria: Sequence[Criterion]
    raters: Sequence[Rater]
    labels: Sequence[tuple[Subject, Arm]]


class LabelLink(NamedTuple):
    """One label, for opening it from a table cell."""

    subject: str
    arm: Arm


def scorer_title(scorer: Scorer) -> str:
    if scorer.is_consensus:
        return t("the consensus of {n} judges", n=len(scorer.raters))
    return scorer.name
