"""A judge's calls as batch files: out with `export requests`, and back in with `import`."""

import json
import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from labeltui.formats.batch import BatchAnswer, read_answers, request_files
from labeltui.formats.files import write_together
from labeltui.judges.ballot import Ballot, read_axes
from labeltui.judges.endpoints import key_variable, provider, without_key
from labeltui.judges.failures import CallError, from_response
from labeltui.judges.job import CallJob
from labeltui.judges.llm import LlmJudge, waits_for_axes
from labeltui.judges.reply import Reply, json_in
from labeltui.judges.request import Request
from labeltui.model.call import AXES, Call, CallOutcome
from labeltui.model.errors import FailedError, UserError
from labeltui.model.ids import digest, now
from labeltui.model.judge import ModelConfig
from labeltui.study.calling import Run, cached_call_id
from labeltui.study.core import Study
from labeltui.study.judging.answering import register_unlisted, store_verdicts, subjects_to_judge
from labeltui.study.judging.choosing import JudgeOptions, choose_judges
from labeltui.study.judging.judges import config_of, known_judges
from labeltui.study.judging.runs import RunPlan, finish_run, plan_run
from labeltui.text.catalogue import t

_BATCH_DISCOUNT = {"openai": 0.5, "azure": 0.5}


class RequestsWritten(NamedTuple):
    plan: RunPlan
    paths: Sequence[Path]
    requests: int
    tokens: int
    axes_first: bool
    """Whether some requests ask for topics, so that another export has to follow."""


class BatchImported(NamedTuple):
    path: Path
    answered: int
    failed: int
    foreign: int
    """Lines that answer the requests of another study."""
    run: Run


def write_requests(
    study: Study,
    options: JudgeOptions,
    out: Path | Callable[[bytes], object],
    *,
    level: int | None = None,
    force: bool = False,
) -> RequestsWritten:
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
    fitted = (job.fitted() for job in (*axes, *ready))
    jobs = [job for job in fitted if not cached_call_id(study, job)]
    bodies = {f"{job.request.key}-{job.repeat}": job.request.body() for job in jobs}
    files = list(request_files(bodies.items())) or [b""]
    if not isinstance(out, Path) and len(files) > 1:
        raise UserError(t("These requests need several files."), t("Name the first with -o."))
    paths = []
    with study.store.writing():
        for judge in judges:
            register_unlisted(study, judge)
        study.store.calls.add(map(_exported, jobs))
        if isinstance(out, Path):
            paths = [out, *(out.with_stem(f"{out.stem}-{n}") for n in range(2, len(files) + 1))]
            write_together(dict(zip(paths, files, strict=True)))
    if not isinstance(out, Path):
        out(files[0])
    tokens = sum(job.request.tokens for job in jobs)
    return RequestsWritten(plan, paths, len(bodies), tokens, bool(axes))


def _exported(job: CallJob[Any]) -> Call:
    call_id = digest(CallOutcome.EXPORTED, job.request.key, job.repeat, job.rater, job.subject)
    return job.call(CallOutcome.EXPORTED, id=call_id, request=job.request.body())


def import_batch(study: Study, path: Path) -> BatchImported:
    """Store a batch's answers, checked like live ones. Importing it again adds nothing."""
    tally: Counter[str] = Counter()
    judges: dict[str, LlmJudge] = {}
    answers = read_answers(path)
    with study.store.writing():
        for answer in answers:
            key, _, repeat = answer.custom_id.rpartition("-")
            exported = study.store.calls.find(key=key, repeat=repeat, outcome=CallOutcome.EXPORTED)
            if not exported:
                tally["foreign"] += 1
                continue
            for asked in exported:
                if asked.rater not in judges:
                    rater = study.all_raters()[asked.rater]
                    rubric = study.rubrics()[rater.config["rubric"]]
                    judges[rater.id] = LlmJudge(config_of(rater), rubric, rater)
            call = _answered(exported[0], answer, judges[exported[0].rater].config.llm)
            tally[call.outcome if study.store.calls.add([call]) else "known"] += 1
            for asked in exported if call.outcome is CallOutcome.OK else ():
                if asked.purpose != AXES:
                    _store_if_whole(study, judges[asked.rater], asked)
        if not judges:
            raise UserError(
                t("No answer in {path} is to a request of this study.", path=path),
                t("Import it into the study that the requests were exported from."),
            )
    run, answered = Run(), tally[CallOutcome.OK]
    if answered:
        finish_run(study, list(judges.values()), run)
    return BatchImported(path, answered, tally[CallOutcome.ERROR], tally["foreign"], run)


def _store_if_whole(study: Study, judge: LlmJudge, asked: Call) -> None:
    """Store verdicts once every repeat is in. Repeats may come back in different files."""
    ballot, ids = Ballot.of(asked.details), study.store.calls.answers(asked.key)
    if all(repeat in ids for repeat in range(judge.config.repeats)):
        calls = [study.store.calls.answered(ids[n]) for n in range(judge.config.repeats)]
        votes = {call.id: ballot.read(json_in(call.reply), call.chances) for call in calls}
        store_verdicts(study, judge, judge.majority_of(asked.subject, ballot, votes))


def _answered(asked: Call, answer: BatchAnswer, llm: ModelConfig) -> Call:
    key = os.environ.get(key_variable(llm.base_url), "").strip()
    reply, error, body = Reply(), "", without_key(json.dumps(answer.body, ensure_ascii=False), key)
    try:
        if answer.status != 200 or not isinstance(answer.body, dict) or answer.body.get("error"):
            raise from_response(llm, answer.status, body)
        reply.take(json.loads(body))
        request = Request(llm, asked.request["messages"], {})
        if asked.purpose == AXES:
            reply.read(request, lambda text: read_axes(text, 0))
        else:
            reply.read(request, Ballot.of(asked.details).parse)
    except CallError as failure:
        error = str(failure)
    except ValueError:
        cause = FailedError(
            t("{host} did not answer like an OpenAI-compatible API.", host=llm.host)
        )
        error = str(cause)
    cost = reply.cost(llm)
    discount = 1 if llm.price else _BATCH_DISCOUNT.get(provider(llm.base_url), 1)
    return replace(
        asked,
        id=digest(answer.custom_id, body),
        at=now(),
        outcome=CallOutcome.ERROR if error else CallOutcome.OK,
        error=error,
        reply=reply.text or reply.refusal,
        tokens_in=reply.tokens_in,
        tokens_out=reply.tokens_out,
        chances=reply.chances,
        cost=cost and cost * discount,
    )
