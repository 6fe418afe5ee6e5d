"""The Load screen: studies and samples on the left, files to import on the right."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from rich.text import Text
from textual import events, on
from textual.containers import Horizontal
from textual.widget import Widget

from labeltui import views
from labeltui.model.databases import is_database
from labeltui.model.paths import typed_path
from labeltui.model.progress import Progress
from labeltui.study import housekeeping, loading
from labeltui.study.core import open_for_work, reviewer_name
from labeltui.text.catalogue import later, t
from labeltui.text.wrap import clip
from labeltui.tui.jobs import BackgroundJob, Command
from labeltui.tui.keymap import footer, keys
from labeltui.tui.screen import MainScreen
from labeltui.tui.screens.load.browser import Browser
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Ask, Lines, Notice, Rows, paragraph, titled

_Opening = tuple[Path, list[str]]
"""A study, and what to tell the user about it."""

_SAMPLES = {"en": later("English sample"), "ja": later("Japanese sample")}


class LoadScreen(MainScreen):
    HELP = later(
        "Open a study or a sample on the left. On the right, tick the folders or files "
        "that a clustering pipeline wrote and press {press[files.choose]}: you see what"
        " was recognised before anything is saved. Several outputs of one clustering "
        "become arms that you review side by side."
    )
    BINDINGS = keys(
        "load",
        footer("tab", "app.focus_next", "Studies or files"),
        footer("p", "type_path", "Type a path"),
        footer("r", "rename", "Rename"),
        footer("D,delete", "delete", "Delete"),
    )

    def body(self) -> Iterable[Widget]:
        self._listings: list[housekeeping.StudyListing] = []
        self._studies = titled(Rows(id="studies", classes="pane"), t("Studies"))
        self._browser = Browser(Path.cwd())
        welcome = t(
            "Open a study or a sample with {press[list.select]}. To load cluster outputs, "
            "press {press[load.app_focus_next]}, tick their folders or files with "
            "{press[files.tick]}, and press {press[files.choose]}."
        )
        yield Lines(lambda width: paragraph(welcome, width), id="welcome")
        yield Horizontal(self._studies, self._browser)

    @on(events.ScreenResume)
    def _list_studies(self) -> None:
        self._listings = housekeeping.list_studies()
        self._studies.show(len(self._listings) + len(_SAMPLES), self._draw_study, keep_place=True)

    def _draw_study(self, index: int, width: int) -> list[Text]:
        palette = self.palette
        if index < len(self._listings):
            listing = self._listings[index]
            name, date = listing.path.stem, f" {listing.changed:%Y-%m-%d}"
            date = " " + t("open now") if self._is_open(listing) else date
            about = views.studies.contents_words(listing.path)
        else:
            name, date = t(list(_SAMPLES.values())[index - len(self._listings)]), ""
            about = t("Model-written, with an answer key")
        name = clip(name, width - Text(date).cell_len)
        title = Text.assemble((name, palette.strong), (date, palette.muted))
        return [title, *paragraph(about, width, palette.muted, lead="  ", most=2)]

    @property
    def _listing(self) -> housekeeping.StudyListing | None:
        on_a_study = self._studies.has_focus and self._studies.index < len(self._listings)
        return self._listings[self._studies.index] if on_a_study else None

    def _is_open(self, listing: housekeeping.StudyListing) -> bool:
        return self.app.has_study and self.study.path.resolve() == listing.path

    def check_action(self, action: str, _: object) -> bool:
        return action not in ("rename", "delete") or self._listing is not None

    def on_rows_highlighted(self) -> None:
        self.refresh_bindings()

    def on_rows_selected(self, event: Rows.Selected) -> None:
        with self.app.showing_errors():
            if event.index < len(self._listings):
                self._open((self._listings[event.index].path, []))
            else:
                code = list(_SAMPLES)[event.index - len(self._listings)]
                self.load(partial(self._open_sample, code))

    def _open_sample(self, code: str, progress: Progress) -> _Opening:
        path = loading.open_sample(code, reviewer_name(self.app.settings), progress)
        return path, []

    def on_browser_chosen(self, event: Browser.Chosen) -> None:
        with self.app.showing_errors():
            self._open_or_preview([str(path) for path in event.paths])

    def action_type_path(self) -> None:
        def take(typed: str) -> None:
            # Terminals put quotes around a path that is dropped on them.
            if typed := typed.strip("'\""):
                place = typed if "://" in typed else self._browser.folder / typed_path(typed)
                self._open_or_preview([str(place)])

        text = t("A file, a folder, or the address of a report on a kouchou-ai server.")
        self.app.ask(Ask(t("Type a path"), text), take)

    def _open_or_preview(self, sources: Sequence[str]) -> None:
        from labeltui.tui.screens.load.preview import preview

        path = Path(sources[0])
        is_study = len(sources) == 1 and is_database(path)
        if is_study and not self.app.has_study:
            self._open((path, []))
        elif is_study and path.samefile(self.study.path):
            self.app.push_screen(Notice(path.name, t("This is the study that is open now.")))
        else:
            preview(self.app, sources, self.load)

    def load(self, work: Callable[[Progress], _Opening]) -> None:
        self.app.require_idle()
        job = BackgroundJob(t("Loading"), awaited=Awaited.DIALOG)
        self.app.jobs.start_plain(job, lambda: work(job.report), self._open)

    def _open(self, loaded: _Opening) -> None:
        path, messages = loaded
        self.app.require_idle()
        study = open_for_work(path)
        housekeeping.note_opened(path)
        self.app.notes = messages
        self.app.start_over(study, at_first_screen=True)
        if messages and not study.lineups():
            self.app.notify("\n".join(messages))

    def _when_closed(self, listing: housekeeping.StudyListing, change: Command) -> None:
        def change_and_list() -> None:
            change()
            if isinstance(screen := self.app.screen, LoadScreen):
                screen._list_studies()

        if self._is_open(listing):
            self.app.require_idle()
            self.app.start_over(None, then=change_and_list)
        else:
            change_and_list()

    def action_rename(self) -> None:
        if listing := self._listing:
            rename = partial(housekeeping.rename_study, listing.path)
            dialog = Ask(t("Rename"), value=listing.path.stem)
            self.app.ask(dialog, lambda name: self._when_closed(listing, partial(rename, name)))

    def action_delete(self) -> None:
        if listing := self._listing:
            delete = partial(housekeeping.delete_study, listing.path)
            warning = views.studies.deletion_warning(listing.path)
            self.app.confirm(t("Delete"), warning, partial(self._when_closed, listing, delete))
