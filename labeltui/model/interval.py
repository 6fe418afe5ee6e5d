"""A confidence interval. It is outside `stats` so that it loads without scipy."""

from typing import NamedTuple


class Interval(NamedTuple):
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low

    def overlaps(self, other: "Interval") -> bool:
        return self.low <= other.high and other.low <= self.high
