"""The built-in rules as a judge of a study."""

from dataclasses import replace

from labeltui.judges.builtin.arguments import ArgumentChecks
from labeltui.judges.builtin.rules import (
    BuiltinRules,
    builtin_rater,
    remarks_on_arguments,
    require_known,
)
from labeltui.judges.protocol import Judge, JudgeContext, Task, TaskAnswer
from labeltui.model.ids import new_id
from labeltui.model.lineup import Lineup
from labeltui.model.rubric import Rubric
from labeltui.model.tree import Tree
from labeltui.model.verdict import context_of
from labeltui.text.catalogue import later


class BuiltinJudge(Judge):
    activity = later("Running the built-in judge")

    def __init__(self, rubric: Rubric) -> None:
        require_known(rubric)
        self.rater, self.rubric = builtin_rater(), rubric
        self._by_tree: dict[Tree, tuple[BuiltinRules, ArgumentChecks]] = {}

    def answer(self, task: Task, context: JudgeContext) -> TaskAnswer:
        # The rules compare a cluster's labels, so they need the judged ones too.
        entries = [label.entry for label in task.labels]
        rules, checks = self._prepared(task.lineup, context)
        wanted = {(e.wording, context_of(e, c), c.id) for e, own in task.labels for c in own}
        judged = rules.judge(entries, self.rubric, self.rater.id)
        verdicts = [v for v in judged.verdicts if (v.wording, v.context, v.criterion) in wanted]
        remarks = list(judged.remarks)
        if cluster := task.subject.cluster:
            remarks += remarks_on_arguments(checks, cluster, self.rubric, self.rater.id)
        if task.since:
            verdicts = [replace(verdict, id=new_id()) for verdict in verdicts]
            remarks = [replace(remark, id=new_id()) for remark in remarks]
        return TaskAnswer(task, verdicts, remarks=remarks)

    def _prepared(
        self, lineup: Lineup, context: JudgeContext
    ) -> tuple[BuiltinRules, ArgumentChecks]:
        if lineup.tree not in self._by_tree:
            rules = BuiltinRules(lineup.tree, context.corpus)
            echoes = [text for arm in lineup.arms for text in arm.echoes]
            checks = ArgumentChecks(rules.index, context.respondents(lineup.arms[0]), echoes)
            self._by_tree[lineup.tree] = rules, checks
        return self._by_tree[lineup.tree]
