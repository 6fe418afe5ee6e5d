"""The record of who has been shown whose verdicts."""

from collections.abc import Iterable

from labeltui.model.activity import Sighting
from labeltui.model.rater import Rater, Role
from labeltui.study.core.study import Study


def record_sightings(
    study: Study, reviewer: Rater, subjects: Iterable[str], raters: Iterable[Rater]
) -> None:
    """Call this before verdicts are shown beside a label, so that a crash cannot skip it."""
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


def raters_seen(study: Study, reviewer: Rater, subject: str) -> list[Rater]:
    sightings = study.store.sightings.find(reviewer=reviewer.id, subject=subject)
    return [study.all_raters()[sighting.rater] for sighting in sightings]


def ends_blindness(rater: Rater) -> bool:
    """Whether a review counts as assisted for every contract once this rater's verdicts were seen.

    The built-in judge assists only a test of itself.
    """
    return rater.role is not Role.BUILTIN


def needs_warning(study: Study, reviewer: Rater, raters: Iterable[Rater]) -> bool:
    """A reviewer is warned once, before first seeing verdicts that end their blindness."""
    warned = study.store.meta.get(f"warned:{reviewer.id}", False)
    return not warned and any(r.id != reviewer.id and ends_blindness(r) for r in raters)


def accept_warning(study: Study, reviewer: Rater) -> None:
    study.store.meta.set(f"warned:{reviewer.id}", True)
