"""Marking a study with what it was loaded from, so that the same is not loaded again."""

from pathlib import Path

from labeltui.judges.builtin.identity import RULES_VERSION
from labeltui.model.ids import digest
from labeltui.study import core
from labeltui.study.core import Study


def edition(study: Study, stamp: str) -> str:
    """Loading also runs the built-in judge, so its rules and the rubric count beside the stamp."""
    return digest(stamp, RULES_VERSION, study.rubric.version)


def open_if_current(place: Path, key: str, stamp: str) -> Study | None:
    """The study, open, if it keeps this stamp's edition under `key`."""
    if not place.exists():
        return None
    study = core.open_for_work(place)
    if study.store.meta.get(key) == edition(study, stamp):
        return study
    study.close()
    return None
