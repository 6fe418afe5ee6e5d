from .api.outputs import check as check, diff as diff
from .api.results import (
    DiffResult as DiffResult,
    Result as Result,
    TableResult as TableResult,
)
from .api.studies import OpenStudy as OpenStudy, open_study as open_study
from .model.errors import FailedError as FailedError, UserError as UserError
