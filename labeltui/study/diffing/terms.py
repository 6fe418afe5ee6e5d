"""What the gate measures, and what it can find. Importing this loads no numpy."""

from enum import StrEnum

from labeltui.model.errors import UserError
from labeltui.text.catalogue import t

DEFAULT_TOLERANCE = 0.02


class Gauge(StrEnum):
    """Each is a share of a run's arguments. The values are released, in `diff --json`."""

    MISSING = "missing"
    """In the old run's files, and not in the new one's."""
    UNCLUSTERED = "unclustered"
    BROKEN = "broken"
    """Under a label that is empty, an error message or a model's leftovers."""
    COVERAGE = "coverage"
    SPOT_CHECKS = "spot_checks"
    FLAGGED = "flagged"

    @property
    def more_is_better(self) -> bool:
        return self in (Gauge.COVERAGE, Gauge.SPOT_CHECKS)


class Trend(StrEnum):
    WORSE = "worse"
    BETTER = "better"
    UNCLEAR = "unclear"
    """It differs by more than the tolerance, but that may be luck."""
    OVERRULED = "overruled"
    """More is flagged, but coverage shows that the labels speak for more."""
    SAME = "same"


def tolerance_in(given: str | float) -> float:
    """A share, such as `0.05` or `5%`."""
    text = str(given).strip()
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise UserError(
            t("The tolerance {value} is not a share.", value=given),
            t("Write it as 0.05 or as 5%."),
        )
    return share
