"""The range that an estimate is sure of. It lives apart from `stats` to load without scipy."""

from typing import NamedTuple


class Interval(NamedTuple):
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low

    def overlaps(self, other: "Interval") -> bool:
        return self.low <= other.high and other.low <= self.high
