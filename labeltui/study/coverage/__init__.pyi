from .figures import (
    ClusterCoverage as ClusterCoverage,
    LevelCoverage as LevelCoverage,
    coverages as coverages,
    latest_coverage as latest_coverage,
    level_coverage as level_coverage,
    losing_most as losing_most,
)
from .judges import filers as filers, filing_sheet as filing_sheet
from .layout import (
    SAMPLE_ABOVE as SAMPLE_ABOVE,
    LevelLayout as LevelLayout,
    Seat as Seat,
    in_random_order as in_random_order,
    layout_of as layout_of,
    sample_of as sample_of,
)
from .people import (
    PeopleCoverage as PeopleCoverage,
    people_coverage as people_coverage,
    people_coverages as people_coverages,
    record_filings_seen as record_filings_seen,
    spot_answers as spot_answers,
)
from .sources import (
    SourcedArgument as SourcedArgument,
    people_among as people_among,
    respondents_of as respondents_of,
    source_facts as source_facts,
    sourced_arguments as sourced_arguments,
)
from .standing import (
    LevelLabels as LevelLabels,
    StandingFiling as StandingFiling,
    label_list as label_list,
)
