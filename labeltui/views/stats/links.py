"""Where a row of Stats can lead."""

from enum import Enum, auto
from typing import NamedTuple


class StatsTab(Enum):
    """The three tabs, and then the pages of details behind their rows."""

    OVERVIEW = auto()
    JUDGES = auto()
    CONTRACTS = auto()
    ARMS = auto()
    CRITERIA = auto()
    SETS = auto()
    AB = auto()
    RATINGS = auto()
    COVERAGE = auto()
    RUNS = auto()
    AGREEMENT = auto()
    RATERS = auto()


class PairLink(NamedTuple):
    """The agreement of two raters, by their ids."""

    pair: tuple[str, str]


class ScreenLink(NamedTuple):
    """Another screen of the app."""

    screen: str
