"""Builds an Output from clusters and arguments, checking each as it is added."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Any

from labeltui.formats.in_memory import is_on_disk
from labeltui.formats.places import Location, arm_name, has_standard_name, resolved
from labeltui.formats.values import clean, identifier
from labeltui.model.errors import UserError
from labeltui.model.ids import digest
from labeltui.model.source import Columns, Output, SourceFacts
from labeltui.model.tree import Arm, ClusterDraft, Label, Tree, WriteBack, arm_id, build_tree
from labeltui.text.catalogue import listed, t, tn

MAX_ARGUMENTS = 1_000_000
MAX_CLUSTERS = 20_000
MAX_LEVELS = 10
_MAX_ARMS = 100
_SHORTEST_EXAMPLE = 8


def too_large(message: str) -> UserError:
    return UserError(message, t("Use a smaller report."))


def check_argument_count(count: int, source: object) -> None:
    if count > MAX_ARGUMENTS:
        problem = t("{path} is over the limit of {n:,} arguments.", path=source, n=MAX_ARGUMENTS)
        raise too_large(problem)


def check_cluster_count(count: int, source: object) -> None:
    if count > MAX_CLUSTERS:
        problem = t("{path} is over the limit of {n:,} clusters.", path=source, n=MAX_CLUSTERS)
        raise too_large(problem)


def check_arm_count(count: int, source: object) -> None:
    if count > _MAX_ARMS:
        raise UserError(
            t("{path} is over the limit of {n} label columns.", path=source, n=_MAX_ARMS),
            t("Delete the columns that are not needed."),
        )


@dataclass(eq=False, slots=True)
class Group:
    id: str
    level: int
    parent: "Group | None"
    labels: Sequence[Label]
    """One for each arm."""
    members: list[int] = field(default_factory=list)
    stated_size: int | None = None

    def lineage(self) -> list["Group"]:
        return [self, *(self.parent.lineage() if self.parent else ())]


class Clustering:
    def __init__(self, source: Path | str, format_name: str, name: str = "") -> None:
        self.source = source
        self.format = format_name
        self.name = clean(name or arm_name(source if isinstance(source, Path) else Path(source)))
        self.question = ""
        self.intro = ""
        self.model = ""
        self.overview = ""
        self.write_back = WriteBack.NONE
        self.columns = Columns()
        """Those that the user named, which it takes to read the table again."""
        self.extraction_prompt = ""
        """Only compared with the arguments. It is never kept."""
        self.notes: list[str] = []
        self.files: list[Path] = []
        self.only_examples = False
        """Only a few members of each cluster are listed, so its stated size counts."""
        self.unread = 0
        """Arguments in no cluster that the source counts, but does not list."""
        self.groups: list[Group] = []
        self.texts: list[str] = []
        self._source_ids: list[str] = []
        self._respondents: list[str] = []
        self._by_id: dict[str, int] = {}
        self._ids: set[str] = set()
        self._named: dict[tuple[Group | None, str], Group] = {}
        self._numbers: Counter[int] = Counter()
        self._seen = 0
        self._blank = 0
        self._built: tuple[Tree, SourceFacts] | None = None

    def add_cluster(
        self, where: Location, cluster_id: str, labels: Iterable[Label], parent: Group | None = None
    ) -> Group:
        level = parent.level + 1 if parent else 1
        check_cluster_count(len(self.groups) + 1, self.source)
        if level > MAX_LEVELS:
            problem = t("{path} is over the limit of {n} levels.", path=self.source, n=MAX_LEVELS)
            raise too_large(problem)
        if cluster_id in self._ids:
            raise where.error(t("The cluster id {id} is used twice.", id=cluster_id))
        self._ids.add(cluster_id)
        cleaned = [Label(clean(text), clean(description)) for text, description in labels]
        self.groups.append(Group(cluster_id, level, parent, cleaned))
        return self.groups[-1]

    def named_path(self, where: Location, names: Iterable[str]) -> list[Group]:
        """Find or add the clusters with these labels, each a child of the one before."""
        path: list[Group] = []
        for name in filter(None, map(clean, names)):
            parent = path[-1] if path else None
            if (parent, name) not in self._named:
                group = self.add_cluster(where, self.free_id("", parent), [Label(name)], parent)
                self._named[parent, name] = group
            path.append(self._named[parent, name])
        return path

    def repeated_cluster(self, where: Location, cluster_id: str, label: Label) -> list[Group]:
        """Find or add a top cluster whose label is on each of its rows. No id means none."""
        if not cluster_id:
            return []
        if (group := self._named.get((None, cluster_id))) is None:
            group = self._named[None, cluster_id] = self.add_cluster(where, cluster_id, [label])
        elif group.labels[0].text != clean(label.text):
            raise where.error(t("Cluster {id} has another label in an earlier row.", id=cluster_id))
        return [group]

    def free_id(self, wanted: str, parent: Group | None) -> str:
        """`wanted` if unused, else a new id such as `2_5`, which Excel does not change."""
        level = parent.level + 1 if parent else 1
        while not wanted or wanted in self._ids:
            wanted = f"{level}_{self._numbers[level]}"
            self._numbers[level] += 1
        return wanted

    def add_argument(
        self,
        where: Location,
        text: str,
        groups: Iterable[Group],
        id_: str = "",
        *,
        source_id: str | None = None,
        respondent: str = "",
    ) -> None:
        """Add a text to `groups` and their ancestors. A repeated `id_` means the same argument.

        The study keeps `source_id`, which need not be unique; by default it is `id_`.
        """
        self._seen += 1
        check_argument_count(self._seen, self.source)
        text = clean(text)
        if not text:
            self._blank += 1
            return
        index = self._by_id.setdefault(id_, len(self.texts)) if id_ else len(self.texts)
        if index == len(self.texts):
            self.texts.append(text)
            self._source_ids.append(id_ if source_id is None else identifier(source_id))
            self._respondents.append(respondent and identifier(respondent))
        elif self.texts[index] != text:
            raise where.error(t("The id {id} is used for two different arguments.", id=id_))
        group: Group | None
        for group in groups:
            while group and not (group.members and group.members[-1] == index):
                group.members.append(index)
                group = group.parent

    def add_distinct(
        self,
        texts: list[str],
        ids: list[str],
        respondents: list[str],
        members: Iterable[tuple[Iterable[Group], list[int]]],
    ) -> None:
        """Add all of a source's arguments at once: clean texts, none blank, and no id twice.

        `members` pairs some groups with the numbers of the texts that are in just those.
        """
        check_argument_count(len(texts), self.source)
        self.texts, self._source_ids = texts, ids
        self._respondents = [respondent and identifier(respondent) for respondent in respondents]
        for groups, numbers in members:
            for group in {above for own in groups for above in own.lineage()}:
                group.members += numbers
        for group in self.groups:
            group.members.sort()

    def has_clusters_of(self, other: "Clustering") -> bool:
        ours, theirs = ([(g.id, g.parent and g.parent.id) for g in c.groups] for c in (self, other))
        return ours == theirs

    def take_arguments_of(self, other: "Clustering") -> None:
        """In place of adding them again, from a finished clustering with the same clusters."""
        self.texts, self._blank, self._built = other.texts, other._blank, other._built
        for ours, theirs in zip(self.groups, other.groups, strict=True):
            ours.members = theirs.members

    def output(self, arm_names: Sequence[str] = ()) -> Output:
        groups = [group for group in self.groups if group.members]
        if not groups:
            raise UserError(
                t("{path} has no cluster with arguments in it.", path=self.source),
                t("Check that the clustering ran to its end."),
            )
        bare, facts = self._built = self._built or self._build(groups)
        tree = replace(bare, question=clean(self.question), intro=clean(self.intro))
        ids = {cluster.key: cluster.id for cluster in tree.clusters}
        source = resolved(self.source) if isinstance(self.source, Path) else self.source
        by_id = {group.id: group for group in groups}
        loose = len(self.texts) - len(tree.arguments) + self.unread
        made: dict[str, Any] = {"model": clean(self.model)} if self.model else {}
        files = tuple(self.files or ([self.source] if isinstance(self.source, Path) else ()))
        write_back = self.write_back if all(map(is_on_disk, files)) else WriteBack.NONE
        made |= {"unclustered": loose, "write_back": write_back}
        if write_back is WriteBack.COPY and not _find_each_other(files):
            made["files"] = list(dict.fromkeys(map(resolved, files)))
        if overview := clean(self.overview):
            made["overview"] = overview
        if self.columns != Columns():
            made["columns"] = asdict(self.columns)
        if echoes := _echoes(tree.arguments, self.extraction_prompt):
            made["echoes"] = echoes
        if self.only_examples:
            stated = {group.id: group.stated_size or 0 for group in groups}
            made["sizes"] = {c.key: max(stated[c.id], c.size) for c in tree.clusters}
        arms = []
        for number, name in enumerate(arm_names or [self.name]):
            labels = {key: by_id[id_].labels[number] for key, id_ in ids.items()}
            arm = Arm(arm_id(tree.id, labels), name, tree.id, labels, ids, source=source, made=made)
            arms.append(arm)
        notes = (*self.notes, *self._warnings(groups, loose))
        return Output(source, self.format, tree, tuple(arms), notes, files, facts)

    def _build(self, groups: Sequence[Group]) -> tuple[Tree, SourceFacts]:
        clustered = sorted(set(chain.from_iterable(g.members for g in groups if not g.parent)))
        if len(clustered) < len(self.texts):
            new_index = {old: new for new, old in enumerate(clustered)}
            for group in groups:
                group.members = [new_index[index] for index in group.members]
        drafts = (
            ClusterDraft(g.id, g.level, g.parent.id if g.parent else None, g.members)
            for g in groups
        )
        tree = build_tree([self.texts[index] for index in clustered], drafts)
        return tree, self._facts(tree, clustered)

    def _facts(self, tree: Tree, clustered: Sequence[int]) -> SourceFacts:
        order = [clustered[index] for index in tree.content_order()]
        ids, people = ([own[i] for i in order] for own in (self._source_ids, self._respondents))
        loose = sorted(
            [self.texts[index], self._source_ids[index], self._respondents[index]]
            for index in set(range(len(self.texts))).difference(clustered)
        )
        content = digest(tree.id, "\n".join(ids), "\n".join(people), *chain.from_iterable(loose))
        return SourceFacts(id=content, tree=tree.id, ids=ids, respondents=people, unclustered=loose)

    def _warnings(self, kept: Sequence[Group], loose: int) -> Iterator[str]:
        if self._blank:
            yield tn(
                "{n} argument with no text is left out.",
                "{n} arguments with no text are left out.",
                self._blank,
            )
        if loose:
            yield tn(
                "{n} argument in no cluster has no label, and counts against coverage.",
                "{n} arguments in no cluster have no label, and count against coverage.",
                loose,
            )
        if empty := len(self.groups) - len(kept):
            yield tn(
                "{n} cluster with no arguments is left out.",
                "{n} clusters with no arguments are left out.",
                empty,
            )
        for group in () if self.only_examples else self.groups:
            if group.stated_size is not None and group.stated_size != len(set(group.members)):
                yield sizes_differ(group.id, len(set(group.members)), group.stated_size)
                break
        if ids := [group.id for group in kept if not all(label.text for label in group.labels)]:
            yield tn(
                "Cluster {ids} has an empty label.",
                "{n} clusters have an empty label, such as {ids}.",
                len(ids),
                ids=listed(ids[:5]),
            )


def sizes_differ(cluster_id: str, found: int, stated: int) -> str:
    return t(
        "Stated sizes differ from the members: cluster {id} has {n}, not {size}.",
        id=cluster_id,
        n=found,
        size=stated,
    )


def _find_each_other(files: Sequence[Path]) -> bool:
    in_one_folder = len({file.parent for file in files}) == 1
    return len(set(files)) < 2 or (in_one_folder and all(map(has_standard_name, files)))


def _echoes(texts: Sequence[str], prompt: str) -> list[str]:
    """The texts that are a whole line or quotation of the prompt."""
    parts = {part.strip(" -*,.。") for part in re.split(r'["\n「」]', clean(prompt))}
    examples = {part for part in parts if len(part) >= _SHORTEST_EXAMPLE}
    return sorted({text for text in texts if text.rstrip(".。") in examples}) if examples else []


def output_from_rows(path: Path, format_name: str, rows: Iterable[Sequence[str]]) -> Output:
    """Build an Output from rows of a text, then its label on each level, top first."""
    clustering = Clustering(path, format_name)
    for number, (text, *labels) in enumerate(rows, 1):
        where = Location(path, number)
        clustering.add_argument(where, text, clustering.named_path(where, labels))
    return clustering.output()
