"""Aligned plain-text tables, for the command line and the app alike."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len

from labeltui.text.safe import one_line
from labeltui.text.wrap import pad

_GAP = "  "
_NARROWEST = 6


def table_lines(
    rows: Sequence[Sequence[str]], *, right: Collection[int] = (), width: int | None = None
) -> list[str]:
    """One line a row. Columns in `right` are right-aligned; the widest shrink to fit `width`."""
    widths = [max(cell_len(one_line(cell)) for cell in cells) for cells in zip(*rows, strict=True)]
    if width is not None and widths:
        widths = [min(size, width) for size in widths]
        while sum(widths) + len(_GAP) * (len(widths) - 1) > width and max(widths) > _NARROWEST:
            widths[widths.index(max(widths))] -= 1
    return [
        _GAP.join(pad(cell, widths[i], right=i in right) for i, cell in enumerate(row)).rstrip()
        for row in rows
    ]
