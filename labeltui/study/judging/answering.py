"""Running any judge: subjects become tasks, and the judge's answers go to the store."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import groupby

from labeltui.judges.job import CallAnswer, CallJob, T
from labeltui.judges.protocol import Judge, JudgeContext, LabelToJudge, Task, TaskAnswer
from labeltui.judges.registry import JUDGE_KINDS
from labeltui.model.errors import UserError
from labeltui.model.ids import now
from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.rater import Rater
from labeltui.model.rubric import Rubric
from labeltui.model.tree import Arm, Axis, Cluster, Tree
from labeltui.model.verdict import Mark, Sheet, Verdict
from labeltui.study.calling import CostEstimate, Run, cached_answer, estimate_cost, stream_calls
from labeltui.study.core import Study
from labeltui.study.coverage import source_facts
from labeltui.text.catalogue import listed, t

Tasks = dict[Task, Judge]
# A reviewer's key cannot be saved until the transaction has ended, yet each commit is slow.
_AT_ONCE_IN_THE_APP, _AT_ONCE_IN_A_COMMAND = 500, 5_000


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

    def respondents(self, arm: Arm) -> Sequence[str]:
        facts = source_facts(self._study, arm)
        return facts.respondents_in(self._study.tree(arm.tree)) if facts else []

    def corpus(self, tree_id: str, version: int) -> bytes | None:
        return self._study.store.trees.corpus(tree_id, version)

    def marks(self, rater: Rater, rubric: Rubric, entry: Entry) -> Mapping[str, Mark]:
        if rater.id not in self._sheets:
            self._sheets[rater.id] = self._study.sheet(rater, rubric)
        return self._sheets[rater.id].marks(entry)

    def verdict(self, mark: Mark) -> Verdict:
        return self._study.store.verdicts.find(id=mark.id)[0]

    def cached(self, job: CallJob[T]) -> T | None:
        found = cached_answer(self._study, job.fitted())
        return found.result if found else None

    def ask(self, jobs: Sequence[CallJob[T]]) -> Iterator[CallAnswer[T]]:
        return self.open_calls.enter_context(closing(stream_calls(self._study, jobs, self._run)))


def tasks_for(
    study: Study, judge: Judge, lineup: Lineup, subjects: Iterable[Subject], *, force: bool = False
) -> Tasks:
    """Tasks for what the judge has not answered on these subjects; with `force`, for all."""
    sheet = Sheet(judge.rubric) if force else study.sheet(judge.rater, judge.rubric)
    tasks, since = [], now() if force else 0
    for subject in subjects:
        labels = [LabelToJudge(entry, sheet.unanswered(entry)) for entry in lineup.entries(subject)]
        if any(label.criteria for label in labels):
            tasks.append(Task(lineup, subject, labels, since))
    return dict.fromkeys(tasks, judge)


def estimate_tasks(study: Study, tasks: Tasks) -> CostEstimate:
    """Estimate the cost, and keep each task's calls in it for the run."""
    context = StudyContext(study)
    for task, judge in tasks.items():
        # Read now, in one query. The planner's connection may be closed before the run.
        iter(task.lineup.tree.arguments)
        task.calls = judge.calls(task, context)
    return estimate_cost(study, [job for task in tasks for job in task.calls])


def answers_to(tasks: Tasks, context: JudgeContext) -> Iterator[TaskAnswer]:
    for role in JUDGE_KINDS:
        if own := {task: judge for task, judge in tasks.items() if judge.rater.role == role}:
            yield from next(iter(own.values())).answers(own, context)


def answer_and_store(study: Study, tasks: Tasks, run: Run) -> None:
    """Run the tasks. A paid answer is saved at once with its call; free ones in batches."""
    unsaved: list[TaskAnswer] = []

    def save() -> None:
        with study.store.writing():
            study.store.calls.add(answer.call for answer in unsaved if answer.call)
            study.store.remarks.add(remark for answer in unsaved for remark in answer.remarks)
            for judge, own in groupby(unsaved, lambda answer: tasks[answer.task]):
                store_verdicts(study, judge, [v for answer in own for v in answer.verdicts])
        unsaved.clear()

    context, waiting = StudyContext(study, run), 0
    at_once = _AT_ONCE_IN_A_COMMAND if run.is_command else _AT_ONCE_IN_THE_APP
    with context.open_calls:
        for answer in answers_to(tasks, context):
            unsaved.append(answer)
            waiting += len(answer.verdicts)
            if waiting >= at_once or tasks[answer.task].kind.costs_money:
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


def subjects_to_judge(
    lineup: Lineup, level: int | None = None, cluster_ids: Sequence[str] = (), *, sets: bool = False
) -> list[Subject]:
    """The clusters, with the top level's label set; with `sets`, that of each level chosen."""
    levels = list(lineup.tree.levels)
    if level not in (None, *levels):
        raise UserError(
            t("There is no level {level}.", level=level),
            t("The levels are: {levels}.", levels=listed(map(str, levels))),
        )
    if cluster_ids:
        return [cluster_called(lineup, name, level) for name in dict.fromkeys(cluster_ids)]
    with_sets = [each for each in (levels if sets else levels[:1]) if level in (None, each)]
    return [*lineup.clusters(level), *map(lineup.label_set, with_sets)]


def subjects_elsewhere(
    study: Study, level: int | None = None, *, sets: bool = False
) -> dict[str, list[Subject]]:
    """The subjects of the other trees, by tree id."""
    return {
        lineup.tree.id: subjects_to_judge(lineup, level, sets=sets)
        for lineup in study.lineups()[1:]
        if level in (None, *lineup.tree.levels)
    }


def cluster_called(lineup: Lineup, name: str, level: int | None = None) -> Subject:
    for subject in lineup.clusters(level):
        if subject.cluster and subject.cluster.id == name:
            return subject
    raise UserError(
        t("There is no cluster {name}.", name=name), t("`labeltui export STUDY labels` lists them.")
    )
