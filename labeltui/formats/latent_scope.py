"""A scope of latent-scope, whose JSON file names the column of texts and has the descriptions."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from labeltui.formats.clustering import Clustering
from labeltui.formats.columns import guess_columns, require_texts, source_columns, sure_text
from labeltui.formats.json_data import text_at
from labeltui.formats.places import Location, arm_name
from labeltui.formats.reader import Source, lacking
from labeltui.formats.table_levels import cluster_in
from labeltui.formats.tables import InputTable, column_key
from labeltui.formats.values import identifier
from labeltui.model.errors import UserError
from labeltui.model.source import Columns, Output
from labeltui.model.tree import Label
from labeltui.text.catalogue import t

_INPUT = "-input"


def recognises(source: Source) -> bool:
    table, given = source.table, source.columns
    is_scope = table.has("cluster", "label") and bool(table.first_of("raw_cluster", "ls_index"))
    return is_scope and bool(source.parts) and not (given.cluster or given.labels or given.ask)


def _settings(source: Source, path: Path) -> dict[str, Any]:
    with suppress(UserError):
        if path.is_file() and isinstance(data := source.at(path).json, dict):
            return data
    return {}


def read(source: Source) -> list[Output]:
    scope, path = source.table, source.path
    stem = path.stem.removesuffix(_INPUT)
    about, joined = path.with_name(f"{stem}.json"), path.with_name(f"{stem}{_INPUT}.parquet")
    settings, given = _settings(source, about), path.absolute().parent.parent / "input.parquet"
    clustering = Clustering(path, "latent-scope", arm_name(path).removesuffix(_INPUT))
    clustering.files = [path, *filter(lambda other: other.is_file(), (about, joined, given))]
    lookup = settings.get("cluster_labels_lookup")
    described = {
        identifier(str(item.get("cluster"))): text_at(item, "description")
        for item in (lookup if isinstance(lookup, list) else ())
        if isinstance(item, dict)
    }
    named = source.columns.text or text_at(settings, "dataset.text_column")
    texts = _texts(source, named, [joined, given])
    # Where the input has a column of the same name, latent-scope's own ends in _ls.
    keys = (scope.first_of(f"{key}_ls", key) for key in ("cluster", "label", "deleted"))
    for number, (where, (row, *cells)) in enumerate(scope.rows(_row_column(scope), *keys)):
        cell, label, deleted = cells
        if deleted.strip().lower() == "true":
            continue
        description = described.get(id_ := cluster_in(cell), "")
        # Its default description only repeats the label.
        found = clustering.repeated_cluster(
            where, id_, Label(label, description * (description != label))
        )
        own_id, person, text = _text_of(texts, identifier(row) or str(number), where)
        clustering.add_argument(where, text, found, source_id=own_id, respondent=person)
    return [clustering.output()]


def _row_column(table: InputTable) -> str:
    return table.sole_of("ls_index", "index") if table.has("cluster", "x") else ""


def _text_of(texts: dict[str, list[str]], row: str, where: Location) -> list[str]:
    if row not in texts:
        raise where.error(t("{name} has no text with the id {id}.", name="input.parquet", id=row))
    return texts[row]


def _texts(source: Source, named: str, others: list[Path]) -> dict[str, list[str]]:
    """By row of the input: the id, respondent and text. The scope itself may have no texts."""
    for each in (source, *(source.at(path) for path in others if path.is_file())):
        table = each.table
        guess = column_key(named) or guess_columns(table, Columns()).text
        if table.has(key := guess or sure_text(table, "label", "label_ls")):
            rows = table.rows(_row_column(table), *source_columns(table), key)
            return {identifier(row) or str(n): cells for n, (_, (row, *cells)) in enumerate(rows)}
    if source.columns.text or (source.path.stem.endswith(_INPUT) and not named):
        require_texts(source.table, source.columns, Columns(cluster="cluster", labels=("label",)))
    raise lacking(source.path, "latent-scope", ["../input.parquet"])
