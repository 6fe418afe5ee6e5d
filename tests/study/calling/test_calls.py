"""The runner against a real HTTP server that fails in every way that real endpoints do."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from pydantic import BaseModel

from labeltui.judges.endpoints import assign_key
from labeltui.judges.job import CallJob
from labeltui.judges.request import Request, chat, object_schema
from labeltui.model.call import CallOutcome
from labeltui.model.errors import FailedError, UserError
from labeltui.model.ids import now
from labeltui.model.judge import JudgeConfig
from labeltui.study.calling import dispatch
from labeltui.study.calling.calls import run_calls
from labeltui.study.calling.run import Run, estimate_cost
from labeltui.study.judging.judges import version_of
from labeltui.study.judging.runs import plan_run
from labeltui.views.runs import estimate_lines, run_summary
from tests.endpoint import Endpoint, answers, completion, error, events, hangs, raw, says

SECRET = "sk-test-0123456789/abcdef"
SCHEMA = object_schema(word={"type": "string", "maxLength": 20})


class Word(BaseModel):
    word: str


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(dispatch, "FIRST_PAUSE", 0.001)


def jobs_for(llm, n=1, **more):
    return [
        CallJob(
            request=Request(llm, chat("Say a word. " * 100, f"Number {i}"), SCHEMA),
            parse=lambda text: Word.model_validate_json(text).word,
            purpose="test",
            **more,
        )
        for i in range(n)
    ]


def ask(study, server, n=1, run=None, **settings):
    run = run or Run(concurrency=1)
    return run_calls(study, jobs_for(server.llm(**settings), n), run), run


def test_an_answer_is_stored_and_paid_for_once(study):
    with Endpoint() as server:
        results, run = ask(study, server, 3, price=(1.0, 2.0))
        assert results == ["text"] * 3
        assert estimate_cost(study, jobs_for(server.llm(), 4)).calls == 1
        assert ask(study, server, 3)[1].cached == 3
        assert len(server.requests) == 3
        run_calls(study, jobs_for(server.llm(), since=now()), Run())
        run_calls(study, jobs_for(server.llm(), repeat=1), Run())
        assert len(server.requests) == 5
    call = study.store.calls.find()[0]
    assert call.request == server.requests[0]
    assert json.loads(call.reply) == {"word": "text"}
    assert call.cost == pytest.approx((call.tokens_in + 2 * call.tokens_out) / 1e6)
    assert run.spending.cost == pytest.approx(3 * call.cost)
    assert not list(study.path.parent.glob("*-run-*"))


def test_the_estimate_learns_from_past_calls(study):
    with Endpoint(default=answers(prompt_tokens=3001)) as server:
        assert estimate_cost(study, jobs_for(server.llm())).spending.tokens_in < 600
        ask(study, server)
    foreseen = estimate_cost(study, jobs_for(server.llm(), 3))
    assert foreseen.spending.tokens_in == 2 * 3001
    assert "Estimated cost: unknown." in estimate_lines(foreseen)


CUT = 'data: {"choices":[{"delta":{"content":"{\\"wo"}}]}\n\n'
PASSING_TROUBLE = {
    "rate limit": (error(429, "Slow down", Retry_After=0), 6, "429"),
    "server error": (error(503), 3, "503"),
    "cut connection": (raw(200, CUT, "text/event-stream", missing=50), 3, "was lost"),
    "no finish reason": (says({"word": "x"}, finish=None), 2, "before it was complete"),
    "empty stream": (events(), 2, "before it was complete"),
    "error in a stream": (events({"error": {"message": "Overloaded", "code": 502}}), 3, "Overl"),
    "error in a 200": (error(200, "Upstream failed"), 3, "Upstream failed"),
    "web page": (raw(200, "<html>Sign in</html>", "text/html"), 3, "OpenAI-compatible"),
    "invalid JSON": (says('{"word": '), 2, "form asked for"),
    "missing field": (says({"other": "x"}), 2, "word: Field required"),
    "length": (says({"word": "x"}, finish="length"), 2, "cut off"),
    "refusal": (
        events({"choices": [{"delta": {"refusal": "No."}, "finish_reason": "stop"}]}),
        2,
        "refused",
    ),
}


@pytest.mark.parametrize(("step", "tries", "cause"), PASSING_TROUBLE.values(), ids=PASSING_TROUBLE)
def test_trouble_is_retried_and_then_stored_as_an_error(study, step, tries, cause):
    with Endpoint(*[step] * (tries + 1)) as server:
        results, run = ask(study, server)
        assert (results, len(server.requests)) == ([None], tries)
        assert cause in run.failures[0][1]
        assert {call.outcome for call in study.store.calls.find()} == {CallOutcome.ERROR}
        with pytest.raises(FailedError, match="still missing"):
            run.raise_if_stopped()
        assert ask(study, server)[0] == ["text"]


def only_keeps_alive(handler, body):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
    while not handler.server.closing.wait(0.01):
        handler.wfile.write(b": working\n\n")


@pytest.mark.parametrize("step", [hangs, only_keeps_alive])
def test_a_silent_server_times_out(study, step):
    with Endpoint(default=step) as server:
        _, run = ask(study, server, run=Run(timeout=0.05))
    assert "in time" in run.failures[0][1]


def test_retry_after_sets_the_pause_and_a_long_one_stops_the_run(study, monkeypatch):
    monkeypatch.setattr(dispatch, "FIRST_PAUSE", 1000)
    with Endpoint(error(429, Retry_After=0.01), answers(), error(429, Retry_After=3600)) as server:
        results, run = ask(study, server, 3)
    assert results == ["text", None, None]
    assert "Rerun later" in str(run.stops[0])


@pytest.mark.parametrize(
    "step",
    [
        says('Sure!\n```json\n{"word": "text"}\n```'),
        says('<think>{"word": "no"}</think>{"word": "text"}'),
        lambda handler, body: raw(200, json.dumps(completion(body, '{"word":"text"}')))(
            handler, body
        ),
    ],
    ids=["fenced", "after reasoning", "not streamed"],
)
def test_a_sound_answer_in_another_wrapping_counts(study, step):
    with Endpoint(step) as server:
        assert ask(study, server)[0] == ["text"]
        assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        (error(401, f"Incorrect API key provided: {SECRET}"), "valid API key"),
        (raw(400, '[{"error": {"code": 400, "message": "API key not valid."}}]'), "valid API key"),
        (error(402), "no credit"),
        (error(429, "Quota exceeded", {"code": "insufficient_quota"}), "no credit"),
        (error(404, "model 'nope' not found"), "model's name"),
        (raw(307, "", Location="/elsewhere"), "address"),
    ],
)
def test_what_no_retry_can_mend_stops_the_run_and_stores_nothing(study, step, advice):
    with Endpoint(default=step) as server:
        _, run = ask(study, server, 5)
    assert len(server.requests) == 1
    assert advice in str(run.stops[0])
    assert SECRET not in str(run.stops[0])
    assert study.store.calls.count() == 0


def test_an_endpoint_that_is_down_gives_one_message(study):
    with Endpoint() as server:
        pass
    _, run = ask(study, server, 5, run=Run())
    assert [stop.message for stop in run.stops] == [f"Cannot reach {server.llm().host}."]
    assert (study.store.calls.count(), run.failures) == (0, [])


def test_refused_parameters_are_dropped_and_recorded(study):
    script = (
        error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        error(400, "Unsupported value: 'temperature' does not support 0"),
        error(400, '"smol" does not support thinking'),
        error(400, "Invalid schema for response_format: 'maxLength' is not permitted"),
        error(400, "response_format of type json_schema is unavailable"),
    )
    with Endpoint(*script) as server:
        results, run = ask(study, server, 2, temperature=0, max_tokens=9, reasoning_effort="low")
    assert results == ["text", "text"]
    assert len(server.requests) == len(script) + 2
    last = server.requests[-1]
    assert not {"temperature", "max_tokens", "reasoning_effort", "n"} & set(last)
    assert (last["max_completion_tokens"], last["response_format"]) == (9, {"type": "json_object"})
    assert "temperature" in study.store.calls.find()[-1].dropped
    assert any("temperature" in line for line in run_summary(run))


@pytest.mark.parametrize("tokens_read", [40, 1024])
def test_a_silently_cut_prompt_is_never_an_answer(study, tokens_read):
    with Endpoint(default=answers(prompt_tokens=tokens_read)) as server:
        results, run = ask(study, server)
    assert results == [None]
    assert "read only" in run.failures[0][1]


def test_a_prompt_that_only_happens_to_fill_a_window_gets_through(study):
    with Endpoint(answers(prompt_tokens=1024)) as server:
        assert ask(study, server)[0] == ["text"]


def test_a_key_goes_only_to_its_endpoint_and_never_into_the_study(study, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-mine")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: hush")
    echo = error(500, f"Failed with header Bearer {SECRET}")
    with Endpoint(says(f"Your key is {SECRET}"), default=echo) as own, Endpoint() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", own.url)
        _, run = ask(study, own)
        ask(study, other)
        monkeypatch.setenv("OTHER_KEY", "other-key")
        assign_key(other.url, "OTHER_KEY")
        ask(study, other, 2)
    assert own.headers[0]["Authorization"] == f"Bearer {SECRET}"
    assert [headers["Authorization"] for headers in other.headers] == [None, "Bearer other-key"]
    assert not any(word in str(other.headers[0]) for word in ("org-mine", "hush"))
    assert "Bearer [key]" in run.failures[0][1]
    for path in study.path.parent.rglob("*"):
        assert path.is_dir() or SECRET.encode() not in path.read_bytes()


def test_the_cap_stops_the_run_before_it_is_passed(study):
    with Endpoint() as server:
        with pytest.raises(UserError, match="needs a price"):
            ask(study, server, run=Run(cap=1))
        _, run = ask(study, server, 20, run=Run(concurrency=8, cap=2), price=(1000.0, 0.0))
    assert 1.4 < run.spending.cost <= 2
    assert len(server.requests) == run.done
    assert "spending cap" in str(run.stops[0])


def test_the_cap_holds_when_calls_cost_far_more_than_foreseen(study):
    with Endpoint(default=answers(prompt_tokens=9001)) as server:
        _, run = ask(study, server, 20, run=Run(concurrency=8, cap=30), price=(1000.0, 0.0))
    assert (len(server.requests), run.spending.cost) == (3, pytest.approx(27.003))


def test_cancelling_keeps_what_has_arrived(study):
    run = Run(concurrency=1)
    with Endpoint(answers(), answers(), default=hangs) as server:
        threading.Thread(target=lambda: (server.wait_for(3), run.cancel())).start()
        results, _ = ask(study, server, 5, run=run)
    assert results == ["text", "text", None, None, None]
    assert study.store.calls.count() == 2


def test_a_call_is_not_stored_without_its_result(study, monkeypatch):
    def full(verdicts):
        raise UserError("The disk is full.")

    monkeypatch.setattr(study.store.verdicts, "add", full)
    with Endpoint() as server, pytest.raises(UserError, match="disk"):
        judge = version_of(study, JudgeConfig(name="small", llm=server.llm()))
        plan_run(study, [judge], study.lineup.clusters()).carry_out(study, Run())
    assert study.store.calls.count() == 0


def test_runs_at_the_same_time_share_the_calls(study):
    with Endpoint(default=answers(delay=0.02)) as server, ThreadPoolExecutor() as pool:
        jobs = jobs_for(server.llm(), 12)
        jobs.append(replace(jobs[0]))
        runs = [pool.submit(run_calls, study, jobs, Run(concurrency=3)) for _ in range(3)]
        assert all(run.result() == ["text"] * 13 for run in runs)
    assert len(server.requests) == 12


@pytest.mark.parametrize(
    ("capture", "status", "cause"),
    [
        ("llama-server/stream_usage.sse", 200, None),
        ("llama-server/stream_logprobs.sse", 200, None),
        ("ollama/stream_usage.sse", 200, None),
        ("ollama/ja_stream_logprobs.sse", 200, None),
        ("llama-server/stream_length.sse", 200, "cut off"),
        ("llama-server/context_overflow_stream.json", 400, "larger context window"),
        ("ollama/context_overflow.json", 200, "read only 1,024 tokens"),
        ("ollama/unknown_model.json", 404, "model 'nope' not found"),
    ],
)
def test_replies_recorded_from_real_servers(study, real_data, capture, status, cause):
    text = (real_data.parent / "captures" / capture).read_text(encoding="utf-8")
    kind = "text/event-stream" if capture.endswith(".sse") else "application/json"
    run = Run()
    with Endpoint(default=raw(status, text, kind)) as server:
        (result,) = run_calls(study, [replace(jobs_for(server.llm())[0], parse=json.loads)], run)
    if cause:
        assert result is None
        assert cause in " ".join([*run_summary(run), *map(str, run.stops)])
    else:
        assert isinstance(result, dict)
