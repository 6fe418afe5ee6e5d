"""Corrects each of kouchou-ai's files by itself."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from labeltui.formats import kouchou_csv
from labeltui.formats.json_data import as_text, text_at
from labeltui.formats.kouchou import ClusterRow, comment_of
from labeltui.formats.places import Location
from labeltui.formats.tables import InputTable
from labeltui.formats.values import clean, count_in, identifier
from labeltui.formats.writing.edits import ArgumentEdit, ReportEdits
from labeltui.formats.writing.splicing import GONE, edited_rows
from labeltui.model.tree import Label
from labeltui.text.catalogue import t


def _id(value: object) -> str:
    return identifier(str(as_text(value)))


def _in_comment(edits: ReportEdits) -> dict[str, list[ArgumentEdit]]:
    by_comment: dict[str, list[ArgumentEdit]] = {}
    for edit in edits.hidden:
        by_comment.setdefault(edit.respondent, []).append(edit)
    return by_comment


def _cleared(comment: str, hidden: Collection[ArgumentEdit]) -> str:
    for edit in hidden:
        comment = edit.taken_from(comment)
    return comment


def edited_report(data: Any, edits: ReportEdits) -> Any:
    """The JSON report, with `GONE` in place of what it loses."""
    new = dict(data)
    if edits.overview is not None and clean(str(data.get("overview") or "")) != edits.overview:
        new["overview"] = edits.overview
    raw_ids = {_id(cluster["id"]): cluster["id"] for cluster in data["clusters"]}
    if edits.shapes:
        new["arguments"] = [_edited_argument(item, edits, raw_ids) for item in data["arguments"]]
        new |= _without_traces(data, new["arguments"], edits)
    lost = sum(item is GONE for item in new["arguments"])
    if lost and (intro := text_at(data, "config.intro")):
        # An aggregation ends the intro with the number of arguments.
        total = len(data["arguments"])
        intro = re.sub(rf"(?<!\d){total}(?=件の意見)", str(total - lost), intro)
        new["config"] = data["config"] | {"intro": intro}
    new["clusters"] = [_edited_cluster(item, edits, raw_ids, lost) for item in data["clusters"]]
    return new


def _edited_argument(item: Any, edits: ReportEdits, raw_ids: Mapping[str, object]) -> Any:
    ids = list(map(_id, item["cluster_ids"]))
    edit = edits.argument(text := str(as_text(item["argument"])), _id(item.get("arg_id")), ids)
    if edit.text is None:
        return GONE
    if edit.text != text:
        item = item | {"argument": edit.text}
    if set(edit.cluster_ids) != set(ids):
        item = item | {"cluster_ids": [raw_ids.get(id_, id_) for id_ in edit.cluster_ids]}
    return item


def _without_traces(data: Any, arguments: list[Any], edits: ReportEdits) -> dict[str, Any]:
    """The parts that go by an argument's id or text, or by its comment."""
    kept, parts = [item for item in arguments if item is not GONE], dict[str, Any]()
    hidden, lost = _in_comment(edits), withheld_ids(edits, [_id(a.get("arg_id")) for a in kept])
    if isinstance(comments := data.get("comments"), dict):
        used = {_id(a.get("comment_id")) or comment_of(_id(a.get("arg_id"))) for a in kept}
        parts["comments"] = dict(comments)
        for key, comment in comments.items():
            if (own := hidden.get(identifier(key))) and identifier(key) not in used:
                parts["comments"][key] = GONE
            elif own and isinstance(comment, dict) and isinstance(comment.get("comment"), str):
                parts["comments"][key] = comment | {"comment": _cleared(comment["comment"], own)}
    if isinstance(properties := data.get("propertyMap"), dict):
        parts["propertyMap"] = {name: _without(own, lost) for name, own in properties.items()}
    if "translations" in data:
        parts["translations"] = _without(data["translations"], {e.was for e in edits.hidden})
    return parts


def _without(value: object, keys: Collection[str]) -> object:
    if not isinstance(value, dict):
        return value
    return value | {key: GONE for key in value if clean(key) in keys}


def withheld_ids(edits: ReportEdits, still_used: Collection[str]) -> set[str]:
    return {e.source_id for e in edits.hidden if e.text is None}.difference(still_used, [""])


def _edited_cluster(item: Any, edits: ReportEdits, raw_ids: Mapping[str, object], lost: int) -> Any:
    row, new = ClusterRow.model_validate(item), dict(item)
    size = count_in(row.value)
    if not row.level:
        return item | {"value": size - lost} if size and lost else item
    if row.id in edits.shapes:
        if (shape := edits.shapes[row.id]) is None:
            return GONE
        if size not in (None, shape.size):
            new["value"] = shape.size
        if shape.parent not in (None, row.parent):
            new["parent"] = raw_ids.get(shape.parent, shape.parent)
    text, description = edits.labels.get(row.id, row.as_label())
    if text != row.label:
        new["label"] = text
    if description != row.description:
        new["description" if "description" in item and "takeaway" not in item else "takeaway"] = (
            description
        )
    return new


def labels_in(table: InputTable) -> dict[str, Label]:
    rows = table.rows("id", "label", kouchou_csv.description_column(table))
    return {identifier(id_): Label(clean(text), clean(more)) for _, (id_, text, more) in rows}


def edited_labels(table: InputTable, text: str, edits: ReportEdits) -> str:
    """A table with a row for each cluster."""
    described = kouchou_csv.description_column(table)
    total = sum(shape.size for shape in edits.shapes.values() if shape and shape.level == 1)

    def edit(where: Location, cells: list[str]) -> list[str] | None:
        cluster_id, wanted = identifier(cells[table.index("id")]), dict[str, str]()
        if identifier(cells[table.index("level")]) == "0":
            wanted = {"value": str(total)} if total else {}
        elif cluster_id in edits.shapes:
            if (shape := edits.shapes[cluster_id]) is None:
                return None
            wanted = {"value": str(shape.size)} | ({"parent": shape.parent} if shape.parent else {})
        for key, value in wanted.items():
            if table.has(key) and identifier(cells[table.index(key)]) != value:
                cells[table.index(key)] = value
        label = edits.labels.get(cluster_id, ())
        for key, wording in zip(("label", described), label, strict=False):
            if not key and wording:
                raise where.error(t("There is no column for the description."))
            if key and clean(cells[table.index(key)]) != wording:
                cells[table.index(key)] = wording
        return cells

    return edited_rows(table, text, edit)


def level_columns(table: InputTable) -> dict[int, str]:
    """The key of each level's column of cluster ids."""
    found = filter(kouchou_csv.LEVEL_COLUMN.fullmatch, table.keys)
    columns = {int(key.split("_")[2]): key for key in found}
    return {1: "category_id"} if not columns and table.has("category_id") else columns


def edited_arguments(
    table: InputTable, text: str, edits: ReportEdits, lost: Collection[str] = ()
) -> str:
    """A table with a row for each argument. One without their texts loses the ids in `lost`."""
    levels, hidden = level_columns(table), _in_comment(edits)
    # Columns that repeat something about the cluster, such as its label.
    beside = {
        key: [
            index
            for index, other in enumerate(table.keys)
            if other != key and other.startswith(key.removesuffix("_id"))
            if other == "category" or other.endswith(("_label", "_description"))
        ]
        for key in levels.values()
    }
    about = {
        (key, identifier(cells[0])): cells[1:]
        for key, indexes in beside.items()
        for _, cells in (table.rows_at([table.index(key), *indexes]) if indexes else ())
    }

    def edit(_: Location, cells: list[str]) -> list[str] | None:
        def cell(key: str) -> str:
            return cells[table.index(key)] if table.has(key) else ""

        if not table.has("argument"):
            return None if identifier(cell("arg_id")) in lost else cells
        ids = [identifier(cell(key)) for key in levels.values()]
        new = edits.argument(cell("argument"), cell("arg_id"), ids)
        if new.text is None:
            return None
        if new.text != clean(cell("argument")):
            cells[table.index("argument")] = new.text
        for (level, key), was in zip(levels.items(), ids, strict=True):
            now = next(iter(edits.on_level(new.cluster_ids, level)), "")
            if now != was and (now or was in edits.shapes):
                cells[table.index(key)] = now
                known = about.get((key, now), [""] * len(beside[key]))
                for index, value in zip(beside[key], known, strict=True):
                    cells[index] = value
        label = edits.labels.get(identifier(cell("category_id")))
        if label and table.has("category") and clean(cell("category")) != label.text:
            cells[table.index("category")] = label.text
        if table.has("original_comment"):
            own = hidden.get(identifier(cell("comment_id")) or comment_of(cell("arg_id")), ())
            cells[table.index("original_comment")] = _cleared(cell("original_comment"), own)
        return cells

    return edited_rows(table, text, edit)
