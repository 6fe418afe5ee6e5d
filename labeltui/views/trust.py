"""The head of the Judge screen: whether one judge can be trusted, and how to find out more."""

from __future__ import annotations

from collections.abc import Iterator

from labeltui.judges.builtin.identity import builtin_rater
from labeltui.model.rater import BUILTIN, Rater
from labeltui.study import certifying, comparing, judging
from labeltui.study.core import Study
from labeltui.text.catalogue import sentences, t
from labeltui.text.page import Note, Tone
from labeltui.views.figures import k_of_n


def trust_notes(study: Study, listing: judging.JudgeListing) -> Iterator[Note]:
    """The answer that Stats gives, then for each test its result or the key that starts it."""
    # It loads numpy, which the screen's first frame must not wait for.
    from labeltui.views.stats.trust import trust_answer

    judge = listing.rater
    version = judge or (builtin_rater() if listing.name == BUILTIN else listing.upcoming)
    planted = comparing.planted_check(study, version) if version else None
    check = (judge and _check_of(study, judge)) or planted
    contract = _contract_note(study, judge) if judge else None
    no_objection = (comparing.Trust.GOOD, comparing.Trust.TOO_EARLY)
    if contract and contract.tone is Tone.BAD and check and check.trust in no_objection:
        # A contract outranks the counts, which include answers changed after seeing the judge's.
        answer, contract = contract.text, None
    elif check and (check.is_silent or check.by <= comparing.CheckedBy.PLANTED):
        answer = trust_answer([check])
    else:
        answer = t("It is not known yet whether {judge} can be trusted.", judge=listing.name)
    yield Note(answer, Tone.HEADLINE)
    if listing.runnable and not planted:
        text = t("Press {press[judge.probe]} to plant faults in copies of labels for it to catch.")
        yield Note(text)
    elif planted and check and check.by.is_people:
        caught = k_of_n(planted.counts.caught, planted.counts.faults)
        yield Note(t("It caught {caught} faults planted to test it.", caught=caught))
    if judge:
        yield from _about_reviews(check)
    if contract:
        yield Note(t("Contract: {state}", state=contract.text), contract.tone)


def _check_of(study: Study, judge: Rater) -> comparing.JudgeCheck | None:
    checks = comparing.statistics_of(study, comparing.StatsFilter()).judge_checks
    return next((check for check in checks if check.judge.id == judge.id), None)


def _about_reviews(check: comparing.JudgeCheck | None) -> Iterator[Note]:
    if not (check and check.by.is_people):
        yield Note(
            t("Press {press[app.go_review]} and review about ten clusters, to compare it with you.")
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
    from labeltui.views import contract_standing

    own = [
        result
        for result in certifying.contract_results(study)
        if result.contract.is_test and result.sample and result.sample.has_data
        if list(result.sample.trial.judges) == [judge.id]
    ]
    result = contract_standing.leading(own)
    if result is None:
        return None
    return Note(contract_standing.answer(result), contract_standing.tone_of(result))
