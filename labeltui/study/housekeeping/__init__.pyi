from .retiring import (
    judges_by_name as judges_by_name,
    retirable_arms as retirable_arms,
    retire_arm as retire_arm,
    retire_judge as retire_judge,
    switch_tree as switch_tree,
)
from .studies import (
    StudyListing as StudyListing,
    contents_of as contents_of,
    delete_study as delete_study,
    list_studies as list_studies,
    note_opened as note_opened,
    remove_files as remove_files,
    rename_study as rename_study,
)
