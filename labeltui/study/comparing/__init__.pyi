from .agreement import (
    Agreement as Agreement,
    BeforeAndAfter as BeforeAndAfter,
    GroupAgreement as GroupAgreement,
    RankAgreement as RankAgreement,
    Tally as Tally,
    arms_written_by as arms_written_by,
    before_and_after as before_and_after,
    objections as objections,
)
from .comparison import (
    ArmScore as ArmScore,
    Comparison as Comparison,
    PositionBias as PositionBias,
    Ranking as Ranking,
    overlap as overlap,
)
from .filters import (
    Scorer as Scorer,
    StatsFilter as StatsFilter,
    arms_named as arms_named,
    declare_pair as declare_pair,
    declared_pair as declared_pair,
    filter_by_names as filter_by_names,
    require_comparable as require_comparable,
    scorers_of as scorers_of,
)
from .gaps import (
    CoverageGap as CoverageGap,
    CoverageReport as CoverageReport,
    PairedTest as PairedTest,
    coverage_report as coverage_report,
)
from .grids import (
    AnswerGrid as AnswerGrid,
    by_arm_and_criterion as by_arm_and_criterion,
    grid_of as grid_of,
    known as known,
    mean_of_known as mean_of_known,
)
from .statistics import Statistics as Statistics, statistics_of as statistics_of
