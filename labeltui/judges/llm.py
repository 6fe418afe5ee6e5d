"""A judge that asks an LLM."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, Self

from labeltui.judges.asking import JudgeQuestion, calls_for, items_to_ask, shuffled_entries
from labeltui.judges.ballot import Ballot, CountedBallot, FilledBallot, read_axes
from labeltui.judges.counting import TopicCount
from labeltui.judges.job import CallJob
from labeltui.judges.protocol import Judge, JudgeContext, Task, TaskAnswer
from labeltui.judges.votes import majority
from labeltui.model.call import AXES
from labeltui.model.ids import digest
from labeltui.model.judge import AxesFrom, JudgeConfig
from labeltui.model.rater import Rater
from labeltui.model.remark import Priority, Remark, RemarkKind
from labeltui.model.rubric import Rubric
from labeltui.model.tree import Axis
from labeltui.model.verdict import Answer, Judged, Verdict
from labeltui.text.catalogue import t


class BallotReply(NamedTuple):
    call: str
    filled: FilledBallot | CountedBallot
    chances: Sequence[float | None]


class LlmJudge(Judge):
    config: JudgeConfig

    def __init__(self, config: JudgeConfig, rubric: Rubric, rater: Rater) -> None:
        self.config, self.rubric, self.rater = config, rubric, rater
        self._orders = cache(partial(shuffled_entries, seed=config.seed))

    def calls(self, task: Task, context: JudgeContext) -> list[CallJob[Any]]:
        """The task's calls. If one asks for the axes, it comes first and the rest are guesses."""
        if self.config.axes is not AxesFrom.CALL or task.subject.is_set:
            return self._jobs(task, context, ())
        job = self._axes_job(JudgeQuestion(self.config, task.lineup.tree, task.subject))
        found = context.cached(job)
        return [*[job] * (found is None), *self._jobs(task, context, found or ())]

    @classmethod
    def answers(cls, tasks: Mapping[Task, Self], context: JudgeContext) -> Iterator[TaskAnswer]:
        waiting = {task.calls[0]: task for task in tasks if waits_for_axes(task)}
        for job, call, axes, cached in context.ask(list(waiting)):
            task = waiting[job]
            yield TaskAnswer(task, (), None if cached else call)
            task.calls = tasks[task]._jobs(task, context, axes)
        owners = {job: task for task in tasks if not waits_for_axes(task) for job in task.calls}
        repeats: dict[tuple[Task, str], dict[int, BallotReply]] = defaultdict(dict)
        for job, call, filled, cached in context.ask(list(owners)):
            task = owners[job]
            judge, given, judged = tasks[task], repeats[task, call.key], Judged()
            given[job.repeat] = BallotReply(call.id, filled, call.chances)
            if len(given) == judge.config.repeats:
                replies = [given[repeat] for repeat in sorted(repeats.pop((task, call.key)))]
                judged = judge.majority_of(task.subject.key, replies)
            yield TaskAnswer(task, judged.verdicts, None if cached else call, judged.remarks)

    def majority_of(self, subject: str, replies: Sequence[BallotReply]) -> Judged:
        """Combine the repeats of one request, which are in order."""
        ballot, calls, verdicts = replies[0].filled.ballot, [reply.call for reply in replies], []
        votes = [filled.votes(chances) for _, filled, chances in replies]
        origin, shown = digest(self.rater.id, subject, *calls), {s.wording for s in ballot.slots}
        for label, key in ballot.questions():
            given = [each[key] for each in votes]
            chosen, vote = majority(given) if len(calls) > 1 else (0, given[0])
            source = "repeats" if len(calls) > 1 else "logprobs"
            verdict = Verdict(
                id=digest(origin, *key),
                rater=self.rater.id,
                rubric=self.rubric.version,
                subject=subject,
                **key._asdict(),
                **vote._asdict(),
                confidence_from="" if vote.confidence is None else source,
                evidence=ballot.evidence,
                position=label.position,
                shown=len(shown),
                call=calls[chosen],
            )
            verdicts.append(verdict)
        counts = {call: f.tally for call, f, _ in replies if isinstance(f, CountedBallot)}
        remarks = [
            Remark(
                id=digest(origin, "remark", number),
                rater=self.rater.id,
                rubric=self.rubric.version,
                subject=subject,
                **fields,
            )
            for number, fields in enumerate(_remarks(ballot, counts, verdicts) if counts else ())
        ]
        return Judged(verdicts, remarks)

    def _axes_job(self, question: JudgeQuestion) -> CallJob[list[Axis]]:
        return CallJob(
            request=question.request,
            parse=partial(read_axes, size=question.ballot.size),
            purpose=AXES,
            rater=self.rater.id,
            subject=question.subject.key,
            shrink=partial(_smaller, question, self._axes_job),
        )

    def _jobs(self, task: Task, context: JudgeContext, found: Sequence[Axis]) -> list[CallJob[Any]]:
        config, tree, subject = self.config, task.lineup.tree, task.subject
        axes = {subject.key: found}
        if subject.is_set or config.axes is AxesFrom.BUILTIN:
            clusters = [subject.cluster] if subject.cluster else tree.levels[subject.level]
            axes = {cluster.key: context.axes(tree, cluster) for cluster in clusters}
        places = {entry: n for n, entry in enumerate(self._orders(task.lineup)[subject.key])}
        wanted = dict(sorted(task.labels, key=lambda label: places.get(label.entry, 0)))
        questions = [
            JudgeQuestion(config, tree, subject, items, self.rubric, axes)
            for items in calls_for(config, items_to_ask(list(wanted), wanted.__getitem__))
        ]
        return [self._job(task, n, each) for each in questions for n in range(config.repeats)]

    def _job(self, task: Task, repeat: int, question: JudgeQuestion) -> CallJob[Any]:
        return CallJob(
            request=question.request,
            parse=question.ballot.parse,
            purpose=task.purpose,
            rater=self.rater.id,
            subject=task.subject.key,
            details=question.ballot.stored() | {"rubric": self.rubric.version},
            repeat=repeat,
            since=task.since,
            shrink=partial(_smaller, question, partial(self._job, task, repeat)),
        )


def _remarks(
    ballot: Ballot, counts: Mapping[str, TopicCount], verdicts: Sequence[Verdict]
) -> Iterator[dict[str, Any]]:
    """The first repeat's topics, and each label's middle decision. `counts` is by call id."""
    first = next(iter(counts))
    about = {"call": first, "priority": Priority.FINE, "among": len(ballot.shown)}
    for name, positions in counts[first].topics:
        yield about | {"kind": RemarkKind.TOPIC, "rationale": name, "cites": positions}
    if 2 * sum(count.mixed for count in counts.values()) > len(counts):
        said = t("Its arguments have so little in common that no label could serve.")
        yield about | {"kind": RemarkKind.MIXED, "priority": Priority.LOOK, "rationale": said}
    for slot in ballot.slots:
        decided = ((each.decision(slot.letter, slot.contexts), c) for c, each in counts.items())
        if given := [(decision, call) for decision, call in decided if decision]:
            decision, call = sorted(given, key=lambda d: d[0].priority.rank)[(len(given) - 1) // 2]
            own = (v for v in verdicts if v.context == slot.contexts.get(v.criterion))
            failed = [v for v in own if v.wording == slot.wording and v.answer is Answer.FAILING]
            yield {
                "kind": RemarkKind.DECISION,
                "wording": slot.wording,
                "priority": decision.priority,
                "criteria": [verdict.criterion for verdict in failed],
                "rationale": decision.reason,
                "cites": decision.cites,
                "call": call,
            }


def waits_for_axes(task: Task) -> bool:
    return task.calls[0].purpose == AXES


def _smaller(
    question: JudgeQuestion, make: Callable[[JudgeQuestion], CallJob[Any]], tokens: int
) -> CallJob[Any] | None:
    smaller = question.within(tokens)
    return make(smaller) if smaller else None
