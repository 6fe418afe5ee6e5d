"""What an LLM run will cost, how it is going, and how it ended."""

import math
import os
import time
from collections import Counter
from collections.abc import Iterator

from labeltui.judges.cost import cost_text
from labeltui.judges.endpoints import is_local, key_variable
from labeltui.model.judge import ModelConfig
from labeltui.study import calling, relabelling
from labeltui.study.calling import CostEstimate, Run
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.page import Note, Tone


def estimate_lines(estimate: CostEstimate) -> list[str]:
    """What to tell the user before the first call."""
    if not estimate.calls:
        return [t("No call is needed: everything has been asked before.")]
    lines = [
        tn(
            "{n} call, about {tokens_in} input and {tokens_out} output tokens.",
            "{n} calls, about {tokens_in} input and {tokens_out} output tokens.",
            estimate.calls,
            tokens_in=f"{estimate.spending.tokens_in:,}",
            tokens_out=f"{estimate.spending.tokens_out:,}",
        ),
        t("Estimated cost: {cost}.", cost=cost_text(estimate.spending)),
    ]
    hosts, n = listed(estimate.hosts), estimate.cached
    if all(map(is_local, estimate.endpoints)):
        lines.append(t("The text goes to {hosts}, on this computer.", hosts=hosts))
    else:
        lines.append(t("The text goes to {hosts}.", hosts=hosts))
    if n:
        lines.append(tn("{n} earlier answer is reused.", "{n} earlier answers are reused.", n))
    return lines


def estimate_json(estimate: CostEstimate) -> dict[str, object]:
    return estimate.spending.as_json() | {"cached": estimate.cached, "hosts": estimate.hosts}


def usage_line(run: Run) -> str:
    return tn(
        "{n} call, {tokens_in} input and {tokens_out} output tokens, cost {cost}.",
        "{n} calls, {tokens_in} input and {tokens_out} output tokens, cost {cost}.",
        run.spending.calls,
        tokens_in=f"{run.spending.tokens_in:,}",
        tokens_out=f"{run.spending.tokens_out:,}",
        cost=cost_text(run.spending),
    )


def progress_line(run: Run) -> str:
    if (wait := run.paused_until - time.monotonic()) > 1:
        return t("Waiting {n} s for the service's rate limit.", n=math.ceil(wait))
    return usage_line(run)


def run_notes(run: Run) -> Iterator[str]:
    """What the user should know about how the calls went."""
    for host, name in run.refused:
        yield t("{host} refused `{name}`, so it was left out.", host=host, name=name)
    for host in run.unmetered:
        yield t(
            "{host} did not always say how many tokens it used, so the cap rests on estimates.",
            host=host,
        )
    for name, clusters in run.sampled.items():
        yield tn(
            "{name} saw a sample of {n} cluster's arguments, since all did not fit its window.",
            "{name} saw a sample of {n} clusters' arguments, since all did not fit its window.",
            clusters,
            name=name,
        )
    if run.new_rubric:
        yield t("The study now uses the rubric {rubric}.", rubric=run.new_rubric)
    for wanted, kept in run.kept_rubrics.items():
        stays = t("The study's reviews use {rubric}, which stays current.", rubric=kept)
        yield f"{stays} " + t("Switch with `labeltui use STUDY --rubric {rubric}`.", rubric=wanted)


def run_summary(run: Run) -> list[str]:
    """What was used and what failed. Why a run stopped is reported as an error instead."""
    lines = [usage_line(run)] if run.spending.calls else []
    if run.cap is not None and run.spending.cost > run.cap:
        lines.append(t("That is over the cap: the endpoint used more tokens than it was allowed."))
    lines += run_notes(run)
    for cause, n in Counter(cause for _, cause in run.failures).most_common(5):
        lines.append(tn("{n} call failed: {cause}", "{n} calls failed: {cause}", n, cause=cause))
    return lines


def written_lines(written: "calling.RequestsWritten") -> Iterator[str]:
    if not written.requests:
        yield t("Everything has been asked before. --force writes the requests all the same.")
        return
    yield from (t("Wrote {path}", path=path) for path in written.paths)
    yield tn(
        "{n} request, about {tokens} input tokens. Import the output file of the finished batch.",
        "{n} requests, about {tokens} input tokens. Import the output file of the finished batch.",
        written.requests,
        tokens=f"{written.tokens:,}",
    )


def connection_words(llm: ModelConfig, seconds: float) -> str:
    facts = {"model": llm.model, "host": llm.host, "seconds": seconds}
    return t("{model} at {host} answered in JSON, in {seconds:.1f} s.", **facts)


def api_key_words(base_url: str) -> str:
    """Where an endpoint's API key comes from. The key itself is never shown."""
    variable = key_variable(base_url)
    if not variable:
        return t("none is sent")
    if os.environ.get(variable):
        return t("from {variable}", variable=variable)
    return t("{variable} is not set", variable=variable)


def relabel_lines(result: "relabelling.Relabelled") -> Iterator[str]:
    name = result.arm.name
    if not result.is_new:
        yield t("These are the labels of the arm {name}, so no arm was added.", name=name)
        return
    yield tn(
        "Added the arm {name}, with {n} new label.",
        "Added the arm {name}, with {n} new labels.",
        result.written,
        name=name,
    )
    if base := result.arm.made["base"]:
        yield t("The other levels keep the labels of {name}.", name=base)
    if sampled := result.arm.made["sampled"]:
        yield tn(
            "{n} cluster did not fit the model's window and was labelled from a sample.",
            "{n} clusters did not fit the model's window and were labelled from a sample.",
            len(sampled),
        )


def run_outcome(run: Run, *, partly: bool) -> list[Note]:
    if run.stops:
        text, tone = run.stops[0].message, Tone.BAD
    elif run.cancelled:
        text, tone = t("Cancelled. What had arrived is saved."), Tone.WARNING
    elif run.failures:
        text = t("{n} failed; running again asks only for those.", n=len(run.failures))
        tone = Tone.WARNING
    else:
        text, tone = t("Done with the current tree only.") if partly else t("Done."), Tone.GOOD
    first = Note(sentences([text, usage_line(run) if run.spending.calls else ""]), tone)
    causes = [Note(cause, Tone.BAD, 2) for _, cause in run.failures[:1]]
    return [first, *causes, *(Note(note, Tone.WARNING, 2) for note in run_notes(run))]
