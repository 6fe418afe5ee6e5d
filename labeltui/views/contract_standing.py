"""Where the contracts stand, in one sentence or a few words."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import TypeVar

from labeltui.contracts.outcome import Baseline, NextMove, status_name
from labeltui.contracts.result import ContractResult
from labeltui.model.contract import FATAL, Status
from labeltui.model.rater import BUILTIN, Rater
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.page import Tone
from labeltui.views.stakes import judge_name

R = TypeVar("R", bound=ContractResult)


class ContractState(Enum):
    """A status, told apart as far as a reader needs. What matters most comes first."""

    WITHDRAWN = auto()
    BUDGET_SPENT = auto()
    NEEDS_NEWCOMER = auto()
    OUT_OF_DATE = auto()
    REVIEWING = auto()
    FAILED = auto()
    NOT_STARTED = auto()
    STUCK = auto()
    """Undecided, and more reviews alone will not decide it."""
    PASSED_WEAKLY = auto()
    PASSED = auto()
    READY = auto()
    """An estimate or a plan that has enough reviews."""
    UNTESTED = auto()
    MISFIT = auto()


def standing_of(result: ContractResult) -> ContractState:
    by_status = {
        Status.VIOLATED: ContractState.WITHDRAWN,
        Status.INFEASIBLE: ContractState.FAILED,
        Status.STALE: ContractState.OUT_OF_DATE,
    }
    if result.misfit:
        return ContractState.MISFIT
    if result.status in by_status:
        return by_status[result.status]
    if result.status is Status.MET:
        if result.proves_little:
            return ContractState.PASSED_WEAKLY
        if result.contract.is_test:
            return ContractState.PASSED
        return ContractState.UNTESTED if result.contract.accepts else ContractState.READY
    if not result.needed:
        return ContractState.STUCK if result.sample else ContractState.NOT_STARTED
    if result.budget_left == 0:
        return ContractState.BUDGET_SPENT
    stopped = result.outcome.remedy is NextMove.NEW_REVIEWER
    return ContractState.NEEDS_NEWCOMER if stopped else ContractState.REVIEWING


def state_name(result: ContractResult) -> str:
    names = {
        ContractState.NOT_STARTED: t("not started"),
        ContractState.READY: t("ready"),
        ContractState.UNTESTED: t("in use, with no test"),
        ContractState.MISFIT: t("does not fit this study"),
    }
    return names.get(standing_of(result)) or status_name(result.status)


def tone_of(result: ContractResult) -> Tone:
    standing = standing_of(result)
    if standing in (ContractState.WITHDRAWN, ContractState.FAILED):
        return Tone.BAD
    if standing in (ContractState.PASSED, ContractState.READY):
        return Tone.GOOD
    return (
        Tone.OPEN
        if standing in (ContractState.REVIEWING, ContractState.NOT_STARTED)
        else Tone.WARNING
    )


def leading(results: Sequence[R]) -> R | None:
    """The one that speaks for all: tests before estimates, then by standing and reviews needed."""

    def rank(result: ContractResult) -> tuple[bool, bool, int, int]:
        standing = standing_of(result).value
        return result.misfit, not result.contract.is_test, standing, -(result.needed or 0)

    return min(results, key=rank, default=None)


def contract_on(results: Sequence[R], judge: Rater) -> R | None:
    """The test that speaks for this judge alone. One that it failed goes before the others."""
    own = [r for r in results if r.contract.is_test and r.sample]
    own = [r for r in own if r.sample and list(r.sample.trial.judges) == [judge.id]]
    return leading([result for result in own if tone_of(result) is Tone.BAD] or own)


def judge_words(result: ContractResult) -> str:
    return " > ".join(map(judge_name, result.judges))


def capitalised(sentence: str, result: ContractResult) -> str:
    """A judge's name keeps its own spelling, even at the start."""
    named = result.judges[0] != BUILTIN and sentence.startswith(result.judges[0])
    return sentence if named else sentence[:1].upper() + sentence[1:]


def baseline_of(result: ContractResult) -> Baseline | None:
    """None until a review counts. An outcome that waits for something else gives none itself."""
    sample = result.sample
    baseline = result.outcome.baseline or (Baseline.of(sample) if sample else None)
    return baseline if baseline and baseline.answered else None


def faults_caught(result: ContractResult) -> str:
    """This counts less than the judge's own figure does, so it says what."""
    if (baseline := baseline_of(result)) is None:
        return ""
    (caught, found), what = baseline.faults, result.schema.faulty
    if found:
        said = t("This test counts {what}: it flagged {k} of {n}.", k=caught, n=found, what=what)
    else:
        said = t("This test counts {what}, and the reviews found none.", what=what)
    if result.schema.name != FATAL or found:
        return said
    names = listed(criterion.fault_name for criterion in result.schema.criteria)
    return sentences([said, t("Only these are serious: {faults}.", faults=names)])


def why_failed(result: ContractResult) -> str:
    """The kinds of mistake that failed it. Empty if it has not failed, or not by its mistakes."""
    baseline, allowed = baseline_of(result), getattr(result.contract, "error", None)
    if tone_of(result) is not Tone.BAD or baseline is None or allowed is None:
        return ""
    if result.status is Status.INFEASIBLE and baseline.judge_wrong <= allowed * baseline.answered:
        return ""
    missed, alarms = baseline.mistakes
    if missed and alarms:
        return t("missed faults and false alarms")
    return t("too many missed faults") if missed else t("too many false alarms")


def reviews_to_go(result: ContractResult) -> str:
    n = result.needed or 0
    if result.schema.is_fit:
        return tn("about {n} more spot check", "about {n} more spot checks", n)
    return tn("about {n} more review", "about {n} more reviews", n)


def answer(result: ContractResult) -> str:
    """One sentence on where this contract stands."""
    standing, words = standing_of(result), {"judge": judge_words(result)}
    words |= {"more": reviews_to_go(result), "why": why_failed(result)}
    said = {
        ContractState.WITHDRAWN: t(
            "Stop relying on {judge}: later reviews undid its pass.", **words
        ),
        ContractState.BUDGET_SPENT: t(
            "The review limit ran out before {judge} was tested.", **words
        ),
        ContractState.NEEDS_NEWCOMER: t(
            "Testing {judge} needs a reviewer who is new to it.", **words
        ),
        ContractState.OUT_OF_DATE: t(
            "The test of {judge} is out of date and starts over.", **words
        ),
        ContractState.REVIEWING: t("A guarantee for {judge} takes {more}.", **words)
        if result.contract.is_test
        else t("The estimate needs {more}.", **words),
        ContractState.FAILED: t("{judge} did not pass its test: {why}.", **words)
        if words["why"]
        else t("{judge} did not pass its test.", **words),
        ContractState.NOT_STARTED: t("The test of {judge} has not started.", **words),
        ContractState.STUCK: t("The test of {judge} cannot be decided as things stand.", **words),
        ContractState.PASSED_WEAKLY: t(
            "{judge} passed, but so would a judge that flags nothing.", **words
        ),
        ContractState.PASSED: t("{judge} passed its test.", **words),
        ContractState.READY: t("The estimate is ready. It does not test {judge}.", **words),
        ContractState.UNTESTED: t("{judge} is relied on without a test.", **words),
        ContractState.MISFIT: t("No contract fits this study."),
    }
    return capitalised(said[standing], result)


def in_brief(result: ContractResult) -> str:
    """The state, or what it waits for, in at most 26 cells."""
    standing = standing_of(result)
    if standing is ContractState.REVIEWING:
        return reviews_to_go(result)
    names = {
        ContractState.BUDGET_SPENT: t("review limit reached"),
        ContractState.NEEDS_NEWCOMER: t("needs a new reviewer"),
        ContractState.PASSED_WEAKLY: t("passed, but proves little"),
    }
    return names.get(standing) or state_name(result)
