"""A contract with its outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

from labeltui.contracts.contract import Contract
from labeltui.contracts.fit import in_its_own_words
from labeltui.contracts.outcome import Outcome
from labeltui.contracts.sample import Sample
from labeltui.contracts.schema import Schema
from labeltui.model.contract import Status
from labeltui.stats.looks import look_alpha
from labeltui.text.catalogue import t


@dataclass(frozen=True)
class ContractResult:
    contract: Contract
    judges: Sequence[str]
    schema: Schema
    outcome: Outcome
    sample: Sample | None = None
    """None until its trial has started."""
    lapsed: Outcome | None = None
    """The pass of an earlier trial that a change ended, until the next one is decided."""
    lapsed_sample: Sample | None = None
    budget_left: int | None = None
    withheld_by: Sequence[str] = ()
    """The ids of other contracts that block some of the verdicts that this one accepts."""
    misfit: bool = False
    """Whether its keys name something that the study lacks."""
    better_judge: str = ""

    def __post_init__(self) -> None:
        # A result goes to other threads and outlives its study, so its draws are read here.
        if self.sample:
            _ = self.sample.draws, self.sample.out_of_turn

    @property
    def status(self) -> Status:
        return self.outcome.status

    @property
    def needed(self) -> int | None:
        return self.outcome.needed

    @property
    def claim(self) -> str:
        with in_its_own_words(self.schema):
            target = self.contract.target(" > ".join(self.judges), self.schema)
            return self.outcome.claim or t("Target: {claim}", claim=target)

    @property
    def alpha(self) -> float | None:
        return look_alpha(self.contract.delta, self.outcome.look) if self.outcome.look else None

    @property
    def proves_little(self) -> bool:
        """Whether it is met, but a judge that never objects would have met it too."""
        baseline = self.outcome.baseline
        return bool(self.status is Status.MET and baseline and baseline.silent_passes)
