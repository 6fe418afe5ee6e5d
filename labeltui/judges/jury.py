"""A jury: the majority of several judges, as a rater of its own. It makes no call."""

from collections.abc import Iterable, Iterator

from labeltui.judges.protocol import Judge, JudgeContext, Task
from labeltui.judges.votes import Vote, majority
from labeltui.model.ids import digest
from labeltui.model.rater import Rater, Role
from labeltui.model.rubric import Rubric
from labeltui.model.verdict import Verdict


class Jury(Judge):
    def __init__(self, name: str, members: Iterable[Rater], rubric: Rubric) -> None:
        self.members, self.rubric = sorted(members, key=lambda member: member.name), rubric
        ids = [member.id for member in self.members]
        config = {
            "members": ids,
            "member_names": [member.name for member in self.members],
            "examples": sorted({key for m in self.members for key in m.config.get("examples", ())}),
            "bundled_prompt": all(m.config.get("bundled_prompt", True) for m in self.members),
        }
        jury_id = digest(Role.JURY, name, *ids)
        self.rater = Rater(id=jury_id, name=name, role=Role.JURY, config=config)

    def verdicts(self, task: Task, context: JudgeContext) -> Iterator[Verdict]:
        """Take the majority on each question that every member has answered or abstained on."""
        for entry, criteria in task.labels:
            decided = context.marks(self.rater, self.rubric, entry)
            answers = [context.marks(member, self.rubric, entry) for member in self.members]
            for criterion in criteria:
                marks = [each[criterion.id] for each in answers if criterion.id in each]
                verdict_id = digest(self.rater.id, *(mark.id for mark in marks))
                known = decided.get(criterion.id)
                if len(marks) < len(answers) or (known and known.id == verdict_id):
                    continue
                chosen, vote = majority([Vote(mark.answer, mark.score) for mark in marks])
                source = context.verdict(marks[chosen])
                yield Verdict.on(
                    entry,
                    criterion,
                    vote.answer,
                    id=verdict_id,
                    rater=self.rater.id,
                    rubric=self.rubric.version,
                    score=vote.score,
                    rationale=f"{self.members[chosen].name}: {source.rationale}",
                    cites=source.cites,
                    terms=source.terms,
                    evidence=source.evidence,
                    call=source.call,
                    confidence=vote.confidence,
                    confidence_from="jury",
                )
