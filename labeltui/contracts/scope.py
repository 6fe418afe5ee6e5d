"""The labels and judges that a contract applies to now."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from labeltui.contracts.contract import Contract
from labeltui.contracts.records import Labels
from labeltui.contracts.schema import LabelKey, Schema
from labeltui.model.ids import digest
from labeltui.model.rater import Rater


@dataclass(frozen=True, eq=False)
class CoveredLabels:
    tree: str
    arms: Mapping[str, Mapping[str, LabelKey]]
    """By arm name, then by cluster key in the study's random order."""
    groups: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each `by`, the name of each cluster's group."""

    @cached_property
    def labels(self) -> Labels:
        arms = list(self.arms.values())
        return {key: tuple(sorted({arm[key] for arm in arms})) for key in next(iter(arms), ())}

    @cached_property
    def digest(self) -> str:
        parts = (key + s.wording + s.context for key, own in self.labels.items() for s in own)
        return digest(*parts)


@dataclass(frozen=True, eq=False)
class ContractScope:
    contract: Contract
    schema: Schema
    covered: CoveredLabels
    names: tuple[str, ...]
    """The judges, cheapest first."""
    judges: tuple[Rater, ...]
    """Their current versions, up to the first that has never been run."""
    as_imported: bool = True
    """False once a label or the rubric may have been written in answer to a review."""
    problem: str = ""
    """Why the contract cannot be applied to this study now."""
    other_judges: tuple[Rater, ...] = ()
    """The other judges that a contract which names none could be switched to."""

    @property
    def judge_ids(self) -> list[str]:
        return [judge.id for judge in self.judges]

    @cached_property
    def setup(self) -> str:
        """A hash of everything that a trial fixes. When it changes, a new trial is needed."""
        rubric = self.schema.rubric.version
        return digest(terms_of(self.contract), *self.judge_ids, rubric, self.covered.digest)


def terms_of(contract: Contract) -> str:
    """A hash of what is tested. All estimates on a schema share one sample, whatever their keys."""
    keys = ("kind", "confidence", *contract.own_keys()) if contract.is_test else ()
    return digest(contract.schema, *(getattr(contract, key) for key in keys))
