from .finding import (
    FoundFiles as FoundFiles,
    ask_for_columns as ask_for_columns,
    find_files as find_files,
)
from .load import (
    ArmLoaded as ArmLoaded,
    Loaded as Loaded,
    Opened as Opened,
    load_into as load_into,
    open_found as open_found,
    open_sample as open_sample,
)
