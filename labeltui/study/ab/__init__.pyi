from .judge import ab_plan_for as ab_plan_for, model_of as model_of, pair_jobs as pair_jobs
from .progress import (
    fewer_arms_would_help as fewer_arms_would_help,
    headline as headline,
    statements_so_far as statements_so_far,
)
from .questions import (
    AbKind as AbKind,
    AbPlan as AbPlan,
    representatives as representatives,
    require_testable as require_testable,
)
from .queue import QuestionsLeft as QuestionsLeft
from .results import (
    AbResult as AbResult,
    ab_results as ab_results,
    preference_rows as preference_rows,
    rating_rows as rating_rows,
)
from .sitting import AbSitting as AbSitting, HiddenAnswers as HiddenAnswers
