"""The one way that any judge is run: tasks go to the judge, and its answers go to the store."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from labeltui.judges.job import CallAnswer, CallJob
from labeltui.judges.protocol import Judge, JudgeContext, LabelToJudge, Task, TaskAnswer
from labeltui.judges.registry import JUDGE_KINDS
from labeltui.model.ids import now
from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.rater import Rater
from labeltui.model.rubric import Rubric
from labeltui.model.tree import Axis, Cluster, Tree
from labeltui.model.verdict import Mark, Sheet, Verdict
from labeltui.study.calling import CostEstimate, Run, cached_answer, estimate_cost, stream_calls
from labeltui.study.core import Study

T = TypeVar("T")
Tasks = dict[Task, Judge]
_VERDICTS_A_TRANSACTION = 2_000


class StudyContext(JudgeContext):
    """What judges see of a study. Closing `open_calls` stops the calls in flight."""

    def __init__(self, study: Study, run: Run | None = None) -> None:
        self._study, self._run = study, run or Run()
        self._sheets: dict[str, Sheet] = {}
        self.open_calls = ExitStack()

    @property
    def cancelled(self) -> bool:
        return self._run.cancelled

    def progress(self, task: str, done: int, total: int) -> None:
        self._run.progress(task, done, total)

    def axes(self, tree: Tree, cluster: Cluster) -> Sequence[Axis]:
        return self._study.store.trees.axes(tree.id, cluster.key)

    def marks(self, rater: Rater, rubric: Rubric, entry: Entry) -> Mapping[str, Mark]:
        if rater.id not in self._sheets:
            self._sheets[rater.id] = self._study.sheet(rater, rubric)
        return self._sheets[rater.id].marks(entry)

    def verdict(self, mark: Mark) -> Verdict:
        return self._study.store.verdicts.find(id=mark.id)[0]

    def cached(self, job: CallJob[T]) -> T | None:
        found = cached_answer(self._study, job.fitted(job.request.llm.window))
        return found.result if found else None

    def ask(self, jobs: Sequence[CallJob[T]]) -> Iterator[CallAnswer[T]]:
        return self.open_calls.enter_context(closing(stream_calls(self._study, jobs, self._run)))


def tasks_for(
    study: Study, judge: Judge, lineup: Lineup, subjects: Iterable[Subject], *, force: bool = False
) -> Tasks:
    """What the judge has not answered yet on these subjects, or with `force` everything."""
    sheet = Sheet(judge.rubric) if force else study.sheet(judge.rater, judge.rubric)
    tasks, since = [], now() if force else 0
    for subject in subjects:
        labels = [LabelToJudge(entry, sheet.unanswered(entry)) for entry in lineup.entries(subject)]
        if any(label.criteria for label in labels):
            tasks.append(Task(lineup, subject, labels, since))
    return dict.fromkeys(tasks, judge)


def estimate_tasks(study: Study, tasks: Tasks) -> CostEstimate:
    """Have each judge work out its calls, which stay with the tasks for the run."""
    context = StudyContext(study)
    for task, judge in tasks.items():
        task.calls = judge.calls(task, context)
    return estimate_cost(study, [job for task in tasks for job in task.calls])


def answers_to(tasks: Tasks, context: JudgeContext) -> Iterator[TaskAnswer]:
    for role in JUDGE_KINDS:
        if own := {task: judge for task, judge in tasks.items() if judge.rater.role == role}:
            yield from next(iter(own.values())).answers(own, context)


def answer_and_store(study: Study, tasks: Tasks, run: Run) -> None:
    """A paid answer is saved at once, with its call. Free ones are saved many at a time."""
    unsaved: list[TaskAnswer] = []

    def save() -> None:
        with study.store.writing():
            study.store.calls.add(answer.call for answer in unsaved if answer.call)
            for judge, own in groupby(unsaved, lambda answer: tasks[answer.task]):
                store_verdicts(study, judge, [v for answer in own for v in answer.verdicts])
        unsaved.clear()

    context, waiting = StudyContext(study, run), 0
    with context.open_calls:
        for answer in answers_to(tasks, context):
            unsaved.append(answer)
            waiting += len(answer.verdicts)
            if waiting >= _VERDICTS_A_TRANSACTION or tasks[answer.task].kind.costs_money:
                save()
                waiting = 0
    if waiting:
        save()


def store_verdicts(study: Study, judge: Judge, verdicts: Sequence[Verdict]) -> None:
    """With its first verdict, a judge becomes the current version of its name."""
    if verdicts and not study.store.verdicts.exist(judge.rater.id, judge.rubric.version):
        enrol(study, judge)
    study.store.verdicts.add(verdicts)


def enrol(study: Study, judge: Judge) -> None:
    with study.store.writing():
        study.store.rubrics.add(judge.rubric)
        study.enrol(judge.rater)
        study.store.raters.update(judge.rater.id, config=judge.rater.config)


def register_unlisted(study: Study, judge: Judge) -> None:
    """Register the judge without listing it, for calls that have brought no verdict yet."""
    with study.store.writing():
        study.store.rubrics.add(judge.rubric)
        study.store.raters.add([replace(judge.rater, retired=True)])
