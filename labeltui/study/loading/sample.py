"""The study of a bundled sample. It is loaded once, and again after an upgrade."""

from pathlib import Path

from labeltui.model.progress import Progress, quietly
from labeltui.model.rubric import RECOMMENDED_RUBRIC
from labeltui.settings import bundled_folder
from labeltui.study import core
from labeltui.study.core import Study
from labeltui.study.loading.editions import edition, open_if_current


def open_sample(code: str, reviewer: str, progress: Progress = quietly) -> Path:
    """Load a sample with its filings, and run the built-in judge, so that Stats has figures."""
    from labeltui.study import improving, judging
    from labeltui.study.loading.finding import find_files
    from labeltui.study.loading.load import load_into

    folder, path = bundled_folder("sample_data") / code, _place(code)
    rubric = _rubric_of_demo(path)
    # Each rubric has its own answer key, and reading the other would only delay the first screen.
    keys = "*_v2.json" if rubric == RECOMMENDED_RUBRIC else "evaluation*level?.json"
    files = [*sorted(folder.glob("*/hierarchical_result.json")), *sorted(folder.glob(f"*/{keys}"))]
    found = find_files(list(map(str, files)), progress=progress)
    load_into(path, found, reviewer, rubric=rubric, progress=progress)
    with Study(path) as study:
        judging.update_builtin(study, progress=progress)
        improving.add_sample_coverage(study, folder.with_name(f"{code}-coverage.json"))
        study.store.meta.set("sample", edition(study, _stamp(code)))
    return path


def loaded_sample(code: str) -> Study | None:
    """The sample's study, open, if `open_sample` would add nothing to it."""
    return open_if_current(_place(code), "sample", _stamp(code))


def _place(code: str) -> Path:
    return core.studies_folder() / f"demo-{code}{core.SUFFIX}"


def _stamp(code: str) -> str:
    """Every install writes the sample's files anew."""
    installed = (bundled_folder("sample_data") / f"{code}-coverage.json").stat().st_mtime_ns
    return f"{code} {installed}"


def _rubric_of_demo(path: Path) -> str:
    """A demo that somebody has reviewed, or has chosen a rubric for, keeps its own."""
    if not path.exists():
        return RECOMMENDED_RUBRIC
    with Study(path) as study:
        reviewed = any(rater.is_human for rater in study.raters_with_verdicts())
        chosen = reviewed or study.store.meta.get("rubric")
        return study.rubric.version if chosen else RECOMMENDED_RUBRIC
