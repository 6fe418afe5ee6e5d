"""Adding what was found in outside files to a study: all of it, or none."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from labeltui.model.activity import Fix, FixAction
from labeltui.model.errors import UserError
from labeltui.model.ids import new_id, now
from labeltui.model.progress import Progress, Stage, quietly
from labeltui.model.rubric import Rubric
from labeltui.model.source import Reading
from labeltui.model.tree import Arm, Axis, Label, Origin, Tree
from labeltui.settings import bundled_folder
from labeltui.study import certifying, core, judging
from labeltui.study.core import Study, add_arm, find_rubric, use_rubric
from labeltui.study.fixing import import_fixes, note_conflict, open_fixes
from labeltui.study.housekeeping import remove_files
from labeltui.study.loading.finding import FoundFiles, find_files
from labeltui.study.loading.judge_results import UnmatchedError, add_judge_results
from labeltui.study.reviewing import Merged, merge_copy


class ArmLoaded(NamedTuple):
    arm: Arm
    held: Arm
    """The arm as stored, perhaps under another name."""
    tree: Tree
    is_new: bool
    retired_as: str | None = None
    """The new name of the earlier version that it replaced."""


@dataclass
class Loaded:
    path: Path
    cost: "certifying.ChangeCost | None" = None
    """The running contract tests that a new arm ends."""
    arms: list[ArmLoaded] = field(default_factory=list)
    merges: list[Merged] = field(default_factory=list)
    rubrics: list[Rubric] = field(default_factory=list)
    unmatched: dict[str, UnmatchedError | int] = field(default_factory=dict)
    """By file of judge results: how many of its labels no arm has, or the error if none fits."""
    verdicts: Counter[str] = field(default_factory=Counter)
    """How many were new, by judge."""
    fixes: int | None = None
    batches: "list[judging.BatchImported]" = field(default_factory=list)
    contracts: "list[certifying.ContractsImported]" = field(default_factory=list)


def load_into(
    place: str | Path,
    found: FoundFiles,
    reviewer: str,
    *,
    replace: bool = False,
    progress: Progress = quietly,
) -> Loaded:
    """Add the files to a study, made if need be. `replace` retires an arm of the same name."""
    with core.open_study(place, create=bool(found.reading.outputs)) as study:
        was_empty = not study.store.trees.ids()
        try:
            return _load(study, found, reviewer, replace, progress)
        except UserError:
            if was_empty and not study.store.trees.ids():
                study.close()
                remove_files(study.path)
            raise


def _load(
    study: Study, found: FoundFiles, reviewer: str, replace: bool, progress: Progress
) -> Loaded:
    reading, loaded = found.reading, Loaded(study.path)
    trees = {output.tree.id: output.tree for output in reversed(reading.outputs)}
    axes: dict[str, Mapping[str, Sequence[Axis]]] = {}
    # Finding axes is slow, so it is done before the study is locked.
    for tree in trees.values():
        progress(Stage.AXES, len(axes), len(trees))
        axes[tree.id] = {}
        if tree.id not in study.store.trees.ids():
            from labeltui.evidence.axes import find_axes

            axes[tree.id] = find_axes(tree)
    progress(Stage.SAVING, 0, 1)
    if study.store.looks.count():
        held = {arm.id for arm in study.arms(retired=True)}
        new = (arm for output in reading.outputs for arm in output.arms if arm.id not in held)
        if any(arm.tree == study.lineup.tree.id for arm in new):
            loaded.cost = certifying.cost_of_change(study)
    with study.store.writing():
        for output in reading.outputs:
            study.store.trees.add(trees[output.tree.id], axes[output.tree.id])
            for arm in output.arms:
                retired_as = replace_arm(study, arm) if replace else None
                added, is_new = add_arm(study, arm)
                loaded.arms.append(ArmLoaded(arm, added, output.tree, is_new, retired_as))
        loaded.merges = [merge_copy(study, path) for path in found.copies]
        loaded.rubrics = [use_rubric(study, find_rubric(str(p), study)) for p in found.rubrics]
        _add_judge_results(study, reading, loaded)
        loaded.fixes = import_fixes(study, reviewer, reading.fixes) if reading.fixes else None
        loaded.batches = [judging.import_batch(study, path) for path in reading.batches]
        loaded.contracts = [certifying.import_contracts(study, path) for path in found.contracts]
    return loaded


def _add_judge_results(study: Study, reading: Reading, loaded: Loaded) -> None:
    folders = {place for o in reading.outputs for place in (Path(o.source), Path(o.source).parent)}
    for results in reading.judged:
        try:
            new, loaded.unmatched[results.source] = add_judge_results(study, results)
            loaded.verdicts[results.model] += new
        except UnmatchedError as error:
            # Stale results that merely lie in an output folder must not keep the output out.
            if Path(results.source).parent not in folders:
                raise
            loaded.unmatched[results.source] = error


def replace_arm(study: Study, arm: Arm) -> str | None:
    """Retire the arm that has this one's name, and return its new name."""
    with study.store.writing():
        known = study.arms(retired=True)
        old = next((a for a in known if a.name == arm.name and a.origin is not Origin.FIXES), None)
        if old is None or old.id == arm.id:
            return None
        name = core.free_name(f"{old.name}-old", {other.name for other in known})
        study.store.arms.update(old.id, name=name, retired=True)
        add_arm(study, arm)
        study.store.arms.update(arm.id, name=arm.name, retired=False)
        for fix in list(_carried_over(study, old, arm)):
            rivals = open_fixes(study, old, fix.subject)[:-1]
            fixes = [replace(each, id=new_id(), at=now(), arm=arm.id) for each in (*rivals, fix)]
            study.store.fixes.add(fixes)
            note_conflict(study, fixes)
    return name


def _carried_over(study: Study, old: Arm, new: Arm) -> Iterator[Fix]:
    """The fixes to labels that nobody else has changed. One that was written back is now fine."""
    for key, fix in study.fixes(old).items():
        history = study.store.fixes.find(arm=old.id, subject=key)
        ours = {old.labels[key], *(Label(step.text, step.description) for step in history)}
        if new.labels.get(key) in ours:
            is_written = new.labels[key] == (fix.text, fix.description)
            pending = fix.action is FixAction.EDITED and not is_written
            action = FixAction.EDITED if pending else FixAction.FINE
            yield replace(fix, action=action, undoes=False)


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
    loaded = load_into(place, found, reviewer, replace=replace or own, progress=progress)
    with Study(loaded.path) as study:
        for lineup in study.lineups() if study.is_single_report else ():
            judging.update_builtin(study, lineup, progress)
    return Opened(found, loaded, own, is_new)


def open_sample(code: str, reviewer: str, progress: Progress = quietly) -> Path:
    """Load a sample and run the built-in judge, so that Stats has figures."""
    found = find_files([str(bundled_folder("sample_data") / code)], progress=progress)
    path = core.studies_folder() / f"demo-{code}{core.SUFFIX}"
    load_into(path, found, reviewer, progress=progress)
    with Study(path) as study:
        judging.update_builtin(study, progress=progress)
    return path
