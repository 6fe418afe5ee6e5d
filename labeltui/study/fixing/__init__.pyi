from .apply import (
    ApplyPlan as ApplyPlan,
    apply_plan as apply_plan,
    plan_apply as plan_apply,
    refuse_conflicts as refuse_conflicts,
)
from .check import (
    ArgumentFlag as ArgumentFlag,
    CheckResult as CheckResult,
    FlaggedLabel as FlaggedLabel,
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
    mark_fine as mark_fine,
    undo_fix as undo_fix,
    with_fixes as with_fixes,
)
from .flags import Assessment as Assessment, FiledShare as FiledShare, Flag as Flag
from .suggest import plan_suggestions as plan_suggestions
from .triage import (
    LabelFilter as LabelFilter,
    LabelState as LabelState,
    RankedLabel as RankedLabel,
    Triage as Triage,
    as_tree as as_tree,
    assess_draft as assess_draft,
    default_raters as default_raters,
    hidden_raters as hidden_raters,
)
