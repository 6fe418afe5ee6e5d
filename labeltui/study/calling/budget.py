"""Keeping a run within its spending cap, although a call's cost is known only afterwards.

A model that thinks can reply at many times the length foreseen. So each call has money set aside,
and tells the endpoint how many tokens that buys. A reply that is cut off there is asked for again
with more, while there is more. Only far from the cap do calls go without a limit.
"""

from dataclasses import dataclass
from typing import Any

from labeltui.judges.cost import Cache, cost_of
from labeltui.judges.job import CallJob
from labeltui.judges.reply import Reply
from labeltui.model.judge import ModelConfig
from labeltui.study.calling.run import Forecaster, Run
from labeltui.study.core import Study

# Below what common models accept as a limit, so that sending one is never itself refused.
_LONG_REPLY = 16_000
# OpenAI counts the limit against the tokens allowed a minute, so it is kept near what is needed.
_SHORT_REPLY = 4_000
_LONGEST_REPLY = 128_000
_FAR_FROM_THE_CAP = 16
_FIRST_MARGIN, _MARGIN = 1.25, 1.1


@dataclass
class _PeakUse:
    """The most that a model's calls have used in this run."""

    input_ratio: float = 0
    extra_output: int = 0
    """Tokens beyond those foreseen. Thinking does not shrink with the answer."""
    output: int = 0


class Budget:
    def __init__(self, study: Study, run: Run) -> None:
        self.reserved: dict[CallJob[Any], float] = {}
        """Dollars, for each call in flight."""
        self.reply_limits: dict[CallJob[Any], int] = {}
        self._forecast = Forecaster(study)
        self._run = run
        self._peaks: dict[ModelConfig, _PeakUse] = {}

    def reserve(self, job: CallJob[Any]) -> bool:
        """Whether the call may start now."""
        llm = job.request.llm
        if self._run.cap is None:
            return True
        # Until one has come back, even the size of the input is a guess.
        if llm not in self._peaks and any(other.request.llm == llm for other in self.reserved):
            return False
        left = self._run.cap - self._run.charged - sum(self.reserved.values())
        tokens_in, tokens_out = self._expected(job)
        tokens_in = round(tokens_in * (_MARGIN if llm in self._peaks else _FIRST_MARGIN))
        most = _highest_cost(llm, tokens_in, llm.max_tokens or _LONGEST_REPLY)
        if most * (1 if llm.max_tokens else _FAR_FROM_THE_CAP) <= left:
            self.reserved[job] = most
            return True
        limit = llm.max_tokens or self._room_for(llm, tokens_out)
        most = _highest_cost(llm, tokens_in, limit)
        if most > left:
            if self.reserved or _highest_cost(llm, tokens_in, min(tokens_out, limit)) > left:
                return False
            least = _highest_cost(llm, tokens_in, 0)
            limit = max(int(limit * (left - least) / (most - least)), 1)
        self.reserved[job] = min(most, left)
        if _highest_cost(llm, 0, limit):
            self.reply_limits[job] = limit
        return True

    def _room_for(self, llm: ModelConfig, expected: int) -> int:
        longest = self._peaks[llm].output if llm in self._peaks else 0
        usual = min(max(4 * longest, _SHORT_REPLY), _LONG_REPLY) if longest else _LONG_REPLY
        return max(usual, 2 * longest, 2 * expected)

    def release(self, job: CallJob[Any]) -> None:
        self.reserved.pop(job, None)
        self.reply_limits.pop(job, None)

    def pay(self, job: CallJob[Any], reply: Reply, cost: float | None) -> None:
        """Charge a call. With no usage, a whole reply costs its estimate, a lost one the most."""
        if self._run.cap is None:
            return
        llm = job.request.llm
        if cost is None:
            cost = _highest_cost(llm, *self._expected(job)) if reply.finish else self.reserved[job]
        self._run.charged += cost
        foreseen_in, foreseen_out, _ = self._forecast(job)
        peak = self._peaks.setdefault(llm, _PeakUse())
        peak.input_ratio = max(peak.input_ratio, (reply.tokens_in or foreseen_in) / foreseen_in)
        peak.extra_output = max(peak.extra_output, (reply.tokens_out or 0) - foreseen_out)
        peak.output = max(peak.output, reply.tokens_out or 0)

    def _expected(self, job: CallJob[Any]) -> tuple[int, int]:
        tokens_in, tokens_out, _ = self._forecast(job)
        peak = self._peaks.get(job.request.llm, _PeakUse(input_ratio=1))
        return round(tokens_in * peak.input_ratio), tokens_out + peak.extra_output


def _highest_cost(llm: ModelConfig, tokens_in: int, tokens_out: int) -> float:
    """The cost at worst: writing a prompt to the endpoint's cache can cost extra."""
    caches = Cache(), Cache(written=tokens_in)
    return max(cost_of(llm, tokens_in, tokens_out, cache) or 0 for cache in caches)
