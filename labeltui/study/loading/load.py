"""Adding what was found in outside files to a study: all of it, or none."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from labeltui.model.errors import UserError
from labeltui.model.progress import Progress, Stage, quietly
from labeltui.model.rubric import Rubric
from labeltui.model.source import Reading
from labeltui.model.tree import Arm, Axis, Tree
from labeltui.study import certifying, judging
from labeltui.study.core import Study, add_arm, find_rubric, open_study, use_rubric
from labeltui.study.fixing import import_fixes
from labeltui.study.housekeeping import remove_files
from labeltui.study.loading.finding import FoundFiles
from labeltui.study.loading.judge_results import UnmatchedError, add_judge_results
from labeltui.study.loading.replacing import replace_arm
from labeltui.study.reviewing import Merged, merge_copy


class ArmLoaded(NamedTuple):
    arm: Arm
    """As it was read."""
    held: Arm
    """As the study holds it, perhaps under another name."""
    tree: Tree
    is_new: bool
    retired_as: str | None = None
    """The new name of the earlier version that it replaced."""


@dataclass
class Loaded:
    """What an import did."""

    path: Path
    cost: "certifying.ChangeCost | None" = None
    """A contract covers the imported arms, so one more ends a test that is running."""
    arms: list[ArmLoaded] = field(default_factory=list)
    merges: list[Merged] = field(default_factory=list)
    rubrics: list[Rubric] = field(default_factory=list)
    unmatched: dict[str, UnmatchedError | int] = field(default_factory=dict)
    """By file of judge results: how many of its labels no arm has, or that none fits."""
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
    """Creates the study if need be. With `replace`, an arm retires the earlier one of its name."""
    with open_study(place, create=bool(found.reading.outputs)) as study:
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
        axes[tree.id] = {} if tree.id in study.store.trees.ids() else _find_axes(tree)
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


def _find_axes(tree: Tree) -> Mapping[str, Sequence[Axis]]:
    from labeltui.evidence.axes import find_axes

    return find_axes(tree)
