"""kouchou-ai's CSV files: labels with members, and the admin page's download."""

import re
from collections.abc import Iterator
from pathlib import Path

from labeltui.formats import places
from labeltui.formats.clustering import Clustering
from labeltui.formats.decoding import decode, read_text
from labeltui.formats.json_data import items_of, parse, parse_item, value_at
from labeltui.formats.kouchou import ClusterRow, KouchouClustering, comment_of
from labeltui.formats.neighbours import table_beside
from labeltui.formats.packed import is_packed
from labeltui.formats.places import LABELS_CSV, MEMBERS_CSV, OVERVIEW_TXT, RESULT_JSON, Location
from labeltui.formats.reader import Source
from labeltui.formats.tables import InputTable
from labeltui.formats.values import identifier
from labeltui.model.errors import UserError
from labeltui.model.source import Output
from labeltui.model.tree import Label, WriteBack
from labeltui.text.catalogue import t

LABEL_FILES = (LABELS_CSV, "clusters.csv")
_LABEL_COLUMNS = ("level", "id", "label", "parent")
_ADMIN_COLUMNS = ("arg_id", "argument", "category_id", "category")
COLUMNS = {*_LABEL_COLUMNS, *_ADMIN_COLUMNS, "description", "takeaway", "cluster_level_1_id"}
_LEVEL_LABEL = re.compile(r"cluster_level_\d+_label")
LEVEL_COLUMN = re.compile(r"cluster_level_\d+_id")


def holds_labels(table: InputTable) -> bool:
    return table.has(*_LABEL_COLUMNS)


def holds_members(table: InputTable) -> bool:
    return table.has("argument") and any(map(LEVEL_COLUMN.fullmatch, table.keys))


def is_download(table: InputTable) -> bool:
    return table.has(*_ADMIN_COLUMNS)


def description_column(table: InputTable) -> str:
    return table.first_of("description", "takeaway")


def read_members(source: Source) -> list[Output]:
    members, labels = source.table, table_beside(source, LABEL_FILES, holds_labels)
    named = [key for key in members.keys if _LEVEL_LABEL.fullmatch(key) and members.is_filled(key)]
    if labels is None and named:
        return [_read_initial_labels(members, max(named, key=lambda key: (len(key), key)))]
    if labels is None:
        raise UserError(
            t("{path} lists arguments, but their labels are missing.", path=members.path),
            t("Put {name} in the same folder.", name=LABELS_CSV),
        )
    return [_read(labels, members)]


def read_labels(source: Source) -> list[Output]:
    members = table_beside(source, (MEMBERS_CSV, "arguments.csv"), holds_members)
    return [_read(source.table, members)]


def _read_initial_labels(table: InputTable, label_key: str) -> Output:
    """The step before the merge has labelled only the lowest level."""
    is_usual = places.name_as_text(table.path).lower() == places.INITIAL_CSV
    name = places.folder_name(table.path) if is_usual else ""
    clustering = Clustering(table.path, "kouchou-ai initial labels", name)
    level = label_key.removesuffix("label")
    _add_rows(clustering, table, f"{level}id", label_key, f"{level}description")
    clustering.notes.append(
        t(
            "{file} is from an early step of kouchou-ai, so only the lowest level is read.",
            file=table.path.name,
        )
    )
    return clustering.output()


def _read(labels: InputTable, members: InputTable | None) -> Output:
    report = KouchouClustering(labels.path, "kouchou-ai CSV")
    report.add_clusters(_parsed_rows(labels))
    is_apart = members and (members.path.parent != labels.path.parent or is_packed(members.path))
    if labels.path.name not in LABEL_FILES or is_apart or is_packed(labels.path):
        report.write_back = WriteBack.NONE
    result = labels.path.with_name(RESULT_JSON)
    if members:
        _add_members(report, members)
        report.files += [labels.path, members.path]
        report.notes += [*labels.notes, *members.notes]
        if result.is_file():
            _check_json(report, result, compare=places.has_standard_name(labels.path))
    elif result.is_file():
        report.add_from_json(parse(read_text(result), result), result)
    else:
        raise UserError(
            t("{path} lists labels, but their arguments are missing.", path=labels.path),
            t("Put {name} in the same folder.", name=MEMBERS_CSV),
        )
    # Like the labels, the JSON's overview is built from a file of its own.
    if (overview := labels.path.with_name(OVERVIEW_TXT)).is_file():
        report.overview, notes = decode(overview)
        report.notes += notes
    return report.finish()


def read_alone(labels: InputTable, members: object) -> Output:
    """With no look at the files beside it. `members` is their table, or the JSON report."""
    report = KouchouClustering(labels.path, "kouchou-ai CSV")
    report.add_clusters(_parsed_rows(labels))
    if isinstance(members, InputTable):
        _add_members(report, members)
    else:
        report.add_from_json(members, labels.path.with_name(RESULT_JSON))
    return report.finish()


def _parsed_rows(table: InputTable) -> Iterator[tuple[Location, ClusterRow]]:
    fields = (*_LABEL_COLUMNS, "value", "description")
    for where, cells in table.rows(*fields[:-1], description_column(table)):
        row = dict(zip(fields, cells, strict=True), level=identifier(cells[0]))
        yield where, parse_item(ClusterRow, row, where)


def _add_members(report: KouchouClustering, table: InputTable) -> None:
    levels = list(filter(LEVEL_COLUMN.fullmatch, table.keys))
    count = 0
    rows = table.rows("arg_id", "argument", table.sole_of("comment_id"), *levels)
    for where, (arg_id, text, comment, *cells) in rows:
        count += 1
        report.add_member(where, arg_id.strip(), text, cells, comment.strip())
    # A truncated CSV file is still valid, so compare with the stated sizes.
    stated = sum(group.stated_size or 0 for group in report.groups if not group.parent)
    if count < stated:
        facts = {"path": table.path, "n": count, "labels": Path(report.source).name}
        raise UserError(
            t("{path} has {n} arguments, but {labels} counts {stated}.", stated=stated, **facts),
            t("It may have been cut short. Export or copy it again."),
        )


def _check_json(report: KouchouClustering, result: Path, *, compare: bool) -> None:
    """Take the question and overview, and compare labels, without parsing the arguments."""

    def part(key: str, opening: str, *, last: bool = False) -> object:
        # An argument's attributes come first in the file, and may have any name.
        places = re.finditer(rf'"{key}"\s*:\s*(?=\{opening})', text)
        found = next(reversed(list(places)) if last else places, None)
        return value_at(text, found.end(), result)[0] if found else None

    try:
        text = read_text(result)
        report.take_config(part("config", "{"))
        report.overview = str(part("overview", '"', last=True) or "")
        rows = items_of(ClusterRow, {"clusters": part("clusters", "[")}, "clusters", result)
        published = {row.id: row.as_label() for _, row in rows if row.level}
    except UserError as error:
        report.notes.append(t("{problem} The CSV files are read instead.", problem=error.message))
        return
    if compare and published != {group.id: group.labels[0] for group in report.groups}:
        report.notes.append(
            t("The labels in {name} differ from the CSV file's, which are used.", name=result.name)
        )


def read_download(table: InputTable) -> Output:
    clustering = Clustering(table.path, "kouchou-ai admin CSV")
    clustering.write_back = WriteBack.COPY
    _add_rows(clustering, table, "category_id", "category")
    clustering.notes.append(t("This download has only the top level, and no descriptions."))
    return clustering.output()


def _add_rows(
    clustering: Clustering, table: InputTable, cluster: str, label: str, description: str = ""
) -> None:
    """From a table in which each argument repeats its cluster's label."""
    rows = table.rows(
        "arg_id", "argument", table.sole_of("comment_id"), cluster, label, description
    )
    for where, (arg_id, text, comment, cell, *wording) in rows:
        found = clustering.repeated_cluster(where, identifier(cell), Label(*wording))
        # Only the download has a column of comments.
        comment = comment or comment_of(arg_id) * bool(description)
        clustering.add_argument(where, text, found, identifier(arg_id), respondent=comment)
