"""Talk to the City's CSV files: `args.csv`, `clusters.csv`, `labels.csv` and `takeaways.csv`."""

from labeltui.formats.clustering import Clustering, Group
from labeltui.formats.columns import has_texts
from labeltui.formats.label_tables import as_labels
from labeltui.formats.neighbours import table_beside
from labeltui.formats.places import folder_name, stem_of
from labeltui.formats.reader import Source, lacking
from labeltui.formats.table_levels import cluster_in
from labeltui.formats.tables import InputTable
from labeltui.formats.values import identifier
from labeltui.model.errors import UserError
from labeltui.model.source import Output
from labeltui.model.tree import Label
from labeltui.text.catalogue import t

COLUMNS = {"arg_id", "argument", "cluster_id", "label", "takeaways"}
_ARGS, _PLACES, _LABELS, _TAKEAWAYS = "args.csv", "clusters.csv", "labels.csv", "takeaways.csv"


def _part_of(table: InputTable) -> str:
    """Which of the four files it is, by its usual name."""
    if table.has("arg_id"):
        if table.has("argument"):
            return "" if any("cluster" in key for key in table.keys) else _ARGS
        return _PLACES if table.has("cluster_id") and not has_texts(table) else ""
    if not table.has("cluster_id") or has_texts(table) or table.first_of("arm", "original_label"):
        return ""
    return _LABELS if table.has("label") else _TAKEAWAYS if table.has("takeaways") else ""


def _find(source: Source, name: str) -> InputTable | None:
    if _part_of(source.table) == name:
        return source.table
    return table_beside(source, (name,), lambda table: _part_of(table) == name)


def recognises(source: Source) -> bool:
    if not (part := _part_of(source.table)) or source.columns.names:
        return False
    if part == _PLACES:
        return True
    try:
        # kouchou-ai has an args.csv too, and fixes have the columns of the labels.
        if not (places := _find(source, _PLACES)):
            return False
        if part != _LABELS or stem_of(source.path) == "labels":
            return True
        labels, usual = source.derived(as_labels), _find(source.at(places.path), _LABELS)
    except UserError:
        return False
    is_only = usual is not None and usual.path.name == source.path.name
    used = {cluster_in(cell) for _, (cell,) in places.rows("cluster_id")} - {""}
    return is_only and labels is not None and used <= labels.sizes.keys()


def read(source: Source) -> list[Output]:
    args, places, labels, takeaways = (
        _find(source, name) for name in (_ARGS, _PLACES, _LABELS, _TAKEAWAYS)
    )
    if not (args and places and labels):
        needed = {_ARGS: args, _PLACES: places, _LABELS: labels}
        raise lacking(source.path, "Talk to the City", [n for n, it in needed.items() if not it])
    clustering = Clustering(labels.path, "Talk to the City CSV", folder_name(labels.path))
    for table in filter(None, (labels, args, places, takeaways)):
        clustering.files.append(table.path)
        clustering.notes += table.notes
    takeaways = takeaways or labels
    rows = takeaways.rows("cluster_id", "takeaways")
    described = {identifier(id_): text for _, (id_, text) in rows}
    groups: dict[str, Group] = {}
    for where, (cell, label) in labels.rows("cluster_id", "label"):
        if id_ := cluster_in(cell):
            groups[id_] = clustering.add_cluster(where, id_, [Label(label, described.get(id_, ""))])
    homes: dict[str, list[Group]] = {}
    unseen = {}
    for where, (arg_id, cell) in places.rows("arg_id", "cluster_id"):
        if (id_ := cluster_in(cell)) and id_ not in groups:
            raise where.error(t("The argument is in cluster {id}, which has no label.", id=id_))
        homes.setdefault(identifier(arg_id), []).extend([groups[id_]] if id_ else [])
        unseen[identifier(arg_id)] = where
    for where, (cell, text, comment) in args.rows("arg_id", "argument", "comment_id"):
        unseen.pop(id_ := identifier(cell), None)
        clustering.add_argument(where, text, homes.get(id_, ()), id_, respondent=comment)
    for id_, where in unseen.items():
        raise where.error(t("{name} has no text with the id {id}.", name=args.path.name, id=id_))
    return [clustering.output()]
