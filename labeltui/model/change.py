"""Changes to a report beyond its labels: to its arguments, its clusters and its overview."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from labeltui.model.ids import Record, new_id


class ChangeAction(StrEnum):
    """The first five are released, as the `action` of `export changes`."""

    MOVE = "move"
    """The argument `was` goes to `cluster`. With a `source` it leaves only that one."""
    WITHHOLD = "withhold"
    REDACT = "redact"
    """The argument `was` reads `text`."""
    MERGE = "merge"
    """`source` becomes part of its sibling `cluster`."""
    MIXED = "mixed"
    """No label can speak for `cluster`. `text` tells readers so, after its description."""
    KEEP = "keep"
    """The flagged argument `was` may be published as it is."""
    OVERVIEW = "overview"
    """The overview `was` reads `text`. If the two are equal, it was kept."""
    NOTE = "note"
    """The reason for the fix or keeping that left `cluster` with the wording whose id is `text`."""
    UNDO = "undo"


ON_ARGUMENTS = (ChangeAction.MOVE, ChangeAction.WITHHOLD, ChangeAction.REDACT)
RESHAPING = (*ON_ARGUMENTS, ChangeAction.MERGE)
"""These make another tree of the imported one."""
PUBLISHED = (*RESHAPING, ChangeAction.MIXED)


@dataclass(frozen=True, kw_only=True, slots=True)
class Change(Record):
    """An argument goes by its imported text, so identical ones change together."""

    reviewer: str
    arm: str
    step: str = field(default_factory=new_id)
    """Shared by the changes that were made at once."""
    action: ChangeAction
    was: str = ""
    text: str = ""
    source: str = ""
    cluster: str = ""
    reason: str = ""
    undoes: str = ""


def not_undone(log: Iterable[Change]) -> list[Change]:
    log = list(log)
    undone = {change.undoes for change in log}
    return [c for c in log if c.action is not ChangeAction.UNDO and c.id not in undone]
