"""Reading whatever the user names: files, folders, servers, standard input and frames."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import filterfalse, islice
from pathlib import Path

from labeltui.formats import pages, pairs, places, ratings
from labeltui.formats.clustering import too_large
from labeltui.formats.files import drafts_in
from labeltui.formats.frames import Frame, frame_text
from labeltui.formats.in_memory import InMemory, file_of
from labeltui.formats.not_read import what_is_read
from labeltui.formats.packed import tables_in
from labeltui.formats.places import DOCUMENTS_CSV, LABELS_CSV, ORIGINAL_CSV, RESULT_JSON, TOPICS_CSV
from labeltui.formats.reader import Company, FormatReader, InFolder, Source, most_telling
from labeltui.formats.registry import PAGE_SUFFIXES, USUAL_SUFFIXES, all_readers, recognise
from labeltui.formats.stdin import read_stdin
from labeltui.formats.tables import TABLE_SUFFIXES, lacking_columns
from labeltui.model.databases import is_database
from labeltui.model.errors import UserError
from labeltui.model.paths import STDIN
from labeltui.model.progress import Progress, quietly
from labeltui.model.score import RatingRow
from labeltui.model.source import (
    ChangeRow,
    Columns,
    ColumnsNeededError,
    FilingRow,
    Item,
    JudgeResults,
    Output,
    Reading,
)
from labeltui.model.tree import Tree
from labeltui.text.catalogue import listed, t, tn

_MUST_BE_READ = (LABELS_CSV, ORIGINAL_CSV, RESULT_JSON, TOPICS_CSV, "evaluation_label_rubric_level")
_NEVER_OUTPUTS = ("node_modules", "_next", "__pycache__", "__MACOSX", "venv")
_NOT_AN_OUTPUT = (places.UnrecognisedError, ColumnsNeededError)
_MOST_NAMED = 20
_MAX_DEPTH = 3
_MAX_FILES = 5000


def read_sources(
    sources: Sequence[str | Frame], columns: Columns | None = None, progress: Progress = quietly
) -> Reading:
    """Read every source, or raise a UserError and return nothing."""
    require_one_stdin(sources)
    located = list(map(_located, sources))
    collector = _Collector(columns or Columns(), [p for p in located if isinstance(p, Path)])
    for index, source in enumerate(located):

        def report(task: str, done: int, total: int, index: int = index) -> None:
            progress(task, index * total + done, len(sources) * total)

        try:
            collector.read_source(source, report)
        except MemoryError:
            raise too_large(t("There is not enough memory to read {path}.", path=source)) from None
        except UserError as error:
            error.explain(*collector.failures.values())
            raise
    reading = collector.reading
    reading.outputs = [replace(o, tree=collector.trees[o.tree.id]) for o in reading.outputs]
    reading.notes += collector.failures.values()
    return reading


def require_one_stdin(sources: Sequence[str | Frame]) -> None:
    if sum(isinstance(source, str) and source == STDIN for source in sources) > 1:
        raise UserError(
            t("Standard input can be read only once, but `-` is given twice."),
            t("Save one of the tables as a file, and name that."),
        )


def _located(source: str | Frame) -> str | Path:
    """A server's address as it is, and anything else as a path."""
    if isinstance(source, Frame):
        path = InMemory.of(source.name.strip() or "frame", "")
        path.content = frame_text(source.data, path)
        return path
    if source == STDIN:
        return read_stdin()
    return source if places.is_url(source) else places.existing(source)


class _Collector:
    """Gathers what is read, without duplicates."""

    def __init__(self, columns: Columns, named: Sequence[Path]) -> None:
        self.reading, self.named = Reading(), named
        self.trees: dict[str, Tree] = {}
        self.failures: dict[str, str] = {}
        self.recognise = partial(
            recognise, columns=columns, failures=self.failures, company=Company(named)
        )
        self._arm_names: dict[tuple[str, str], str] = {}

    def read_source(self, source: str | Path, progress: Progress) -> None:
        if isinstance(source, str):
            from labeltui.formats.kouchou_server import KouchouServer  # Loads httpx.

            server = KouchouServer(source)
            progress(t("Reading {name}", name=server.name), 0, 1)
            self._add_output(server.read(), server.url, server.url)
        elif (path := source).is_dir():
            if drafts_in(path):
                self.failures[str(path)] = t(
                    "Writing back to {path} was cut off. `labeltui apply STUDY` finishes it, and"
                    " `labeltui studies` lists the studies.",
                    path=path,
                )
            _FolderSearch(path, self).read(progress)
        else:
            progress(t("Reading {name}", name=path.name), 0, 1)
            self.read(*self.recognise(path, named=True))

    def read(self, reader: FormatReader, source: Source, origin: str = "") -> Sequence[Item]:
        """Read one file and keep its items. `origin` replaces its path as the arms' source."""
        try:
            items = reader.read(source)
        except UserError as error:
            # A wrong encoding may be the real cause.
            error.explain(*source.notes)
            raise
        reading = self.reading
        for item in items:
            if isinstance(item, Output):
                # Each file of a format with several gives the same arms.
                first = file_of(item.files[0] if len(item.files) > 1 else source.path)
                self._add_output(item, places.resolved(first.parent), origin or item.source)
            elif isinstance(item, JudgeResults):
                if all(item.source != other.source for other in reading.judged):
                    reading.judged.append(item)
            elif isinstance(item, FilingRow):
                reading.filings.append(item)
            elif isinstance(item, ChangeRow):
                reading.changes.append(item)
            elif isinstance(item, RatingRow):
                reading.ratings.append(item)
            elif not isinstance(item, Path):
                reading.fixes.append(item)
            elif item not in reading.batches:
                reading.batches.append(item)
        reading.notes += source.notes
        return items

    def _add_output(self, output: Output, place: str, source: str) -> None:
        """Keep an arm once for each `place`, which is a folder or a server."""
        arms = []
        for arm in output.arms:
            if (held := self._arm_names.get((place, arm.id))) is None:
                self._arm_names[place, arm.id] = arm.name
                arms.append(replace(arm, source=source, name=self._told_apart(arm.name, output)))
            elif held != arm.name:
                names = {"name": arm.name, "held": held}
                same = t("{name} has the same labels as arm {held}: nothing added.", **names)
                self.reading.notes.append(same)
        tree = self.trees.setdefault(output.tree.id, output.tree)
        if output.tree.question and not tree.question:
            tree = replace(tree, question=output.tree.question, intro=output.tree.intro)
            self.trees[tree.id] = tree
        if arms:
            self.reading.outputs.append(replace(output, source=source, tree=tree, arms=tuple(arms)))

    def _told_apart(self, name: str, output: Output) -> str:
        """Two reports of one site may ask the same question. The second gets part of its slug."""
        slug = pages.slug_of(output.files[0]) if output.files else ""
        is_taken = any(arm.name == name for other in self.reading.outputs for arm in other.arms)
        return f"{name}-{slug[:8]}" if is_taken and slug and slug not in name else name


class _FolderSearch:
    def __init__(self, path: Path, collector: _Collector) -> None:
        self._path = path
        self._collector = collector
        self._found = False
        self._with_outputs: set[Path] = set()
        self._output_folders: set[Path] = set()
        self._with_report: set[Path] = set()
        self._last_resorts: list[Path] = []
        self._used: set[Path] = set()

    def read(self, progress: Progress) -> None:
        files = self._files()
        for done, path in enumerate(files):
            progress(t("Reading {name}", name=f"{path.parent.name}/{path.name}"), done, len(files))
            # The other forms of a report are built from the first, and may be out of date.
            if path.name.lower() not in places.REPORT_FILES or path.parent not in self._with_report:
                self._try(path)
        self._read_last_resorts()

    def _files(self) -> list[Path]:
        """List the files to try. A folder that a reader recognises is read, and not entered."""
        suffixes = set(USUAL_SUFFIXES).union(*(reader.suffixes for reader in all_readers()))
        files: list[Path] = []
        pending, visited = [(self._path, 0)], set()
        while pending:
            folder, depth = pending.pop()
            if folder.resolve() in visited:
                continue
            visited.add(folder.resolve())
            if self._try(folder):
                continue
            files += sorted(places.files_in(folder, suffixes), key=_precedence)
            if len(files) + len(visited) > _MAX_FILES:
                raise UserError(
                    t("{path} holds over {n:,} files and folders.", path=self._path, n=_MAX_FILES),
                    t("Name the folders of the outputs themselves."),
                )
            if depth < _MAX_DEPTH:
                below = filter(_is_worth_entering, reversed(places.entries_of(folder)))
                pending += [(path, depth + 1) for path in below]
        return files

    def _try(self, path: Path) -> bool:
        """Read the path now, put it off, or skip it. Returns whether a reader recognised it."""
        is_usual = places.suffix_of(path) in USUAL_SUFFIXES
        is_expected = is_usual and path.name.lower().startswith(_MUST_BE_READ)
        try:
            reader, source = self._collector.recognise(path)
        except places.UnrecognisedError:
            if is_expected:
                raise
            if is_usual and path.suffix.lower() not in PAGE_SUFFIXES:
                self._last_resorts.append(path)
            return False
        # For a lone topic_info.csv, the table reader gives the better error message.
        is_alone = path.name.lower() == TOPICS_CSV and not path.with_name(DOCUMENTS_CSV).exists()
        if reader.in_folder is InFolder.ALWAYS:
            self._add(reader, source)
        elif is_expected and not is_alone and reader.name != pairs.NAME:
            raise lacking_columns(path)
        elif reader.in_folder is InFolder.LAST_RESORT:
            self._last_resorts.append(path)
        elif reader.name == ratings.NAME and path not in self._collector.named:
            note = t("{path} holds ratings. Name it to import them.", path=path)
            self._collector.reading.notes.append(note)
        return True

    def _add(self, reader: FormatReader, source: Source) -> None:
        folder, is_standard = source.path.parent, places.has_standard_name(source.path)
        items = self._collector.read(reader, source, places.resolved(folder) if is_standard else "")
        self._found = True
        for output in (item for item in items if isinstance(item, Output)):
            self._with_outputs.add(folder)
            self._used.update(file_of(file).absolute() for file in output.files)
            if is_standard:
                self._output_folders.add(folder)
                if output.format.startswith("kouchou-ai"):
                    self._with_report.add(folder)

    def _read_last_resorts(self) -> None:
        """Try the files put off, except beside or above an output: those are likely its input."""
        near_outputs = {p for folder in self._with_outputs for p in (folder, *folder.parents)}
        strays = [p for p in self._last_resorts if self._output_folders.isdisjoint(p.parents)]
        problems: dict[Path, UserError] = {}
        for path in strays:
            try:
                if path.parent not in near_outputs and path.absolute() not in self._used:
                    self._add(*self._collector.recognise(path))
            except UserError as error:
                if not near_outputs and not isinstance(error, _NOT_AN_OUTPUT):
                    raise
                problems[path] = error
        if not self._found:
            raise self._nothing_found(list(problems.values()))
        strays = [path for path in strays if path.absolute() not in self._used]
        if unread := [path for path in strays if path in problems or path.parent in near_outputs]:
            note = tn(
                "{names} was passed over. Name it to read it, or to see why not.",
                "{n} files were passed over, such as {names}. Name one to read it.",
                len(unread),
                names=listed(str(path.relative_to(self._path)) for path in unread[:3]),
            )
            self._collector.reading.notes.append(note)

    def _nothing_found(self, problems: list[UserError]) -> UserError:
        message = t("No cluster outputs were found in {path}.", path=self._path)
        if (problem := most_telling(problems or self._other_files())) is None:
            return UserError(message, what_is_read())
        message = f"{message} {problem.message}"
        if isinstance(problem, ColumnsNeededError):
            facts = problem.examples, problem.guess
            return ColumnsNeededError(message, problem.hint, examples=facts[0], guess=facts[1])
        return UserError(message, problem.hint or what_is_read())

    def _other_files(self) -> Iterator[UserError]:
        """What the first of the pages and the files that are not text are."""
        files = filter(os.path.isfile, places.entries_of(self._path))
        for path in islice(filterfalse(is_database, files), _MOST_NAMED):
            try:
                if places.suffix_of(path) in (".html", ".htm"):
                    self._collector.recognise(path)
                tables_in(path)
            except UserError as error:
                yield error


def _precedence(path: Path) -> tuple[bool, bool, int]:
    name = path.name.lower()
    form = places.REPORT_FILES.index(name) if name in places.REPORT_FILES else 0
    return not places.has_standard_name(path), path.suffix.lower() not in TABLE_SUFFIXES, form


def _is_worth_entering(path: Path) -> bool:
    return path.name not in _NEVER_OUTPUTS and os.access(path, os.R_OK | os.X_OK) and path.is_dir()
