"""Calls as batch files: out with `export requests`, and back in with `import`."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from labeltui.formats.batch import BatchAnswer, read_answers, request_files
from labeltui.formats.decoding import validated
from labeltui.formats.files import write_together
from labeltui.judges.endpoints import key_variable, provider, without_key
from labeltui.judges.failures import CallError, from_response
from labeltui.judges.job import CallJob
from labeltui.judges.reply import Reply, json_in
from labeltui.judges.request import Request
from labeltui.model.call import Call, CallOutcome
from labeltui.model.errors import FailedError, UserError
from labeltui.model.ids import digest, now
from labeltui.model.judge import ModelConfig
from labeltui.study.calling.run import Run, cached_call_id
from labeltui.study.core import Study
from labeltui.text.catalogue import t

_BATCH_DISCOUNT = {"openai": 0.5, "azure": 0.5}

BatchTarget = Path | Callable[[bytes], object]


class BatchPurpose(Protocol):
    """How the answers to one kind of call are read and kept. `asked` is the exported call."""

    def parse(self, asked: Call, reply: str) -> object:
        """Raises ValueError if the reply is unusable."""

    def store(self, study: Study, asked: Call, call: Call, reply: str) -> None: ...

    def finish(self, study: Study, run: Run) -> None:
        """Called once, after a file has brought new answers."""
        return


class RequestsWritten(NamedTuple):
    paths: Sequence[Path]
    requests: int
    tokens: int


class BatchImported(NamedTuple):
    path: Path
    answered: int
    failed: int
    foreign: int
    """Lines that answer the requests of another study."""
    run: Run


def write_batch(
    study: Study, jobs: Iterable[CallJob[Any]], out: BatchTarget, register: Callable[[], object]
) -> RequestsWritten:
    """Write the calls that have no answer yet. `register` stores what they refer to."""
    wanted = [job for job in (job.fitted() for job in jobs) if not cached_call_id(study, job)]
    # Equal requests go out once. The id names the judge, since another may export the same later.
    once = {(job.request.key, job.repeat): job for job in wanted}
    bodies = {f"{key}-{n}-{job.rater}": job.request.body() for (key, n), job in once.items()}
    files = list(request_files(bodies.items())) or [b""]
    if not isinstance(out, Path) and len(files) > 1:
        raise UserError(t("These requests need several files."), t("Name the first with -o."))
    paths = []
    with study.store.writing():
        register()
        study.store.calls.add(map(_exported, wanted))
        if isinstance(out, Path):
            paths = [out, *(out.with_stem(f"{out.stem}-{n}") for n in range(2, len(files) + 1))]
            write_together(dict(zip(paths, files, strict=True)))
    if not isinstance(out, Path):
        out(files[0])
    return RequestsWritten(paths, len(bodies), sum(job.request.tokens for job in wanted))


def _exported(job: CallJob[Any]) -> Call:
    call_id = digest(CallOutcome.EXPORTED, job.request.key, job.repeat, job.rater, job.subject)
    return job.call(CallOutcome.EXPORTED, id=call_id, request=job.request.body())


def import_batch(study: Study, path: Path, purposes: Mapping[str, BatchPurpose]) -> BatchImported:
    """Store a batch's answers, checked like live ones. Importing it again adds nothing."""
    tally: Counter[str] = Counter()
    answers, used, run = read_answers(path), dict[BatchPurpose, None](), Run()
    with study.store.writing():
        for answer in answers:
            key, _, rest = answer.custom_id.partition("-")
            repeat, _, rater = rest.partition("-")
            exported = study.store.calls.find(key=key, repeat=repeat, outcome=CallOutcome.EXPORTED)
            if not exported:
                tally["foreign"] += 1
                continue
            # The ids of older files name no judge.
            sent = next((each for each in exported if each.rater == rater), exported[0])
            used[purpose := purposes[sent.purpose]] = None
            call = _answered(sent, answer, _model_of(study, sent), purpose)
            tally[call.outcome if study.store.calls.add([call]) else "known"] += 1
            for asked in exported if call.outcome is CallOutcome.OK else ():
                purpose.store(study, asked, call, json_in(call.reply))
        if not used:
            raise UserError(
                t("No answer in {path} is to a request of this study.", path=path),
                t("Import it into the study that the requests were exported from."),
            )
    answered = tally[CallOutcome.OK]
    for purpose in used if answered else ():
        purpose.finish(study, run)
    return BatchImported(path, answered, tally[CallOutcome.ERROR], tally["foreign"], run)


def _model_of(study: Study, asked: Call) -> ModelConfig:
    config = study.store.raters.find(id=asked.rater)[0].config
    return model_in(config, asked.model)


def model_in(config: Mapping[str, Any], name: str) -> ModelConfig:
    """The model among a judge's stored settings."""
    given = {key: config[key] for key in ModelConfig.__dataclass_fields__ if key in config}
    return validated(ModelConfig, given, name)


def _answered(asked: Call, answer: BatchAnswer, llm: ModelConfig, purpose: BatchPurpose) -> Call:
    key = os.environ.get(key_variable(llm.base_url), "").strip()
    reply, error, body = Reply(), "", without_key(json.dumps(answer.body, ensure_ascii=False), key)
    try:
        if answer.status != 200 or not isinstance(answer.body, dict) or answer.body.get("error"):
            raise from_response(llm, answer.status, body)
        reply.take(json.loads(body))
        request = Request(llm, asked.request["messages"], {})
        reply.read(request, lambda text: purpose.parse(asked, text))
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
