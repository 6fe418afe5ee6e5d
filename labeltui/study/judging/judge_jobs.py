"""A judge's questions as jobs for the runner, and their answers as verdicts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from labeltui.judges.asking import JudgeQuestion, LabelToJudge, calls_for
from labeltui.judges.ballot import Ballot, VerdictKey, Vote, read_axes
from labeltui.judges.reply import json_in
from labeltui.judges.votes import majority
from labeltui.model.call import AXES, JUDGING, Call
from labeltui.model.ids import digest
from labeltui.model.judge import AxesFrom
from labeltui.model.lineup import Subject
from labeltui.model.tree import Axis, Tree
from labeltui.model.verdict import Verdict
from labeltui.store.calls import Answered
from labeltui.study.calling import CallJob, CostEstimate, Run, estimate_cost, run_calls
from labeltui.study.core import Study
from labeltui.study.judging.judges import LlmJudge

Votes = Mapping[VerdictKey, Vote]


@dataclass(frozen=True, eq=False)
class Task:
    """What one judge is to be asked about one subject."""

    judge: LlmJudge
    tree: Tree
    subject: Subject
    items: Sequence[LabelToJudge]
    since: int = 0
    purpose: str = JUDGING
    """Verdicts are stored only when it is judging."""

    def axes_job(self) -> CallJob[list[Axis]] | None:
        """The call that has to come first, if the judge takes its axes from one."""
        if self.judge.config.axes is not AxesFrom.CALL or self.subject.is_set:
            return None
        return self._axes_job(JudgeQuestion(self.judge.config, self.tree, self.subject))

    def _axes_job(self, question: JudgeQuestion) -> CallJob[list[Axis]]:
        return CallJob(
            request=question.request,
            parse=partial(read_axes, size=question.ballot.size),
            purpose=AXES,
            rater=self.judge.rater.id,
            subject=self.subject.key,
            shrink=partial(_smaller, question, self._axes_job),
        )

    def jobs(self, study: Study, found: Sequence[Axis] = ()) -> list[CallJob[Votes]]:
        """`found` is the result of `axes_job`."""
        config, subject = self.judge.config, self.subject
        axes = {subject.key: found}
        if subject.is_set or config.axes is AxesFrom.BUILTIN:
            clusters = [subject.cluster] if subject.cluster else self.tree.levels[subject.level]
            axes = {c.key: study.store.trees.axes(self.tree.id, c.key) for c in clusters}
        questions = [
            JudgeQuestion(config, self.tree, subject, items, self.judge.rubric.weighted, axes)
            for items in calls_for(config, self.items)
        ]
        return [self._job(repeat, q) for q in questions for repeat in range(config.repeats)]

    def _job(self, repeat: int, question: JudgeQuestion) -> CallJob[Votes]:
        judge, ballot = self.judge, question.ballot

        def keep(study: Study, call: Call, _: Votes) -> None:
            keep_verdicts(study, judge, self.subject.key, ballot, call.key, self.since)

        return CallJob(
            request=question.request,
            parse=ballot.read,
            keep=keep if self.purpose == JUDGING else None,
            purpose=self.purpose,
            rater=judge.rater.id,
            subject=self.subject.key,
            details=ballot.stored() | {"rubric": judge.rubric.version},
            repeat=repeat,
            since=self.since,
            shrink=partial(_smaller, question, partial(self._job, repeat)),
        )


def _smaller(
    question: JudgeQuestion, make: Callable[[JudgeQuestion], CallJob[Any]], tokens: int
) -> CallJob[Any] | None:
    smaller = question.within(tokens)
    return make(smaller) if smaller else None


def votes_in(call: Answered, ballot: Ballot) -> Votes:
    return ballot.read(json_in(call.reply), call.chances)


def keep_verdicts(
    study: Study, judge: LlmJudge, subject: str, ballot: Ballot, key: str, since: int = 0
) -> None:
    """Store a request's verdicts, once every repeat of it is in."""
    answers, repeats = study.store.calls.answers(key, since), judge.config.repeats
    if any(repeat not in answers for repeat in range(repeats)):
        return
    calls = [study.store.calls.answered(answers[repeat]) for repeat in range(repeats)]
    rounds = [votes_in(call, ballot) for call in calls]
    behind = digest(judge.rater.id, subject, *(call.id for call in calls))
    verdicts = []
    for slot, cell in ballot.cells():
        votes = [each[cell] for each in rounds]
        speaker, vote = majority(votes) if repeats > 1 else (0, votes[0])
        source = "repeats" if repeats > 1 else "logprobs"
        verdicts.append(
            Verdict(
                id=digest(behind, *cell),
                rater=judge.rater.id,
                rubric=judge.rubric.version,
                subject=subject,
                **cell._asdict(),
                **vote._asdict(),
                confidence_from="" if vote.confidence is None else source,
                evidence=ballot.evidence,
                position=slot.position,
                shown=len({each.wording for each in ballot.slots}),
                call=calls[speaker].id,
            )
        )
    if not study.store.verdicts.exist(judge.rater.id, judge.rubric.version):
        judge.enrol(study)
    study.store.verdicts.add(verdicts)


@dataclass
class Agenda:
    """Tasks with their jobs. Those that wait for axes hold stand-ins, for the estimate."""

    jobs: dict[Task, list[CallJob[Votes]]] = field(default_factory=dict)
    axes_jobs: dict[Task, CallJob[list[Axis]]] = field(default_factory=dict)

    def add(self, study: Study, task: Task) -> None:
        # This reads them all in one query, and leaves the run no need of the planner's connection.
        iter(task.tree.arguments)
        found: Sequence[Axis] = ()
        if job := task.axes_job():
            if call_id := job.fitted(job.request.llm.window).cached(study):
                found = job.parse(json_in(study.store.calls.answered(call_id).reply))
            else:
                self.axes_jobs[task] = job
        self.jobs[task] = task.jobs(study, found)

    def estimate(self, study: Study) -> CostEstimate:
        jobs = [job for jobs in self.jobs.values() for job in jobs]
        return estimate_cost(study, [*self.axes_jobs.values(), *jobs])

    def ready(self) -> list[CallJob[Any]]:
        """The jobs that can be asked now."""
        jobs = [
            job for task, jobs in self.jobs.items() if task not in self.axes_jobs for job in jobs
        ]
        return [*self.axes_jobs.values(), *jobs]

    def carry_out(self, study: Study, run: Run) -> dict[Task, list[Votes | None]]:
        results = run_calls(study, list(self.axes_jobs.values()), run)
        todo = dict(self.jobs)
        for task, found in zip(self.axes_jobs, results, strict=True):
            todo[task] = [] if found is None else task.jobs(study, found)
        answers = run_calls(study, [job for jobs in todo.values() for job in jobs], run)
        votes = iter(answers)
        return {task: [next(votes) for _ in jobs] for task, jobs in todo.items()}
