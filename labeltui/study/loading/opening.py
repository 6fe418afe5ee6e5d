"""Opening the app on cluster outputs or on a sample, with no study named."""

from pathlib import Path
from typing import NamedTuple

from labeltui.model.progress import Progress, quietly
from labeltui.model.rubric import RECOMMENDED_RUBRIC
from labeltui.settings import bundled_folder
from labeltui.study import core, improving, judging
from labeltui.study.core import Study
from labeltui.study.loading.finding import FoundFiles, find_files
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


def open_sample(code: str, reviewer: str, progress: Progress = quietly) -> Path:
    """Load a sample with its filings, and run the built-in judge, so that Stats has figures."""
    folder = bundled_folder("sample_data") / code
    path = core.studies_folder() / f"demo-{code}{core.SUFFIX}"
    rubric = _rubric_of_demo(path)
    # Each rubric has its own answer key, and reading the other would only delay the first screen.
    keys = "*_v2.json" if rubric == RECOMMENDED_RUBRIC else "evaluation*level?.json"
    files = [*sorted(folder.glob("*/hierarchical_result.json")), *sorted(folder.glob(f"*/{keys}"))]
    found = find_files(list(map(str, files)), progress=progress)
    load_into(path, found, reviewer, rubric=rubric, progress=progress)
    with Study(path) as study:
        study.store.meta.set("sample", code)
        judging.update_builtin(study, progress=progress)
        improving.add_sample_coverage(study, folder.with_name(f"{code}-coverage.json"))
    return path


def _rubric_of_demo(path: Path) -> str:
    """A demo that somebody has reviewed, or has chosen a rubric for, keeps its own."""
    if not path.exists():
        return RECOMMENDED_RUBRIC
    with Study(path) as study:
        reviewed = any(rater.is_human for rater in study.raters_with_verdicts())
        chosen = reviewed or study.store.meta.get("rubric")
        return study.rubric.version if chosen else RECOMMENDED_RUBRIC
