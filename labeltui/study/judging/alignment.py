"""Where a judge and a reviewer differ, and reviews as examples for the judge."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from labeltui.evidence.scope import sample_across_children
from labeltui.judges import prompt
from labeltui.judges.request import as_data
from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Entry, Subject
from labeltui.model.rater import Rater, Role
from labeltui.model.rubric import Criterion
from labeltui.model.verdict import DECIDED, Answer, Verdict
from labeltui.study.core import Study, question_key
from labeltui.text.catalogue import t

_ARGUMENTS_AN_EXAMPLE = 20


class Disagreement(NamedTuple):
    entry: Entry
    criterion: Criterion
    review: Verdict
    verdict: Verdict | None
    """None where the judge passed over the criterion."""

    @property
    def unchecked(self) -> bool:
        """A missed fault on which the judge gave no answer."""
        return self.verdict is None or self.verdict.answer not in DECIDED

    @property
    def rationale(self) -> str:
        return self.verdict.rationale if self.verdict else ""

    @property
    def missed(self) -> bool:
        """The reviewer saw a fault and the judge did not. The reverse is a false alarm."""
        return self.review.answer is Answer.FAILING

    def as_json(self) -> dict[str, object]:
        return {
            "arm": self.entry.arm.name,
            "cluster_id": self.entry.cluster_id,
            "label": self.entry.label.text,
            "criterion": self.criterion.id,
            "kind": "unchecked" if self.unchecked else "missed" if self.missed else "false_alarm",
            "rationale": self.rationale,
        }


def references(study: Study, preferred: str = "") -> list[Rater]:
    """The people to compare a judge with, the best first."""
    people = [rater for rater in study.raters_with_verdicts() if rater.is_human]
    if not people:
        raise UserError(
            t("Nobody has reviewed a label yet."),
            t("Review a few clusters first. Ten are enough to begin with."),
        )
    return sorted(people, key=lambda r: (r.name != preferred, r.role != Role.SETTLED))


def disagreements(study: Study, reviewer: Rater, judge: Rater) -> list[Disagreement]:
    """Missed faults, then those that it could not check, then false alarms; the severe on top.

    A shared wording is listed once.
    """
    lineup, verdicts = study.lineup, study.store.verdicts
    reviews, judged = study.sheet(reviewer), study.sheet(judge)
    found = {}
    for subject in (s for s in lineup.subjects.values() if s.key in reviews.subjects):
        for entry in lineup.entries(subject):
            mine, its = reviews.judgment(entry), judged.judgment(entry)
            for criterion in mine.answered:
                if not its.marks or bool(its.failing(criterion.id)) == mine.failing(criterion.id):
                    continue
                review, mark = (
                    verdicts.get(mine.marks[criterion.id].id),
                    its.marks.get(criterion.id),
                )
                assert review
                verdict = verdicts.get(mark.id) if mark else None
                key = question_key(entry, criterion)
                found[key] = Disagreement(entry, criterion, review, verdict)
    return sorted(found.values(), key=lambda d: (not d.missed, d.unchecked, d.criterion.severity))


def comment_on(study: Study, reviewer: Rater, entry: Entry) -> str:
    comments = study.store.comments.find(
        reviewer=reviewer.id, subject=entry.subject.key, wording=entry.wording
    )
    return comments[-1].text if comments else ""


def with_examples(
    study: Study, config: JudgeConfig, reviewer: Rater, keys: Sequence[str]
) -> JudgeConfig:
    """Copy reviews into the judge as examples, so that a later edit does not change it."""
    subjects = [study.lineup.subjects[k] for k in sorted(set(keys)) if k in study.lineup.subjects]
    text = "\n".join(_example(study, reviewer, subject) for subject in subjects)
    return replace(config, examples=tuple(subject.key for subject in subjects), example_text=text)


def _example(study: Study, reviewer: Rater, subject: Subject) -> str:
    lineup, sheet = study.lineup, study.sheet(reviewer)
    blocks = []
    for entry, *_ in lineup.distinct(subject):
        judgment = sheet.judgment(entry)
        answers = []
        for criterion in judgment.answered:
            score = judgment.marks[criterion.id].score
            verdict = "fail" if judgment.failing(criterion.id) else "pass"
            answers.append(f"{criterion.id} {verdict if score is None else score}")
        lines = [*prompt.label_lines(entry.label), f"Reviewer: {', '.join(answers)}"]
        if comment := comment_on(study, reviewer, entry):
            lines.append(f"Comment: {as_data(comment)}")
        blocks += [prompt.tagged("reviewed_label", lines)] if answers else []
    if not blocks:
        raise UserError(
            t(
                "{name} has not reviewed that cluster, so it cannot be an example.",
                name=reviewer.name,
            )
        )
    if cluster := subject.cluster:
        shown = sample_across_children(lineup.tree, cluster, _ARGUMENTS_AN_EXAMPLE)
        blocks.insert(0, prompt.arguments_block(lineup.tree, cluster, shown))
    return prompt.tagged("example", blocks)
