"""Which of an arm's corrections its report has been given."""

from collections.abc import Mapping

from labeltui.model.activity import FixAction
from labeltui.model.change import RESHAPING, ChangeAction
from labeltui.model.corrected import with_sentence
from labeltui.model.ids import digest
from labeltui.model.tree import Arm
from labeltui.study.core import Study
from labeltui.study.fixing.overview import overview_of

OVERVIEW = "overview"
"""In place of a cluster's id. The overview's text is then a label's."""


def corrections_of(study: Study, arm: Arm) -> dict[str, str]:
    """How the report differs from the imported one: by cluster id, change id or `OVERVIEW`."""
    found = {
        arm.cluster_ids[key]: digest(fix.text, fix.description)
        for key, fix in study.fixes(arm).items()
        if fix.action is FixAction.EDITED
    }
    for change in study.changes(arm):
        label = arm.labels[change.cluster] if change.action is ChangeAction.MIXED else None
        # A report that was opened again after writing has the sentence on being mixed already.
        if change.action in RESHAPING or (label and with_sentence(label, change.text) != label):
            found[change.id] = str(change.action)
    if (text := overview_of(study, arm).text) != arm.made.get("overview", ""):
        found[OVERVIEW] = digest(text)
    return found


def note_written(study: Study, arm: Arm, corrections: Mapping[str, str]) -> None:
    if not study.read_only:
        study.store.meta.set(f"written:{arm.id}", dict(corrections))


def count_unwritten(study: Study, arm: Arm) -> int:
    """One that was undone after it was written counts too."""
    now, written = corrections_of(study, arm), study.store.meta.get(f"written:{arm.id}", {})
    return sum(now.get(key) != written.get(key) for key in now.keys() | written.keys())
