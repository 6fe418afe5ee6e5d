"""Wrapped text with the characters marked that tell it from another."""

from collections.abc import Collection

from rich.style import Style
from rich.text import Text

from labeltui.text.wrap import wrap

_LEAD_IN = 12


def marked_lines(
    text: str, places: Collection[int], width: int, most: int | None, style: Style, mark: Style
) -> list[Text]:
    """Wrap into at most `most` lines, with the characters at `places` in the style `mark`."""
    lines = wrap(text, width, most) if text and most != 0 else []
    if not places:
        return [Text.assemble((line, style)) for line in lines]
    start = 0
    if lines and most and min(places) + _LEAD_IN > sum(map(len, lines)) < len(text) - most:
        # Folded from its start, it would look the same as the other.
        start = max(min(places) - _LEAD_IN, 0)
        lines = wrap("…" + text[start:], width, most) if start else lines
    # Wrapping drops only white space, so the other characters keep their order.
    flags = [False] * bool(start)
    flags += [at in places for at in range(start, len(text)) if not text[at].isspace()]
    left, drawn = iter(flags), []
    for line in lines:
        drawn.append(Text.assemble((line, style)))
        runs: list[list[int]] = []
        goes_on = False
        for at, character in enumerate(line):
            if not character.isspace():
                is_marked = next(left, False)
                if is_marked and goes_on:
                    runs[-1][1] = at + 1
                elif is_marked:
                    runs.append([at, at + 1])
                goes_on = is_marked
        for first, end in runs:
            drawn[-1].stylize(mark, first, end)
    return drawn
