"""Reading whatever the user names: files, folders and servers."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from labeltui.formats.places import (
    DOCUMENTS_CSV,
    LABELS_CSV,
    ORIGINAL_CSV,
    REPORT_FILES,
    RESULT_JSON,
    TOPICS_CSV,
    UnrecognisedError,
    entries_of,
    existing,
    files_in,
    has_standard_name,
    is_url,
    resolved,
)
from labeltui.formats.recognition import Content, Recognised, Standing, recognise, what_is_read
from labeltui.formats.tables import TABLE_SUFFIXES, lacking_columns
from labeltui.model.errors import UserError
from labeltui.model.progress import Progress, quietly
from labeltui.model.source import Columns, ColumnsNeededError, JudgeResults, Output, Reading
from labeltui.model.tree import Arm, Tree
from labeltui.text.catalogue import listed, t, tn

_PAGES = (".html", ".htm", ".txt")
_SUFFIXES = (*TABLE_SUFFIXES, ".json", ".jsonl", ".ndjson", *_PAGES)
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_NEVER_STRAY = (LABELS_CSV, ORIGINAL_CSV, RESULT_JSON, TOPICS_CSV, "evaluation_label_rubric_level")
_NEVER_OUTPUTS = ("node_modules", "_next", "__pycache__", "__MACOSX", "venv")
_NOT_AN_OUTPUT = (UnrecognisedError, ColumnsNeededError)
_MAX_DEPTH = 3
_MAX_FILES = 5000


def read_sources(
    sources: Sequence[str], columns: Columns | None = None, progress: Progress = quietly
) -> Reading:
    """All of them or, with a UserError, none."""
    collection = _Collection()
    for done, source in enumerate(sources):
        try:
            _read_source(
                source, columns or Columns(), collection, _share(progress, done, len(sources))
            )
        except MemoryError:
            raise UserError(
                t("There is not enough memory to read {path}.", path=source),
                t("Use a smaller report."),
            ) from None
    return collection.finished()


def _share(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one source, as part of all of them."""
    return lambda task, done, total: progress(task, index * total + done, count * total)


class _Collection:
    """What has been read so far, with each tree held once and nothing twice."""

    def __init__(self) -> None:
        self.reading = Reading()
        self._trees: dict[str, Tree] = {}
        self._names: dict[tuple[str, str], str] = {}
        self._seen: set[object] = set()

    def add(self, content: Content, place: str, source: str = "") -> None:
        """Outputs count as the same within a `place`. `source` replaces the file they came from."""
        if isinstance(content, Output):
            self._add_output(content, place, source or content.source)
        elif isinstance(content, JudgeResults):
            self.reading.judged += [content] * self._is_new(content.source)
        elif isinstance(content, Path):
            self.reading.batches += [content] * self._is_new(content)
        else:
            self.reading.fixes += content
            if not content:
                self.reading.notes.append(t("The table of fixes has no rows."))

    def read(self, recognised: Recognised, place: str, source: str = "") -> Content:
        try:
            content = recognised.read()
        except UserError as error:
            # A wrong encoding may be why nothing in the file makes sense.
            error.explain(*recognised.notes)
            raise
        self.add(content, place, source)
        self.reading.notes += recognised.notes
        return content

    def _add_output(self, output: Output, place: str, source: str) -> None:
        arms = tuple(replace(a, source=source) for a in output.arms if self._is_new_arm(a, place))
        tree = self._trees.setdefault(output.tree.id, output.tree)
        if output.tree.question and not tree.question:
            tree = replace(tree, question=output.tree.question, intro=output.tree.intro)
            self._trees[tree.id] = tree
        if arms:
            self.reading.outputs.append(replace(output, source=source, tree=tree, arms=arms))

    def _is_new_arm(self, arm: Arm, place: str) -> bool:
        first = self._names.setdefault((place, arm.id), arm.name)
        if first != arm.name:
            self.reading.notes.append(
                t(
                    "{name} has the same labels as arm {held}: nothing added.",
                    name=arm.name,
                    held=first,
                )
            )
        return self._is_new((place, arm.id))

    def _is_new(self, key: object) -> bool:
        new = key not in self._seen
        self._seen.add(key)
        return new

    def finished(self) -> Reading:
        outputs = [replace(o, tree=self._trees[o.tree.id]) for o in self.reading.outputs]
        return replace(self.reading, outputs=outputs)


def _read_source(
    source: str, columns: Columns, collection: _Collection, progress: Progress
) -> None:
    if is_url(source):
        from labeltui.formats.kouchou_server import Server

        server = Server(source)
        progress(t("Reading {name}", name=server.name), 0, 1)
        collection.add(server.read(), server.url)
        return
    path = existing(source)
    if path.is_dir():
        _Folder(path, columns, collection).read(progress)
    elif path.suffix.lower() in _WORKBOOKS:
        raise UserError(t("{path} is a workbook.", path=path), t("Save its sheet as CSV."))
    else:
        progress(t("Reading {name}", name=path.name), 0, 1)
        collection.read(recognise(path, columns), resolved(path.parent))


class _Folder:
    """A folder that the user named, with those below it."""

    def __init__(self, path: Path, columns: Columns, collection: _Collection) -> None:
        self._path = path
        self._columns = columns
        self._collection = collection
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
            if path.name.lower() not in REPORT_FILES or path.parent not in self._with_report:
                self._try(path)
        self._read_last_resorts()

    def _files(self) -> list[Path]:
        files: list[Path] = []
        pending, visited = [(self._path, 0)], set()
        while pending:
            folder, depth = pending.pop()
            if folder.resolve() in visited:
                continue
            visited.add(folder.resolve())
            files += sorted(files_in(folder, _SUFFIXES), key=_precedence)
            if len(files) + len(visited) > _MAX_FILES:
                raise UserError(
                    t("{path} holds over {n:,} files and folders.", path=self._path, n=_MAX_FILES),
                    t("Name the folders of the outputs themselves."),
                )
            if depth < _MAX_DEPTH:
                pending += [
                    (p, depth + 1) for p in reversed(entries_of(folder)) if _is_worth_entering(p)
                ]
        return files

    def _try(self, path: Path) -> None:
        is_expected = path.name.lower().startswith(_NEVER_STRAY)
        try:
            recognised = recognise(path, self._columns)
        except UnrecognisedError:
            if is_expected:
                raise
            if path.suffix.lower() not in _PAGES:
                self._last_resorts.append(path)
            return
        # A table of topics with columns of the user's own can say best what it lacks.
        is_alone = path.name.lower() == TOPICS_CSV and not path.with_name(DOCUMENTS_CSV).exists()
        if recognised.standing is Standing.READ:
            self._add(recognised, path)
        elif is_expected and not is_alone:
            raise lacking_columns(path)
        elif recognised.standing is Standing.LAST_RESORT:
            self._last_resorts.append(path)

    def _add(self, recognised: Recognised, path: Path) -> None:
        folder = resolved(path.parent)
        content = self._collection.read(
            recognised, folder, folder if has_standard_name(path) else ""
        )
        self._found = True
        if isinstance(content, Output):
            self._with_outputs.add(path.parent)
            self._used.update(content.files)
            if has_standard_name(path):
                self._output_folders.add(path.parent)
                if content.format.startswith("kouchou-ai"):
                    self._with_report.add(path.parent)

    def _read_last_resorts(self) -> None:
        """Beside or above an output, a table is likely its input. Elsewhere it is tried."""
        near_outputs = {p for folder in self._with_outputs for p in (folder, *folder.parents)}
        strays = [p for p in self._last_resorts if self._output_folders.isdisjoint(p.parents)]
        strays = [path for path in strays if path not in self._used]
        problems: dict[Path, UserError] = {}
        for path in strays:
            try:
                if path.parent not in near_outputs:
                    self._add(recognise(path, self._columns), path)
            except UserError as error:
                if not near_outputs and not isinstance(error, _NOT_AN_OUTPUT):
                    raise
                problems[path] = error
        if not self._found:
            raise self._nothing_found(list(problems.values()))
        if unread := [path for path in strays if path in problems or path.parent in near_outputs]:
            self._collection.reading.notes.append(
                tn(
                    "{names} was passed over. Name it to read it, or to see why not.",
                    "{n} files were passed over, such as {names}. Name one to read it.",
                    len(unread),
                    names=listed(str(path.relative_to(self._path)) for path in unread[:3]),
                )
            )

    def _nothing_found(self, problems: list[UserError]) -> UserError:
        message = t("No cluster outputs were found in {path}.", path=self._path)
        for problem in problems:
            if isinstance(problem, ColumnsNeededError):
                return ColumnsNeededError(
                    f"{message} {problem.message}",
                    problem.hint,
                    examples=problem.examples,
                    guess=problem.guess,
                )
        return UserError(" ".join([message, *(p.message for p in problems[:1])]), what_is_read())


def _precedence(path: Path) -> tuple[bool, bool, int]:
    name = path.name.lower()
    form = REPORT_FILES.index(name) if name in REPORT_FILES else 0
    return not has_standard_name(path), path.suffix.lower() not in TABLE_SUFFIXES, form


def _is_worth_entering(path: Path) -> bool:
    return path.name not in _NEVER_OUTPUTS and os.access(path, os.R_OK | os.X_OK) and path.is_dir()
