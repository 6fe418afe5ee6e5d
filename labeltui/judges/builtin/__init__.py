"""The built-in judge. It counts words, and needs no key, network or model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from labeltui.judges.builtin.rules import BuiltinRules, builtin_rater, knows
from labeltui.judges.protocol import Judge, JudgeContext, Task
from labeltui.model.errors import UserError
from labeltui.model.ids import new_id
from labeltui.model.rubric import DEFAULT_RUBRIC, Rubric
from labeltui.model.verdict import Verdict, context_of
from labeltui.text.catalogue import later, t


class BuiltinJudge(Judge):
    activity = later("Running the built-in judge")

    def __init__(self, rubric: Rubric) -> None:
        if not knows(rubric):
            raise UserError(
                t("The built-in judge can answer no criterion of {rubric}.", rubric=rubric.version),
                t("Use an LLM judge, or switch to the rubric {rubric}.", rubric=DEFAULT_RUBRIC),
            )
        self.rater, self.rubric = builtin_rater(), rubric
        self._rules = cache(BuiltinRules)

    def verdicts(self, task: Task, context: JudgeContext) -> Iterator[Verdict]:
        # The rules compare a cluster's labels, so they need the judged ones too.
        entries = [label.entry for label in task.labels]
        wanted = {(e.wording, context_of(e, c), c.id) for e, own in task.labels for c in own}
        for verdict in self._rules(task.lineup.tree).verdicts(entries, self.rubric, self.rater.id):
            if (verdict.wording, verdict.context, verdict.criterion) in wanted:
                yield replace(verdict, id=new_id()) if task.since else verdict
