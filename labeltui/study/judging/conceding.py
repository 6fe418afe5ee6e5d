"""A reviewer who has read a judge's reason, and now agrees with it."""

from labeltui.model.verdict import Verdict
from labeltui.study.core import Study, study_changed
from labeltui.study.judging.alignment import Disagreement


def concede(study: Study, found: Disagreement) -> None:
    """Give the judge's answer as the reviewer's own. It must have given one."""
    assert found.verdict and not found.unchecked
    _answer_again(study, found, found.verdict)


def take_back(study: Study, found: Disagreement) -> None:
    """Undo `concede`, by giving the reviewer's earlier answer again."""
    _answer_again(study, found, found.review)


def _answer_again(study: Study, found: Disagreement, like: Verdict) -> None:
    """The new verdict is not blind, so a contract goes on using the one before it."""
    review = found.review
    if review.rubric != study.rubric.version:
        raise study_changed()
    verdict = Verdict.on(
        found.entry,
        found.criterion,
        like.answer,
        score=like.score,
        rater=review.rater,
        rubric=review.rubric,
        blind=False,
    )
    study.store.verdicts.add([verdict])
