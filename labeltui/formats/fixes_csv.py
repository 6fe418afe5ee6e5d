"""Fixed labels as a table: `cluster_id, label, description`, perhaps with their arm."""

from itertools import islice

from labeltui.formats.any_table import SURE_TEXTS, has_texts
from labeltui.formats.clustering import MAX_CLUSTERS, check_argument_count
from labeltui.formats.spreadsheet import unguarded
from labeltui.formats.tables import CsvTable, Table
from labeltui.formats.values import clean, identifier
from labeltui.model.source import FixRow
from labeltui.text.catalogue import t

COLUMNS = ("cluster_id", "label", "description", "arm", "original_label")


def recognises(table: Table) -> bool:
    # The summary export has the same columns, but one row for each rater.
    if (
        not isinstance(table, CsvTable)
        or not table.has("cluster_id", "label")
        or table.has("rater")
    ):
        return False
    if table.has("original_label") or not has_texts(table):
        return True
    # A column such as "comment" may hold a note on each fix, or the members of each cluster.
    ids = [cell for _, (cell,) in islice(table.rows("cluster_id"), MAX_CLUSTERS + 1)]
    return (
        table.has("description") and not table.first_of(*SURE_TEXTS) and len(set(ids)) == len(ids)
    )


def read(table: Table) -> list[FixRow]:
    fixes: dict[tuple[str, str], FixRow] = {}
    described = table.has("description")
    for spot, cells in table.rows(*COLUMNS):
        cluster_id, label, description, arm, original = (
            clean(unguarded(c.lstrip())) for c in cells
        )
        if not cluster_id or not label:
            raise spot.refusal(
                t("A fix needs a cluster id and a label."), t("Fill them in, or delete the row.")
            )
        fix = FixRow(
            str(spot),
            identifier(cluster_id),
            label,
            description if described else None,
            arm,
            original,
        )
        earlier = fixes.setdefault((arm, fix.cluster_id), fix)
        if (earlier.label, earlier.description) != (fix.label, fix.description):
            raise spot.refusal(
                t("Cluster {id} has another label in an earlier row.", id=fix.cluster_id),
                t("Keep one row for each cluster."),
            )
        check_argument_count(len(fixes), table.path)
    return list(fixes.values())
