"""A judge's calls as batch files: out with `export requests`, and back in with `import`."""

import json
import os
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from labeltui.formats.batch import BatchAnswer, read_answers, request_files
from labeltui.formats.files import write_together
from labeltui.judges.ballot import Ballot, read_axes
from labeltui.judges.endpoints import key_variable, provider, without_key
from labeltui.judges.failures import CallError, from_response
from labeltui.judges.reply import Reply
from labeltui.judges.request import Request
from labeltui.model.call import AXES, Call, CallOutcome
from labeltui.model.errors import UserError
from labeltui.model.ids import digest, now
from labeltui.model.judge import ModelConfig
from labeltui.study.calling import CallJob, Run
from labeltui.study.core import Study
from labeltui.study.judging.judge_jobs import keep_verdicts
from labeltui.study.judging.judges import LlmJudge, config_of, known_judges
from labeltui.study.judging.panel import Panel, choose_judges
from labeltui.study.judging.runs import plan_run, subjects_to_judge, wind_up
from labeltui.text.catalogue import sentences, t, tn

_BATCH_DISCOUNT = {"openai": 0.5, "azure": 0.5}


def write_requests(
    study: Study,
    options: Mapping[str, Any],
    out: Path | Callable[[bytes], object],
    *,
    level: int | None = None,
    force: bool = False,
) -> list[str]:
    """Write the calls that `judge` would make with these options. Returns messages for the user.

    Nothing is sent and no key is needed. With no options, it takes the study's only LLM judge.
    """
    known = known_judges(study)
    panel = choose_judges(study, options or {"names": list(known) if len(known) == 1 else []})
    if not panel.configs:
        raise UserError(t("Requests need an LLM judge."), t("Name it with --judge or --model."))
    plan = plan_run(study, panel, subjects_to_judge(study.lineup, level), force=force)
    fitted = (job.fitted(job.request.llm.window) for job in plan.agenda.ready())
    jobs = [job for job in fitted if not job.cached(study)]
    bodies = {f"{job.request.key}-{job.repeat}": job.request.body() for job in jobs}
    files = list(request_files(bodies.items())) or [b""]
    if not isinstance(out, Path) and len(files) > 1:
        raise UserError(t("These requests need several files."), t("Name the first with -o."))
    with study.store.writing():
        for judge in plan.judges:
            judge.mention(study)
        study.store.calls.add(map(_exported, jobs))
        paths = _write(files, out) if isinstance(out, Path) else []
    if not isinstance(out, Path):
        out(files[0])
    if not bodies:
        return [t("Everything has been asked before. --force writes the requests all the same.")]
    count = tn(
        "{n} request, about {tokens} input tokens. Import the output file of the finished batch.",
        "{n} requests, about {tokens} input tokens. Import the output file of the finished batch.",
        len(bodies),
        tokens=f"{sum(job.request.tokens for job in jobs):,}",
    )
    messages = [*plan.warnings, *(t("Wrote {path}", path=path) for path in paths), count]
    if plan.agenda.axes_jobs:
        messages.append(t("These ask for axes first. Export again after importing their answers."))
    return messages


def _exported(job: CallJob[Any]) -> Call:
    call_id = digest(CallOutcome.EXPORTED, job.request.key, job.repeat, job.rater, job.subject)
    return job.call(CallOutcome.EXPORTED, id=call_id, request=job.request.body())


def _write(files: list[bytes], first: Path) -> list[Path]:
    paths = [first, *(first.with_stem(f"{first.stem}-{n}") for n in range(2, len(files) + 1))]
    write_together(dict(zip(paths, files, strict=True)))
    return paths


def import_batch(study: Study, path: Path) -> str:
    """Answers are checked as live ones are. Importing a file again adds nothing."""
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
                    judges[asked.rater] = _judge(study, asked.rater)
            call = _answered(exported[0], answer, judges[exported[0].rater].config.llm)
            tally[call.outcome if study.store.calls.add([call]) else "known"] += 1
            for asked in exported if call.outcome is CallOutcome.OK else ():
                if asked.purpose != AXES:
                    ballot = Ballot.of(asked.details)
                    keep_verdicts(study, judges[asked.rater], asked.subject, ballot, key)
        if not judges:
            raise UserError(
                t("No answer in {path} is to a request of this study.", path=path),
                t("Import it into the study that the requests were exported from."),
            )
    run = Run()
    if tally[CallOutcome.OK]:
        wind_up(study, list(judges.values()), Panel(), run)
    return sentences([*_report(path, tally), *run.notes])


def _judge(study: Study, rater_id: str) -> LlmJudge:
    rater = study.all_raters()[rater_id]
    return LlmJudge(config_of(rater), study.rubrics()[rater.config["rubric"]], rater)


def _answered(asked: Call, answer: BatchAnswer, llm: ModelConfig) -> Call:
    key = os.environ.get(key_variable(llm.base_url), "").strip()
    reply, error, body = Reply(), "", without_key(json.dumps(answer.body, ensure_ascii=False), key)
    try:
        if answer.status != 200 or not isinstance(answer.body, dict) or answer.body.get("error"):
            raise from_response(llm, answer.status, body)
        reply.take(json.loads(body))
        parse = (
            (lambda text: read_axes(text, 0))
            if asked.purpose == AXES
            else Ballot.of(asked.details).read
        )
        reply.read(Request(llm, asked.request["messages"], {}), parse)
    except CallError as failure:
        error = str(failure)
    except ValueError:
        error = t("{host} did not answer like an OpenAI-compatible API.", host=llm.host)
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


def _report(path: Path, tally: Counter[str]) -> list[str]:
    lines = [
        tn("{path}: {n} new answer.", "{path}: {n} new answers.", tally[CallOutcome.OK], path=path)
    ]
    if failed := tally[CallOutcome.ERROR]:
        lines.append(
            tn(
                "{n} request failed, and is asked again by the next run or export.",
                "{n} requests failed, and are asked again by the next run or export.",
                failed,
            )
        )
    if foreign := tally["foreign"]:
        lines.append(
            tn("{n} line belongs to another study.", "{n} lines belong to another study.", foreign)
        )
    return lines
