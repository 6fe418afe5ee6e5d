"""The head of the Judge screen: whether one judge can be trusted, and how to find out more."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from labeltui.judges.builtin.identity import builtin_rater
from labeltui.model.contract import Status
from labeltui.model.rater import BUILTIN, Rater
from labeltui.study import certifying, comparing, judging
from labeltui.study.core import Study
from labeltui.text.catalogue import sentences, t
from labeltui.text.page import Note, Tone
from labeltui.views.figures import k_of_n

if TYPE_CHECKING:
    from labeltui.contracts.result import ContractResult


def trust_notes(study: Study, listing: judging.JudgeListing) -> Iterator[Note]:
    """The answer that Stats gives, then for each test its result or the key that starts it."""
    # It loads numpy, which the screen's first frame must not wait for.
    from labeltui.views.contract_standing import judge_name
    from labeltui.views.stats.trust import trust_answer

    judge = listing.rater
    version = judge or (builtin_rater() if listing.name == BUILTIN else listing.upcoming)
    planted = comparing.planted_check(study, version) if version else None
    check = (judge and check_of(study, judge)) or planted
    contract = _contract_note(study, judge) if judge else None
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
    if listing.runnable and not planted:
        text = t("Press {press[judge.probe]} to plant faults in copies of labels for it to catch.")
        yield Note(text)
    elif planted and check and check.by.is_people:
        found = k_of_n(planted.counts.caught, planted.counts.faults)
        yield Note(t("Planted faults, which are easier: it found {found}.", found=found))
    if judge:
        yield from _about_reviews(check)
    if contract:
        yield contract


def check_of(study: Study, judge: Rater) -> comparing.JudgeCheck | None:
    return next((check for check in _verdicts(study) if check.judge.id == judge.id), None)


def _verdicts(study: Study) -> list[comparing.JudgeCheck]:
    from labeltui.views.stats.trust import verdicts_of

    return verdicts_of(comparing.statistics_of(study, comparing.StatsFilter()))


def verdict_beside(study: Study, result: ContractResult) -> str:
    """The verdict on a contract's judge, with its faults caught. Empty until people checked it."""
    from labeltui.views.stats.trust import trust_answer

    judges = result.sample.trial.judges if result.sample else ()
    check = check_of(study, study.all_raters()[judges[0]]) if len(judges) == 1 else None
    return trust_answer([check]) if check and check.by.is_people else ""


class TrustSteps(NamedTuple):
    """How far each test of the leading judge has come. The verdict is not repeated."""

    planted: str = ""
    reviews: str = ""
    contract: str = ""


def trust_steps(study: Study) -> TrustSteps:
    from labeltui.views import contracts
    from labeltui.views.contract_standing import ContractState, contract_on, standing_of, tone_of

    if not (checks := _verdicts(study)):
        return TrustSteps()
    judge, steps = checks[0].judge, TrustSteps()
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


def _about_reviews(check: comparing.JudgeCheck | None) -> Iterator[Note]:
    if not (check and check.by.is_people):
        yield Note(
            t(
                "Press {press[app.go_review]} and review about ten clusters, to compare it with"
                " you. The list below names no label, so seeing it does not spoil that."
            )
        )
        return
    counts, parts = check.counts, []
    if check.trust is comparing.Trust.TOO_EARLY:
        parts.append(t("Press {press[app.go_review]} to review more clusters."))
    if check.pair and (counts.false_alarms or counts.caught < counts.faults):
        parts.append(t("Press {press[judge.disagreements]} to see where you differ, and why."))
    if check.pair and check.pair.assisted:
        parts.append(t("Some reviews were not blind."))
    yield Note(sentences(parts))


def _contract_note(study: Study, judge: Rater) -> Note | None:
    """None until it has reviews: the screen already asks for those, in plainer words."""
    from labeltui.views.contract_standing import contract_on, tone_of

    result = contract_on(certifying.contract_results(study), judge)
    if not (result and result.sample and result.sample.has_data):
        return None
    return Note(_contract_words(result), tone_of(result))


def _contract_words(result: ContractResult) -> str:
    from labeltui.views.contracts import state_with_reason

    state = state_with_reason(result)
    if result.status is Status.MET:
        # A pass may stand beside a poor verdict, which counts every kind of fault.
        return t("Contract on {what}: {state}", what=result.schema, state=state)
    return t("Contract: {state}", state=state)
