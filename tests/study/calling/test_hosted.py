"""Replies that hosted services are known to send, replayed on loopback."""

import json
import os
import random
import time

import pytest

from labeltui.formats.kouchou_server import KouchouServer
from labeltui.judges.failures import from_response
from labeltui.model.errors import UserError
from labeltui.model.judge import ModelConfig
from labeltui.study.calling import dispatch
from labeltui.study.calling.calls import run_calls
from labeltui.study.calling.endpoints import list_models
from labeltui.study.calling.run import Run
from labeltui.views.runs import progress_line, run_notes, run_summary
from tests.builders import make_study
from tests.endpoint import (
    Endpoint,
    answers,
    completion,
    error,
    events,
    from_schema,
    hangs,
    prompt_of,
    raw,
)
from tests.formats.admin_server import KEY, AdminServer
from tests.network import posing_as, proxy, use_tls
from tests.reports import labeltui
from tests.steps import tried
from tests.study.calling.test_calls import ask, jobs_for

FAR = ModelConfig(model="small", base_url="https://llm.invalid/v1")


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(dispatch, "FIRST_PAUSE", 0.001)


def judge(study, server, *options, status=0):
    where = "--model", "small", "--base-url", server.url
    return labeltui("judge", study.path, *where, "--yes", *options, status=status)


def thinker(bills, thoughts, *, obeys_limit):
    """Its thinking shows only in the total. It bills $1.25 and $10 a million tokens."""

    def step(handler, body):
        usage = completion(body, json.dumps(from_schema(body)))["usage"]
        wanted = usage["completion_tokens"] + thoughts()
        used = min(wanted, body.get("max_tokens", wanted)) if obeys_limit else wanted
        bills.append((1.25 * usage["prompt_tokens"] + 10 * used) / 1e6)
        counts = {"total_tokens": usage["prompt_tokens"] + used}
        counts["completion_tokens"] = min(used, usage["completion_tokens"])
        answers(finish="length" if used < wanted else "stop", usage=counts, delay=0.01)(
            handler, body
        )

    return step


@pytest.mark.parametrize("obeys_limit", [True, False])
def test_a_cap_holds_against_6000_unreported_thinking_tokens_a_call(tmp_path, obeys_limit):
    bills = []
    with (
        make_study(tmp_path / "s.labeltui", top=20, children=0) as study,
        Endpoint(default=thinker(bills, lambda: 6000, obeys_limit=obeys_limit)) as server,
    ):
        options = "--price", 1.25, 10, "--cap", 0.30, "--concurrency", 8, "--json"
        result = judge(study, server, *options, status=1)
    assert len(bills) == 4 and sum(bills) <= 0.30
    assert json.loads(result.stdout)["cost"] == pytest.approx(sum(bills))
    assert "spending cap of $0.30" in result.stderr


@pytest.mark.parametrize("cap", [0.002, 0.1, 0.5, 1.5])
def test_a_cap_holds_however_the_thinking_varies(study, cap):
    bills, rng = [], random.Random(cap)
    step = thinker(bills, lambda: rng.choice([100, 500, 2500, 6000, 60000]), obeys_limit=True)
    with Endpoint(default=step) as server:
        _, run = ask(study, server, 60, run=Run(concurrency=8, cap=cap), price=(1.25, 10.0))
    assert sum(bills) <= cap and (bills or cap < 0.01)
    assert "spending cap" in str(run.stops[0]) and not run.failures


def test_a_reply_that_outgrows_its_allowance_is_asked_for_again_with_more(study):
    bills, thoughts = [], iter([100, 30000, 30000, 30000, 30000])
    with Endpoint(default=thinker(bills, thoughts.__next__, obeys_limit=True)) as server:
        results, run = ask(study, server, 2, run=Run(cap=2), price=(1.25, 10.0))
    assert results == ["text", "text"] and run.spending.cost == pytest.approx(sum(bills))
    assert [body["max_tokens"] for body in server.requests][:3] == [16000, 4000, 16000]


def test_calls_that_time_out_count_as_all_that_they_could_have_cost(study):
    with Endpoint(default=hangs) as server:
        _, run = ask(study, server, 9, run=Run(cap=0.2, timeout=0.05), price=(1.0, 10.0))
    assert sum(body["max_tokens"] for body in server.requests) * 10 / 1e6 <= 0.2
    assert "spending cap" in str(run.stops[0])


def test_a_cap_that_the_endpoint_broke_is_owned_up_to(study):
    with Endpoint(default=thinker([], lambda: 60000, obeys_limit=False)) as server:
        _, run = ask(study, server, 3, run=Run(cap=0.3), price=(1.25, 10.0))
    assert len(server.requests) == 1 and "over the cap" in run_summary(run)[1]


def test_the_limit_alone_never_shrinks_a_prompt(study):
    too_much = error(429, "Request too large on tokens per min (TPM): Limit 9000, Requested 16400")
    with Endpoint(default=refusing(lambda body: "max_tokens" in body, too_much)) as server:
        assert ask(study, server, run=Run(cap=0.3), price=(1.25, 10.0))[0] == ["text"]


def test_a_roomy_cap_sends_no_limit_and_a_missing_count_is_owned_up_to(study):
    with Endpoint(default=answers(usage={"prompt_tokens": None})) as server:
        results, run = ask(study, server, 3, run=Run(cap=100), price=(1.0, 2.0))
    assert results == ["text"] * 3 and not any("max_tokens" in body for body in server.requests)
    assert run.charged > 0 and "rests on estimates" in run_summary(run)[1]


def gemini_error(code, message, **more):
    return json.dumps([{"error": {"code": code, "message": message, **more}}])


@pytest.mark.parametrize(
    ("body", "seconds"),
    [
        (gemini_error(429, "You exceeded your current quota. Please retry in 45.5s."), 45.5),
        (gemini_error(429, "Slow down.", details=[{"retryDelay": "45s"}]), 45),
        ("Rate limit reached. Please try again in 1m30s.", 90),
        ("Please try again in 250ms.", 0.25),
        ("Please retry after 12 seconds.", 12),
        ("Please retry in a while.", None),
    ],
)
def test_a_wait_is_read_from_the_body(body, seconds):
    assert from_response(FAR, 429, body).wait == seconds


def test_the_wait_in_the_body_is_kept(study):
    times = []

    def timed(step):
        return lambda handler, body: (times.append(time.monotonic()), step(handler, body))

    busy = raw(429, gemini_error(429, "Please retry in 0.3s.", details=[{"retryDelay": "0s"}]))
    with Endpoint(timed(busy), timed(answers())) as server:
        assert ask(study, server)[0] == ["text"]
    assert times[1] - times[0] >= 0.3
    assert "Waiting 45 s" in progress_line(Run(paused_until=time.monotonic() + 45))


def refusing(is_refused, refusal):
    return lambda handler, body: (refusal if is_refused(body) else answers())(handler, body)


def test_a_bare_invalid_argument_moves_the_schema_into_the_prompt(study):
    bare = raw(400, gemini_error(400, "Request contains an invalid argument."))
    with Endpoint(
        default=refusing(lambda b: "json_schema" in b["response_format"], bare)
    ) as server:
        assert ask(study, server, 2)[0] == ["text", "text"]
    assert len(server.requests) == 3 and '"word"' in prompt_of(server.requests[-1])


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (429, "Request too large for m on tokens per min (TPM): Limit 2500, Requested {n}."),
        (400, "The prompt cannot be kept (n_keep: {n} >= n_ctx: 2500)."),
        (200, "Cannot truncate prompt with (n_keep: {n}>= n_ctx: 2500)"),
    ],
)
def test_a_limit_that_a_refusal_names_is_learnt_and_kept_to(tmp_path, status, words):
    refused = []

    def step(handler, body):
        if (n := len(prompt_of(body)) // 4) < 2500:
            return answers()(handler, body)
        refused.append(n)
        message = words.format(n=n)
        return (events({"error": message}) if status == 200 else error(status, message))(
            handler, body
        )

    with (
        make_study(tmp_path / "s.labeltui", arms="a", top=4, children=0, size=400) as study,
        Endpoint(default=step) as server,
    ):
        result = judge(study, server, "--concurrency", 1)
    assert len(refused) == 1
    assert "4 of 4 clusters judged" in result.stdout and "saw a sample" in result.stderr


def test_forbidden_logprobs_are_dropped_but_a_forbidden_model_stops_the_run(study):
    forbidden = error(403, "You are not allowed to request logprobs from this model")
    with Endpoint(default=refusing(lambda body: "logprobs" in body, forbidden)) as server:
        assert ask(study, server, 2, logprobs=True)[0] == ["text", "text"]
        assert "answered in JSON" in tried(server.llm(logprobs=True))
    with Endpoint(default=error(403, "Project does not have access to model small")) as server:
        assert ask(study, server, 3, logprobs=True)[1].stops and len(server.requests) == 1


@pytest.mark.parametrize("unroutable", ["logprobs", "temperature", "json_schema"])
def test_parameters_that_cannot_be_routed_are_dropped(study, unroutable):
    lost = error(404, "No endpoints found that can handle the requested parameters.")
    with Endpoint(default=refusing(lambda b: f'"{unroutable}"' in json.dumps(b), lost)) as server:
        results, run = ask(study, server, 2, logprobs=True, temperature=0)
    assert results == ["text", "text"] and unroutable in " ".join(run_notes(run))
    assert ("temperature" in server.requests[-1]) == (unroutable == "logprobs")


def test_a_moderated_input_fails_its_own_call_only(study):
    about = {"code": 403, "metadata": {"reasons": ["harassment"], "flagged_input": "a stream"}}
    with Endpoint(answers(), error(403, "Your input was flagged", about)) as server:
        results, run = ask(study, server, 3)
    assert (results, run.stops, len(server.requests)) == (["text", None, "text"], [], 3)
    assert "moderation" in run.failures[0][1]


@pytest.mark.parametrize(
    ("model", "details", "per_million"),
    [
        ("gpt-4o-mini", {"cached_tokens": 4000}, 4000 * 0.075 + 1001 * 0.15 + 100 * 0.6),
        ("gpt-4o-mini", {"cached_tokens": 9999}, 5001 * 0.075 + 100 * 0.6),
    ],
)
def test_cached_tokens_are_priced(study, tmp_path, monkeypatch, model, details, per_million):
    assert cost_at_openai(study, tmp_path, monkeypatch, model, details) == pytest.approx(
        per_million / 1e6
    )


def test_tokens_written_to_the_cache_are_priced(study, tmp_path, monkeypatch):
    plain = cost_at_openai(study, tmp_path, monkeypatch, "gpt-5.6", {})
    written = {"cache_write_tokens": 5001}
    assert cost_at_openai(study, tmp_path, monkeypatch, "gpt-5.6", written) > 1.2 * plain


def cost_at_openai(study, folder, monkeypatch, model, details):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    usage = {"completion_tokens": 100, "prompt_tokens_details": details}
    server, run = Endpoint(default=answers(prompt_tokens=5001, usage=usage)), Run()
    llm = ModelConfig(model=model, base_url="https://api.openai.com/v1")
    with posing_as(server, llm.host, folder, monkeypatch):
        run_calls(study, jobs_for(llm, since=time.time_ns()), run)
    return run.spending.cost


@pytest.mark.parametrize("mode", ["pointwise", "per-criterion"])
def test_what_the_calls_about_a_cluster_share_comes_first(study, mode):
    with Endpoint() as server:
        judge(study, server, "--mode", mode, "--cluster", "1_0")
    prompts = list(map(prompt_of, server.requests))
    assert len(set(prompts)) > 1 and "</arguments>" in os.path.commonprefix(prompts)  # noqa: RUF071
    assert all("Each criterion is a question" in prompt for prompt in prompts)


@pytest.mark.parametrize("domain", ["openai", "cognitiveservices", "services.ai"])
def test_each_of_azures_domains_is_azure(study, tmp_path, monkeypatch, domain):
    host, run = f"town.{domain}.azure.com", Run()
    llm = ModelConfig(model="gpt-4o", base_url=f"https://{host}/openai/v1", max_tokens=99)
    with posing_as(Endpoint(), host, tmp_path, monkeypatch) as server:
        with pytest.raises(UserError, match="no API key"):
            run_calls(study, jobs_for(llm), run)
        monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"https://{host}/")
        monkeypatch.setenv("AZURE_OPENAI_API_KEY", "made-up-key")
        assert run_calls(study, jobs_for(llm), run) == ["text"]
    (body,) = server.requests
    assert body["max_completion_tokens"] == 99 and "maxLength" not in json.dumps(body)
    assert run.spending.cost > 0


def test_anthropic_is_told_the_version_and_the_key_in_its_own_way(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-key")
    with posing_as(Endpoint(), "api.anthropic.com", tmp_path, monkeypatch) as server:
        assert list_models("https://api.anthropic.com/v1") == ["large", "small"]
    (headers,) = server.listings
    assert (headers["anthropic-version"], headers["x-api-key"]) == ("2023-06-01", "made-up-key")


def reach_llm(server=None):
    return tried(server.llm() if server else FAR)


def reach_report(server=None):
    return KouchouServer(
        server.url if server else "https://llm.invalid/api/admin/reports/town"
    ).read()


@pytest.fixture(params=[(Endpoint, reach_llm), (AdminServer, reach_report)], ids=["llm", "report"])
def client(request, monkeypatch):
    """Both of labeltui's HTTP clients, each with its kind of server."""
    monkeypatch.setenv("KOUCHOU_ADMIN_API_KEY", KEY)
    return request.param


def test_both_clients_name_an_untrusted_ca_and_trust_the_same_file(client, tmp_path, monkeypatch):
    server, reach = client[0](), client[1]
    authority = use_tls(server, tmp_path)
    with server:
        with pytest.raises(UserError, match=r"certificate of .* not trusted.*SSL_CERT_FILE"):
            reach(server)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
        with pytest.raises(UserError, match="SSL_CERT_FILE does not name"):
            reach(server)
        monkeypatch.setenv("SSL_CERT_FILE", authority)
        assert reach(server)


def test_both_clients_go_through_a_socks_proxy(client, tmp_path, monkeypatch):
    server, reach = client[0](), client[1]
    monkeypatch.setenv("SSL_CERT_FILE", use_tls(server, tmp_path, FAR.host))
    with server, proxy(server, socks=True) as address:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{address}")
        assert reach()


@pytest.mark.parametrize(
    ("variable", "form", "told"),
    [
        ("HTTPS_PROXY", "http://me:hush@{}", "user name and password.*HTTPS_PROXY"),
        ("ALL_PROXY", "socks5://me:hush@{}", "through the proxy in ALL_PROXY.*NO_PROXY"),
        ("all_proxy", "socks4://me:hush@{}", "all_proxy names a proxy .* socks5://"),
    ],
)
def test_both_clients_name_a_proxy_in_the_way(client, monkeypatch, variable, form, told):
    with proxy() as address, pytest.raises(UserError, match=told) as refusal:
        monkeypatch.setenv(variable, form.format(address))
        client[1]()
    assert "hush" not in str(refusal.value)


def test_a_407_outside_https_stops_the_run(study):
    with Endpoint(default=raw(407, "<html>Sign in</html>", "text/html")) as server:
        _, run = ask(study, server, 3)
    assert "user name and password" in str(run.stops[0]) and len(server.requests) == 1
