"""Importing the verdicts of another tool's judge."""

from collections import defaultdict
from collections.abc import Sequence

from labeltui.model.errors import UserError
from labeltui.model.ids import digest
from labeltui.model.lineup import Entry, Lineup
from labeltui.model.rater import Rater, Role
from labeltui.model.rubric import Criterion
from labeltui.model.source import CriterionResult, JudgeResults
from labeltui.model.tree import Arm, Origin
from labeltui.model.verdict import Answer, Verdict, context_of
from labeltui.study.core import Study, add_rubric, find_rubric
from labeltui.text.catalogue import t

_Match = list[tuple[Entry, Sequence[CriterionResult]]]


class UnmatchedError(UserError):
    pass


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


def _match(lineup: Lineup, arm: Arm, results: JudgeResults) -> _Match:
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
