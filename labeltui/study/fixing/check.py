"""The built-in judge's flags on cluster outputs, with no study."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from labeltui.formats.frames import Frame
from labeltui.formats.sources import read_sources
from labeltui.judges.builtin.arguments import ArgumentChecks
from labeltui.judges.builtin.identity import builtin_rater, require_known
from labeltui.judges.builtin.label_sets import plain_findings
from labeltui.judges.builtin.reading import FEWEST_ARGUMENTS
from labeltui.judges.builtin.rules import BuiltinRules
from labeltui.model.errors import UserError
from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.progress import Progress, Stage, quietly
from labeltui.model.remark import Priority, RemarkKind
from labeltui.model.rubric import DEFAULT_RUBRIC, Rubric
from labeltui.model.source import Columns, SourceFacts, are_people
from labeltui.model.verdict import Judged
from labeltui.study.core import find_rubric
from labeltui.study.coverage import people_among
from labeltui.study.fixing.flags import Assessment, Flag, Voice, assess
from labeltui.study.judging import subjects_to_judge
from labeltui.text.catalogue import listed, t

_EXAMPLES = 3


class FlagReason(NamedTuple):
    """One finding, with every arm that has it."""

    flag: Flag
    examples: Sequence[str]
    arms: list[str]


class FlaggedLabel(NamedTuple):
    """A label, or a label set, that one or more arms have word for word."""

    entries: Sequence[Entry]
    size: int
    reasons: Sequence[FlagReason]
    people: int | None

    @property
    def entry(self) -> Entry:
        return self.entries[0]

    @property
    def arms(self) -> list[str]:
        return [entry.arm.name for entry in self.entries]

    @property
    def priority(self) -> Priority:
        return self.reasons[0].flag.priority

    @property
    def urgency(self) -> tuple[int, bool, float]:
        flags = [reason.flag for reason in self.reasons]
        harm = self.size * max(sum(flag.points for flag in flags), 1)
        return self.priority.rank, not any(flag.fatal for flag in flags), -harm


class ArgumentFlag(NamedTuple):
    kind: RemarkKind
    argument: str
    cluster_ids: Sequence[str]
    """Of every cluster that holds it, the top level first."""
    words: Sequence[str]
    """The names or contact details."""


@dataclass
class CheckResult:
    rubric: Rubric
    flagged: list[FlaggedLabel] = field(default_factory=list)
    """Those to change first, then by the points at fault times the label's arguments."""
    arguments: list[ArgumentFlag] = field(default_factory=list)
    arms: int = 0
    labels: int = 0
    """A label that several arms share counts once."""
    too_small: int = 0
    """Labels of clusters that have too few arguments to count words in."""
    unchecked: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    """How many labels were not compared with their arguments, by the reason."""
    notes: list[str] = field(default_factory=list)

    @property
    def flagged_labels(self) -> list[FlaggedLabel]:
        return [label for label in self.flagged if not label.entry.subject.is_set]

    def as_json(self) -> dict[str, Any]:
        return {
            "rubric_version": self.rubric.version,
            "rules_version": builtin_rater().config["rules"],
            "labels": self.labels,
            "labels_flagged": len(self.flagged_labels),
            "labels_too_small": self.too_small,
            "labels_unchecked": sum(self.unchecked.values()),
            "flags": [
                {
                    "arms": arms,
                    "cluster_id": label.entry.cluster_id,
                    "level": label.entry.subject.level,
                    "size": label.size,
                    "label": label.entry.label.text,
                    "criteria": [criterion.id for criterion in flag.criteria],
                    "fatal": flag.fatal,
                    "priority": flag.priority,
                    "kind": flag.kind,
                    "rationale": flag.reason.text,
                    "terms": list(flag.reason.terms),
                    "examples": list(examples),
                }
                for label in self.flagged
                for flag, examples, arms in label.reasons
            ],
            "argument_flags": [
                {"kind": kind, "argument": text, "cluster_ids": ids}
                for kind, text, ids, _ in self.arguments
            ],
        }


def check_sources(
    sources: Sequence[str | Frame],
    columns: Columns | None = None,
    progress: Progress = quietly,
    rubric: str = "",
) -> CheckResult:
    require_known(chosen := find_rubric(rubric or DEFAULT_RUBRIC))
    reading = read_sources(sources, columns, progress)
    if not reading.outputs:
        raise UserError(
            t(
                "There are no cluster labels to check in {paths}.",
                paths=listed(s if isinstance(s, str) else s.name for s in sources),
            ),
            t("Give the output of a clustering, not only judge results or fixes."),
        )
    checked = CheckResult(chosen, notes=reading.all_notes)
    for tree_id in dict.fromkeys(output.tree.id for output in reading.outputs):
        outputs = [output for output in reading.outputs if output.tree.id == tree_id]
        lineup = Lineup(outputs[0].tree, [arm for output in outputs for arm in output.arms])
        check_lineup(checked, lineup, outputs[0].facts, progress)
    checked.flagged.sort(key=lambda label: label.urgency)
    return checked


def check_lineup(
    checked: CheckResult,
    lineup: Lineup,
    facts: SourceFacts | None,
    progress: Progress = quietly,
    saved: Callable[[str, int], bytes | None] | None = None,
    *,
    for_readers: bool = True,
) -> None:
    """Add its flags to `checked`. `saved` gives the corpus that a study has kept for a tree."""
    tree, rubric, rater = lineup.tree, checked.rubric, builtin_rater()
    checked.arms += len(lineup.arms)
    progress(Stage.BUILTIN, 0, len(lineup.subjects))
    respondents = facts.respondents_in(tree) if facts else []
    people = respondents if are_people(respondents, tree) else []
    rules = BuiltinRules(tree, saved, respondents, lineup.arms)
    plain = {arm: plain_findings(lineup, arm, for_readers=for_readers) for arm in lineup.arms}
    to_judge = set(subjects_to_judge(lineup))
    for number, subject in enumerate(lineup.subjects.values(), 1):
        entries, judged = lineup.entries(subject), Judged()
        if subject in to_judge and rubric.criteria(for_set=subject.is_set):
            judged = rules.judge(entries, rubric, rater.id)
        # Single arguments have a list of their own.
        found = rules.on_arguments(subject, rubric, rater.id)
        whole = (r for r in found if r.priority is Priority.CHANGE or not r.cites)
        judged = Judged(judged.verdicts, [*judged.remarks, *whole])
        voices = [Voice.of(rater, rubric, judged)]
        assessed = {
            e: assess(e, rubric, voices, None, plain[e.arm].get(subject.key, ())) for e in entries
        }
        checked.flagged += _flagged(lineup, subject, assessed, people)
        _count(checked, subject, assessed)
        progress(Stage.BUILTIN, number, len(lineup.subjects))
    checked.arguments += _argument_flags(lineup, rules.arguments)


def _count(checked: CheckResult, subject: Subject, assessed: Mapping[Entry, Assessment]) -> None:
    if subject.cluster:
        distinct = {entry.label.text: assessment for entry, assessment in assessed.items()}
        checked.labels += len(distinct)
        checked.too_small += len(distinct) if subject.cluster.size < FEWEST_ARGUMENTS else 0
        for assessment in distinct.values():
            if not assessment.checked:
                checked.unchecked[assessment.why_unchecked()] += 1


def _flagged(
    lineup: Lineup, subject: Subject, assessed: Mapping[Entry, Assessment], people: Sequence[str]
) -> Iterator[FlaggedLabel]:
    members = subject.cluster.members if subject.cluster else ()
    by_text: dict[str, list[Entry]] = defaultdict(list)
    for entry in (entry for entry, assessment in assessed.items() if assessment.faults):
        by_text[entry.label.text].append(entry)
    for entries in by_text.values():
        reasons: dict[str, FlagReason] = {}
        for entry in entries:
            for flag in assessed[entry].flags():
                examples = [
                    lineup.tree.arguments[members[p]] for p in flag.reason.cites[:_EXAMPLES]
                ]
                reason = reasons.setdefault(flag.reason.text, FlagReason(flag, examples, []))
                reason.arms.append(entry.arm.name)
        clusters = [subject.cluster] if subject.cluster else lineup.tree.levels[subject.level]
        size = len({member for cluster in clusters for member in cluster.members})
        size += sum(entries[0].arm.size_of(cluster) - cluster.size for cluster in clusters)
        ordered = sorted(reasons.values(), key=lambda reason: reason.flag.urgency)
        given = people_among(people, members) if size == len(members) else None
        yield FlaggedLabel(entries, size, ordered, given)


def _argument_flags(lineup: Lineup, checks: ArgumentChecks) -> Iterator[ArgumentFlag]:
    tree, ids = checks.tree, lineup.arms[0].cluster_ids
    homes: dict[int, list[str]] = {n: [] for flagged in checks.flagged.values() for n in flagged}
    for cluster in tree.clusters if homes else ():
        for member in homes.keys() & cluster.members:
            homes[member].append(ids[cluster.key])
    for kind, flagged in checks.flagged.items():
        yield from (ArgumentFlag(kind, tree.arguments[n], homes[n], flagged[n]) for n in flagged)
