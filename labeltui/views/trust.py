"""The head of the Judge screen: whether one judge can be trusted, and how to find out more."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from labeltui.judges.builtin.identity import builtin_rater
from labeltui.model.contract import Status
from labeltui.model.rater import BUILTIN, Rater
from labeltui.study import certifying, comparing, judging
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.text.page import Note, Tone
from labeltui.views.figures import k_of_n
from labeltui.views.stakes import judge_name

if TYPE_CHECKING:
    from labeltui.contracts.result import ContractResult


def trust_notes(study: Study, listing: judging.JudgeListing, viewer: Rater) -> Iterator[Note]:
    """The answer that Stats gives, and the one step to take next."""
    # It loads numpy, which the screen's first frame must not wait for.
    from labeltui.views.stats.trust import on_blindness, trust_answer

    judge, planted = listing.rater, planted_check_of(study, listing)
    check = (judge and check_of(study, judge, viewer)) or planted
    if check and check.is_answer_key:
        about = t("The sample's own answers, model-written. It is no judge that you can run.")
        yield Note(about, Tone.HEADLINE)
        return
    if check and (check.is_silent or check.by <= comparing.CheckedBy.PLANTED):
        answer = trust_answer([check])
    else:
        name = judge_name(listing.name)
        answer = t("It is not known yet whether {judge} can be trusted.", judge=name)
    yield Note(answer, Tone.HEADLINE)
    if people := check and check.by_people:
        yield Note(on_blindness(people), Tone.MUTED)
    if judge and check and check.passed is not None:
        yield from _contract_note(study, judge)
    yield Note(_next_step(listing, people, is_planted=planted is not None))


def planted_check_of(study: Study, listing: judging.JudgeListing) -> comparing.JudgeCheck | None:
    version = listing.rater or (builtin_rater() if listing.name == BUILTIN else listing.upcoming)
    return comparing.planted_check(study, version) if version else None


def _next_step(
    listing: judging.JudgeListing, people: comparing.JudgeCheck | None, *, is_planted: bool
) -> str:
    if not listing.rater:
        return t("Not run yet. Press {press[judge.run_missing]} to run it.")
    if people and people.pair and (people.counts.missed or people.counts.false_alarms):
        return t("Press {press[judge.disagreements]} to see where you differ, and why.")
    if people and people.trust is comparing.Trust.TOO_EARLY:
        return t("Press {press[app.go_review]} to review more clusters.")
    if listing.runnable and not is_planted:
        return t("Press {press[judge.probe]} to plant faults in copies of labels for it to catch.")
    review = t(
        "Press {press[app.go_review]} and review about ten clusters, to compare it with you."
    )
    return "" if people else review


def check_of(study: Study, judge: Rater, viewer: Rater | None) -> comparing.JudgeCheck | None:
    return next((check for check in _verdicts(study, viewer) if check.judge.id == judge.id), None)


def _verdicts(study: Study, viewer: Rater | None = None) -> list[comparing.JudgeCheck]:
    from labeltui.views.stats.trust import verdicts_of

    shown = comparing.StatsFilter(viewer=viewer.id if viewer else None)
    return verdicts_of(comparing.statistics_of(study, shown))


def verdict_beside(study: Study, result: ContractResult, viewer: Rater | None = None) -> str:
    """The verdict on a contract's judge, with its faults caught. Empty until people checked it."""
    from labeltui.views.stats.trust import trust_answer

    judges = result.sample.trial.judges if result.sample else ()
    check = check_of(study, study.all_raters()[judges[0]], viewer) if len(judges) == 1 else None
    return trust_answer([check]) if check and check.by_people else ""


class TrustSteps(NamedTuple):
    """How far each test of the leading judge has come. The verdict is not repeated."""

    planted: str = ""
    reviews: str = ""
    contract: str = ""


def trust_steps(study: Study) -> TrustSteps:
    checks = _verdicts(study)
    if not checks:
        return TrustSteps()
    steps, people = _steps_of(study, checks[0].judge), checks[0].by_people
    if people and people.is_revised:
        parts = filter(None, [steps.reviews, t("answers count as first given")])
        return steps._replace(reviews=" · ".join(parts))
    return steps


def _steps_of(study: Study, judge: Rater) -> TrustSteps:
    from labeltui.views import contracts
    from labeltui.views.contract_standing import ContractState, contract_on, standing_of, tone_of

    steps = TrustSteps()
    if planted := comparing.planted_check(study, judge):
        found = k_of_n(planted.counts.caught, planted.counts.faults)
        steps = TrustSteps(t("it found {found} planted ones", found=found))
    if not (result := contract_on(certifying.contract_results(study), judge)):
        return steps
    standing, state = standing_of(result), contracts.state_with_reason(result)
    if tone_of(result) is Tone.BAD or standing is ContractState.PASSED:
        contract = _contract_words(result)
        return steps._replace(reviews=t("enough are done"), contract=contract)
    if standing is ContractState.PASSED_WEAKLY:
        return steps._replace(reviews=t("too few faults for a guarantee"))
    return steps._replace(reviews=contracts.before_first_answer(study, result) or state)


def _contract_note(study: Study, judge: Rater) -> Iterator[Note]:
    from labeltui.views.contract_standing import contract_on, tone_of

    if result := contract_on(certifying.contract_results(study), judge):
        yield Note(_contract_words(result), tone_of(result))


def _contract_words(result: ContractResult) -> str:
    from labeltui.views.contracts import state_with_reason

    state = state_with_reason(result)
    if result.status is Status.MET:
        # A pass may stand beside a poor verdict, which counts every kind of fault.
        return t("Contract on {what}: {state}", what=result.schema, state=state)
    return t("Contract: {state}", state=state)
