"""The help page, made from the active key bindings."""

from itertools import zip_longest
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.text import Text

from labeltui.text.catalogue import t
from labeltui.text.wrap import pad
from labeltui.tui.keymap import Hint, hints, in_force
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import Reader, paragraph
from labeltui.views.glossary import glossary

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp


def help_page(app: "LabelApp") -> Reader[None]:
    screen, palette = app.screen, app.palette
    active = in_force(screen)
    sections = {
        t("Keys here"): hints(a.binding for a in active if a.node is not app),
        t("Keys everywhere"): hints(a.binding for a in active if a.node is app),
    }
    # The focused widget's help comes before its screen's.
    nodes = screen.focused.ancestors_with_self if screen.focused else [screen]
    texts = [t(text) for node in nodes if (text := getattr(node, "HELP", None))]
    has_labels = app.has_study and app.study.lineups()
    words = glossary(with_arms=not has_labels or len(app.study.arms()) > 1)

    def draw(width: int) -> list[Text]:
        lines = []
        for text in texts:
            lines += [*paragraph(text, width), Text()]
        for title, group in sections.items():
            lines += [Text(title, palette.heading), *_key_table(group, width, palette), Text()]
        lines.append(Text(t("Words"), palette.heading))
        indent = max(cell_len(word) for word, _ in words) + 2
        for word, meaning in words:
            lines += paragraph(meaning, width, lead=Text(pad(word, indent), palette.accent))
        return lines

    return Reader(t("Help"), draw)


def _key_table(group: list[Hint], width: int, palette: Palette) -> list[Text]:
    """List the keys in two columns if both fit, or else in one."""
    half = -(-len(group) // 2)
    left, right = _column(group[:half], palette), _column(group[half:], palette)
    if not right or left[0].cell_len + 3 + right[0].cell_len > width:
        return _column(group, palette)
    return [Text.assemble(a, "   ", b) for a, b in zip_longest(left, right, fillvalue=Text())]


def _column(group: list[Hint], palette: Palette) -> list[Text]:
    rows = [(hint.keys(every=True), hint.name) for hint in group]
    keys_width = max((cell_len(keys) for keys, _ in rows), default=0)
    name_width = max((cell_len(name) for _, name in rows), default=0)
    return [
        Text.assemble((pad(keys, keys_width + 1), palette.accent), pad(name, name_width))
        for keys, name in rows
    ]
