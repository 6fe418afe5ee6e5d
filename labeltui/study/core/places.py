"""Where studies are kept."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from labeltui.model.databases import is_database
from labeltui.model.errors import UserError
from labeltui.model.ids import digest
from labeltui.model.paths import typed_path
from labeltui.settings import data_folder
from labeltui.study.core.study import Study
from labeltui.text.catalogue import t

SUFFIX = ".labeltui"


def studies_folder() -> Path:
    return data_folder() / "studies"


def study_path(name_or_path: str) -> Path:
    """A bare name is a study in the data folder. Anything that looks like a file is one."""
    path = typed_path(name_or_path)
    kept = studies_folder() / f"{name_or_path}{SUFFIX}"
    if not name_or_path.strip():
        raise UserError(t("A study needs a name."))
    if "/" in name_or_path or os.sep in name_or_path or is_database(path):
        return path
    # A dot before a digit belongs to a name such as "gpt-4.1", not to a file's suffix.
    has_suffix = re.search(r"\.[A-Za-z]\w*$", name_or_path)
    return path if has_suffix and not os.path.exists(kept) else kept  # noqa: PTH110 (never raises)


@contextmanager
def creating(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        facts = {"path": path, "cause": error.strerror}
        raise UserError(t("Cannot create {path}: {cause}.", **facts)) from error


def open_study(name_or_path: str | Path, *, create: bool = False) -> Study:
    path = name_or_path if isinstance(name_or_path, Path) else study_path(name_or_path)
    if path.is_dir():
        raise UserError(
            t("{path} is a folder, not a study.", path=path),
            t("Name the study first and the cluster outputs after it."),
        )
    if create:
        with creating(path):
            path.parent.mkdir(parents=True, exist_ok=True)
    return Study(path, create=create)


def open_for_work(path: Path) -> Study:
    """Open a study, refusing one that is read-only or has no labels."""
    study = open_study(path)
    try:
        study.store.database.require_writable()
        _ = study.lineup
    except UserError:
        study.close()
        raise
    return study


def study_path_for(sources: Sequence[str]) -> Path:
    """The study for outputs opened without one. The same paths give the same study."""
    places = sorted({s if "://" in s else str(typed_path(s).resolve()) for s in sources})
    parents = {Path(place).parent for place in places}
    named_after = parents.pop() if len(places) > 1 and len(parents) == 1 else Path(places[0])
    if named_after.is_file():
        from labeltui.formats.places import arm_name

        named_after = Path(arm_name(named_after))
    name = re.sub(r"[^\w-]+", "-", named_after.name).strip("-")[:40] or "study"
    return studies_folder() / f"{name}-{digest(*places)[:6]}{SUFFIX}"


def kept_studies() -> list[Path]:
    return sorted(studies_folder().glob(f"*{SUFFIX}"))
