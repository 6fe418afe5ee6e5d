"""Changes to arguments as a table: `argument, action, cluster_id, replacement, reason`."""

from itertools import islice

from labeltui.formats.reader import Source
from labeltui.formats.spreadsheet import unguarded
from labeltui.formats.values import clean, identifier
from labeltui.model.change import ON_ARGUMENTS, PUBLISHED, ChangeAction
from labeltui.model.source import ChangeRow
from labeltui.text.catalogue import listed, t
from labeltui.text.search import folded

COLUMNS = ChangeRow._fields[1:]
_NEEDED = {
    ChangeAction.MOVE: ("cluster_id",),
    ChangeAction.REDACT: ("replacement",),
    ChangeAction.MERGE: ("cluster_id", "from_cluster_id"),
    ChangeAction.MIXED: ("cluster_id",),
}


def recognises(source: Source) -> bool:
    """A table of arguments may have a column `action` of its own."""
    table = source.table
    if not table.has("argument", "action") or source.columns.names:
        return False
    actions = (folded(cell).strip() for _, (cell,) in islice(table.rows("action"), 50))
    return table.has("replacement") or any(action in PUBLISHED for action in actions)


def read(source: Source) -> list[ChangeRow]:
    rows = []
    for where, cells in source.table.rows(*COLUMNS):
        said = dict(zip(COLUMNS, (clean(unguarded(c.lstrip())) for c in cells), strict=True))
        if (name := folded(said.pop("action"))) not in PUBLISHED:
            hint = t("The actions are: {names}.", names=listed(PUBLISHED))
            raise where.error(t("There is no action called “{name}”.", name=name), hint)
        action = ChangeAction(name)
        for key in ("argument",) * (action in ON_ARGUMENTS) + _NEEDED.get(action, ()):
            if not said[key]:
                cause = t("The action {action} needs the column {name}.", action=action, name=key)
                raise where.error(cause, t("Fill it in, or delete the row."))
        said |= {key: identifier(said[key]) for key in ("cluster_id", "from_cluster_id")}
        rows.append(ChangeRow(str(where), action=action, **said))
    if not rows:
        source.notes.insert(0, t("The table of changes has no rows."))
    return rows
