from .alignment import (
    Disagreement as Disagreement,
    before_and_after as before_and_after,
    comment_on as comment_on,
    disagreement_summary as disagreement_summary,
    disagreements as disagreements,
    references as references,
    with_examples as with_examples,
)
from .batches import import_batch as import_batch, write_requests as write_requests
from .builtin import (
    check_draft as check_draft,
    default_subjects as default_subjects,
    run_builtin as run_builtin,
)
from .experiments import (
    plan_repeats as plan_repeats,
    plan_scopes as plan_scopes,
    repeats_result as repeats_result,
    scopes_result as scopes_result,
)
from .judges import (
    current_version as current_version,
    keep_draft as keep_draft,
    known_judges as known_judges,
    names_taken as names_taken,
    remove_judge as remove_judge,
    require_free_name as require_free_name,
    save_judge as save_judge,
    saved_judges as saved_judges,
    with_setting as with_setting,
)
from .panel import Panel as Panel, choose_judges as choose_judges, panel_of as panel_of
from .probe import plan_probe as plan_probe, run_probe as run_probe
from .reports import (
    JudgeListing as JudgeListing,
    answers_in_flight as answers_in_flight,
    call_words as call_words,
    calls_behind as calls_behind,
    judge_progress as judge_progress,
    judge_warnings as judge_warnings,
    list_judges as list_judges,
    objections_table as objections_table,
    outline as outline,
    parameters as parameters,
    progress_words as progress_words,
    prompt_parts as prompt_parts,
    settings_words as settings_words,
    standing_errors as standing_errors,
    transcript as transcript,
    verdicts_on as verdicts_on,
    version_to_show as version_to_show,
    version_words as version_words,
)
from .runs import (
    RunPlan as RunPlan,
    carry_out as carry_out,
    cluster_called as cluster_called,
    plan_run as plan_run,
    subjects_elsewhere as subjects_elsewhere,
    subjects_to_judge as subjects_to_judge,
)
from .stability import Stability as Stability, repeat_stability as repeat_stability
