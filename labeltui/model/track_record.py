"""How one exact version of a judge did on a study. It travels in the judge's file."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from datetime import date


@dataclass(frozen=True)
class Showing:
    """Of the faults, those caught; of what was fine, what it objected to."""

    caught: int = 0
    faults: int = 0
    false_alarms: int = 0
    fine: int = 0
    clusters: int = 0

    def __post_init__(self) -> None:
        if not (0 <= self.caught <= self.faults and 0 <= self.false_alarms <= self.fine):
            raise ValueError("caught ≤ faults, false_alarms ≤ fine")


def pooled(showings: Iterable[Showing | None]) -> Showing | None:
    counts = [astuple(each) for each in showings if each]
    return Showing(*map(sum, zip(*counts, strict=True))) if counts else None


@dataclass(frozen=True)
class ContractTested:
    id: str
    kind: str
    status: str
    claim: str
    proves_little: bool = False
    """Whether a judge that never objects would have met it too."""


@dataclass(frozen=True, kw_only=True)
class PastStudy:
    """It holds counts and the study's name, and none of its texts."""

    study: str
    study_id: str
    date: date
    version: str
    """A hash of every setting that can change a verdict, apart from the rubric."""
    rubric: str
    reviews: Showing | None = None
    """Against one person's answers to the criteria."""
    probe: Showing | None = None
    """On planted faults, and on untouched labels."""
    contracts: tuple[ContractTested, ...] = ()

    @property
    def key(self) -> tuple[str, str, str]:
        return self.study_id, self.version, self.rubric
