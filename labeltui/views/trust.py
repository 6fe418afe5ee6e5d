"""Whether a judge can be trusted, as far as this study shows, and how to find out more."""

from __future__ import annotations

from labeltui.model.contract import Status
from labeltui.model.rater import Rater, Role
from labeltui.model.track_record import Showing
from labeltui.study import certifying, comparing, judging
from labeltui.study.core import Study
from labeltui.text.catalogue import sentences, t, tn
from labeltui.text.page import Note, Tone
from labeltui.views.figures import k_of_n

# With fewer faults or objections than this, one more or less would turn the answer round.
_ENOUGH = 5


def trust_notes(study: Study, listing: judging.JudgeListing) -> list[Note]:
    """The answer, then a line for each of the two tests: its result, or the key that starts it."""
    judge = listing.rater
    version = judge or listing.upcoming
    probe = judging.kept_probe(study, version) if version else None
    reviews = _against_people(study, judge) if judge else None
    notes = [_planted_note(probe)] * listing.runnable + [_reviews_note(reviews, judge)]
    doubts = [doubt for doubt in (_review_doubt(reviews), probe and probe_doubt(probe)) if doubt]
    if judge and (by_contract := _contract_answer(study, judge, is_doubted=bool(doubts))):
        answer = by_contract
    elif doubts:
        answer = t("Not on its own: {doubt}", doubt=doubts[0])
    elif reviews and reviews.overall.counts.faults >= _ENOUGH:
        answer = t("So far, so good. Only a contract can vouch for it.")
    elif judge and (count := comparing.objections(study, judge)).almost_nothing:
        answer = t(
            "Doubtful: it objects to almost nothing, {count} verdicts.", count=k_of_n(*count)
        )
    elif reviews:
        answer = t("Too early to say: the reviews found few faults.")
    else:
        answer = t("Perhaps. Real faults are harder to catch.") if probe else t("Not known yet.")
    question = t("Can {judge} be trusted?", judge=listing.name)
    return [Note(sentences([question, answer]), Tone.HEADLINE), *notes]


def probe_doubt(probe: Showing) -> str:
    """Empty if it passes."""
    if 2 * probe.caught < probe.faults:
        return t("it misses most planted faults.")
    return t("it objects to most labels.") if 2 * probe.false_alarms > probe.fine else ""


def _review_doubt(reviews: comparing.Agreement | None) -> str:
    if reviews is None:
        return ""
    counts = reviews.overall.counts
    if counts.faults >= _ENOUGH and 2 * counts.caught < counts.faults:
        return t("it misses most faults that people find.")
    if counts.caught + counts.false_alarms >= _ENOUGH and counts.false_alarms > counts.caught:
        return t("most of its objections are false alarms.")
    return ""


def _contract_answer(study: Study, judge: Rater, *, is_doubted: bool) -> str:
    own = [
        result
        for result in certifying.contract_results(study)
        if result.contract.is_test and result.sample
        if list(result.sample.trial.judges) == [judge.id]
    ]
    if any(result.status is Status.VIOLATED for result in own):
        return t("No: it failed a contract. See {press[app.go_stats]}.")
    if not is_doubted and any(r.status is Status.MET and not r.proves_little for r in own):
        return t("Yes, for what its contract claims. See {press[app.go_stats]}.")
    return ""


def _against_people(study: Study, judge: Rater) -> comparing.Agreement | None:
    """Against the person who shares the most clusters with it."""
    people = (r for r in study.raters_with_verdicts() if r.is_human and r.role != Role.SETTLED)
    found = (comparing.agreement_between(study, person, judge) for person in people)
    shared = (each for each in found if each.overall.clusters)
    return max(shared, key=lambda each: each.overall.clusters, default=None)


def _planted_note(probe: Showing | None) -> Note:
    if probe is None:
        text = t(
            "Press {press[judge.probe]} to plant faults in copies of labels, and see how many it"
            " catches."
        )
        return Note(text, Tone.OPEN)
    text = t(
        "It caught {caught} planted faults, and faulted {alarms} untouched labels.",
        caught=k_of_n(probe.caught, probe.faults),
        alarms=k_of_n(probe.false_alarms, probe.fine),
    )
    return Note(text, Tone.BAD if probe_doubt(probe) else Tone.GOOD)


def _reviews_note(reviews: comparing.Agreement | None, judge: Rater | None) -> Note:
    if judge is None:
        return Note(t("Run it and review about ten clusters, to compare it with you."), Tone.OPEN)
    if reviews is None:
        text = t(
            "Press {press[app.go_review]} and review about ten clusters, to compare it with you."
        )
        return Note(text, Tone.OPEN)
    counts = reviews.overall.counts
    caught = tn(
        "It caught {caught} faults that {name} found in {n} cluster.",
        "It caught {caught} faults that {name} found in {n} clusters.",
        reviews.overall.clusters,
        caught=k_of_n(counts.caught, counts.faults),
        name=reviews.reference.name,
    )
    parts = [caught, t("False alarms: {n:,}.", n=counts.false_alarms)]
    if reviews.assisted:
        parts.append(t("Clusters not answered blind: {n:,}.", n=reviews.assisted))
    if counts.false_alarms or counts.caught < counts.faults:
        parts.append(t("Press {press[judge.disagreements]} to see who is right."))
    sure = Tone.GOOD if counts.faults >= _ENOUGH else Tone.OPEN
    return Note(sentences(parts), Tone.BAD if _review_doubt(reviews) else sure)
