"""The built-in judge's flags on cluster outputs, with no study."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from labeltui.formats.rubric_file import bundled_rubric
from labeltui.formats.sources import read_sources
from labeltui.judges.builtin.rules import FEWEST_ARGUMENTS, BuiltinRules, builtin_rater
from labeltui.model.errors import UserError
from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.progress import Progress, Stage, quietly
from labeltui.model.rubric import DEFAULT_RUBRIC, Criterion, Rubric
from labeltui.model.source import Columns
from labeltui.model.verdict import Answer, Verdict, context_of
from labeltui.study.judging import subjects_to_judge
from labeltui.text.catalogue import listed, t

_EXAMPLES = 3


@dataclass
class FlagReason:
    """One finding, with every criterion that it fails and every arm that has it."""

    rationale: str
    terms: Sequence[str]
    examples: Sequence[str]
    criteria: list[Criterion] = field(default_factory=list)
    arms: list[str] = field(default_factory=list)

    @property
    def fatal(self) -> bool:
        return any(criterion.fatal for criterion in self.criteria)

    @property
    def points(self) -> float:
        return sum(abs(criterion.points) for criterion in self.criteria)


class FlaggedLabel(NamedTuple):
    """A label, or a label set, that one or more arms have word for word."""

    entries: Sequence[Entry]
    size: int
    reasons: Sequence[FlagReason]

    @property
    def entry(self) -> Entry:
        return self.entries[0]

    @property
    def arms(self) -> list[str]:
        return [entry.arm.name for entry in self.entries]

    @property
    def fatal(self) -> bool:
        return any(reason.fatal for reason in self.reasons)


@dataclass
class CheckResult:
    flagged: list[FlaggedLabel] = field(default_factory=list)
    """Fatal ones first, then by the points at fault times the label's arguments."""
    arms: int = 0
    labels: int = 0
    """A label that several arms share counts once."""
    too_small: int = 0
    """Labels of clusters that have too few arguments to count words in."""
    notes: list[str] = field(default_factory=list)

    @property
    def flagged_labels(self) -> list[FlaggedLabel]:
        return [label for label in self.flagged if not label.entry.subject.is_set]

    def as_json(self) -> dict[str, Any]:
        return {
            "rubric_version": DEFAULT_RUBRIC,
            "rules_version": builtin_rater().config["rules"],
            "labels": self.labels,
            "labels_flagged": len(self.flagged_labels),
            "labels_too_small": self.too_small,
            "flags": [
                {
                    "arms": reason.arms,
                    "cluster_id": label.entry.cluster_id,
                    "level": label.entry.subject.level,
                    "size": label.size,
                    "label": label.entry.label.text,
                    "criteria": [criterion.id for criterion in reason.criteria],
                    "fatal": reason.fatal,
                    "rationale": reason.rationale,
                    "terms": list(reason.terms),
                    "examples": list(reason.examples),
                }
                for label in self.flagged
                for reason in label.reasons
            ],
        }


def check_sources(
    sources: Sequence[str], columns: Columns | None = None, progress: Progress = quietly
) -> CheckResult:
    reading = read_sources(sources, columns, progress)
    if not reading.outputs:
        raise UserError(
            t("There are no cluster labels to check in {paths}.", paths=listed(sources)),
            t("Give the output of a clustering, not only judge results or fixes."),
        )
    rubric = bundled_rubric(DEFAULT_RUBRIC)
    checked = CheckResult(notes=reading.all_notes)
    for tree in {output.tree.id: output.tree for output in reading.outputs}.values():
        arms = [arm for o in reading.outputs if o.tree.id == tree.id for arm in o.arms]
        checked.arms += len(arms)
        lineup = Lineup(tree, arms)
        subjects = subjects_to_judge(lineup)
        progress(Stage.BUILTIN, 0, len(subjects))
        judge = BuiltinRules(tree)
        for number, subject in enumerate(subjects, 1):
            entries = lineup.entries(subject)
            if subject.cluster:
                distinct = len({entry.label.text for entry in entries})
                checked.labels += distinct
                checked.too_small += distinct if subject.cluster.size < FEWEST_ARGUMENTS else 0
            verdicts = judge.verdicts(entries, rubric, builtin_rater().id)
            checked.flagged += _flagged(lineup, subject, rubric, verdicts)
            progress(Stage.BUILTIN, number, len(subjects))
    checked.flagged.sort(key=lambda f: (not f.fatal, -f.size * sum(r.points for r in f.reasons)))
    return checked


def _flagged(
    lineup: Lineup, subject: Subject, rubric: Rubric, verdicts: Sequence[Verdict]
) -> Iterator[FlaggedLabel]:
    failing = {
        (v.wording, v.context, v.criterion): v for v in verdicts if v.answer is Answer.FAILING
    }
    entries, members = lineup.entries(subject), subject.cluster.members if subject.cluster else ()
    criteria = sorted(rubric.criteria(for_set=subject.is_set), key=lambda c: not c.fatal)
    for text in dict.fromkeys(entry.label.text for entry in entries):
        reasons: dict[str, FlagReason] = {}
        faulted: dict[Entry, None] = {}
        for entry, criterion in product((e for e in entries if e.label.text == text), criteria):
            if verdict := failing.get((entry.wording, context_of(entry, criterion), criterion.id)):
                examples = [lineup.tree.arguments[members[p]] for p in verdict.cites[:_EXAMPLES]]
                new = FlagReason(verdict.rationale, verdict.terms, examples)
                reason = reasons.setdefault(verdict.rationale, new)
                reason.criteria = list(dict.fromkeys([*reason.criteria, criterion]))
                reason.arms = list(dict.fromkeys([*reason.arms, entry.arm.name]))
                faulted[entry] = None
        if reasons:
            clusters = [subject.cluster] if subject.cluster else lineup.tree.levels[subject.level]
            size = len({member for cluster in clusters for member in cluster.members})
            size += sum(entries[0].arm.size_of(cluster) - cluster.size for cluster in clusters)
            ranked = sorted(reasons.values(), key=lambda reason: (not reason.fatal, -reason.points))
            yield FlaggedLabel(list(faulted), size, ranked)
