"""Filings as JSONL: `rater, arm, level, argument, cluster_ids`, one argument a line."""

from pydantic import Field

from labeltui.formats.json_data import Id, JsonModel, Text, parse_item
from labeltui.formats.reader import Source
from labeltui.formats.tables import RecordTable, read_lines
from labeltui.model.source import FilingRow
from labeltui.text.catalogue import t


class _Row(JsonModel):
    rater: Text = ""
    arm: Text = ""
    level: int = Field(ge=1)
    argument: Text = ""
    arg_id: Id = ""
    cluster_ids: list[Id]
    offered: int | None = Field(None, ge=1, lt=2**31)


def recognises(source: Source) -> bool:
    first = next(iter(source.json), None) if isinstance(source.json, list) else source.json
    keys = first.keys() if isinstance(first, dict) else set()
    # With other keys and no rater, or with its columns named, it is a table of clusters.
    is_plain = keys >= {"rater", "argument"} or keys <= _Row.model_fields.keys()
    has_filings = "cluster_ids" in keys and is_plain and bool(keys & {"level", "rater"})
    return has_filings and not source.columns.names


def read(source: Source) -> list[FilingRow]:
    path = source.path
    is_list = source.is_json(bool) if isinstance(source.json, list) else False
    table = RecordTable(path, source.json) if is_list else read_lines(source.text, path)
    rows = []
    for where, item in table.records():
        row = parse_item(_Row, item, where)
        if not (row.argument or row.arg_id):
            raise where.error(t("A filing needs its `argument`, or the `arg_id` of one."))
        rater = row.rater or path.name.split(".")[0] or path.name
        found = row.argument, row.arg_id, row.cluster_ids, row.offered
        rows.append(FilingRow(str(where), rater, row.arm, row.level, *found))
    return rows
