from .diff import LevelDiff as LevelDiff, RunDiff as RunDiff
from .gate import Blame as Blame, Measure as Measure
from .in_study import (
    arms_to_compare as arms_to_compare,
    diff_of_arms as diff_of_arms,
    usual_pair as usual_pair,
)
from .matching import ClusterMatch as ClusterMatch, Flow as Flow, Relation as Relation
from .planning import (
    DiffPlan as DiffPlan,
    DiffTerms as DiffTerms,
    open_for_diff as open_for_diff,
    plan_diff as plan_diff,
)
from .sides import Side as Side
from .terms import (
    DEFAULT_TOLERANCE as DEFAULT_TOLERANCE,
    Gauge as Gauge,
    Trend as Trend,
    tolerance_in as tolerance_in,
)
