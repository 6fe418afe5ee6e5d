"""The built-in rules as a judge of a study. They are loaded only when there is work for them."""

from dataclasses import replace
from typing import TYPE_CHECKING

from labeltui.judges.builtin.identity import builtin_rater, require_known
from labeltui.judges.protocol import Judge, JudgeContext, Task, TaskAnswer
from labeltui.model.ids import new_id
from labeltui.model.lineup import Lineup
from labeltui.model.rubric import Rubric
from labeltui.model.tree import Tree
from labeltui.model.verdict import context_of
from labeltui.text.catalogue import later

if TYPE_CHECKING:
    from labeltui.judges.builtin.rules import BuiltinRules


class BuiltinJudge(Judge):
    activity = later("Running the built-in judge")

    def __init__(self, rubric: Rubric) -> None:
        require_known(rubric)
        self.rater, self.rubric = builtin_rater(), rubric
        self._by_tree: dict[Tree, BuiltinRules] = {}

    def answer(self, task: Task, context: JudgeContext) -> TaskAnswer:
        # The rules compare a cluster's labels, so they need the judged ones too.
        entries, rules = [label.entry for label in task.labels], self._rules(task.lineup, context)
        wanted = {(e.wording, context_of(e, c), c.id) for e, own in task.labels for c in own}
        judged = rules.judge(entries, self.rubric, self.rater.id)
        verdicts = [v for v in judged.verdicts if (v.wording, v.context, v.criterion) in wanted]
        remarks = [*judged.remarks, *rules.on_arguments(task.subject, self.rubric, self.rater.id)]
        if task.since:
            verdicts = [replace(verdict, id=new_id()) for verdict in verdicts]
            remarks = [replace(remark, id=new_id()) for remark in remarks]
        return TaskAnswer(task, verdicts, remarks=remarks)

    def _rules(self, lineup: Lineup, context: JudgeContext) -> "BuiltinRules":
        from labeltui.judges.builtin.rules import BuiltinRules

        if lineup.tree not in self._by_tree:
            respondents = context.respondents(lineup.arms[0])
            self._by_tree[lineup.tree] = BuiltinRules(
                lineup.tree, context.corpus, respondents, lineup.arms
            )
        return self._by_tree[lineup.tree]
