"""The raters whose flags have been left out of the work on a report."""

from collections.abc import Iterable

from labeltui.model.rater import Rater
from labeltui.study.core.study import Study

_KEY = "flags left out"


def left_out_ids(study: Study) -> set[str]:
    return set(study.store.meta.get(_KEY, []))


def leave_out(study: Study, raters: Iterable[Rater]) -> None:
    """These and no others. It holds for the whole study, so that every count agrees."""
    if (ids := {rater.id for rater in raters}) != left_out_ids(study):
        study.store.meta.set(_KEY, sorted(ids))


def counted_raters(study: Study) -> list[Rater]:
    left_out = left_out_ids(study)
    return [rater for rater in study.raters() if rater.id not in left_out]
