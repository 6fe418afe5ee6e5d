"""Scheduling the calls of a run, and handling those that fail."""

import asyncio
import random
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, suppress
from typing import Any, Generic

from labeltui.judges.client import Client
from labeltui.judges.cost import dollars
from labeltui.judges.endpoints import is_local, provider
from labeltui.judges.failures import LONGEST_WAIT, CallError, Remedy, refused_parameter
from labeltui.judges.job import CallAnswer, CallJob, T
from labeltui.judges.reply import Reply
from labeltui.model.call import Call, CallOutcome
from labeltui.model.errors import FailedError, UserError
from labeltui.model.judge import ModelConfig
from labeltui.store.call_locks import CallLocks
from labeltui.study.calling.budget import Budget
from labeltui.study.calling.run import Run, cached_answer, stop_key
from labeltui.study.core import Study
from labeltui.text.catalogue import t

FIRST_PAUSE = 0.5
_POLL_SECONDS = 0.05
_STAGGER_SECONDS = 0.006
_RETRIES = {Remedy.WAIT: 5, Remedy.RETRY: 2, Remedy.RECONNECT: 2, Remedy.ASK_AGAIN: 1}
_MOST_SHRINKS = 4
_MOST_FAILURES_IN_A_ROW = 20


class _Lane:
    """The jobs for one model, and what the run has learnt about its endpoint."""

    def __init__(self, llm: ModelConfig) -> None:
        self.llm = llm
        self.waiting: deque[int] = deque()
        self.client: Client | None = None
        self.window = llm.window
        self.dropped: set[str] = set()
        self.not_before = 0.0
        self.failures_in_a_row = 0
        self.stopped = False
        self.turn = asyncio.Lock()
        self.last_start = 0.0


class Dispatcher(Generic[T]):
    def __init__(self, study: Study, jobs: Sequence[CallJob[T]], run: Run) -> None:
        self._study, self._run, self._given = study, run, jobs
        self._jobs = [job.fitted() for job in jobs]
        self._arrived: asyncio.Queue[CallAnswer[T] | None] = asyncio.Queue()
        self._locks = CallLocks(study.store.database)
        self._budget = Budget(study, run)
        self._resources = AsyncExitStack()
        self._shrinks: Counter[int] = Counter()

    def answers(self) -> Iterator[CallAnswer[T]]:
        """The event loop runs only while the caller waits for the next answer."""
        arrived = self._arrived
        with self._locks, asyncio.Runner() as runner:
            work = runner.get_loop().create_task(self._work())
            work.add_done_callback(lambda _: arrived.put_nowait(None))
            while answer := runner.run(arrived.get()) if arrived.empty() else arrived.get_nowait():
                yield answer
                arrived.task_done()
                self._run.done += 1
                self._run.cached += answer.cached
                if not answer.cached:
                    # Only now is the call stored, for other runs to find.
                    with self._locks.deciding():
                        self._locks.release(answer.call.key, answer.call.repeat)
            work.result()
        self._report()

    def _report(self) -> None:
        self._run.progress("", self._run.done + len(self._run.failures), self._run.total)

    async def _work(self) -> None:
        lanes: dict[ModelConfig, _Lane] = {}
        for index, job in enumerate(self._jobs):
            lanes.setdefault(job.request.llm, _Lane(job.request.llm)).waiting.append(index)
        self._run.total += len(self._jobs)
        async with self._resources:
            workers = [
                asyncio.create_task(self._serve(lane))
                for lane in lanes.values()
                for _ in range(self._run.concurrency or (2 if is_local(lane.llm.base_url) else 8))
            ]
            try:
                pending = set(workers)
                while pending and not self._run.cancelled:
                    finished, pending = await asyncio.wait(pending, timeout=_POLL_SECONDS)
                    for worker in finished:
                        worker.result()
                    self._report()
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.gather(*workers, return_exceptions=True)
                self._run.in_flight.clear()

    async def _serve(self, lane: _Lane) -> None:
        while lane.waiting and not lane.stopped and not self._run.cancelled:
            index = lane.waiting.popleft()
            if self._reuse(index):
                await asyncio.sleep(0)
                continue
            await self._take_turn(lane)
            job = self._jobs[index] = self._jobs[index].fitted(lane.window)
            if lane.stopped:
                return
            with self._locks.deciding():
                # Looking and claiming are one step, or another run could answer in between.
                if self._reuse(index):
                    continue
                mine = self._locks.take(job.request.key, job.repeat)
            if mine:
                await self._ask(lane, index)
            else:
                lane.waiting.append(index)
                await asyncio.sleep(_POLL_SECONDS)

    def _reuse(self, index: int) -> bool:
        if answer := cached_answer(self._study, self._jobs[index]):
            self._arrived.put_nowait(answer._replace(job=self._given[index]))
        return answer is not None

    async def _take_turn(self, lane: _Lane) -> None:
        """Start calls a moment apart. Otherwise each would wait until all others are stored."""
        async with lane.turn:
            if lane.client:
                await asyncio.sleep(lane.last_start + _STAGGER_SECONDS - time.monotonic())
                lane.last_start = time.monotonic()
                return
            client = Client(lane.llm, self._run.timeout)
            lane.client = await self._resources.enter_async_context(client)
            if not lane.window and not provider(lane.llm.base_url):
                # A server need not list its models. If it is down, the first call will say so.
                with suppress(CallError):
                    listed = dict(await client.models())
                    only = next(iter(listed.values())) if len(listed) == 1 else None
                    lane.window = listed.get(lane.llm.model, only)

    def _within_cap(self, lane: _Lane, job: CallJob[T]) -> bool:
        if self._budget.reserve(job):
            return True
        # Calls in flight may turn out cheaper than foreseen, so the run ends only after them.
        if not self._budget.reserved:
            stop = FailedError(
                t("The run stopped at its spending cap of {cap}.", cap=dollars(self._run.cap or 0)),
                t("Run it again to go on from here."),
            )
            self._stop(lane, stop)
        return False

    async def _ask(self, lane: _Lane, index: int) -> None:
        """Ends with the job answered, failed, or back in the queue in a smaller form."""
        assert lane.client
        job = self._jobs[index]
        tries: Counter[Remedy] = Counter()
        may_limit = True
        while not lane.stopped:
            if (pause := lane.not_before - time.monotonic()) > 0:
                await asyncio.sleep(pause)
                continue
            if not self._within_cap(lane, job):
                await asyncio.sleep(_STAGGER_SECONDS)
                continue
            dropped = sorted(lane.dropped)
            limit = self._reply_limit(lane, job) if may_limit else None
            spell_out = Remedy.ASK_AGAIN in tries
            body = job.request.streamed(dropped, spell_out=spell_out, reply_limit=limit)
            reply = self._run.in_flight[job] = Reply()
            started = time.monotonic()
            error = None
            try:
                await lane.client.complete(body, reply)
                result = reply.read(job.request, job.parse)
            except CallError as failure:
                error = failure
            del self._run.in_flight[job]
            call = self._charge(job, reply, error, request=body, dropped=dropped, started=started)
            self._budget.release(job)
            if error is None:
                self._arrived.put_nowait(CallAnswer(self._given[index], call, result, cached=False))
                lane.failures_in_a_row = 0
                # Wait until it is stored, so that a kill loses only the calls in flight.
                await self._arrived.join()
                return
            if limit and reply.finish == "length" and (reply.tokens_out or 0) >= 0.9 * limit:
                self._study.store.calls.add([call])
            elif limit and error.remedy is Remedy.SHRINK and not reply.tokens_in:
                # The limit counts towards the size of a request, and may be all that is too much.
                may_limit = False
            elif not await self._recover(lane, index, error, call, tries):
                break
        self._locks.release(job.request.key, job.repeat)

    def _reply_limit(self, lane: _Lane, job: CallJob[T]) -> int | None:
        limit = self._budget.reply_limits.get(job)
        # Some servers refuse a limit beyond their window, which is then a limit itself.
        if limit and lane.window and limit + job.request.tokens > 0.9 * lane.window:
            return None
        return limit

    def _charge(
        self, job: CallJob[T], reply: Reply, error: CallError | None, started: float, **sent: Any
    ) -> Call:
        cost, was_served = reply.cost(job.request.llm), reply.text or reply.tokens_in
        if was_served:
            self._run.spending = self._run.spending.plus(reply.tokens_in, reply.tokens_out, cost)
        if was_served or (error and error.may_be_billed):
            self._budget.pay(job, reply, cost)
            if cost is None and self._run.cap is not None:
                self._run.unmetered[job.request.llm.host] = None
        return job.call(
            CallOutcome.ERROR if error else CallOutcome.OK,
            error=str(error or ""),
            reply=reply.text or reply.refusal,
            tokens_in=reply.tokens_in,
            tokens_out=reply.tokens_out,
            cost=cost,
            chances=reply.chances,
            seconds=time.monotonic() - started,
            **sent,
        )

    async def _recover(
        self, lane: _Lane, index: int, error: CallError, call: Call, tries: Counter[Remedy]
    ) -> bool:
        """Whether to try the same job again."""
        remedy, used = error.remedy, (call.tokens_in or 0) + (call.tokens_out or 0)
        if remedy is Remedy.ASK_AGAIN and lane.window and used >= 0.99 * lane.window:
            # The reply ran into the end of the window, as it would again after the same prompt.
            remedy = Remedy.SHRINK
        if call.reply or call.tokens_in:
            self._study.store.calls.add([call])
        if name := refused_parameter(error, call.request):
            lane.dropped.add(name)
            self._run.refused[call.host, name] = None
            return True
        if error.window and not call.tokens_in:
            # The endpoint said so itself. A silent cut is only a sign, and may be chance.
            lane.window = min(lane.window or error.window, error.window)
        if remedy is Remedy.SHRINK and self._shrink(lane, index, error):
            return False
        if remedy is Remedy.SHRINK and call.reply:
            # A whole prompt can be a window's length by chance, and the retry's is another length.
            remedy = Remedy.ASK_AGAIN
        tries[remedy] += 1
        if tries[remedy] <= _RETRIES.get(remedy, 0):
            backoff = FIRST_PAUSE * 2 ** (tries[remedy] - 1) * random.uniform(0.75, 1)
            pause = backoff if error.wait is None else min(error.wait, LONGEST_WAIT)
            if remedy is Remedy.WAIT:
                lane.not_before = max(lane.not_before, time.monotonic() + pause)
                self._run.paused_until = lane.not_before
            elif remedy is not Remedy.ASK_AGAIN:
                await asyncio.sleep(pause)
            return True
        if remedy in (Remedy.STOP, Remedy.RECONNECT):
            if call.rater and not lane.stopped:
                self._study.store.meta.set(stop_key(call.rater), error.message)
            self._stop(lane, error)
        else:
            self._fail(lane, index, call)
        return False

    def _shrink(self, lane: _Lane, index: int, error: CallError) -> bool:
        job = self._jobs[index]
        self._shrinks[index] += 1
        if not job.shrink or self._shrinks[index] > _MOST_SHRINKS:
            return False
        smaller: CallJob[T] | None = (
            job.fitted(error.window, error.prompt_tokens) if error.window else job
        )
        if smaller is job:
            smaller = job.shrink(job.request.tokens * 2 // 3)
        if not smaller:
            return False
        self._jobs[index] = smaller
        lane.waiting.appendleft(index)
        return True

    def _fail(self, lane: _Lane, index: int, call: Call) -> None:
        self._study.store.calls.add([call])
        self._run.failures.append((self._jobs[index], call.error))
        lane.failures_in_a_row += 1
        if lane.failures_in_a_row >= _MOST_FAILURES_IN_A_ROW and lane.waiting:
            stop = FailedError(
                t("{model} failed call after call, so the run stopped.", model=call.model)
            )
            self._stop(lane, stop)

    def _stop(self, lane: _Lane, cause: UserError) -> None:
        lane.stopped = True
        if str(cause) not in map(str, self._run.stops):
            self._run.stops.append(cause)
