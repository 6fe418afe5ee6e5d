"""Choosing the rubric of a study."""

from dataclasses import replace
from pathlib import Path

from labeltui import formats
from labeltui.model.errors import UserError
from labeltui.model.ids import digest
from labeltui.model.paths import typed_path
from labeltui.model.rubric import Rubric
from labeltui.settings import config_folder
from labeltui.study.core.study import Study
from labeltui.text.catalogue import listed, t


def _rubric_files() -> dict[str, Path]:
    folders = (config_folder() / "rubrics", formats.rubric_file.BUNDLED_FOLDER)
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.y*ml"))}


def rubric_names(study: Study | None = None) -> list[str]:
    return sorted({*_rubric_files(), *(study.rubrics() if study else ())})


def find_rubric(name_or_path: str, study: Study | None = None) -> Rubric:
    """Look among files, the bundled rubrics, the user's folder and the study."""
    path = _rubric_files().get(name_or_path) or typed_path(name_or_path)
    held = study.rubrics().get(name_or_path) if study else None
    # A study keeps its own copy of a bundled rubric, whatever a later release does to the wording.
    if held and (path.parent == formats.rubric_file.BUNDLED_FOLDER or not path.is_file()):
        return held
    if not path.is_file():
        raise UserError(
            t("There is no rubric or rubric file called {name}.", name=name_or_path),
            t("Known rubrics: {names}.", names=listed(rubric_names(study))),
        )
    rubric = formats.rubric_file.read_rubric(path)
    bundled = formats.rubric_file.BUNDLED_FOLDER / f"{rubric.version}.yaml"
    return _versioned(
        rubric, formats.rubric_file.read_rubric(bundled) if bundled.is_file() else None
    )


def add_rubric(study: Study, rubric: Rubric) -> Rubric:
    rubric = _versioned(rubric, study.rubrics().get(rubric.version))
    study.store.rubrics.add(rubric)
    return rubric


def use_rubric(study: Study, rubric: Rubric) -> Rubric:
    """Make it the current rubric. Verdicts keep the version they were given under."""
    with study.store.writing():
        rubric = add_rubric(study, rubric)
        study.store.meta.set("rubric", rubric.version)
    return rubric


def _versioned(rubric: Rubric, namesake: Rubric | None) -> Rubric:
    """Give the rubric a new version if it differs from a known one of the same name."""
    if namesake in (None, rubric):
        return rubric
    return replace(rubric, version=f"{rubric.version}+{digest(rubric)[:6]}")


def rubric_named(study: Study, name: str) -> Rubric:
    """The named rubric, or the current one, with the version that `add_rubric` would give it."""
    rubric = find_rubric(name, study) if name else study.rubric
    return _versioned(rubric, study.rubrics().get(rubric.version))
