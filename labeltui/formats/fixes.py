"""Fixed labels as a table: `cluster_id, label, description`, perhaps with their arm."""

import re
from itertools import islice

from labeltui.formats.clustering import MAX_CLUSTERS, check_argument_count
from labeltui.formats.columns import SURE_TEXTS, has_texts
from labeltui.formats.reader import Source
from labeltui.formats.spreadsheet import unguarded
from labeltui.formats.tables import CsvTable, InputTable
from labeltui.formats.values import clean, identifier
from labeltui.model.source import FixRow
from labeltui.text.catalogue import listed, t

COLUMNS = ("cluster_id", "label", "description", "arm", "original_label")
# Columns that are plainly about the fix or its cluster, and so hold no arguments.
_ASIDE = re.compile(
    "note|memo|remark|reason|why|rationale|status|review|editor|author|(^|_)by$|date|parent|level"
    "|old|before|previous|keyword|words|label|メモ|備考|理由|担当|確認|日付|旧|修正|ラベル"
)


def recognises(source: Source) -> bool:
    table = source.table
    # The summary export has the same columns, but one row for each rater.
    if not (isinstance(table, CsvTable) and table.has("cluster_id", "label")) or table.has("rater"):
        return False
    if table.has("original_label") or not _other_columns(table):
        return True
    # Another column may hold a note on each fix, or the members of each cluster.
    first = islice(table.rows("arm", "cluster_id"), MAX_CLUSTERS + 1)
    rows = [(arm, identifier(id_)) for _, (arm, id_) in first]
    if len(set(rows)) < len(rows):
        return False
    if table.has("description"):
        return not table.first_of(*SURE_TEXTS)
    others = (key for key in table.keys if key not in ("", *COLUMNS) and not _ASIDE.search(key))
    return not has_texts(table) and (table.has("arm") or not any(map(table.is_worded, others)))


def _other_columns(table: InputTable) -> list[str]:
    return [table.name_of(key) for key in dict.fromkeys(table.keys) if key not in ("", *COLUMNS)]


def read(source: Source) -> list[FixRow]:
    table = source.table
    if not table.has("original_label") and (others := _other_columns(table)):
        note = t(
            "{file} has one row for each cluster, so it is read as fixes. Not read: {others}.",
            file=table.path.name,
            others=listed(others[:6]),
        )
        source.notes.append(note)
    fixes: dict[tuple[str, str], FixRow] = {}
    for where, cells in table.rows(*COLUMNS):
        cells = [clean(unguarded(cell.lstrip())) for cell in cells]
        cluster_id, label, description, arm, original = cells
        if not cluster_id or not label:
            hint = t("Fill them in, or delete the row.")
            raise where.error(t("A fix needs a cluster id and a label."), hint)
        fix = FixRow(str(where), identifier(cluster_id), label, description or None, arm, original)
        earlier = fixes.setdefault((arm, fix.cluster_id), fix)
        if (earlier.label, earlier.description) != (fix.label, fix.description):
            raise where.error(
                t("Cluster {id} has another label in an earlier row.", id=fix.cluster_id),
                t("Keep one row for each cluster."),
            )
        check_argument_count(len(fixes), table.path)
    if not fixes:
        source.notes.insert(0, t("The table of fixes has no rows."))
    return list(fixes.values())
