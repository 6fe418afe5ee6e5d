from .asking import (
    MOST_LABELS as MOST_LABELS,
    Errand as Errand,
    FilingBatch as FilingBatch,
    errands_for as errands_for,
    file_and_store as file_and_store,
    jobs_of as jobs_of,
    write_errands as write_errands,
)
from .filer import (
    Filer as Filer,
    choose_filers as choose_filers,
    filer_for as filer_for,
    named_from_files as named_from_files,
    one_filer as one_filer,
)
from .importing import (
    FilingTarget as FilingTarget,
    import_filings as import_filings,
    imported_filer as imported_filer,
    store_imported as store_imported,
)
from .probing import (
    Probes as Probes,
    SwapResult as SwapResult,
    filers_among as filers_among,
    judges_to_probe as judges_to_probe,
    plan_probes as plan_probes,
)
from .runs import (
    FilingPlan as FilingPlan,
    arms_to_measure as arms_to_measure,
    mixed as mixed,
    plan_filing as plan_filing,
    plan_levels as plan_levels,
)
