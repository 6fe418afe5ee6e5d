"""The record of trials and looks: which trials are open, and which look each test takes."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count

from labeltui.contracts.contract import Contract
from labeltui.contracts.records import Records, Reviews
from labeltui.contracts.sample import Sample
from labeltui.contracts.trial import Account, Trial
from labeltui.model.contract import Look


class Ledger:
    """Looks come oldest first. `known` holds trials that need not be decoded again."""

    def __init__(
        self, records: Records, looks: Iterable[Look], known: Mapping[str, Trial] | None = None
    ) -> None:
        self.records = records
        self.looks = list(looks)
        starts = (look for look in self.looks if look.trial == look.id)
        self.trials = {look.id: (known or {}).get(look.id) or Trial(look) for look in starts}
        self._tally()

    def add(self, look: Look) -> None:
        self.looks.append(look)
        if look.trial == look.id:
            self.trials[look.id] = Trial(look)
        self._tally()

    def _tally(self) -> None:
        self.ended = {old: new.start.at for new in self.trials.values() for old in new.ends}
        self._rounds: dict[str, list[Look]] = defaultdict(list)
        self._numbers: dict[str, int] = {}
        self._first: set[str] = set()
        self._taken: dict[Account, set[int]] = defaultdict(set)
        self._samples: dict[tuple[str, Contract], Sample] = {}
        for look in self.looks:
            trial = self.trials[look.trial]
            taken = self._taken[trial.account]
            if look.id != trial.id:
                self._rounds[trial.id].append(look)
            elif not taken:
                self._first.add(trial.id)
            if look.number:
                # Reviews merged in later can show that an earlier test did read data. That can
                # raise the number that this one was given, and nothing can lower it.
                self._numbers[look.id] = self.next_number(trial.account, look.number)
                if look.id != trial.id or self._holds_a_look(trial):
                    taken.add(self._numbers[look.id])

    def _holds_a_look(self, trial: Trial) -> bool:
        """Only a test that reads data uses up its look, and an open one may still read some."""
        return trial.id not in self.ended or self.sample(trial).has_data

    def next_number(self, account: Account, least: int = 1) -> int:
        """The first free look. The looks' error levels sum to δ in any order."""
        return next(number for number in count(least) if number not in self._taken[account])

    def number(self, look: Look) -> int:
        return self._numbers.get(look.id, 0)

    def open_trials(self) -> list[Trial]:
        return [trial for trial in self.trials.values() if trial.id not in self.ended]

    def find(self, setup: str) -> Trial | None:
        return next((t for t in reversed(self.open_trials()) if t.setup == setup), None)

    def sample(self, trial: Trial, contract: Contract | None = None) -> Sample:
        """A trial's sample. Give `contract` if the trial now serves another than at its start."""
        contract = contract or trial.contract
        if (trial.id, contract) not in self._samples:
            records, rubric = self.records, self.records.rubrics[trial.rubric]
            seen = set()
            if not (trial.untuned and trial.id in self._first):
                seen = {*trial.seen, *records.seen(trial.judges, rubric, trial.start.at)}
            schema = contract.schema_on(rubric)
            until = self.ended.get(trial.id, math.inf)
            self._samples[trial.id, contract] = Sample(
                contract,
                trial,
                Reviews(records, schema, trial.labels, trial.judges, until),
                {key: said for key, said in trial.predictions.items() if key not in seen},
                self._rounds[trial.id],
                self._numbers,
            )
        return self._samples[trial.id, contract]
