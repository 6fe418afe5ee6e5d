"""A judge run against a bare AsyncOpenAI loop that sends the same requests and keeps nothing.

    python -m benchmarks.judge_run [ROUNDS]

Each makes 500 streamed calls, 32 at once, to a simulated server that answers after 0.5 s. The run
includes planning, checking each reply and committing it. Exits with 1 if it takes over 1.2 times
as long, by the median of the rounds.
"""

import asyncio
import multiprocessing
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from openai import AsyncOpenAI

from labeltui.study.judging.judges import version_of

sys.path.insert(0, str(Path(__file__).parents[1]))

from labeltui.model.judge import JudgeConfig, ModelConfig
from labeltui.study.calling.run import Run
from labeltui.study.judging.runs import plan_run
from tests.builders import make_study
from tests.endpoint import Endpoint, answers

CALLS, AT_ONCE, DELAY, CHUNKS = 500, 32, 0.5, 20
LIMIT = 1.2


def serve(address):
    with Endpoint(default=answers(delay=DELAY, pieces=CHUNKS)) as server:
        address.put(server.url)
        server.closing.wait()


def judge_run(url):
    """Seconds, and the bodies that were sent."""
    config = JudgeConfig(name="judge", llm=ModelConfig(model="small", base_url=url))
    with (
        tempfile.TemporaryDirectory() as folder,
        make_study(Path(folder, "s.labeltui"), top=CALLS, children=0, size=20) as study,
    ):
        run, started = Run(concurrency=AT_ONCE), time.perf_counter()
        plan_run(study, [version_of(study, config)], study.lineup.clusters()).carry_out(study, run)
        seconds = time.perf_counter() - started
        run.raise_if_stopped()
        assert study.store.verdicts.count() == CALLS * 2 * len(study.rubric.label_criteria)
        return seconds, [call.request for call in study.store.calls.find()]


async def bare_loop(url, bodies):
    started, gate = time.perf_counter(), asyncio.Semaphore(AT_ONCE)
    async with AsyncOpenAI(base_url=url, api_key="none") as client:

        async def ask(body):
            async with gate:
                async for _ in await client.chat.completions.create(**body):
                    pass

        await asyncio.gather(*map(ask, bodies))
    return time.perf_counter() - started


def main(rounds):
    address = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=(address,), daemon=True).start()
    url, ratios = address.get(), []
    for _ in range(rounds):
        ours, bodies = judge_run(url)
        bare = asyncio.run(bare_loop(url, bodies))
        ratios.append(ours / bare)
        print(
            f"{len(bodies)} calls: run {ours:.2f} s, bare loop {bare:.2f} s, ratio {ratios[-1]:.2f}"
        )
    print(f"median ratio {median(ratios):.2f} (limit {LIMIT})")
    return median(ratios) > LIMIT


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 3))
