from .blindness import (
    is_blind as is_blind,
    record_arm_names_seen as record_arm_names_seen,
    record_sightings as record_sightings,
    still_blind as still_blind,
    tests_judges as tests_judges,
    unseen as unseen,
)
from .left_out import (
    counted_raters as counted_raters,
    leave_out as leave_out,
    left_out_ids as left_out_ids,
)
from .places import (
    SUFFIX as SUFFIX,
    creating as creating,
    kept_studies as kept_studies,
    open_for_work as open_for_work,
    open_study as open_study,
    studies_folder as studies_folder,
    study_path as study_path,
    study_path_for as study_path_for,
)
from .probes import keep_probe as keep_probe, kept_probe as kept_probe
from .remarks import (
    RemarkSheet as RemarkSheet,
    judged_topics as judged_topics,
    remark_sheet as remark_sheet,
)
from .rubric_offer import (
    may_offer_rubric as may_offer_rubric,
    note_rubric_offered as note_rubric_offered,
)
from .rubrics import (
    add_rubric as add_rubric,
    find_rubric as find_rubric,
    rubric_named as rubric_named,
    rubric_names as rubric_names,
    use_rubric as use_rubric,
)
from .study import (
    Study as Study,
    add_arm as add_arm,
    cluster_now as cluster_now,
    free_name as free_name,
    require_level as require_level,
    sign_in as sign_in,
    study_changed as study_changed,
)
from .user_settings import (
    read_settings as read_settings,
    remember as remember,
    reviewer_name as reviewer_name,
)
from .verdicts import (
    StandingVerdict as StandingVerdict,
    flags_on as flags_on,
    judges_of as judges_of,
    question_key as question_key,
    verdicts_on as verdicts_on,
)
from .versions import Version as Version, versions_of as versions_of
