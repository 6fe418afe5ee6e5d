"""The record of who has been shown whose verdicts."""

from collections.abc import Iterable

from labeltui.judges.registry import kind_of
from labeltui.model.activity import Sighting
from labeltui.model.contract import CONTRACTS_KEY
from labeltui.model.rater import Rater
from labeltui.study.core.study import Study


def record_sightings(
    study: Study, reviewer: Rater, subjects: Iterable[str], raters: Iterable[Rater]
) -> None:
    """Record that a reviewer sees verdicts. Call it first, so that a crash cannot skip it."""
    known = {(s.subject, s.rater) for s in study.store.sightings.find(reviewer=reviewer.id)}
    others = [rater.id for rater in raters if rater.id != reviewer.id]
    sightings = [
        Sighting(reviewer=reviewer.id, subject=subject, rater=rater)
        for subject in subjects
        for rater in others
        if (subject, rater) not in known
    ]
    if sightings:
        study.store.sightings.add(sightings)


def record_arm_names_seen(study: Study, reviewer: Rater, subjects: Iterable[str]) -> None:
    """That is a sighting of oneself."""
    me = reviewer.id
    if new := sorted(unseen(study, reviewer, subjects, reviewer)):
        study.store.sightings.add([Sighting(reviewer=me, subject=key, rater=me) for key in new])


def unseen(study: Study, reviewer: Rater, subjects: Iterable[str], rater: Rater) -> set[str]:
    """Those of the subjects where the reviewer has not been shown this rater's verdicts."""
    seen = study.store.sightings.find(reviewer=reviewer.id, rater=rater.id)
    return set(subjects).difference(sighting.subject for sighting in seen)


def raters_seen(study: Study, reviewer: Rater, subject: str) -> list[Rater]:
    sightings = study.store.sightings.find(reviewer=reviewer.id, subject=subject)
    return [study.all_raters()[sighting.rater] for sighting in sightings]


def is_blind(study: Study, reviewer: Rater, subject: str) -> bool:
    """False once the reviewer has seen arm names or verdicts there that could sway them."""
    return not any(kind_of(rater).ends_blindness for rater in raters_seen(study, reviewer, subject))


def still_blind(study: Study, reviewer: Rater, subjects: Iterable[str]) -> set[str]:
    """Those of the subjects for which `is_blind` holds."""
    swaying = {key for key, rater in study.all_raters().items() if kind_of(rater).ends_blindness}
    seen = study.store.sightings.find(reviewer=reviewer.id)
    return set(subjects).difference(each.subject for each in seen if each.rater in swaying)


def tests_judges(study: Study) -> bool:
    """Whether somebody has set out to collect blind reviews here."""
    return bool(study.is_copy or study.store.meta.get(CONTRACTS_KEY))
