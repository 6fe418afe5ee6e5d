from .apply import (
    ApplyPlan as ApplyPlan,
    apply_plan as apply_plan,
    has_corrections as has_corrections,
    plan_apply as plan_apply,
    refuse_conflicts as refuse_conflicts,
)
from .change_table import (
    CHANGES_HEADER as CHANGES_HEADER,
    change_rows as change_rows,
    import_changes as import_changes,
)
from .changes import Corrector as Corrector, notes_on as notes_on
from .check import (
    ArgumentFlag as ArgumentFlag,
    CheckResult as CheckResult,
    FlaggedLabel as FlaggedLabel,
    check_lineup as check_lineup,
    check_sources as check_sources,
)
from .conflicts import (
    FixConflict as FixConflict,
    RivalFix as RivalFix,
    fix_conflicts as fix_conflicts,
    merge_fixes as merge_fixes,
    note_conflict as note_conflict,
    open_fixes as open_fixes,
)
from .fixes import (
    FIXES_HEADER as FIXES_HEADER,
    base_of as base_of,
    fix_as_seen as fix_as_seen,
    fix_label as fix_label,
    fix_rows as fix_rows,
    import_fixes as import_fixes,
    keep_label as keep_label,
    mark_fine as mark_fine,
    undo_fix as undo_fix,
    with_fixes as with_fixes,
)
from .flagged import flagged_in as flagged_in
from .flags import Assessment as Assessment, FiledShare as FiledShare, Flag as Flag
from .history import (
    ChangeStory as ChangeStory,
    ClusterName as ClusterName,
    LabelStory as LabelStory,
    all_change_stories as all_change_stories,
    label_stories as label_stories,
)
from .overview import (
    Doubt as Doubt,
    Overview as Overview,
    OverviewCheck as OverviewCheck,
    SentenceFlag as SentenceFlag,
    check_overview as check_overview,
    overview_basis as overview_basis,
    overview_of as overview_of,
    overview_subject as overview_subject,
    set_overview as set_overview,
)
from .parents import under_fixed_parents as under_fixed_parents
from .places import (
    labels_below as labels_below,
    likely_places as likely_places,
    likely_twins as likely_twins,
    lowest_places as lowest_places,
)
from .progress import ReportProgress as ReportProgress, report_progress as report_progress
from .samples import copy_of_sample as copy_of_sample
from .showing import (
    FlagSources as FlagSources,
    arm_to_fix as arm_to_fix,
    choose_arm as choose_arm,
    flag_sources as flag_sources,
    listed_arms as listed_arms,
    may_name_arms as may_name_arms,
)
from .suggest import plan_suggestions as plan_suggestions
from .triage import (
    TO_DO as TO_DO,
    LabelFilter as LabelFilter,
    LabelState as LabelState,
    RankedLabel as RankedLabel,
    Triage as Triage,
    as_tree as as_tree,
    assess_draft as assess_draft,
    filed_shares as filed_shares,
)
from .work_list import (
    DONE as DONE,
    ListedArgument as ListedArgument,
    ListedOverview as ListedOverview,
    ThingsLeft as ThingsLeft,
    WorkItem as WorkItem,
    WorkList as WorkList,
    find_arguments as find_arguments,
    is_decided as is_decided,
    listed_arguments as listed_arguments,
)
from .written import (
    OVERVIEW as OVERVIEW,
    corrections_of as corrections_of,
    count_unwritten as count_unwritten,
    note_written as note_written,
)
