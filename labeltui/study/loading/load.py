"""Adding what was found in outside files to a study: all of it, or none."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from labeltui.model.call import AXES, DRAFTING, JUDGING, OVERVIEW_CHECK
from labeltui.model.errors import UserError
from labeltui.model.filing import FILING, PROPOSING
from labeltui.model.ids import digest
from labeltui.model.lineup import Entry, Lineup
from labeltui.model.progress import Progress, Stage, quietly
from labeltui.model.rater import Rater, Role
from labeltui.model.rubric import Criterion, Rubric
from labeltui.model.source import CriterionResult, JudgeResults, Reading
from labeltui.model.tree import Arm, Axis, Origin, Tree
from labeltui.model.verdict import Answer, Verdict, context_of
from labeltui.study import calling, certifying, core, filing, improving, judging, reviewing
from labeltui.study.core import Study, add_arm, add_rubric, find_rubric, use_rubric
from labeltui.study.fixing import import_changes, import_fixes
from labeltui.study.housekeeping import remove_files
from labeltui.study.loading.finding import FoundFiles
from labeltui.study.loading.replacing import learn_facts, replace_arm
from labeltui.study.reviewing import Merged, merge_copy
from labeltui.text.catalogue import t


class UnmatchedError(UserError):
    pass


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
    changes: int | None = None
    filings: Counter[str] = field(default_factory=Counter)
    """How many were new, by judge."""
    ratings: "reviewing.RatingsImported | None" = None
    batches: "list[calling.BatchImported]" = field(default_factory=list)
    contracts: "list[certifying.ContractsImported]" = field(default_factory=list)


def load_into(
    place: str | Path,
    found: FoundFiles,
    reviewer: str,
    *,
    replace: bool = False,
    rubric: str = "",
    progress: Progress = quietly,
) -> Loaded:
    """Add the files to a study, made if need be. `replace` retires an arm of the same name.

    A `rubric`, by name or path, becomes the current one, unless there is one among the files.
    """
    with core.open_study(place, create=bool(found.reading.outputs)) as study:
        was_empty = not study.store.trees.ids()
        try:
            chosen = [find_rubric(rubric, study)] if rubric else []
            return _load(study, found, reviewer, replace, chosen, progress)
        except UserError:
            if was_empty and not study.store.trees.ids():
                study.close()
                remove_files(study.path)
            raise


def _load(
    study: Study,
    found: FoundFiles,
    reviewer: str,
    replace: bool,
    rubrics: Sequence[Rubric],
    progress: Progress,
) -> Loaded:
    reading, loaded = found.reading, Loaded(study.path)
    trees = {output.tree.id: output.tree for output in reversed(reading.outputs)}
    axes: dict[str, Mapping[str, Sequence[Axis]]] = {}
    corpora: dict[str, tuple[int, bytes] | None] = {}
    # Finding axes is slow, so it is done before the study is locked.
    for tree in trees.values():
        progress(Stage.AXES, len(axes), len(trees))
        axes[tree.id] = {}
        if tree.id not in study.store.trees.ids():
            from labeltui.evidence.axes import find_axes
            from labeltui.evidence.index import packed_corpus

            axes[tree.id] = find_axes(tree)
            corpora[tree.id] = packed_corpus(tree)
    progress(Stage.SAVING, 0, 1)
    if study.store.looks.count():
        held = {arm.id for arm in study.arms(retired=True)}
        new = (arm for output in reading.outputs for arm in output.arms if arm.id not in held)
        if any(arm.tree == study.lineup.tree.id for arm in new):
            loaded.cost = certifying.cost_of_change(study, fit=None)
    with study.store.writing():
        for output in reading.outputs:
            tree = trees[output.tree.id]
            study.store.trees.add(tree, axes[tree.id], corpora.get(tree.id))
            if output.facts and not study.store.source_facts.count(id=output.facts.id):
                study.store.source_facts.add([output.facts])
            for arm in output.arms:
                retired_as = replace_arm(study, arm) if replace else None
                added, is_new = add_arm(study, arm)
                learn_facts(study, added, arm, is_latest=replace)
                loaded.arms.append(ArmLoaded(arm, added, output.tree, is_new, retired_as))
        loaded.merges = [merge_copy(study, path) for path in found.copies]
        rubrics = [*rubrics, *(find_rubric(str(path), study) for path in found.rubrics)]
        loaded.rubrics = [use_rubric(study, rubric) for rubric in rubrics]
        _load_judge_results(study, reading, loaded)
        loaded.fixes = import_fixes(study, reviewer, reading.fixes) if reading.fixes else None
        if reading.changes:
            loaded.changes = import_changes(study, reviewer, reading.changes)
        if reading.filings:
            loaded.filings = filing.import_filings(study, reading.filings)
        if reading.ratings:
            loaded.ratings = reviewing.import_ratings(study, reading.ratings)
        loaded.batches = [calling.import_batch(study, p, batch_purposes()) for p in reading.batches]
        loaded.contracts = [certifying.import_contracts(study, path) for path in found.contracts]
    return loaded


def batch_purposes() -> "dict[str, calling.BatchPurpose]":
    verdicts = dict.fromkeys((JUDGING, AXES), judging.VerdictBatch())
    overview = dict.fromkeys((OVERVIEW_CHECK, DRAFTING), improving.OverviewBatch())
    return {
        **verdicts,
        **overview,
        FILING: filing.FilingBatch(),
        PROPOSING: improving.ProposalBatch(),
    }


def _load_judge_results(study: Study, reading: Reading, loaded: Loaded) -> None:
    folders = {place for o in reading.outputs for place in (Path(o.source), Path(o.source).parent)}
    current = {
        (Path(r.source).parent, r.model) for r in reading.judged if r.rubric == study.rubric.version
    }
    for results in reading.judged:
        # Of one judge's results beside an output, those under the study's rubric are enough.
        place = Path(results.source).parent
        if (
            place in folders
            and (place, results.model) in current
            and results.rubric != study.rubric.version
        ):
            continue
        try:
            new, loaded.unmatched[results.source] = add_judge_results(study, results)
            loaded.verdicts[results.model] += new
        except UnmatchedError as error:
            # Stale results that merely lie in an output folder must not keep the output out.
            if place not in folders:
                raise
            loaded.unmatched[results.source] = error


def add_judge_results(study: Study, results: JudgeResults) -> tuple[int, int]:
    """Returns how many verdicts were new, and how many of the file's labels no arm has."""
    rubric = add_rubric(study, find_rubric(results.rubric, study))
    candidates = [
        (lineup, arm, _match(lineup, arm, results))
        for lineup in study.lineups()
        for arm in lineup.arms
        if arm.origin is not Origin.FIXES
    ]
    if not any(matched for _, _, matched in candidates):
        raise UnmatchedError(
            t("No arm has the labels that {path} judges.", path=results.source),
            t("Import the cluster outputs that it belongs to, before it or with it."),
        )
    lineup, arm, matched = max(candidates, key=lambda candidate: len(candidate[2]))
    missing = len(results.labels) - len(matched)
    if not missing and results.label_set:
        matched.append((lineup.entry(lineup.label_set(results.level), arm), results.label_set))
    name, role = results.model, Role.IMPORTED
    rater = Rater(id=digest(role, name), name=name, role=role, config={"model": name})
    study.store.raters.add([rater])
    verdicts = []
    for entry, answers in matched:
        criteria = {c.id: c for c in rubric.criteria(for_set=entry.subject.is_set)}
        for result in answers:
            criterion = criteria.get(result.id)
            # With a label missing, the judge saw other siblings than this arm has.
            if criterion and result.met is not None and not (criterion.siblings and missing):
                verdicts.append(_verdict(entry, criterion, result, rater.id, rubric.version))
    return study.store.verdicts.add(verdicts), missing


def _match(
    lineup: Lineup, arm: Arm, results: JudgeResults
) -> list[tuple[Entry, Sequence[CriterionResult]]]:
    """The file names no arm, so its labels are found by their wording. Ids only break ties."""
    by_label = defaultdict(list)
    for subject in lineup.clusters(results.level):
        entry = lineup.entry(subject, arm)
        by_label[entry.label].append(entry)
    matched = []
    for judged in results.labels:
        entries = by_label[judged.label]
        if len(entries) > 1:
            entries = [entry for entry in entries if entry.cluster_id == judged.cluster_id]
        matched += [(entry, judged.results) for entry in entries]
    return matched


def _verdict(
    entry: Entry, criterion: Criterion, result: CriterionResult, rater: str, rubric: str
) -> Verdict:
    answer = Answer.FINE if result.met == (criterion.points > 0) else Answer.FAILING
    context = context_of(entry, criterion)
    # The id comes from the content, so a second import adds nothing.
    id_ = digest(rater, rubric, entry.subject.key, entry.wording, context, *result)
    details = {"rationale": result.rationale, "evidence": "unknown"}
    return Verdict.on(entry, criterion, answer, id=id_, rater=rater, rubric=rubric, **details)
