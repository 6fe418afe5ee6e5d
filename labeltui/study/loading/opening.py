"""Opening the app on cluster outputs or on a sample, with no study named."""

from collections.abc import Sequence
from pathlib import Path

from labeltui.judges.builtin import knows
from labeltui.model.progress import Progress, quietly
from labeltui.model.source import Columns
from labeltui.settings import bundled_folder
from labeltui.study.core import SUFFIX, Study, studies_folder, study_path_for
from labeltui.study.judging import run_builtin
from labeltui.study.loading.load import FoundFiles, find_files, load_into, warnings_of
from labeltui.text.catalogue import t


def open_found(
    found: FoundFiles,
    reviewer: str,
    progress: Progress = quietly,
    place: Path | None = None,
    *,
    replace: bool = False,
) -> tuple[Path, list[str]]:
    """Load outputs into their study. A single report is judged at once, for triage.

    Without a `place`, a report that changed since it was last opened replaces its earlier version.
    """
    own = place is None
    place = place or study_path_for(found.sources)
    is_new = not place.exists()
    path, messages = load_into(place, found, reviewer, replace=replace or own, progress=progress)
    with Study(path) as study:
        if study.is_single_report and knows(study.rubric):
            for lineup in study.lineups():
                run_builtin(study, lineup=lineup, progress=progress)
    if own:
        where = t("Your work is saved in the study {name}.", name=path.stem)
        return path, [where, *warnings_of(found)] if is_new else []
    return path, [*messages, *warnings_of(found)]


def open_outputs(
    sources: Sequence[str], reviewer: str, columns: Columns | None, progress: Progress = quietly
) -> tuple[Path, list[str]]:
    return open_found(find_files(sources, columns, progress), reviewer, progress)


def open_sample(code: str, reviewer: str, progress: Progress = quietly) -> tuple[Path, list[str]]:
    """The sample comes with its answer key and the built-in judge run, so Stats has figures."""
    found = find_files([str(bundled_folder("sample_data") / code)], progress=progress)
    path, _ = load_into(
        studies_folder() / f"demo-{code}{SUFFIX}", found, reviewer, progress=progress
    )
    with Study(path) as study:
        if knows(study.rubric):
            run_builtin(study, progress=progress)
    return path, [t("This sample and its answer key are model-written.")]
