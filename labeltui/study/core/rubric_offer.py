"""Whether to offer a study the recommended rubric. Quick enough to ask at every start."""

from labeltui.model.rater import Role
from labeltui.model.rubric import DEFAULT_RUBRIC
from labeltui.study.core.blindness import tests_judges
from labeltui.study.core.study import Study

_OFFERED = "rubric offered"


def may_offer_rubric(study: Study) -> bool:
    """Whether the study is still on v0, with no work done under it, and has not been asked."""
    if study.rubric.version != DEFAULT_RUBRIC or study.store.meta.get(_OFFERED):
        return False
    if study.read_only or tests_judges(study) or not study.lineups():
        return False
    others = (rater for rater in study.all_raters().values() if rater.role != Role.BUILTIN)
    # A judge with no verdict yet may have requests out in a batch.
    return not any(
        "rubric" in rater.config or study.store.verdicts.exist(rater.id, DEFAULT_RUBRIC)
        for rater in others
    )


def note_rubric_offered(study: Study) -> None:
    study.store.meta.set(_OFFERED, True)
