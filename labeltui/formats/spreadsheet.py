"""CSV files that Excel opens with Japanese intact and no formula run."""

import csv
import io
from collections.abc import Iterable, Sequence

_GUARDED = ("=", "+", "-", "@", "'", "\t", "\r")


def csv_for_excel(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Write CSV in which text is never a formula. None is an empty cell."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)
    return buffer.getvalue().encode("utf-8-sig", "replace")


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_GUARDED) else cell


def unguarded(cell: str) -> str:
    """Remove the apostrophe that `csv_for_excel` adds, but not a user's own."""
    return cell[1:] if cell.startswith("'") and cell.startswith(_GUARDED, 1) else cell
