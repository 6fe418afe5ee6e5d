"""A contract as claim, state and next step, in ordinary words and with no arithmetic."""

from typing import NamedTuple

from labeltui.contracts.fit import in_its_own_words
from labeltui.contracts.outcome import Baseline, NextMove
from labeltui.model.contract import FATAL, Status
from labeltui.model.rater import BUILTIN
from labeltui.text.catalogue import sentences, t, tn
from labeltui.text.page import Note, Tone
from labeltui.views.contract_standing import (
    ContractState,
    baseline_of,
    capitalised,
    faults_caught,
    judge_words,
    standing_of,
    state_name,
    tone_of,
)
from labeltui.views.contract_terms import with_titles
from labeltui.views.contracts import ContractView


class ContractCard(NamedTuple):
    id: str
    title: str
    claim: str
    state: Note
    finding: str
    faults_caught: str
    wrong: str
    """In how many clusters the judge was wrong."""
    comparison: str
    """The kinds of mistake, and how a judge that flags nothing would do."""
    warnings: list[str]
    next_step: str
    remedy: NextMove

    @property
    def evidence(self) -> str:
        return sentences([self.wrong, self.comparison, self.faults_caught])

    @property
    def notes(self) -> list[Note]:
        return [
            Note(f"{self.id}: {self.state.text}", self.state.tone),
            Note(t("Claim: {claim}", claim=self.claim)),
            *map(Note, filter(None, [self.finding, self.evidence])),
            *(Note(warning, Tone.WARNING) for warning in self.warnings),
            *[Note(t("Next: {step}", step=self.next_step))] * bool(self.next_step),
        ]


class ContractBar(NamedTuple):
    """One bar of the picture."""

    what: str
    share: float
    figure: str


def card_of(result: ContractView) -> ContractCard:
    contract, outcome = result.contract, result.outcome
    with in_its_own_words(result.schema):
        claim = capitalised(contract.target(judge_words(result), result.schema), result)
        finding = outcome.reason if outcome.finding is None else outcome.finding
        step, remedy = _next_step(result)
        return ContractCard(
            contract.id,
            t(contract.title),
            sentences([claim, *_limits(result)]),
            Note(state_name(result), tone_of(result)),
            with_titles(type(contract), finding),
            faults_caught(result),
            _wrong(baseline_of(result), result.contract.schema),
            _comparison(baseline_of(result)),
            [*result.warnings, *_unused_reviews(result)],
            step,
            remedy,
        )


def _limits(result: ContractView) -> list[str]:
    arm, level = result.contract.arm, result.contract.level
    return [
        t("Only for the arm {arm}.", arm=arm) if arm else "",
        t("Only on level {level}.", level=level) if level else "",
    ]


def _wrong(baseline: Baseline | None, schema: str) -> str:
    if baseline is None:
        return ""
    if schema == FATAL:
        return tn(
            "On serious faults alone, the judge was wrong in {k} of {n} cluster.",
            "On serious faults alone, the judge was wrong in {k} of {n} clusters.",
            baseline.answered,
            k=baseline.judge_wrong,
        )
    return tn(
        "The judge was wrong in {k} of {n} cluster.",
        "The judge was wrong in {k} of {n} clusters.",
        baseline.answered,
        k=baseline.judge_wrong,
    )


def _comparison(baseline: Baseline | None) -> str:
    if baseline is None:
        return ""
    missed, alarms = baseline.mistakes
    return sentences(
        [
            t("It missed a fault in {n}.", n=missed) * bool(missed),
            t("It raised a false alarm in {n}.", n=alarms) * bool(alarms),
            t("Flagging nothing would be wrong in {n}.", n=baseline.silent_wrong),
        ]
    )


def _unused_reviews(result: ContractView) -> list[str]:
    if not (result.contract.is_test and result.needed and result.sample and result.sample.earlier):
        return []
    return [
        tn(
            "{n} review from before this test does not count, since the judge or the labels may "
            "have been chosen to fit it.",
            "{n} reviews from before this test do not count, since the judge or the labels may "
            "have been chosen to fit them.",
            len(result.sample.earlier),
        )
    ]


def _next_step(result: ContractView) -> tuple[str, NextMove]:
    standing, outcome = standing_of(result), result.outcome
    if standing is ContractState.MISFIT:
        return t("Change the contract, or delete it."), NextMove.EDIT
    if standing is ContractState.BUDGET_SPENT:
        return t("Raise the review limit."), NextMove.EDIT
    if standing is ContractState.PASSED_WEAKLY:
        return t("To see whether it finds faults, try it on planted ones."), NextMove.RUN_JUDGE
    remedy = outcome.remedy or _usual_remedy(result)
    if result.better_judge:
        switch = t(
            "Or have it test {judge}, which has judged every cluster.", judge=result.better_judge
        )
        return sentences([outcome.next_step, switch]), NextMove.EDIT
    if result.status is Status.MET:
        return outcome.next_step or t("Nothing more is needed."), remedy
    return outcome.next_step, remedy


def _usual_remedy(result: ContractView) -> NextMove:
    if result.status in (Status.VIOLATED, Status.INFEASIBLE):
        return NextMove.IMPROVE_JUDGE
    if result.status is Status.MET:
        return NextMove.CERTIFICATE if result.contract.is_test else NextMove.NONE
    if result.needed:
        return NextMove.REVIEW
    return NextMove.EDIT if result.sample else NextMove.RUN_JUDGE


def tests_a_stand_in(result: ContractView) -> bool:
    """Whether the built-in judge is under test only because no LLM judge has been run."""
    return not result.contract.judge and tuple(result.judges) == (BUILTIN,)


def progress_of(result: ContractView) -> list[ContractBar]:
    """The reviews done towards those needed."""
    if result.sample is None:
        return []
    draws = result.sample.draws
    done = sum(len(d.answers) if result.contract.team_size else bool(d.answers) for d in draws)
    what, bars = t("Spot checks") if result.schema.is_fit else t("Reviews"), []
    if result.needed:
        total = done + result.needed
        bars.append(ContractBar(what, done / total, t("{k} of about {n}", k=done, n=total)))
    elif done and result.status is not Status.INSUFFICIENT:
        bars.append(ContractBar(what, 1, t("{n}, which is enough", n=done)))
    return bars
