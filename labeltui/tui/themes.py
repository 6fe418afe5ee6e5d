"""Themes (YAML files of colours, bundled or in the user's folder), and ASCII output."""

from dataclasses import dataclass, fields
from pathlib import Path

import yaml
from rich.segment import Segment
from rich.style import Style
from textual.color import Color, ColorParseError
from textual.filter import LineFilter
from textual.theme import Theme

from labeltui.model.errors import UserError
from labeltui.settings import bundled_folder, config_folder
from labeltui.text.catalogue import listed, t
from labeltui.text.glyphs import to_ascii

DEFAULT_THEME = "dark"


@dataclass(frozen=True)
class Colours:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    dark: bool
    background: str
    surface: str
    selection: str
    foreground: str
    muted: str
    border: str
    accent: str
    fine: str
    failing: str
    unsure: str

    def __post_init__(self) -> None:
        for field in fields(self)[1:]:
            value = getattr(self, field.name)
            try:
                Color.parse(value)
            except ColorParseError:
                problem = t("{key}: {value} is not a colour", key=field.name, value=value)
                raise ValueError(problem) from None

    def theme(self, name: str, *, no_colour: bool) -> Theme:
        return Theme(
            name=name,
            dark=self.dark,
            primary=self.accent,
            secondary=self.selection,
            accent=self.accent,
            success=self.fine,
            error=self.failing,
            warning=self.unsure,
            foreground=self.foreground,
            background=self.background,
            surface=self.surface,
            panel=self.surface,
            variables={
                "text-muted": self.muted,
                "border-blurred": self.border,
                "input-cursor-text-style": "reverse" if no_colour else "none",
            },
        )


class Palette:
    """The current theme as styles, for widgets that draw their own lines."""

    def __init__(self, colours: Colours, *, no_colour: bool) -> None:
        def ink(colour: str, *, bold: bool | None = None) -> Style:
            return Style(color=Color.parse(colour).rich_color, bold=bold)

        self.muted = ink(colours.muted)
        self.border = ink(colours.border)
        self.accent = ink(colours.accent)
        self.heading = ink(colours.accent, bold=True)
        self.strong = Style(bold=True)
        self.fine = ink(colours.fine)
        self.failing = ink(colours.failing, bold=True)
        self.unsure = ink(colours.unsure)
        self.match = ink(colours.unsure, bold=True) + Style(underline=True)
        selection = Style(bgcolor=Color.parse(colours.selection).rich_color)
        self.cursor = Style(reverse=True) if no_colour else selection
        self.stripe = Style(bgcolor=Color.parse(colours.surface).rich_color)
        self.resting_cursor = self.stripe + self.strong
        """The cursor of a list that does not have the focus."""


def theme_files() -> dict[str, Path]:
    """Theme files by name. A user's file replaces the bundled one of the same name."""
    folders = (bundled_folder("themes"), config_folder() / "themes")
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.y*ml"))}


def load_colours(name: str) -> Colours:
    """Read only this theme's file, so that a broken theme never affects another."""
    path = theme_files().get(name)
    if path is None:
        raise UserError(
            t("There is no theme called {name}.", name=name),
            t("The themes are: {names}.", names=listed(theme_files())),
        )
    if path.parent == bundled_folder("themes"):
        return bundled_colours(path.stem)
    from labeltui.formats.decoding import read_yaml, validated  # Imports pydantic, which is slow.

    given = read_yaml(path)
    if isinstance(given, dict):
        base = bundled_colours("light" if given.get("dark") is False else DEFAULT_THEME)
        given = vars(base) | given
    return validated(Colours, given, path)


def bundled_colours(name: str) -> Colours:
    data = (bundled_folder("themes") / f"{name}.yaml").read_bytes()
    return Colours(**yaml.load(data, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


class AsciiFilter(LineFilter):
    """Replace symbols with ASCII in every output line, so that no widget has to."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style, control) for text, style, control in segments]
