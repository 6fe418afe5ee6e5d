"""Keeping a run within its spending cap, although a call's cost is known only afterwards."""

from typing import Any

from labeltui.model.judge import ModelConfig
from labeltui.study.calling.jobs import Forecaster, Job
from labeltui.study.study import Study


class Budget:
    def __init__(self, study: Study, cap: float | None, spent: float) -> None:
        self.reserved: dict[Job[Any], float] = {}
        """For the calls in flight."""
        self._forecast = Forecaster(study)
        self._cap = cap
        self._spent = spent
        self._worst: dict[ModelConfig, float] = {}
        """The most that a call to each model has cost in this run, per dollar foreseen."""

    @property
    def overdrawn(self) -> bool:
        return self._cap is not None and self._spent + sum(self.reserved.values()) > self._cap

    def reserve(self, job: Job[Any]) -> bool:
        """Whether the call may start now."""
        if self._cap is None:
            return True
        llm = job.request.llm
        # A reasoning model can cost many times the estimate, so its first call goes alone.
        if llm not in self._worst and any(other.request.llm == llm for other in self.reserved):
            return False
        self.reserved[job] = self._foreseen(job) * self._worst.get(llm, 1)
        if self.overdrawn:
            del self.reserved[job]
        return job in self.reserved

    def pay(self, job: Job[Any], cost: float | None) -> None:
        """A call whose endpoint reported no usage counts as foreseen."""
        if self._cap is not None:
            llm, foreseen = job.request.llm, self._foreseen(job)
            cost = foreseen if cost is None else cost
            self._spent += cost
            self._worst[llm] = max(self._worst.get(llm, 0), cost / foreseen if foreseen else 1)

    def _foreseen(self, job: Job[Any]) -> float:
        return self._forecast(job)[2] or 0
