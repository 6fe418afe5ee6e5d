"""Measuring a judge on labels that were broken on purpose. No verdict of it is stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from labeltui.judges.asking import LabelToJudge
from labeltui.judges.ballot import Vote
from labeltui.judges.planted import Fault, plant_faults
from labeltui.judges.votes import majority
from labeltui.model.call import PROBING
from labeltui.model.ids import digest
from labeltui.model.lineup import Entry
from labeltui.model.rater import BUILTIN
from labeltui.model.rubric import Rubric
from labeltui.model.tree import Arm
from labeltui.model.verdict import Answer
from labeltui.stats.intervals import clopper_pearson
from labeltui.study.calling import CostEstimate, Run
from labeltui.study.core import Study, find_rubric
from labeltui.study.judging.judge_jobs import Agenda, Task, Votes
from labeltui.study.judging.judges import version_of
from labeltui.study.judging.panel import Panel
from labeltui.study.judging.runs import subjects_to_judge
from labeltui.text.catalogue import t, tn
from labeltui.text.page import Block, Note, Span, Table, Tone
from labeltui.views.figures import k_of_n, percent

CLUSTERS_FOR_AN_LLM = 12
_FEWEST_ARGUMENTS = 5

Answers = Mapping[str, Answer]
"""By criterion id."""


class ProbeCase(NamedTuple):
    fault: Fault | None
    """None for an untouched label."""
    entry: Entry


class ProbeCount(NamedTuple):
    hits: int
    n: int
    unanswered: int = 0
    """Labels on which the judge abstained or failed. They are not in `n`."""

    def as_json(self, hits: str) -> dict[str, Any]:
        low, high = clopper_pearson(self.hits, self.n) if self.n else (None, None)
        rate = self.hits / self.n if self.n else None
        counts = {hits: self.hits, "n": self.n, "unanswered": self.unanswered}
        return counts | {"rate": rate, "low": low, "high": high}

    def row(self, name: str) -> list[str | Span]:
        if not self.n:
            return [name, t("no verdict"), "", "", ""]
        low, high = clopper_pearson(self.hits, self.n)
        rate, interval = self.hits / self.n, f"{low:.0%}-{high:.0%}"
        return [name, k_of_n(self.hits, self.n), percent(rate), Span(low, rate, high), interval]


@dataclass(frozen=True)
class ProbeResult:
    judge: str
    arm: str
    clusters: int
    caught: Mapping[Fault, ProbeCount]
    flagged: ProbeCount
    """Untouched labels that fail any criterion."""
    faulted: ProbeCount
    """Untouched labels that fail one which catches a fault of content."""

    @property
    def statement(self) -> str:
        caught, planted = (sum(share[i] for share in self.caught.values()) for i in (0, 1))
        return t(
            "{judge} caught {caught} planted faults, and faulted the content of {faulted}"
            " untouched labels.",
            judge=self.judge,
            caught=k_of_n(caught, planted),
            faulted=k_of_n(self.faulted.hits, self.faulted.n),
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "judge": self.judge,
            "arm": self.arm,
            "clusters": self.clusters,
            "faults": [{"kind": f, **share.as_json("caught")} for f, share in self.caught.items()],
            "untouched": self.flagged.as_json("flagged"),
            "untouched_content": self.faulted.as_json("flagged"),
            "statement": self.statement,
        }

    def blocks(self) -> Iterator[Block]:
        yield Note(self.statement, Tone.HEADLINE)
        rows = [share.row(fault.shown) for fault, share in self.caught.items()]
        rows.append(self.faulted.row(t("Untouched, content")))
        rows.append(self.flagged.row(t("Untouched, any criterion")))
        yield Table([t("Label"), t("Flagged"), "", "", t("95% interval")], rows)
        shares = [*self.caught.values(), self.flagged]
        planted = sum(share.n for share in self.caught.values())
        if planted and 2 * sum(share.hits for share in self.caught.values()) < planted:
            yield Note(t("It misses most faults, so a pass from it means little."), Tone.WARNING)
        if 2 * self.faulted.hits > self.faulted.n:
            yield Note(
                t("It objects to most labels, so a flag from it means little."), Tone.WARNING
            )
        if unanswered := sum(share.unanswered for share in shares):
            text = tn("{n} label got no verdict.", "{n} labels got no verdict.", unanswered)
            yield Note(text, Tone.MUTED)
        legend = tn(
            "From the labels of {arm} on {n} cluster. A fault counts as caught when a criterion"
            " meant for it fails. Real faults are subtler, and untouched labels may have some.",
            "From the labels of {arm} on {n} clusters. A fault counts as caught when a criterion"
            " meant for it fails. Real faults are subtler, and untouched labels may have some.",
            self.clusters,
            arm=self.arm,
        )
        yield Note(legend, Tone.MUTED)


@dataclass
class Probe:
    panel: Panel
    arm: Arm
    cases: Sequence[ProbeCase]
    rubrics: dict[str, Rubric] = field(default_factory=dict)
    """By judge."""
    agenda: Agenda = field(default_factory=Agenda)
    estimate: CostEstimate = field(default_factory=CostEstimate)


def plan_probe(
    study: Study,
    panel: Panel,
    arm: Arm | None = None,
    level: int | None = None,
    clusters: int | None = None,
    seed: int = 0,
) -> Probe:
    """By default, on every cluster for the built-in judge, and on a dozen where calls are paid."""
    lineup = next(each for each in study.lineups() if arm is None or each.tree.id == arm.tree)
    arm = arm or lineup.arms[0]
    subjects = [s for s in subjects_to_judge(lineup, level) if s.cluster]
    large = [s for s in subjects if s.cluster and s.cluster.size >= _FEWEST_ARGUMENTS]
    drawn = sorted(large or subjects, key=lambda subject: digest(seed, subject.key))
    drawn = drawn[: clusters or (CLUSTERS_FOR_AN_LLM if panel.configs else None)]
    cases = [ProbeCase(None, lineup.entry(subject, arm)) for subject in drawn]
    cases += [ProbeCase(p.fault, p.entry) for p in plant_faults(lineup, arm, drawn, seed=seed)]
    probe = Probe(panel, arm, cases)
    if panel.builtin:
        from labeltui.study.judging.builtin import require_known

        rubric = find_rubric(panel.rubric, study) if panel.rubric else study.rubric
        probe.rubrics[BUILTIN] = require_known(rubric)
    for judge in (version_of(study, config) for config in panel.configs):
        probe.rubrics[judge.config.name] = judge.rubric
        for _, entry in cases:
            # Each label is shown alone: beside its original, a planted fault gives itself away.
            items = [LabelToJudge(entry, judge.rubric.label_criteria)]
            probe.agenda.add(study, Task(judge, lineup.tree, entry.subject, items, purpose=PROBING))
    probe.estimate = probe.agenda.estimate(study)
    return probe


def run_probe(study: Study, probe: Probe, run: Run) -> list[ProbeResult]:
    """One result for each judge and jury that answered at all."""
    answers: dict[str, list[Answers]] = {name: [] for name in probe.rubrics}
    for task, results in probe.agenda.carry_out(study, run).items():
        answers[task.judge.config.name].append(_settled(results))
    if probe.panel.builtin:
        answers[BUILTIN] = list(_builtin_answers(study, probe, run))
    rubrics = dict(probe.rubrics)
    for name, members in probe.panel.juries.items():
        answers[name] = [_jury(each) for each in zip(*(answers[m] for m in members), strict=False)]
        rubrics[name] = rubrics[members[0]]
    return [
        _result(probe, name, rubrics[name], each) for name, each in answers.items() if any(each)
    ]


def _builtin_answers(study: Study, probe: Probe, run: Run) -> Iterator[Answers]:
    from labeltui.judges.builtin import BuiltinJudge

    judge = BuiltinJudge(study.tree(probe.arm.tree))
    for number, (_, entry) in enumerate(probe.cases):
        run.progress(t("Running the built-in judge"), number, len(probe.cases))
        verdicts = [] if run.cancelled else judge.verdicts([entry], probe.rubrics[BUILTIN], BUILTIN)
        yield {verdict.criterion: verdict.answer for verdict in verdicts}


def _settled(results: Sequence[Votes | None]) -> Answers:
    """A label's answers over its calls and their repeats; none unless all of them came."""
    if None in results:
        return {}
    rounds = [votes for votes in results if votes]
    cells = dict.fromkeys(cell for votes in rounds for cell in votes)
    return {c.criterion: majority([v[c] for v in rounds if c in v])[1].answer for c in cells}


def _jury(members: Sequence[Answers]) -> Answers:
    shared = [criterion for criterion in members[0] if all(criterion in m for m in members)]
    return {c: majority([Vote(member[c]) for member in members])[1].answer for c in shared}


def _result(probe: Probe, judge: str, rubric: Rubric, answers: Sequence[Answers]) -> ProbeResult:
    everything = {criterion.id for criterion in rubric.label_criteria}

    def share(fault: Fault | None, meant: set[str] | frozenset[str]) -> ProbeCount:
        # A user's rubric has ids of its own, and then any objection counts.
        criteria = everything & meant or everything
        said = [
            {given.get(criterion) for criterion in criteria}
            for case, given in zip(probe.cases, answers, strict=True)
            if case.fault is fault
        ]
        n = sum(not each.isdisjoint((Answer.FINE, Answer.FAILING)) for each in said)
        return ProbeCount(sum(Answer.FAILING in each for each in said), n, len(said) - n)

    kinds = [fault for fault in Fault if any(case.fault is fault for case in probe.cases)]
    of_content = set(Fault) - {Fault.PADDED, Fault.DUPLICATED_SIBLING}
    return ProbeResult(
        judge,
        probe.arm.name,
        sum(case.fault is None for case in probe.cases),
        {fault: share(fault, fault.caught_by) for fault in kinds},
        share(None, everything),
        share(None, {criterion for fault in of_content for criterion in fault.caught_by}),
    )
