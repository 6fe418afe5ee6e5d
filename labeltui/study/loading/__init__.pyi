from .finding import (
    FoundFiles as FoundFiles,
    ask_for_columns as ask_for_columns,
    find_files as find_files,
)
from .load import (
    ArmLoaded as ArmLoaded,
    Loaded as Loaded,
    batch_purposes as batch_purposes,
    load_into as load_into,
)
from .opening import Opened as Opened, open_found as open_found
from .sample import loaded_sample as loaded_sample, open_sample as open_sample
from .unchanged import (
    note_read as note_read,
    stamp_of as stamp_of,
    unchanged_study as unchanged_study,
)
