"""What every kind of judge does. A kind is a class that follows `Judge`, named in `registry`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

from labeltui.judges.job import CallAnswer, CallJob
from labeltui.judges.registry import kind_of
from labeltui.model.call import JUDGING, Call
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.rater import JudgeKind, Rater
from labeltui.model.remark import Remark
from labeltui.model.rubric import Criterion, Rubric
from labeltui.model.tree import Arm, Axis, Cluster, Tree
from labeltui.model.verdict import Mark, Verdict
from labeltui.text.catalogue import t

T = TypeVar("T")


class LabelToJudge(NamedTuple):
    entry: Entry
    criteria: Sequence[Criterion]


@dataclass(eq=False)
class Task:
    """What one judge is to answer about one cluster or label set."""

    lineup: Lineup
    subject: Subject
    labels: Sequence[LabelToJudge]
    """One for each arm. A label that is judged already has no criteria left."""
    since: int = 0
    """If set, answers from before this time must not be reused."""
    purpose: str = JUDGING
    calls: Sequence[CallJob[Any]] = ()
    """From `Judge.calls`."""


class TaskAnswer(NamedTuple):
    """Some or all of the verdicts on a task."""

    task: Task
    verdicts: Sequence[Verdict]
    call: Call | None = None
    """A new call, to be stored with the verdicts."""
    remarks: Sequence[Remark] = ()


class JudgeContext(Protocol):
    """What a judge may ask of the study and the run. A judge stores nothing itself."""

    @property
    def cancelled(self) -> bool: ...

    def progress(self, task: str, done: int, total: int) -> None: ...

    def axes(self, tree: Tree, cluster: Cluster) -> Sequence[Axis]: ...

    def corpus(self, tree_id: str, version: int) -> bytes | None:
        """The terms of a large tree's arguments, as they were read on import."""

    def respondents(self, arm: Arm) -> Sequence[str]:
        """Who gave each argument of the arm's tree; empty text where that is not known."""

    def marks(self, rater: Rater, rubric: Rubric, entry: Entry) -> Mapping[str, Mark]: ...

    def verdict(self, mark: Mark) -> Verdict: ...

    def cached(self, job: CallJob[T]) -> T | None: ...

    def ask(self, jobs: Sequence[CallJob[T]]) -> Iterator[CallAnswer[T]]:
        """Make the calls. Each new one must be passed on in a `TaskAnswer`."""


class Judge(Protocol):
    """One exact version of a judge. A kind that makes no calls only has to write `verdicts`.

    A kind without settings is made from a rubric alone, as `Kind(rubric)`.
    """

    rater: Rater
    rubric: Rubric
    config: JudgeConfig | None = None
    """The settings that a user can edit."""
    members: Sequence[Rater] = ()
    """The judges whose verdicts it is made from."""
    activity: ClassVar[str] = ""
    """From `later`: what the progress bar says."""

    @property
    def kind(self) -> JudgeKind:
        return kind_of(self.rater)

    def calls(self, task: Task, context: JudgeContext) -> Sequence[CallJob[Any]]:
        """The calls that the task will take, for the estimate."""
        return ()

    def verdicts(self, task: Task, context: JudgeContext) -> Iterable[Verdict]:
        return ()

    def answer(self, task: Task, context: JudgeContext) -> TaskAnswer:
        return TaskAnswer(task, list(self.verdicts(task, context)))

    @classmethod
    def answers(cls, tasks: Mapping[Task, Self], context: JudgeContext) -> Iterator[TaskAnswer]:
        """Answer the tasks of all judges of this kind together, so calls can run in parallel."""
        context.progress(t(cls.activity), 0, len(tasks))
        for number, (task, judge) in enumerate(tasks.items(), 1):
            if context.cancelled:
                return
            yield judge.answer(task, context)
            context.progress(t(cls.activity), number, len(tasks))
