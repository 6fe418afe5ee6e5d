"""How numbers are written."""

from collections.abc import Iterable

from labeltui.model.interval import Interval
from labeltui.model.tree import Arm
from labeltui.text.catalogue import listed, t


def decimal(value: float | None, why_not: str = "") -> str:
    return why_not if value is None else f"{value:z.2f}"


def percent(share: float | None, why_not: str = "") -> str:
    """Only none reads as 0%, and only all as 100%."""
    if share is None:
        return why_not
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
