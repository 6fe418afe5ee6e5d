"""What all the main screens share, and the screen for a window that is too small."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import ClassVar, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.geometry import Size
from textual.screen import ModalScreen, Screen
from textual.widget import Widget

from labeltui.model.rater import Rater
from labeltui.store.store import Revision
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.tui import blindness
from labeltui.tui.jobs import Command, do_nothing
from labeltui.tui.keymap import key, keys
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import InApp, Lines, paragraph
from labeltui.tui.widgets.bars import KeyBar, TopBar

T = TypeVar("T")
_SMALLEST = Size(72, 20)


def fits(size: Size) -> bool:
    return size.width >= _SMALLEST.width and size.height >= _SMALLEST.height


class MainScreen(Screen[None], InApp):
    """A `body` between the two bars. A UserError from one of its actions is shown in a dialog."""

    CSS_PATH = "screen.tcss"  # Beside the subclass's module.
    HELP: ClassVar[str] = ""
    """What the screen is for, shown on the help page. Get it from `later`."""

    @cached_property
    def top_bar(self) -> TopBar:
        return TopBar()

    def compose(self) -> ComposeResult:
        yield self.top_bar
        yield from self.body()
        yield KeyBar()

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def _compositor_refresh(self) -> None:
        # While it starts, Textual would render a frame, throw it away, and then show half of one.
        if not self.app._batch_count:
            super()._compositor_refresh()

    def tick(self) -> None:
        """Called a few times a second while the screen is on top."""
        if self.app.has_study:
            self.app.follow_study()

    def leave(self) -> None:
        """Called before the user goes to another main screen, or quits."""


class StudyScreen(MainScreen):
    """A screen about the open study. It is rebuilt for another study or reviewer."""

    _seen_revision: Revision | None = None

    def study_changed(self) -> None:
        """Called on first showing, and then after any commit, by this app or another process.

        Any arm, the tree or the rubric may have changed. A hidden screen is told when it returns.
        Between two calls they stay as they are: see `Study.hold`.
        """

    def changed_elsewhere(self) -> None:
        """Called after `study_changed` when a background job or another process made the change."""

    def on_screen_resume(self) -> None:
        self.app.tick()

    def tick(self) -> None:
        before, self._seen_revision = self._seen_revision, self.app.follow_study()
        if self._seen_revision != before:
            self.study_changed()
        if before and self._seen_revision.elsewhere != before.elsewhere:
            self.changed_elsewhere()

    def compute(
        self,
        work: Callable[[Study], T],
        done: Callable[[T], object],
        group: str = "",
        awaited: Awaited | None = None,
    ) -> None:
        """Compute figures off the event loop. `work` must use only the Study that it is given."""
        self.app.jobs.compute(f"{type(self).__name__}.{group}", work, done, awaited)

    def reveal(
        self,
        subjects: Sequence[str],
        raters: Sequence[Rater],
        show: Command,
        otherwise: Command = do_nothing,
        *,
        arm_names: bool = False,
    ) -> None:
        """Record that the reviewer sees these raters' verdicts, then call `show`.

        If a test would lose by it, ask first. After a no, only `otherwise` is called.
        """
        blindness.reveal(self.app, subjects, raters, show, otherwise, arm_names=arm_names)


class TooSmall(ModalScreen[None]):
    BINDINGS = keys("small", key("q", "app.quit", "Quit"))

    def compose(self) -> ComposeResult:
        note = t(
            "Please make this window at least {width} columns by {height} lines."
            " Your work is saved.",
            width=_SMALLEST.width,
            height=_SMALLEST.height,
        )
        yield Lines(lambda width: paragraph(note, width))

    @on(events.Resize)
    @on(events.ScreenResume)
    def _close_if_it_fits(self) -> None:
        if fits(self.app.size) and self.app.screen is self:
            self.dismiss()
