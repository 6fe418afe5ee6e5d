"""Loading outside files into a study: first look at them all, then add all of them or none."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from labeltui.formats.decoding import decode, read_yaml
from labeltui.formats.places import is_url
from labeltui.formats.sources import read_sources
from labeltui.model.databases import is_database
from labeltui.model.errors import UserError
from labeltui.model.paths import typed_path
from labeltui.model.progress import Progress, quietly
from labeltui.model.source import Columns, Output, Reading
from labeltui.model.tree import Arm, Axis, Tree
from labeltui.study.core import Study, add_arm, find_rubric, open_study, use_rubric
from labeltui.study.fixing import import_fixes
from labeltui.study.housekeeping import remove_files, tree_words
from labeltui.study.loading.judge_results import UnmatchedError, add_judge_results
from labeltui.study.loading.replacing import replace_arm
from labeltui.study.reviewing import merge_copy
from labeltui.text.catalogue import t, tn


@dataclass
class FoundFiles:
    """Everything recognised under some paths, before any study is touched."""

    sources: Sequence[str]
    reading: Reading
    copies: list[Path] = field(default_factory=list)
    rubrics: list[Path] = field(default_factory=list)
    contracts: list[Path] = field(default_factory=list)


def find_files(
    sources: Sequence[str], columns: Columns | None = None, progress: Progress = quietly
) -> FoundFiles:
    found, others = FoundFiles(sources, Reading()), []
    for source in sources:
        path = Path() if is_url(source) else typed_path(source)
        if is_database(path):
            found.copies.append(path)
        elif path.suffix.lower() in (".yaml", ".yml"):
            data = read_yaml(path)
            is_rubric = isinstance(data, dict) and bool({"criteria", "version"} & set(data))
            (found.rubrics if is_rubric else found.contracts).append(path)
        else:
            others.append(source)
    if others:
        found.reading = read_sources(others, columns, progress)
    for path in (*found.rubrics, *found.contracts):
        found.reading.notes += decode(path).notes
    return found


def ask_for_columns(sources: Sequence[str]) -> None:
    """Raises the ColumnsNeededError of a table, also of one whose columns could be guessed."""
    read_sources(sources, Columns(ask=True))
    raise UserError(t("Only a plain table has columns to choose."))


def describe(found: FoundFiles) -> Iterator[tuple[str, list[str]]]:
    """What was recognised, as headings with their details."""
    reading = found.reading
    by_tree: dict[str, list[Output]] = {}
    for output in reading.outputs:
        by_tree.setdefault(output.tree.id, []).append(output)
    for outputs in by_tree.values():
        arms = [
            t("Arm {name} ({format})", name=arm.name, format=output.format)
            for output in outputs
            for arm in output.arms
        ]
        yield tree_words(outputs[0].tree), arms
    if reading.judged:
        files = Counter(results.model for results in reading.judged)
        counts = [tn("{name}: {n} file", "{name}: {n} files", n, name=m) for m, n in files.items()]
        yield t("Judge results"), counts
    if reading.fixes:
        yield tn("{n} fix", "{n} fixes", len(reading.fixes)), []
    for title, paths in (
        (t("Batch results"), reading.batches),
        (t("Copies to merge"), found.copies),
        (t("Rubrics"), found.rubrics),
        (t("Contracts"), found.contracts),
    ):
        if paths:
            yield title, [path.name for path in paths]


def warnings_of(found: FoundFiles) -> list[str]:
    outputs = found.reading.outputs
    notes = found.reading.all_notes
    trees = len({output.tree.id for output in outputs})
    if trees > 1:
        notes.append(
            t(
                "These are {n} different clusterings. Only arms of the same tree can be reviewed"
                " side by side.",
                n=trees,
            )
        )
    return notes


def load_into(
    place: str | Path,
    found: FoundFiles,
    reviewer: str,
    *,
    replace: bool = False,
    progress: Progress = quietly,
) -> tuple[Path, list[str]]:
    """Creates the study if need be. Returns its path, and what happened in sentences.

    With `replace`, an arm takes over the name of an earlier one, which is retired.
    """
    with open_study(place, create=bool(found.reading.outputs)) as study:
        was_empty = not study.store.trees.ids()
        try:
            return study.path, _load(study, found, reviewer, replace, progress)
        except UserError:
            if was_empty and not study.store.trees.ids():
                study.close()
                remove_files(study.path)
            raise


def _load(
    study: Study, found: FoundFiles, reviewer: str, replace: bool, progress: Progress
) -> list[str]:
    reading = found.reading
    trees = {output.tree.id: output.tree for output in reversed(reading.outputs)}
    axes: dict[str, Mapping[str, Sequence[Axis]]] = {}
    for tree in trees.values():
        progress(t("Finding axes"), len(axes), len(trees))
        axes[tree.id] = axes_if_new(study, tree)
    progress(t("Saving"), 0, 1)
    messages = _price_of_new_arms(study, reading)
    with study.store.writing():
        for output in reading.outputs:
            study.store.trees.add(trees[output.tree.id], axes[output.tree.id])
            messages += [_add(study, arm, output.tree, replace) for arm in output.arms]
        messages += [merge_copy(study, path) for path in found.copies]
        for path in found.rubrics:
            rubric = use_rubric(study, find_rubric(str(path), study))
            messages.append(t("The rubric is now {name}.", name=rubric.version))
        messages += _add_judge_results(study, reading)
        if reading.fixes:
            messages.append(import_fixes(study, reviewer, reading.fixes))
        messages += _add_later_work(study, found)
    return messages


def _price_of_new_arms(study: Study, reading: Reading) -> list[str]:
    """A contract covers the imported arms, so one more ends a test that is running."""
    if not study.store.looks.count():
        return []
    from labeltui.study.certifying import price_of_change

    held = {arm.id for arm in study.arms(retired=True)}
    arms = (arm for output in reading.outputs for arm in output.arms)
    joins = any(arm.id not in held and arm.tree == study.lineup.tree.id for arm in arms)
    return [price] if joins and (price := price_of_change(study)) else []


def _add(study: Study, arm: Arm, tree: Tree, replace: bool) -> str:
    if replace and (retired := replace_arm(study, arm)):
        return t(
            "Replaced arm {name}. Verdicts on unchanged labels stand; the earlier version is"
            " retired as {old}.",
            name=arm.name,
            old=retired,
        )
    held, is_new = add_arm(study, arm)
    if is_new:
        return t("Added arm {name}: {size}.", name=held.name, size=tree_words(tree))
    if held.retired:
        return t(
            "{name} is already in the study, as the retired arm {held}.",
            name=arm.name,
            held=held.name,
        )
    if held.name != arm.name:
        return t(
            "{name} has the same labels as arm {held}: nothing added.",
            name=arm.name,
            held=held.name,
        )
    return t("Arm {name} is already in the study.", name=held.name)


def _add_judge_results(study: Study, reading: Reading) -> list[str]:
    added: Counter[str] = Counter()
    messages = []
    folders = {place for o in reading.outputs for place in (Path(o.source), Path(o.source).parent)}
    for results in reading.judged:
        try:
            new, missing = add_judge_results(study, results)
        except UnmatchedError as error:
            # Stale results that merely lie in an output folder must not keep the output out.
            if Path(results.source).parent not in folders:
                raise
            messages.append(error.message)
            continue
        added[results.model] += new
        if missing:
            messages.append(
                tn(
                    "{path}: {n} judged label is in no arm, and was left out.",
                    "{path}: {n} judged labels are in no arm, and were left out.",
                    missing,
                    path=results.source,
                )
            )
    for name, new in added.items():
        messages.append(
            tn("Judge {name}: {n} new verdict.", "Judge {name}: {n} new verdicts.", new, name=name)
        )
    return messages


def _add_later_work(study: Study, found: FoundFiles) -> list[str]:
    """Batch results and contracts, whose modules are slow to import and seldom needed."""
    messages = []
    if found.reading.batches:
        from labeltui.study.judging import import_batch

        messages += [import_batch(study, path) for path in found.reading.batches]
    if found.contracts:
        from labeltui.study.certifying import import_contracts

        messages += [import_contracts(study, path) for path in found.contracts]
    return messages


def axes_if_new(study: Study, tree: Tree) -> Mapping[str, Sequence[Axis]]:
    """The slow part of adding a tree, kept apart so that it runs before the study is locked."""
    if tree.id in study.store.trees.ids():
        return {}
    from labeltui.evidence.axes import find_axes

    return find_axes(tree)
