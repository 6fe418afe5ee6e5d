from .alignment import (
    Disagreement as Disagreement,
    comment_on as comment_on,
    disagreements as disagreements,
    references as references,
    with_examples as with_examples,
)
from .answering import (
    cluster_called as cluster_called,
    subjects_elsewhere as subjects_elsewhere,
    subjects_to_judge as subjects_to_judge,
)
from .at_hand import model_at_hand as model_at_hand
from .batches import (
    JudgeRequests as JudgeRequests,
    VerdictBatch as VerdictBatch,
    write_requests as write_requests,
)
from .builtin import check_draft as check_draft, update_builtin as update_builtin
from .choosing import (
    JudgeOptions as JudgeOptions,
    choose_judges as choose_judges,
    choose_llm as choose_llm,
    saved_judge as saved_judge,
)
from .conceding import concede as concede, take_back as take_back
from .experiments import (
    NEED_MANY_ARGUMENTS as NEED_MANY_ARGUMENTS,
    ProbeCount as ProbeCount,
    ProbeResult as ProbeResult,
    ScopeComparison as ScopeComparison,
    plan_probe as plan_probe,
    plan_repeats as plan_repeats,
    plan_scopes as plan_scopes,
)
from .judges import (
    changed_settings as changed_settings,
    current_version as current_version,
    keep_draft as keep_draft,
    known_judges as known_judges,
    names_taken as names_taken,
    remove_judge as remove_judge,
    require_free_name as require_free_name,
    save_judge as save_judge,
    saved_judges as saved_judges,
    version_hash as version_hash,
    version_of as version_of,
    versions as versions,
    with_jury as with_jury,
    with_setting as with_setting,
)
from .listing import (
    JudgeListing as JudgeListing,
    answers_in_flight as answers_in_flight,
    calls_behind as calls_behind,
    judge_progress as judge_progress,
    list_judges as list_judges,
    llm_to_run as llm_to_run,
    standing_errors as standing_errors,
    version_to_show as version_to_show,
)
from .ready import ready_judge as ready_judge, ready_provider as ready_provider
from .runs import (
    RunPlan as RunPlan,
    judges_that_ran as judges_that_ran,
    plan_judging as plan_judging,
    plan_run as plan_run,
)
from .stability import (
    STABLE_FROM as STABLE_FROM,
    Stability as Stability,
    repeat_stability as repeat_stability,
)
