"""How far each verdict of a study can be relied on."""

from labeltui.contracts.acceptance import AcceptancePolicy
from labeltui.model.contract import Reliance
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.study.certifying.examination import slot_of
from labeltui.study.certifying.testing import recorded_tests
from labeltui.study.core import Study

_WEAKEST_FIRST = list(Reliance)


class VerdictStates:
    def __init__(self, consents: dict[str, AcceptancePolicy]) -> None:
        self._states = {name: (own.schema, own.states()) for name, own in consents.items()}

    def by_schema(self, rater: Rater, entry: Entry) -> dict[str, Reliance]:
        """For each schema that a contract accepts verdicts on."""
        if rater.is_human:
            return dict.fromkeys(self._states, Reliance.HUMAN)
        return {
            name: states.get(
                (rater.id, entry.subject.key, slot_of(entry, schema)), Reliance.UNACCEPTED
            )
            for name, (schema, states) in self._states.items()
        }

    def of(self, rater: Rater, entry: Entry) -> Reliance:
        """The weakest over those schemas. Where a person has answered, no judge's is accepted."""
        states = self.by_schema(rater, entry).values()
        default = Reliance.HUMAN if rater.is_human else Reliance.UNACCEPTED
        return min(states, key=_WEAKEST_FIRST.index, default=default)


def verdict_states(study: Study) -> VerdictStates:
    return VerdictStates(AcceptancePolicy.by_schema(recorded_tests(study)))
