"""A rubric judge's calls as batch files."""

from typing import NamedTuple

from labeltui.judges.ballot import Ballot, read_axes
from labeltui.judges.llm import BallotReply, LlmJudge, waits_for_axes
from labeltui.judges.reply import json_in
from labeltui.model.call import AXES, Call
from labeltui.model.errors import UserError
from labeltui.study.calling import BatchPurpose, BatchTarget, RequestsWritten, Run, write_batch
from labeltui.study.core import Study
from labeltui.study.judging.answering import register_unlisted, store_verdicts, subjects_to_judge
from labeltui.study.judging.choosing import JudgeOptions, choose_judges
from labeltui.study.judging.judges import config_of, known_judges
from labeltui.study.judging.runs import RunPlan, finish_run, plan_run
from labeltui.text.catalogue import t


class JudgeRequests(NamedTuple):
    plan: RunPlan
    written: RequestsWritten
    axes_first: bool
    """Whether some requests ask for topics, so that another export has to follow."""


def write_requests(
    study: Study,
    options: JudgeOptions,
    out: BatchTarget,
    *,
    level: int | None = None,
    force: bool = False,
) -> JudgeRequests:
    """Write the calls that `judge` would make with these options.

    Nothing is sent and no key is needed. With no options, it takes the study's only LLM judge.
    """
    known = known_judges(study)
    chosen = choose_judges(study, options or {"names": list(known) if len(known) == 1 else []})
    if not (judges := [judge for judge in chosen if judge.kind.costs_money]):
        raise UserError(t("Requests need an LLM judge."), t("Name it with --judge or --model."))
    plan = plan_run(study, judges, subjects_to_judge(study.lineup, level), force=force)
    axes = [task.calls[0] for task in plan.tasks if waits_for_axes(task)]
    ready = [job for task in plan.tasks if not waits_for_axes(task) for job in task.calls]

    def register() -> None:
        for judge in judges:
            register_unlisted(study, judge)

    return JudgeRequests(plan, write_batch(study, [*axes, *ready], out, register), bool(axes))


class VerdictBatch(BatchPurpose):
    def __init__(self) -> None:
        self._judges: dict[str, LlmJudge] = {}

    def parse(self, asked: Call, reply: str) -> object:
        if asked.purpose == AXES:
            return read_axes(reply, 0)
        return Ballot.of(asked.details).parse(reply)

    def store(self, study: Study, asked: Call, call: Call, reply: str) -> None:
        """Store verdicts once every repeat is in. Repeats may come back in different files."""
        if asked.rater not in self._judges:
            rater = study.all_raters()[asked.rater]
            rubric = study.rubrics()[rater.config["rubric"]]
            self._judges[rater.id] = LlmJudge(config_of(rater), rubric, rater)
        judge, ids = self._judges[asked.rater], study.store.calls.answers(asked.key)
        if asked.purpose != AXES and all(n in ids for n in range(judge.config.repeats)):
            ballot = Ballot.of(asked.details)
            calls = [study.store.calls.answered(ids[n]) for n in range(judge.config.repeats)]
            replies = [BallotReply(c.id, ballot.parse(json_in(c.reply)), c.chances) for c in calls]
            verdicts, remarks = judge.majority_of(asked.subject, replies)
            store_verdicts(study, judge, verdicts)
            study.store.remarks.add(remarks)

    def finish(self, study: Study, run: Run) -> None:
        finish_run(study, list(self._judges.values()), run)
