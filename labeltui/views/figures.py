"""Small parts of pages: how numbers, names and notes are written."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from labeltui.model.interval import Interval
from labeltui.model.lineup import Subject
from labeltui.model.rater import Rater
from labeltui.model.rubric import Criterion
from labeltui.model.tree import Arm, Origin
from labeltui.study.comparing import Scorer
from labeltui.text.catalogue import listed, t, tn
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


def points(gap: float) -> str:
    """The size of a difference between two shares, whichever way it goes."""
    size = 100 * abs(gap)
    if 0 < size < 1:
        return t("under 1 point")
    return tn("{n} point", "{n} points", round(size))


def within_bounds(interval: Interval) -> Interval:
    """The classic interval of a share can reach below 0 and above 1."""
    return Interval(max(interval.low, 0.0), min(interval.high, 1.0))


def percent_range(interval: Interval) -> str:
    low, high = within_bounds(interval)
    return f"{100 * low:.0f}-{high:.0%}"


def bracketed(interval: Interval) -> str:
    return f"[{decimal(interval.low)}, {decimal(interval.high)}]"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def k_of_n(k: int, n: int) -> str:
    return t("{k:,} of {n:,}", k=k, n=n)


def names(arms: Iterable[Arm]) -> str:
    return listed(arm.name for arm in arms)


def quoted(*arms: Arm) -> str:
    """For a sentence, in which an arm called none or short would read as a word."""
    return and_list([t("“{name}”", name=arm.name) for arm in arms])


def and_list(items: Sequence[str]) -> str:
    if len(items) < 2:
        return listed(items)
    return t("{others} and {last}", others=listed(items[:-1]), last=items[-1])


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
    return t("you") if scorer.is_viewer else scorer.name


def by_scores(scorer: Scorer, result: str) -> str:
    if scorer.is_viewer:
        return t("By your scores, {result}", result=result)
    if scorer.is_answer_key:
        return t("By the sample's own answer key, {result}", result=result)
    return t("By the scores of {rater}, {result}", rater=scorer_title(scorer), result=result)


def nothing_scored(scorer: Scorer) -> str:
    if scorer.is_viewer:
        return t("You have scored none of these labels yet.")
    return t("{rater} has scored none of these labels yet.", rater=scorer_title(scorer))


def version_name(arm: Arm) -> str:
    """In a single report, the only arms are the report and the same with its fixes."""
    return t("With fixes") if arm.origin is Origin.FIXES else t("As imported")
