"""kouchou-ai's JSON report, alone or in a page, and the checks shared with its CSV form."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, ConfigDict, Field

from labeltui.formats import pages
from labeltui.formats.clustering import Clustering, Group, check_cluster_count
from labeltui.formats.json_data import (
    Id,
    JsonModel,
    RawText,
    Text,
    first_value,
    items_of,
    list_in,
    parse_item,
    text_at,
)
from labeltui.formats.places import Location
from labeltui.formats.reader import Source
from labeltui.formats.values import clean, count_in, identifier
from labeltui.model.source import Output
from labeltui.model.tree import FAILED_LABEL, Label, WriteBack
from labeltui.text.catalogue import t, tn

_FORMAT = "kouchou-ai JSON"
_ROOT = "0"
_COMMENT_IDS = (str, int, float)
# An argument's id is made of its comment's id and its own number within that comment.
_ARGUMENT_ID = re.compile(r"A(.+)_\d+")
_SCRIPT = re.compile(r"""<script\b[^<>]{0,500}\bid=["']?report-data\b[^<>]{0,500}>""", re.I)
_RESULT = re.compile(r'"result":\s*(?=\{\s*"(arguments|clusters|comments|config|overview)":)')
_ROW = re.compile(rb"([0-9a-f]*):(?:T([0-9a-f]{1,10}),|[^\n]*\n?)")


class ClusterRow(JsonModel):
    level: int = Field(ge=0)
    id: Id = Field(min_length=1)
    label: Text
    description: Text = Field("", validation_alias=AliasChoices("takeaway", "description"))
    parent: Id = ""
    value: Id = ""

    def as_label(self) -> Label:
        return Label(self.label, self.description)


class _Argument(JsonModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    arg_id: str | None = None
    comment_id: Any = None
    argument: RawText
    cluster_ids: list[str] = Field(fail_fast=True)


class KouchouClustering(Clustering):
    def __init__(self, source: Path | str, format_name: str, name: str = "") -> None:
        super().__init__(source, format_name, name)
        self.write_back = WriteBack.FOLDER
        self.by_id: dict[str, Group] = {}
        self._memberships: dict[tuple[str, ...], list[Group]] = {}
        self._roots = {"", _ROOT}

    def add_clusters(self, rows: Iterable[tuple[Location, ClusterRow]]) -> None:
        listed = []
        for where, row in rows:
            if row.level == 0:
                self._roots.add(row.id)
            else:
                listed.append((where, row))
            check_cluster_count(len(listed), self.source)
        for where, row in sorted(listed, key=lambda pair: pair[1].level):
            group = self.add_cluster(where, row.id, [row.as_label()], self._parent_of(where, row))
            self.by_id[row.id] = group
            group.stated_size = count_in(row.value)

    def _parent_of(self, where: Location, row: ClusterRow) -> Group | None:
        if row.level == 1 and row.parent in self._roots:
            return None
        parent = self.by_id.get(row.parent)
        if parent is None or parent.level != row.level - 1:
            cause = t(
                "The parent of cluster {id} is “{parent}”, which is no cluster of level {n}.",
                id=row.id,
                parent=row.parent,
                n=row.level - 1,
            )
            raise where.error(cause)
        return parent

    def add_member(
        self, where: Location, arg_id: str, text: str, cluster_ids: Sequence[str], comment: str
    ) -> None:
        key = tuple(cluster_ids)
        if key not in self._memberships:
            self._memberships[key] = self._groups_of(where, key)
        respondent = comment or comment_of(arg_id)
        self.add_argument(where, text, self._memberships[key], arg_id, respondent=respondent)

    def _groups_of(self, where: Location, cluster_ids: Iterable[str]) -> list[Group]:
        groups = []
        for cluster_id in dict.fromkeys(map(identifier, cluster_ids)):
            if cluster_id in self.by_id:
                groups.append(self.by_id[cluster_id])
            elif cluster_id not in self._roots:
                cause = t("The argument is in cluster {id}, which has no label.", id=cluster_id)
                raise where.error(cause)
        named, levels = set(groups), {group.level for group in groups}
        for group in groups:
            parent = group.parent
            if parent and parent not in named and parent.level in levels:
                ids = {"id": group.id, "parent": parent.id}
                cause = t("The argument is in cluster {id}, but not in its parent {parent}.", **ids)
                raise where.error(cause)
        return groups

    def add_from_json(self, data: Any, source: object) -> None:
        items = list_in(data, "arguments", source)
        if not self._add_regular(items, source):
            for number, item in enumerate(items):
                where = Location(source, number, "arguments")
                arg_id, text, cluster_ids, comment = _fields_of(item, where)
                self.add_member(where, arg_id or "", text, cluster_ids, _comment_id(comment))
        self.take_texts(data)

    def _add_regular(self, items: list[Any], source: object) -> bool:
        """Add arguments that need no mending all at once, which halves the time."""
        if not _all_are(dict, items):
            return False
        ids, texts, clusters, comments = (
            [item.get(key) for item in items]
            for key in ("arg_id", "argument", "cluster_ids", "comment_id")
        )
        if not (_all_are(list, clusters) and _all_are(str, chain(ids, texts, *clusters))):
            return False
        texts = list(map(clean, texts))
        if not all(texts) or len(set(ids)) < len(ids):
            return False
        members = defaultdict(list)
        for number, cluster_ids in enumerate(clusters):
            members[tuple(cluster_ids)].append(number)
        people = [_comment_id(c) or comment_of(id_) for c, id_ in zip(comments, ids, strict=True)]
        groups = (
            (self._groups_of(Location(source, numbers[0], "arguments"), cluster_ids), numbers)
            for cluster_ids, numbers in members.items()
        )
        self.add_distinct(texts, ids, people, groups)
        return True

    def has_clusters_of(self, other: Clustering) -> bool:
        same_roots = isinstance(other, KouchouClustering) and self._roots == other._roots
        return same_roots and super().has_clusters_of(other)

    def take_texts(self, data: Any) -> None:
        self.take_config(data.get("config"))
        self.overview = text_at(data, "overview")

    def take_config(self, config: object) -> None:
        """Take only these four texts, since the config can hold an API key."""
        self.question = text_at(config, "question")
        self.intro = text_at(config, "intro")
        self.model = text_at(config, "hierarchical_merge_labelling.model", "model")
        self.extraction_prompt = text_at(config, "extraction.prompt")

    def finish(self) -> Output:
        if failed := [g.id for g in self.groups if g.labels[0].text == FAILED_LABEL]:
            note = tn(
                "Labelling failed for {n} cluster: {ids}.",
                "Labelling failed for {n} clusters, such as {ids}.",
                len(failed),
                ids=", ".join(failed[:5]),
            )
            self.notes.append(note)
        return self.output()


def _fields_of(item: Any, where: Location) -> tuple[str | None, str, list[str], object]:
    """Validating takes longer than parsing, so an argument of just the right types is spared it."""
    if type(item) is dict:
        arg_id, text, clusters = item.get("arg_id"), item.get("argument"), item.get("cluster_ids")
        if type(clusters) is list and _all_are(str, [arg_id, text, *clusters]):
            return arg_id, str(text), clusters, item.get("comment_id")
    valid = parse_item(_Argument, item, where)
    return valid.arg_id, valid.argument, valid.cluster_ids, valid.comment_id


def _all_are(kind: type, values: Iterable[object]) -> bool:
    return {kind}.issuperset(map(type, values))


def _comment_id(value: object) -> str:
    return str(value) if isinstance(value, _COMMENT_IDS) else ""


def comment_of(arg_id: str) -> str:
    return found[1] if (found := _ARGUMENT_ID.fullmatch(arg_id)) else ""


def recognises(data: object) -> bool:
    return isinstance(data, dict) and "arguments" in data and "clusters" in data


def read(
    data: Any, source: Path | str, name: str = "", write_back: WriteBack = WriteBack.FOLDER
) -> Output:
    report = KouchouClustering(source, _FORMAT, name)
    report.write_back = write_back
    report.add_clusters(items_of(ClusterRow, data, "clusters", source))
    report.add_from_json(data, source)
    return report.finish()


def read_file(source: Source) -> list[Output]:
    """As `read`, but arguments that the file before had too are taken from there."""
    data, latest = source.json, source.company.arguments
    report = KouchouClustering(source.path, _FORMAT)
    report.add_clusters(items_of(ClusterRow, data, "clusters", source.path))
    earlier = latest.read_into if latest.are(data["arguments"]) else None
    if earlier and report.has_clusters_of(earlier):
        report.take_arguments_of(earlier)
        report.take_texts(data)
    else:
        report.add_from_json(data, source.path)
    output = report.finish()
    if latest.are(data["arguments"]):
        latest.read_into = report
    return [output]


def is_page(source: Source) -> bool:
    if not source.may_be_page:
        return False
    return bool(script_start(source.text) or _report_start(_stream(source.text, source.path)))


def read_page(source: Source) -> list[Output]:
    data = report_in(source.text, source.path)
    name = pages.site_name(source.path, text_at(data, "config.question"), source.text)
    return [read(data, source.path, name, WriteBack.SITE)]


def _stream(page: str, path: Path) -> str:
    return pages.streamed_text(page, path) or page


def _report_start(stream: str) -> int | None:
    found = _RESULT.search(stream) if '"arguments"' in stream else None
    # Talk to the City's result may begin with its clusters too.
    return found.end() if found and (found[1] == "arguments" or '"cluster_ids"' in stream) else None


def script_start(page: str) -> int | None:
    """Where the JSON begins in `report.html`."""
    return script.end() if (script := _SCRIPT.search(page)) else None


def report_in(page: str, path: Path) -> Any:
    """The report inside `report.html`, or a static site's `index.html` or `index.txt`."""
    if start := script_start(page):
        return first_value(page, path, start)[0]
    stream = _stream(page, path)
    data, _ = first_value(stream, path, _report_start(stream) or 0)
    _restore_texts(data, _long_texts(stream.encode()))
    return data


def _long_texts(page: bytes) -> dict[str, str]:
    """The texts that Next.js moved to rows `<id>:T<bytes>,<text>`, by their `$<id>`."""
    texts = {"$undefined": ""}
    start = 0
    while row := _ROW.match(page, start):
        start = row.end() + int(row[2] or b"0", 16)
        if row[2]:
            texts[f"${row[1].decode()}"] = page[row.end() : start].decode(errors="replace")
    return texts


def _restore_texts(data: dict[str, Any], texts: dict[str, str]) -> None:
    lists = [items for key in ("arguments", "clusters") if isinstance(items := data.get(key), list)]
    for items in (*lists, [data, data.get("config")]):
        for item in items:
            for key, value in item.items() if isinstance(item, dict) else ():
                if isinstance(value, str) and value.startswith("$"):
                    item[key] = value[1:] if value.startswith("$$") else texts.get(value, value)
