from .arguments import (
    SCORES_HEADER as SCORES_HEADER,
    argument_rows as argument_rows,
    filing_rows as filing_rows,
    score_rows as score_rows,
    spot_check_rows as spot_check_rows,
)
from .rows import (
    judgment_rows as judgment_rows,
    label_rows as label_rows,
    summary_table as summary_table,
)
from .sign_off import CoverageChange as CoverageChange, SignOff as SignOff
