"""How far each verdict of a study can be relied on."""

from labeltui.contracts.consent import Consent
from labeltui.model.contract import State
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.study.certifying.certify import examine
from labeltui.study.certifying.examination import slot_of
from labeltui.study.study import Study

_WEAKEST_FIRST = list(State)


class VerdictStates:
    def __init__(self, consents: dict[str, Consent]) -> None:
        self._states = {name: (own.schema, own.states()) for name, own in consents.items()}

    def by_schema(self, rater: Rater, entry: Entry) -> dict[str, State]:
        """For each schema that a contract accepts verdicts on."""
        if rater.is_human:
            return dict.fromkeys(self._states, State.HUMAN)
        return {
            name: states.get(
                (rater.id, entry.subject.key, slot_of(entry, schema)), State.UNACCEPTED
            )
            for name, (schema, states) in self._states.items()
        }

    def of(self, rater: Rater, entry: Entry) -> State:
        """The weakest over those schemas. Where a person has answered, no judge's is accepted."""
        states = self.by_schema(rater, entry).values()
        default = State.HUMAN if rater.is_human else State.UNACCEPTED
        return min(states, key=_WEAKEST_FIRST.index, default=default)


def verdict_states(study: Study) -> VerdictStates:
    return VerdictStates(Consent.by_schema(examine(study)))
