"""Opening the app on cluster outputs, with no study named."""

from pathlib import Path
from typing import NamedTuple

from labeltui.model.progress import Progress, quietly
from labeltui.model.rubric import RECOMMENDED_RUBRIC
from labeltui.study import core, judging
from labeltui.study.core import Study
from labeltui.study.loading.finding import FoundFiles
from labeltui.study.loading.load import Loaded, load_into


class Opened(NamedTuple):
    found: FoundFiles
    loaded: Loaded
    in_own_study: bool
    is_new: bool


def open_found(
    found: FoundFiles,
    reviewer: str,
    progress: Progress = quietly,
    place: Path | None = None,
    *,
    replace: bool = False,
) -> Opened:
    """Load outputs into their study. A single report is judged at once, so that it shows flags.

    Without a `place`, a report that changed since it was last opened replaces its earlier version.
    """
    own = place is None
    place = place or core.study_path_for(found.sources)
    is_new = not place.exists()
    rubric = _rubric_for(found) if is_new else ""
    loaded = load_into(
        place, found, reviewer, replace=replace or own, rubric=rubric, progress=progress
    )
    # Nobody asked for it, so it is no news.
    del loaded.rubrics[: bool(rubric)]
    with Study(loaded.path) as study:
        for lineup in study.lineups() if study.is_single_report else ():
            judging.update_builtin(study, lineup, progress)
    return Opened(found, loaded, own, is_new)


def _rubric_for(found: FoundFiles) -> str:
    """The recommended one, unless that would hide verdicts which come with the outputs."""
    judged = {results.rubric for results in found.reading.judged}
    hides = found.copies or (judged and RECOMMENDED_RUBRIC not in judged)
    return "" if hides else RECOMMENDED_RUBRIC
