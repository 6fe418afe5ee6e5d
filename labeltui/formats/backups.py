"""Copies of what `apply` replaces.

They go to the data folder: kouchou-ai's server deletes files that it does not know from an output
folder, and that folder may be published.
"""

import re
import time
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from labeltui.formats.files import unwritable, write_together
from labeltui.settings import data_folder


def back_up(report: str, files: Mapping[str, bytes]) -> Path:
    """Returns a new folder that holds these files under their own names."""
    name = re.sub(r"[^\w-]+", "-", report).strip("-")[:40] or "report"
    first = data_folder() / "backups" / f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    folders = (first.with_name(f"{first.name}-{n}") if n > 1 else first for n in count(1))
    try:
        folder = next(folder for folder in folders if not folder.exists())
        # For this user alone, since a report may hold an API key.
        folder.mkdir(0o700, parents=True)
    except OSError as error:
        raise unwritable(first, error) from error
    write_together({folder / name: data for name, data in files.items()})
    return folder
