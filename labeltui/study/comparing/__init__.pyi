from .agreement import (
    Agreement as Agreement,
    BeforeAndAfter as BeforeAndAfter,
    GroupAgreement as GroupAgreement,
    RankAgreement as RankAgreement,
    Tally as Tally,
    agreement_between as agreement_between,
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
from .label_counts import LabelCounts as LabelCounts
from .scores import (
    ArmRatings as ArmRatings,
    RatingsReport as RatingsReport,
    ScoreAgreement as ScoreAgreement,
    ratings_report as ratings_report,
)
from .statistics import Statistics as Statistics, statistics_of as statistics_of
from .track_record import (
    SHORT_CHECK_CLUSTERS as SHORT_CHECK_CLUSTERS,
    TrackRecord as TrackRecord,
    record_of as record_of,
    records_of as records_of,
    save_with_record as save_with_record,
    update_records as update_records,
)
from .trust import (
    CheckedBy as CheckedBy,
    JudgeCheck as JudgeCheck,
    Trust as Trust,
    has_first_answer as has_first_answer,
    leading_first as leading_first,
    planted_check as planted_check,
    spot_counts as spot_counts,
)
