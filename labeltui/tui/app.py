"""The app: its screens, the open study, and the one place where errors are shown."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

from rich.cells import cell_len
from textual import events
from textual.app import App
from textual.filter import LineFilter, NoColor
from textual.screen import Screen
from textual.worker import WorkerFailed

from labeltui.model.errors import UserError
from labeltui.model.paths import as_user_error
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm, Origin
from labeltui.settings import Settings, saved_judge_files
from labeltui.store.store import Revision
from labeltui.study import comparing, core
from labeltui.study.core import Study, reviewer_name, sign_in
from labeltui.text.catalogue import set_key_names, t
from labeltui.text.safe import printable
from labeltui.tui import keymap, themes
from labeltui.tui.jobs import BackgroundJob, Command, Jobs, Upkeep, do_nothing, still_running
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screen import MainScreen, TooSmall, fits
from labeltui.tui.typeahead import Awaited, Typeahead
from labeltui.tui.widgets import Choose, Confirm, Notice
from labeltui.tui.widgets.bars import SCREENS

T = TypeVar("T")

_TICK_SECONDS = 0.3
_READING_SPEED = 12  # Characters a second.
_BLANK = "blank"


def _make_screen(mode: str) -> Screen[Any]:
    """Import a screen's module only on the first visit, which keeps the first frame quick."""
    module = import_module(f"labeltui.tui.screens.{mode}.screen")
    screen: Screen[Any] = getattr(module, f"{mode.title()}Screen")()
    return screen


def first_screen(study: Study | None) -> str:
    return "home" if study and study.lineups() else "load"


class LabelApp(App[None]):
    TITLE = "labeltui"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = keys(
        "app",
        key("H,f8", "go('home')", SCREENS["home"]),
        key("O,f1", "go('load')", SCREENS["load"]),
        key("R,f2", "go('review')", SCREENS["review"]),
        key("C,f7", "go('spot')", SCREENS["spot"]),
        key("B,f3", "go('ab')", SCREENS["ab"]),
        key("L,f4", "go('labels')", SCREENS["labels"]),
        key("J,f5", "go('judge')", SCREENS["judge"]),
        key("S,f6", "go('stats')", SCREENS["stats"]),
        key("X", "cancel_jobs", "Cancel what is running"),
        footer("M", "menu", "Menu"),
        key("colon,ctrl+p", "command_palette", "All commands"),
        key("q,ctrl+q", "quit", "Quit"),
        footer("question_mark", "help", "Help"),
    )

    def __init__(
        self,
        study: Study | None = None,
        *,
        settings: Settings | None = None,
        screen: str | None = None,
        greeting: Sequence[str] = (),
        offers_rubric: bool = False,
    ) -> None:
        self.DEFAULT_MODE = mode = screen or first_screen(study)  # type: ignore[misc]
        # Textual parses all styles again if a stylesheet or a theme is added later.
        super().__init__(css_path=["app.tcss", f"screens/{mode}/screen.tcss"])
        self.settings = settings or Settings()
        self.jobs = Jobs(self)
        self.typeahead = Typeahead(self, self._deliver)
        self.crash: BaseException | None = None
        self._upkeep = Upkeep(self.jobs)
        self._has_started = self._is_ending = False
        self._unanswered: dict[Screen[Any], str] = {}
        self._followed: tuple[Study, int, object] | None = None
        self._study = study
        self._reviewer = sign_in(study, reviewer_name(self.settings)) if study else None
        self.notes = list(greeting)
        """What there is to say about the opening of this study. Home shows it."""
        self.is_touring = False
        self._problems: list[str] = []
        self._offers_rubric = offers_rubric
        self.set_keymap(self.settings.keys)
        set_key_names(lambda action: keymap.key_name(keymap.first_key(self.settings.keys, action)))
        self.animation_level = "none"
        self._start_in_theme(self.settings.theme)
        self.add_mode(_BLANK, Screen)
        for mode in SCREENS:
            self.add_mode(mode, partial(_make_screen, mode))

    def on_mount(self) -> None:
        self._has_started = True
        self.set_interval(_TICK_SECONDS, self.tick)
        if self._problems:
            self.notify("\n".join(self._problems))

    def on_ready(self) -> None:
        # Objects made at start-up live for ever. Freezing them keeps garbage collection short.
        if not gc.isenabled():
            gc.freeze()
            gc.enable()
        if self.settings.keys:
            check = partial(keymap.require_known_actions, self.settings.keys)
            self.jobs.start_plain(BackgroundJob(""), check, do_nothing)
        self._offer_rubric()

    def _offer_rubric(self) -> None:
        if self._offers_rubric and self._study and core.may_offer_rubric(self._study):
            from labeltui.tui.rubric_offer import offer_rubric

            self.run_command(partial(offer_rubric, self))

    def on_unmount(self) -> None:
        self.jobs.stop()
        self._close_study()

    def _close_study(self) -> None:
        if self._study:
            if not self.crash and saved_judge_files():
                comparing.update_records(self._study)
            self._study.close()

    @property
    def has_study(self) -> bool:
        return self._study is not None

    @property
    def study(self) -> Study:
        if self._study is None:
            raise UserError(t("No study is open."), t("Open one, or a sample, on the Load screen."))
        return self._study

    @property
    def reviewer(self) -> Rater:
        self._reviewer = self._reviewer or sign_in(self.study, reviewer_name(self.settings))
        return self._reviewer

    def reviewer_and_study(self, room: int) -> str:
        if not self._study:
            return "labeltui"
        both = f"{self.reviewer.name} · {self._study.name}"
        return both if cell_len(both) <= room else self._study.name

    def require_idle(self) -> None:
        if self.jobs.running:
            raise still_running()

    def start_over(
        self, study: Study | None, *, at_first_screen: bool = False, then: Command = do_nothing
    ) -> None:
        """Rebuild every screen, for another study, reviewer or language."""
        self._leave_screen()
        mode = first_screen(study) if at_first_screen else self.current_mode
        self.call_next(self._start_over, study, mode, then)

    async def _start_over(self, study: Study | None, mode: str, then: Command) -> None:
        await self.switch_mode(_BLANK)
        await self.jobs.forget()
        self._unanswered.clear()
        for name in SCREENS:
            await self.remove_mode(name)
            self.add_mode(name, partial(_make_screen, name))
        if self._study is not study:
            self._close_study()
        self._study, self._reviewer = study, None
        await self.switch_mode(mode)
        self.run_command(then)
        self._offer_rubric()

    def action_go(self, mode: str) -> None:
        if mode != "load":
            _ = self.study.lineup
        if mode != self.current_mode:
            self._leave_screen()
            self.switch_mode(mode)
        if mode in ("review", "spot", "labels", "ab") and not self.is_touring:
            self.study.store.meta.set("screen", mode)

    def go_then(self, mode: str, act: Callable[[Any], object]) -> None:
        """Go to a screen, and pass it to `act` once it shows."""

        def arrived() -> None:
            self.run_command(partial(act, screen))
            self.typeahead.release(hold)

        self.action_go(mode)
        screen, hold = self.get_screen_stack(mode)[0], self.typeahead.hold(Awaited.SCREEN)
        screen.call_after_refresh(arrived)

    def open_label(self, subject: str, arm: Arm) -> None:
        """Go to one label on the Labels screen."""
        self.go_then("labels", lambda screen: screen.go_to(subject, arm.id))

    @property
    def _main_screen(self) -> MainScreen | None:
        """The screen under any dialogs. Textual stacks it a moment before it is composed."""
        screen = next(iter(self.screen_stack), None)
        return screen if isinstance(screen, MainScreen) and screen.is_mounted else None

    def _leave_screen(self) -> None:
        self.typeahead.screen_left()
        if screen := self._main_screen:
            self.run_command(screen.leave)

    def tick(self) -> None:
        # The terminal can close without a signal, as under nohup.
        if self._is_ending or not (self.is_headless or os.isatty(0)):
            self._end()
        elif screen := self._main_screen:
            with self.showing_errors():
                # A dialog's answer is about what was on screen, so do not refresh before it.
                if screen is self.screen and self.current_mode not in self._unanswered.values():
                    screen.tick()
                if self._study:
                    self._upkeep.tick(self._study)
            screen.top_bar.redraw()

    def follow_study(self) -> Revision:
        """Load the latest commits. Notify if someone else changed the arms, tree or rubric."""
        study, before = self.study, self._followed
        revision = study.hold()
        arms = study.lineups()[0].arms if study.lineups() else ()
        shape = study.rubric.version, [arm.id for arm in arms if arm.origin is Origin.IMPORTED]
        self._followed = study, revision.elsewhere, shape
        if before and before[0] is study and before[1] != revision.elsewhere and before[2] != shape:
            self.notify(t("The study's arms, tree or rubric have just changed."))
        return revision

    def end_soon(self) -> None:
        """Quit without asking. Safe to call from a signal handler or another thread."""
        self._is_ending = True

    def _end(self) -> None:
        self._leave_screen()
        self.exit()

    def _start_in_theme(self, name: str) -> None:
        try:
            colours = themes.load_colours(name)
        except UserError as error:
            self._problems.append(str(error))
            name, colours = themes.DEFAULT_THEME, themes.bundled_colours(themes.DEFAULT_THEME)
        self._register_colours(name, colours)
        self.set_reactive(App.theme, name)
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        # Textual also calls this as it starts, and would then parse every style twice more.
        if self._has_started:
            super().refresh_css(animate)

    def use_theme(self, name: str) -> None:
        self._register_colours(name, themes.load_colours(name))
        self.theme = name

    def _register_colours(self, name: str, colours: themes.Colours) -> None:
        self.palette = themes.Palette(colours, no_colour=self.no_color)
        self.register_theme(colours.theme(name, no_colour=self.no_color))

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Textual's own would paint NO_COLOR in greys, and convert ANSI colours, which go unused.
        filters = [NoColor()] if self.no_color else []
        return [*filters, themes.AsciiFilter()] if self.settings.ascii else filters

    def action_cancel_jobs(self) -> None:
        self.jobs.cancel()

    def action_menu(self) -> None:
        from labeltui.tui.menu.items import menu_items

        self.offer(t("Menu"), menu_items(self))

    def run_command(self, command: Command) -> None:
        with self.showing_errors():
            command()

    def action_command_palette(self) -> None:
        from labeltui.tui.commands import Commands

        self.ask(Commands(self), self.run_command)

    def action_help(self) -> None:
        from labeltui.tui.help import help_page

        self.push_screen(help_page(self))

    async def action_quit(self) -> None:
        if self.jobs.running:
            text = t("Something is still running. What it has finished is saved.")
            self.confirm(t("Quit?"), text, self._end)
        else:
            self._end()

    def ask(
        self, dialog: Screen[T | None], then: Callable[[T], object], cancelled: Command = do_nothing
    ) -> None:
        """Show a dialog, and pass its answer to `then`."""

        def act(answer: T | None) -> None:
            if self._unanswered.pop(dialog, None):
                self.run_command(cancelled if answer is None else partial(then, answer))
            self.tick()

        def answered(answer: T | None) -> None:
            # Later, so that the dialog is gone before `then` opens another.
            self.call_later(act, answer)

        self._unanswered[dialog] = self.current_mode
        self.push_screen(dialog, answered)

    def confirm(self, title: str, text: str, then: Command) -> None:
        self.ask(Confirm(title, text), lambda _: then())

    def go_ahead(self, warning: str | None, then: Command) -> None:
        """Call `then`. If there is a warning, ask first."""
        if warning:
            self.confirm(t("Go ahead?"), warning, then)
        else:
            then()

    def offer(self, title: str, commands: Sequence[tuple[str, Command]]) -> None:
        """Show a menu, and run the chosen command."""
        self.ask(Choose(title, commands), self.run_command)

    def show_error(self, error: UserError) -> None:
        if not self.screen.has_class("error"):
            text = f"{error.message}\n{error.hint}".strip()
            self.push_screen(Notice(t("That did not work"), text, classes="error"))

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        try:
            yield
        except (UserError, OSError) as error:
            self.show_error(as_user_error(error))

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        # A key typed after the one that quits must not open a screen while they are removed.
        if not self.is_running:
            return True
        with self.showing_errors():
            return await super().run_action(*arguments, **options)
        return True

    def notify(self, message: str, *, timeout: float | None = None, **options: Any) -> None:
        """Show a message long enough to read. It may quote users' text, so it is never markup."""
        timeout = timeout or max(self.NOTIFICATION_TIMEOUT, len(message) / _READING_SPEED)
        options["markup"] = False
        super().notify(printable(message), timeout=timeout, **options)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            await self.typeahead.take(event)
        else:
            await super().on_event(event)

    async def _deliver(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            if self._notifications:
                self.clear_notifications()
            is_text = self.focused and self.focused.check_consume_key(event.key, event.character)
            event = event if is_text else keymap.as_typed(event)
        await super().on_event(event)

    def on_key(self, event: events.Key) -> None:
        # A key typed just after the one that quits arrives when the screens are gone.
        if not self.screen_stack:
            event.prevent_default()

    def on_resize(self, event: events.Resize) -> None:
        if not fits(event.size) and not isinstance(self.screen, TooSmall):
            self.push_screen(TooSmall())

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or (error.error if isinstance(error, WorkerFailed) else error)
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        """Textual's crash report prints local variables, keys included. The caller logs `crash`."""
