"""Settling what reviewers disagree on. The final answers are a rater of their own."""

from collections.abc import Mapping
from typing import NamedTuple

from labeltui.model.ids import digest
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater, Role
from labeltui.model.rubric import Criterion, Rubric
from labeltui.model.verdict import Answer, Verdict
from labeltui.study.core import Study, question_key, study_changed
from labeltui.study.reviewing.reviewers import list_reviewers

SETTLED = Rater(id=digest(Role.SETTLED), name="settled", role=Role.SETTLED)


class Dispute(NamedTuple):
    entry: Entry
    criterion: Criterion
    fine: list[Rater]
    failing: list[Rater]
    rubric: Rubric


def disputes(study: Study) -> list[Dispute]:
    lineup, found = study.lineup, {}
    for subject in lineup.subjects.values():
        for entry in lineup.entries(subject):
            for criterion, sides in _sides(study, entry).items():
                if len(sides) > 1:
                    dispute = Dispute(entry, criterion, sides[False], sides[True], study.rubric)
                    found[question_key(entry, criterion)] = dispute
    return list(found.values())


def final_answer(study: Study, dispute: Dispute) -> Answer | None:
    mark = study.sheet(SETTLED, dispute.rubric).marks(dispute.entry).get(dispute.criterion.id)
    return mark.answer if mark else None


def settle_dispute(study: Study, dispute: Dispute, answer: Answer, rationale: str) -> None:
    """Record the final answer; CLEARED reopens it. The reviewers' own answers stay as they were.

    What they agree on for this label is recorded with it, so that the label has a final score.
    """
    entry, rubric = dispute.entry, study.rubric
    if rubric != dispute.rubric:
        raise study_changed()
    standing = study.sheet(SETTLED).judgment(entry)
    answers = {dispute.criterion: (answer, rationale)}
    for criterion, sides in _sides(study, entry).items():
        if len(sides) == 1 and standing.failing(criterion.id) not in sides:
            answers[criterion] = Answer.FAILING if True in sides else Answer.FINE, ""
    verdicts = [
        Verdict.on(
            entry,
            criterion,
            final,
            score=_mean_score(study, entry, criterion, final),
            rater=SETTLED.id,
            rubric=rubric.version,
            rationale=why,
            blind=False,
        )
        for criterion, (final, why) in answers.items()
    ]
    with study.store.writing():
        study.store.raters.add([SETTLED])
        study.store.verdicts.add(verdicts)


def comments_on(study: Study, entry: Entry) -> dict[str, str]:
    """The latest comments, by reviewer id."""
    comments = study.store.comments.find(subject=entry.subject.key, wording=entry.wording)
    latest = {comment.reviewer: comment.text for comment in comments}
    return {reviewer: text for reviewer, text in latest.items() if text}


def _sides(study: Study, entry: Entry) -> Mapping[Criterion, Mapping[bool, list[Rater]]]:
    """By criterion, the reviewers by whether they found a fault."""
    sheets = study.recall(
        "reviewers' sheets", lambda: [(r, study.sheet(r)) for r in list_reviewers(study)]
    )
    sides: dict[Criterion, dict[bool, list[Rater]]] = {}
    for reviewer, sheet in sheets:
        judgment = sheet.judgment(entry)
        for criterion in judgment.answered:
            side = bool(judgment.failing(criterion.id))
            sides.setdefault(criterion, {}).setdefault(side, []).append(reviewer)
    return sides


def _mean_score(study: Study, entry: Entry, criterion: Criterion, answer: Answer) -> int | None:
    """On a weighted rubric, the final score is the mean of the side that prevails."""
    marks = (study.sheet(r).marks(entry).get(criterion.id) for r in list_reviewers(study))
    scores = [m.score for m in marks if m and m.answer is answer and m.score is not None]
    return round(sum(scores) / len(scores)) if scores else None
