"""`no_worse_than_human`: the alternative annotator test, at 30, 60, 120, ... shared clusters."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean
from typing import Self

from labeltui.contracts import outcome as say
from labeltui.contracts.contract import Contract, option, tolerance_option
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.outcome import Baseline, Count, Outcome, percent
from labeltui.contracts.records import Draw
from labeltui.contracts.sample import PEOPLE, Round, Sample
from labeltui.contracts.schema import Schema, Values, value_at
from labeltui.contracts.trial import Prediction
from labeltui.model.contract import Look, RetestPolicy, Status
from labeltui.stats.alt_test import MIN_ITEMS, AltTest, decide, leads_over, ruled_out
from labeltui.stats.looks import look_alpha
from labeltui.text.catalogue import later, t
from labeltui.text.page import Note, Table


@dataclass(frozen=True, kw_only=True)
class NoWorseThanHuman(Contract):
    kind = "no_worse_than_human"
    title = later("As good as a reviewer")
    about = later("Could the judge replace one of three or more reviewers?")
    is_test = in_rounds = True

    epsilon: float = option(
        0.1,
        later("Head start"),
        later("The head start that the judge gets for being cheaper than a person."),
        share=True,
        ge=0,
        lt=1,
    )
    tolerance: float | None = tolerance_option()

    @property
    def team_size(self) -> int:
        return max(self.overlap_k, PEOPLE)

    def target(self, judge: str, schema: Schema) -> str:
        return t(
            "On {what}, {judge} matches the reviewers as well as one of them does, within "
            "{epsilon}.",
            judge=judge,
            what=schema,
            epsilon=percent(self.epsilon),
        )

    def assess(self, sample: Sample[Self], examiner: Examiner) -> Outcome:
        return _assess(sample)

    def next_round(self, sample: Sample[Self], look: int, policy: RetestPolicy) -> Round | None:
        _, counts, reached = _progress(sample)
        if reached is None:
            return None
        draws = sample.draws[:reached]
        people = sorted(person for person, count in counts.items() if count >= MIN_ITEMS)
        return reached, {
            "leads": _leads(sample, draws, sample.population, people),
            "silent": _leads(sample, draws, sample.never_objecting, people),
            "unanswered": {p: sum(p in draw.left_by for draw in draws) - counts[p] for p in people},
        }


def _progress(sample: Sample) -> tuple[int, Counter[str], int | None]:
    """The next milestone, each reviewer's shared clusters, and the draws that reach it."""
    milestone = MIN_ITEMS * 2 ** len(sample.rounds)
    counts: Counter[str] = Counter()
    for n, draw in enumerate(takewhile(lambda draw: len(draw.left_by) > 1, sample.draws), 1):
        counts.update(iter(draw.answers) if len(draw.answers) > 1 else ())
        if sum(count >= milestone for count in counts.values()) >= PEOPLE:
            return milestone, counts, n
    return milestone, counts, None


def _leads(
    sample: Sample, draws: Sequence[Draw], said: Mapping[str, Prediction], people: Sequence[str]
) -> dict[str, list[int]]:
    schema = sample.schema

    def score(answer: Values, others: Sequence[Values]) -> float:
        if not schema.is_numeric:
            return fmean(not schema.differ(answer, other) for other in others)
        losses = (schema.loss(value_at(answer, s), v) for other in others for s, v in other.items())
        return -round(math.sqrt(fmean(loss**2 for loss in losses)), 9)

    humans: dict[str, dict[str, Values]] = {person: {} for person in people}
    for draw in draws:
        for person, answer in draw.answers.items():
            humans.setdefault(person, {})[draw.cluster] = answer
    leads = leads_over({d.cluster: said[d.cluster].values for d in draws}, humans, score)
    return {person: leads[person] for person in people}


def _padded(look: Look, whose: str, lead: int) -> dict[str, list[int]]:
    """Unanswered draws go to the reviewer when testing for a pass, else to the judge."""
    missing = look.facts["unanswered"]
    return {person: own + [lead] * missing[person] for person, own in look.facts[whose].items()}


def _assess(sample: Sample[NoWorseThanHuman]) -> Outcome:
    contract, passed, last = sample.contract, None, None
    for look in sample.rounds:
        q = look_alpha(contract.delta, sample.numbers[look.id]) / 2
        test = decide(_padded(look, "leads", 1), epsilon=contract.epsilon, q=q)
        silent = decide(_padded(look, "silent", 1), epsilon=contract.epsilon, q=q)
        last = _described(sample, look, test, silent_passes=silent.passed)
        if ruled_out(_padded(look, "leads", -1), epsilon=contract.epsilon, q=q):
            return last.but(
                status=Status.VIOLATED if passed else Status.INFEASIBLE,
                reason=t("Most reviewers match the others clearly better than the judge does."),
                next_step=say.stop_relying() if passed else say.improve_or_loosen(),
            )
        if test.passed:
            passed = last
    if passed is None:
        return _undecided(sample, last)
    claim = t(
        "On {what}, {judge} matches the reviewers as well as one of them does, within {epsilon} "
        "({confidence} confidence).",
        epsilon=percent(contract.epsilon),
        **say.claim_values(sample),
    )
    return passed.but(status=Status.MET, claim=claim, next_step=say.keep_auditing(), needed=0)


def _described(sample: Sample, look: Look, test: AltTest, *, silent_passes: bool) -> Outcome:
    people, raters = len(test.p_values), sample.reviews.records.raters
    reason = t(
        "On {n} shared clusters, the judge proved as good as {k} of {people} reviewers.",
        n=look.draws,
        k=round(test.winning_rate * people),
        people=people,
    )
    note = t(
        "It matches the others at least as well as a reviewer in {share} of clusters.",
        share=f"{test.advantage_probability:.0%}",
    )
    rows = [[raters[person].name, f"{p:.2g}"] for person, p in test.p_values.items()]
    return Outcome(
        Status.INSUFFICIENT,
        reason,
        look=sample.numbers[look.id],
        baseline=Baseline.of(sample, silent_passes),
        counts=[Count(look.draws, t("Sampled and shared by the reviewers when this test was run"))],
        details=[Note(note), Table([t("Reviewer"), "p"], rows)],
        figures={
            "winning_rate": test.winning_rate,
            "advantage_probability": test.advantage_probability,
            "reviewers": people,
            "draws": look.draws,
        },
    )


def _undecided(sample: Sample, last: Outcome | None) -> Outcome:
    milestone, counts, _ = _progress(sample)
    done = Counter(person for draw in sample.draws for person in draw.answers)
    best = [count for _, count in done.most_common(PEOPLE)] + [0] * PEOPLE
    needed = max(sum(max(milestone - count, 0) for count in best[:PEOPLE]), 1)
    reason = t(
        "It needs {people} reviewers with {n} shared clusters each, and has {k}.",
        people=PEOPLE,
        n=milestone,
        k=sum(count >= milestone for count in counts.values()),
    )
    outcome = last or Outcome(Status.INSUFFICIENT, reason)
    if milestone > len(sample.population):
        step = t("The study is too small: the next test needs {n} clusters.", n=milestone)
        return outcome.but(next_step=step)
    return outcome.but(next_step=say.review_together(needed, PEOPLE), needed=needed)
