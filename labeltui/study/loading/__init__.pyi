from .load import (
    FoundFiles as FoundFiles,
    ask_for_columns as ask_for_columns,
    describe as describe,
    find_files as find_files,
    load_into as load_into,
    warnings_of as warnings_of,
)
from .opening import (
    open_found as open_found,
    open_outputs as open_outputs,
    open_sample as open_sample,
)
