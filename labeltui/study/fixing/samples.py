"""Corrections to a bundled sample go to a copy, so that the installed one stays as it came."""

import shutil
from pathlib import Path

from labeltui.model.tree import Arm, WriteBack
from labeltui.settings import bundled_folder, data_folder


def copy_of_sample(arm: Arm) -> str:
    """The report to write to, made on first use. Empty unless the arm is a bundled sample's."""
    source = Path(arm.source)
    if arm.write_back is not WriteBack.FOLDER or not source.exists():
        return ""
    if not source.resolve().is_relative_to(bundled_folder("sample_data").resolve()):
        return ""
    report = source / "hierarchical_result.json" if source.is_dir() else source
    # Not under the arm's name, which may be hidden.
    copy = data_folder() / "samples" / arm.id[:8] / report.name
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(report, copy)
    return str(copy)
