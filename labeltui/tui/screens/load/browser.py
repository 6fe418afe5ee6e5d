"""A file browser in which several files and folders can be ticked.

Textual's DirectoryTree has no ticks, and sends control codes in file names to the terminal.
"""

import os
from dataclasses import dataclass
from pathlib import Path

from rich.text import Text
from textual import events, on
from textual.message import Message

from labeltui.text.catalogue import t
from labeltui.text.wrap import clip
from labeltui.tui.keymap import footer, keys
from labeltui.tui.widgets import Rows, titled


class Browser(Rows):
    BINDINGS = keys(
        "files",
        footer("space", "tick", "Tick"),
        footer("i", "choose", "Import"),
        footer("right,l", "descend", "Into the folder"),
        footer("left,h,backspace", "ascend", "Up a folder"),
    )

    @dataclass
    class Chosen(Message):
        paths: list[Path]

    def __init__(self, folder: Path) -> None:
        super().__init__(classes="pane")
        self.folder = folder
        self._entries: list[tuple[Path, bool]] = []
        self._ticked: list[Path] = []

    def on_mount(self) -> None:
        self.visit(self.folder)

    def visit(self, folder: Path) -> None:
        empty = t("This folder is empty. Press {press[files.ascend]} to go up.")
        try:
            with os.scandir(folder) as found:
                entries = [(Path(e.path), e.is_dir()) for e in found if not e.name.startswith(".")]
        except OSError as error:
            entries = []
            empty = t("Cannot read {path}: {cause}.", path=folder, cause=error.strerror)
        came_from, self.folder = self.folder, folder
        self._entries = sorted(entries, key=lambda entry: (not entry[1], entry[0].name.casefold()))
        self.show(len(self._entries), self._draw_entry, empty=empty)
        if (came_from, True) in self._entries:
            self.move_to(self._entries.index((came_from, True)))
        self._retitle()

    @on(events.Resize)
    def _retitle(self) -> None:
        ticked = " · " + t("{n} ticked", n=len(self._ticked)) if self._ticked else ""
        room = max(self.size.width - Text(ticked).cell_len - 4, 8)
        # Cut the start of a long path, because its end is more useful.
        titled(self, clip(str(self.folder)[::-1], room)[::-1] + ticked)

    def _draw_entry(self, index: int, width: int) -> Text:
        path, is_folder = self._entries[index]
        box = ("[✓] ", self.palette.fine) if path in self._ticked else ("[ ] ", self.palette.muted)
        name = clip(path.name + "/" * is_folder, width - 4)
        return Text.assemble(box, (name, self.palette.accent if is_folder else ""))

    def action_select(self) -> None:
        if self._entries and self._entries[self.index][1]:
            self.action_descend()
        else:
            self.action_choose()

    def action_descend(self) -> None:
        if self._entries and self._entries[self.index][1]:
            self.visit(self._entries[self.index][0])

    def action_ascend(self) -> None:
        self.visit(self.folder.parent)

    def action_tick(self) -> None:
        if self._entries:
            path = self._entries[self.index][0]
            if path in self._ticked:
                self._ticked.remove(path)
            else:
                self._ticked.append(path)
            self.redraw()
            self._retitle()
            self.move_to(self.index + 1)

    def action_choose(self) -> None:
        """Choose the ticked entries, or else the one under the cursor."""
        paths = list(self._ticked) or [path for path, _ in self._entries[self.index :][:1]]
        if paths:
            self.post_message(self.Chosen(paths))
