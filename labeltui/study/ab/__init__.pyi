from .decisions import AbState as AbState, PairResult as PairResult, StarResult as StarResult
from .judge import ab_plan_for as ab_plan_for, model_of as model_of, plan_pairs as plan_pairs
from .questions import (
    AbKind as AbKind,
    AbPlan as AbPlan,
    HiddenAnswers as HiddenAnswers,
    arms_left_out as arms_left_out,
    only_scores_can_decide as only_scores_can_decide,
    representatives as representatives,
    require_testable as require_testable,
)
from .raters import JudgeMatch as JudgeMatch, PairPositionBias as PairPositionBias
from .results import (
    CLUSTERS_A_STEP as CLUSTERS_A_STEP,
    AbResult as AbResult,
    HeldBack as HeldBack,
    ab_results as ab_results,
    fewer_arms_would_help as fewer_arms_would_help,
    preference_rows as preference_rows,
    rating_rows as rating_rows,
    results_in_view as results_in_view,
    results_so_far as results_so_far,
)
from .sitting import AbSitting as AbSitting
from .standing import (
    AbStanding as AbStanding,
    has_finished_pairs as has_finished_pairs,
    is_settled as is_settled,
    standing_of as standing_of,
)
