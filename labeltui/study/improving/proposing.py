"""Improving the labels that lose the most arguments, in three steps: file, propose, measure.

Each step works out what is missing from the study, so a run can stop anywhere, and batch files
can take the steps one export at a time.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from labeltui.judges.job import CallJob
from labeltui.judges.labelling import improvement_request, parse_label
from labeltui.model.call import Call
from labeltui.model.filing import PROPOSING, Placement, Proposal
from labeltui.model.ids import digest
from labeltui.model.tree import Arm, Cluster, Label, Origin
from labeltui.study import calling, coverage, filing, fixing
from labeltui.study.calling import BatchPurpose, BatchTarget, PaidWork, RequestsWritten, Run
from labeltui.study.core import Study
from labeltui.study.improving.proposals import unanswered
from labeltui.study.improving.wordings import MOST_MEASURED, filed_under, measuring_errands
from labeltui.text.catalogue import t

MOST_LABELS = 10
# Fewer would leave under five arguments to measure on.
SPLIT_FROM = 10
_MOST_SHOWN = 150
_FEWEST_LOST, _WORTH_UNDER = 2, 0.9


def arm_to_improve(study: Study, name: str | None, level: int | None) -> Arm:
    """The named arm, or the one that the Labels screen shows, or the first."""
    arms = [arm for arm in study.lineup.arms if arm.origin is not Origin.FIXES]
    shown = [arm for arm in arms if arm.id == study.store.meta.get("labels arm")]
    arm = study.arm_named(name) if name else (shown or arms)[0]
    return fixing.base_of(study, filing.arms_to_measure(study, [arm.name], level)[0])


@dataclass(frozen=True)
class Improvement:
    filer: filing.Filer
    arm: Arm
    level: int | None = None
    most: int = MOST_LABELS

    def _levels(self, study: Study) -> dict[int, coverage.LevelCoverage]:
        arm, rater = fixing.with_fixes(study, self.arm), self.filer.rater
        levels = (n for n in study.tree(arm.tree).levels if self.level in (None, n))
        return {n: coverage.level_coverage(study, rater, arm, n) for n in levels}

    def _to_file(self, study: Study) -> filing.FilingPlan:
        arm = fixing.with_fixes(study, self.arm)
        return filing.plan_filing(study, [self.filer], [arm], self.level)

    def _waiting(self, study: Study) -> list[Proposal]:
        clusters = study.tree(self.arm.tree).by_key
        own = (p for p in unanswered(study, self.arm) if p.rater == self.filer.rater.id)
        return [p for p in own if self.level in (None, clusters[p.subject].level)]

    def _to_propose(self, study: Study, *, guess: bool = False) -> list[CallJob[Label]]:
        """With `guess`, a label that has not been measured is taken to lose half."""
        tried = {
            (p.subject, text)
            for p in study.store.proposals.find(arm=self.arm.id, rater=self.filer.rater.id)
            for text in (p.was, p.text)
        }
        ranked = []
        for now in self._levels(study).values():
            for key, own in now.by_cluster.items():
                lost = own.lost if own.asked or not guess else own.size // 2
                is_worth_it = lost >= _FEWEST_LOST and (own.share or 0) < _WORTH_UNDER
                if is_worth_it and (key, now.labels.texts[key]) not in tried:
                    ranked.append((lost, now, own.cluster))
        ranked.sort(key=lambda each: -each[0])
        room = max(self.most - len(self._waiting(study)), 0)
        return [self._job(study, now, cluster) for _, now, cluster in ranked[:room]]

    def _job(self, study: Study, now: coverage.LevelCoverage, cluster: Cluster) -> CallJob[Label]:
        layout, was = now.layout, now.labels.texts[cluster.key]
        members = sorted(layout.members(cluster), key=lambda key: study.draw("half", key))
        kept_back = len(members) // 2 if len(members) >= SPLIT_FROM else 0
        unseen, half = members[:kept_back][:MOST_MEASURED], members[kept_back:]
        # In a large study, those that have been filed say the most.
        half.sort(key=lambda key: key not in now.standing)
        placements = now.distinct_placements
        missed = {key for key in half if placements.get(key, Placement.OWN) is not Placement.OWN}
        siblings = [
            now.labels.texts[c.key] for c in layout.tree.children(cluster.parent) if c != cluster
        ]

        def make(count: int) -> CallJob[Label]:
            def shrink(tokens: int) -> CallJob[Label] | None:
                fewer = min(count * tokens // job.request.tokens, count - 1)
                return make(fewer) if fewer > 0 else None

            shown = half[:count]
            parts = ([layout.texts[k] for k in shown if (k in missed) is m] for m in (True, False))
            job = CallJob(
                request=improvement_request(self.filer.llm, layout.tree, was, siblings, *parts),
                parse=lambda reply: _parse(reply, was, siblings),
                purpose=PROPOSING,
                rater=self.filer.rater.id,
                subject=cluster.key,
                details={"arm": self.arm.id, "was": was, "unseen": unseen, "taken": siblings},
                shrink=shrink,
            )
            return job

        return make(min(len(half), _MOST_SHOWN))

    def _to_measure(self, study: Study, proposals: Sequence[Proposal]) -> list[filing.Errand]:
        """All of a level's proposals are offered together, as they would stand in the report."""
        by_level, clusters = defaultdict(list), study.tree(self.arm.tree).by_key
        for proposal in proposals:
            by_level[clusters[proposal.subject].level].append(proposal)
        errands, levels = [], self._levels(study)
        for level, own in by_level.items():
            now, wordings = levels[level], {p.subject: p.text for p in own}
            unseen = list(dict.fromkeys(key for p in own for key in p.unseen))
            filed = {p.id: filed_under(study, now, p.text) for p in own}
            done = set(unseen) - {key for p in own for key in p.unseen if key not in filed[p.id]}
            errands += measuring_errands(study, self.filer, now, wordings, unseen, done)
        return errands

    def work(self, study: Study) -> PaidWork[None]:
        """Later steps depend on earlier answers, so the estimate has stand-ins for them."""
        first = self._to_file(study).errands
        jobs = self._to_propose(study, guess=bool(first))
        guesses = [
            _proposal(job.rater, job.subject, job.details, Label(f"{job.details['was']} …"))
            for job in jobs
        ]
        last = self._to_measure(study, [*self._waiting(study), *guesses])
        known = {errand.label_list.id for errand in first}
        errands = [*first, *(errand for errand in last if errand.label_list.id not in known)]
        estimate = calling.estimate_cost(study, [*filing.jobs_of(errands), *jobs])
        return PaidWork(estimate, self.carry_out)

    def carry_out(self, study: Study, run: Run) -> None:
        self._to_file(study).carry_out(study, run)
        if not run.complete:
            return
        with closing(calling.stream_calls(study, self._to_propose(study), run)) as answers:
            for job, call, label, _ in answers:
                with study.store.writing():
                    study.store.calls.add([call])
                    proposal = _proposal(job.rater, job.subject, job.details, label, call.id)
                    study.store.proposals.add([proposal])
        filing.file_and_store(study, self._to_measure(study, self._waiting(study)), run)

    def write_requests(self, study: Study, out: BatchTarget) -> tuple[RequestsWritten, int]:
        """Write the next step's calls. Also returns how many steps follow it."""
        if errands := self._to_file(study).errands:
            return filing.write_errands(study, errands, out), 2
        if jobs := self._to_propose(study):
            return calling.write_batch(study, jobs, out, lambda: None), 1
        return filing.write_errands(study, self._to_measure(study, self._waiting(study)), out), 0


def _parse(reply: str, was: str, taken: Sequence[str]) -> Label:
    label = parse_label(reply)
    # Two clusters under one label would each be credited with the other's arguments.
    if label.text != was and label.text in taken:
        raise ValueError(t("it repeats the label of another cluster"))
    return label


def _proposal(
    rater: str, subject: str, details: Mapping[str, Any], label: Label, call: str | None = None
) -> Proposal:
    return Proposal(
        id=digest(rater, details["arm"], subject, call),
        rater=rater,
        arm=details["arm"],
        subject=subject,
        was=details["was"],
        text=label.text,
        description=label.description,
        unseen=details["unseen"],
        call=call,
    )


class ProposalBatch(BatchPurpose):
    def parse(self, asked: Call, reply: str) -> Label:
        return _parse(reply, asked.details["was"], asked.details["taken"])

    def store(self, study: Study, asked: Call, call: Call, reply: str) -> None:
        label = self.parse(asked, reply)
        study.store.proposals.add(
            [_proposal(asked.rater, asked.subject, asked.details, label, call.id)]
        )
