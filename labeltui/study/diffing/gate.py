"""Whether the new run is worse: each measure against the tolerance, and then against luck."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from labeltui.model.tree import Cluster
from labeltui.stats.clusterings import ShareGap
from labeltui.stats.multiple import holm
from labeltui.study.diffing.sides import Side
from labeltui.study.diffing.terms import Gauge, Trend

# Half of 5%, since the test is approximate. benchmarks/gate_validity.py measures the result.
_ALPHA = 0.025
# Eight clusters can hardly show anything beyond luck, yet no report should lose this share of its
# arguments. Such a loss needs only to hold argument by argument. At a fifth, labels of uneven
# quality failed over 5% of equally good runs.
_GROSS_LOSS = 0.25
# That test stands beside the corrected ones, so it gets only a fifth of the allowed error.
_GROSS_CAUTION = 5
# A pipeline that leaves out whole topics loses that much more on some runs by luck alone.
_GROSS_FACTOR = 4


class Blame(NamedTuple):
    side: Side
    cluster: Cluster
    arguments: int
    """How many of its arguments count against it."""

    @property
    def label(self) -> str:
        return self.side.label_of(self.cluster)


@dataclass(frozen=True)
class Measure:
    gauge: Gauge
    level: int | None
    """The new run's. None for a measure of the whole run."""
    old: float
    new: float
    gap: ShareGap | None = None
    """Cluster by cluster. None if there was nothing to test."""
    blamed: Sequence[Blame] = ()
    """The worst first."""
    by_argument: ShareGap | None = None
    """For what is counted argument by argument, as flags are not."""
    only: tuple[int, int] | None = None
    """For coverage, how many arguments are spoken for only in the old run, and only in the new."""
    trusted: bool = True
    """False for coverage that is close to guessing, or that lacks some clusters."""
    p: float | None = None
    """Corrected for the other tests."""
    trend: Trend = Trend.SAME

    @property
    def harm(self) -> float:
        return round((self.new - self.old) * (-1 if self.gauge.more_is_better else 1), 9)

    @property
    def is_side_effect(self) -> bool:
        """Whether flags differ only through arguments that one run leaves out."""
        is_borne_out = self.gap and self.gap.difference * (self.new - self.old) > 0
        return self.gauge is Gauge.FLAGGED and self.trend is Trend.UNCLEAR and not is_borne_out


def decided(measures: Sequence[Measure], tolerance: float) -> list[Measure]:
    """The same measures, each with its trend."""
    # Most trees leave out the same arguments on every level, which is one test and not several.
    tests = {(m.gauge, m.gap): m.gap.p for m in measures if m.gap}
    corrected = dict(zip(tests, holm(list(tests.values())), strict=True))
    tested = [replace(m, p=corrected[m.gauge, m.gap]) if m.gap else m for m in measures]
    found = [replace(m, trend=_trend(m, tolerance)) for m in tested]
    gains = (m for m in found if m.gauge.more_is_better and m.trend is Trend.BETTER)
    vouched = {(Gauge.FLAGGED, Trend.WORSE, m.level) for m in gains if m.trusted}
    return [
        replace(m, trend=Trend.OVERRULED) if (m.gauge, m.trend, m.level) in vouched else m
        for m in found
    ]


def _trend(measure: Measure, tolerance: float) -> Trend:
    gauge, harm = measure.gauge, measure.harm
    if abs(harm) <= tolerance:
        return Trend.SAME
    is_shown = (
        _holds(measure, measure.gap, measure.p)
        or _is_gross(measure)
        or gauge in (Gauge.MISSING, Gauge.BROKEN)
        # A pipeline that clusters everything does not start to discard by luck.
        or (gauge is Gauge.UNCLUSTERED and not (measure.old and measure.new))
    )
    if not is_shown:
        return Trend.UNCLEAR
    return Trend.WORSE if harm > 0 else Trend.BETTER


def _holds(measure: Measure, gap: ShareGap | None, p: float | None) -> bool:
    agrees = gap is not None and gap.difference * (measure.new - measure.old) > 0
    return agrees and p is not None and p <= _ALPHA


def _is_gross(measure: Measure) -> bool:
    if (alone := measure.by_argument) is None:
        return False
    low, high = sorted((measure.old, measure.new))
    if measure.gauge is Gauge.UNCLUSTERED and high < _GROSS_FACTOR * low:
        return False
    is_large = min(high - low, abs(alone.difference)) >= _GROSS_LOSS
    return is_large and _holds(measure, alone, alone.p * _GROSS_CAUTION)
