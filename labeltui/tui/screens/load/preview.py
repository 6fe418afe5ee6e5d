"""What the Load screen shows before importing: what was recognised, and a table's columns."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from rich.text import Text

from labeltui.formats.places import PACKED_SUFFIXES
from labeltui.formats.tables import RECORD_SUFFIXES, TABLE_SUFFIXES
from labeltui.model.errors import UserError
from labeltui.model.progress import Progress
from labeltui.model.source import WHOLE_CELLS, Columns, ColumnsNeededError
from labeltui.study.core import reviewer_name, study_path_for
from labeltui.study.loading import FoundFiles, ask_for_columns, find_files, open_found
from labeltui.text.catalogue import later, t
from labeltui.text.wrap import clip, pad
from labeltui.tui.app import LabelApp
from labeltui.tui.jobs import BackgroundJob
from labeltui.tui.keymap import footer, keys
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Choose, Dialog, Reader, Rows, paragraph
from labeltui.views.imports import found_sections, found_warnings, greeting

_Choice = Literal["open", "add", "replace", "columns"]
_Load = Callable[[Callable[[Progress], tuple[Path, list[str]]]], None]
_ROLES = {
    "text": later("argument"),
    "cluster": later("cluster id"),
    "label": later("label"),
    "description": later("description"),
    "parent": later("level above"),
}


def preview(
    app: LabelApp, sources: Sequence[str], load: _Load, columns: Columns | None = None
) -> None:
    def failed(error: UserError) -> None:
        if isinstance(error, ColumnsNeededError):
            app.ask(ColumnMapping(error), partial(preview, app, sources, load))
        else:
            app.show_error(error)

    def chosen(found: FoundFiles, choice: _Choice) -> None:
        if choice == "columns":
            # This always raises ColumnsNeededError, which `failed` takes.
            app.jobs.start_plain(job, partial(ask_for_columns, sources), id, failed)
        elif choice == "open" and found.copies:
            load(lambda _: (found.copies[0], []))
        else:
            place, replace = None if choice == "open" else app.study.path, choice == "replace"
            reviewer = reviewer_name(app.settings)

            def work(progress: Progress) -> tuple[Path, list[str]]:
                opened = open_found(found, reviewer, progress, place, replace=replace)
                return opened.loaded.path, greeting(opened)

            load(work)

    def read(found: FoundFiles) -> None:
        app.ask(Preview(found), partial(chosen, found))

    job = BackgroundJob(t("Reading"), awaited=Awaited.DIALOG)
    app.jobs.start_plain(job, partial(find_files, sources, columns, job.report), read, failed)


class Preview(Reader[_Choice]):
    BINDINGS = keys(
        "preview",
        footer("enter", "choose('open')", "Open", first=True),
        footer("a", "choose('add')", "Add to this study"),
        footer("v", "choose('replace')", "Add as new version"),
        footer("c", "choose('columns')", "Columns"),
    )

    def __init__(self, found: FoundFiles) -> None:
        super().__init__(t("Nothing is saved yet"), self._draw)
        self._found = found

    def _offers(self, choice: object) -> bool:
        outputs, study = self._found.reading.outputs, self.app.has_study
        if choice == "open":
            return bool(outputs or self._found.copies)
        if choice == "replace":
            names = {arm.name for output in outputs for arm in output.arms}
            return study and any(arm.name in names for arm in self.study.arms())
        if choice == "columns":
            tables = (*TABLE_SUFFIXES, *RECORD_SUFFIXES, *PACKED_SUFFIXES, ".txt")
            return bool(outputs) and all(s.lower().endswith(tables) for s in self._found.sources)
        return study

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "choose" or self._offers(parameters[0])

    def _draw(self, width: int) -> list[Text]:
        palette, lines = self.palette, []
        for heading, details in found_sections(self._found):
            lines += paragraph(heading, width, palette.heading)
            lines += [line for detail in details for line in paragraph(detail, width, lead="  ")]
            lines.append(Text())
        for warning in found_warnings(self._found):
            lines += [*paragraph(warning, width, palette.unsure, lead="! "), Text()]
        for note in self._next_steps():
            lines += paragraph(note, width, palette.muted)
        return lines

    def _next_steps(self) -> Iterable[str]:
        if self._found.reading.outputs:
            yield t(
                "{press[preview.choose_open]} opens it in a study of its own, {name}.",
                name=study_path_for(self._found.sources).stem,
            )
        if self.app.has_study:
            yield t(
                "Press {press[preview.choose_add]} to add it to the open study, {name}.",
                name=self.study.name,
            )
        elif not self._offers("open"):
            yield t("This belongs in an existing study. Open that study first.")

    def action_choose(self, choice: _Choice) -> None:
        self.dismiss(choice)


class ColumnMapping(Dialog[Columns]):
    BINDINGS = keys(
        "columns",
        footer("enter", "done", "Done", first=True),
        footer("a", "assign('text')", "Argument"),
        footer("c", "assign('cluster')", "Cluster id"),
        footer("l", "assign('label')", "Label"),
        footer("d", "assign('description')", "Description"),
        footer("p", "assign('parent')", "Level above"),
        footer("s", "separator", "Several in a cell"),
    )

    def __init__(self, needed: ColumnsNeededError) -> None:
        text = t(
            "Say what each column holds. Several columns of labels become several arms, unless"
            " {press[columns.assign_parent]} marks one as a level above. Press"
            " {press[columns.separator]} if a cell can name several clusters."
        )
        self._list = Rows()
        text = f"{needed.message}\n{text}".strip()
        super().__init__(t("Columns"), text, self._list, classes="large")
        guess = needed.guess
        self._separator = guess.separator
        self._examples = list(needed.examples.items())
        self._roles = dict.fromkeys(guess.labels, "label") | dict.fromkeys(guess.parents, "parent")
        self._roles[guess.description] = "description"
        self._roles |= {guess.cluster: "cluster", guess.text: "text"}
        self._list.show(len(self._examples), self._draw, header=self._header)

    def _header(self, width: int) -> Text:
        return Text(pad(t("Holds"), 14) + pad(t("Column"), 24) + t("First value"))

    def _draw(self, index: int, width: int) -> Text:
        name, example = self._examples[index]
        role, palette = self._roles.get(name), self.palette
        holds = pad(t(_ROLES[role]) if role else "-", 14)
        example = clip(example, width - 38)
        return Text.assemble((holds, palette.fine), pad(name, 23), " ", (example, palette.muted))

    def action_assign(self, role: str) -> None:
        name = self._examples[self._list.index][0]
        had = self._roles.pop(name, None)
        if role not in ("label", "parent"):
            self._roles = {other: held for other, held in self._roles.items() if held != role}
        if had != role:
            self._roles[name] = role
        self._list.redraw()

    def action_separator(self) -> None:
        options = [(t("Guess"), ""), (t("No, a cell is one cluster"), WHOLE_CELLS)]
        options += [(t("Yes, with {mark} between them", mark=mark), mark) for mark in ";|,、/"]
        dialog = Choose(t("Can a cell name several clusters?"), options, current=self._separator)
        self.app.ask(dialog, partial(setattr, self, "_separator"))

    def action_done(self) -> None:
        def named(role: str) -> tuple[str, ...]:
            return tuple(name for name, _ in self._examples if self._roles.get(name) == role)

        if not named("text") or not (named("cluster") or named("label")):
            raise UserError(t("Mark the column of arguments, and one of cluster ids or labels."))
        text, cluster, description = ("".join(named(r)) for r in ("text", "cluster", "description"))
        labels, parents = named("label"), named("parent")
        self.dismiss(Columns(text, cluster, labels, description, parents, self._separator))
