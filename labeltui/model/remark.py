"""Remarks: what a judge says of a label or a cluster beyond its verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from labeltui.model.ids import Record


class Priority(StrEnum):
    """The most urgent first."""

    CHANGE = "change"
    LOOK = "look"
    FINE = "fine"

    @property
    def rank(self) -> int:
        return list(Priority).index(self)


class RemarkKind(StrEnum):
    """The values are released, as the `kind` of `check --json`."""

    EMPTY = "empty"
    ERROR_TEXT = "error_text"
    DEBRIS = "debris"
    KEYWORDS = "keywords"
    NAME = "name"
    CONTACT = "contact"
    JUNK = "junk"
    FEW_RESPONDENTS = "few_respondents"
    OTHER_LANGUAGE = "other_language"
    SHARED_OPENING = "shared_opening"
    SHARED_ENDING = "shared_ending"
    UNBACKED_WORD = "unbacked_word"
    NEAR_DUPLICATE = "near_duplicate"
    CATCH_ALL = "catch_all"
    DECISION = "decision"
    """An LLM judge's decision as an editor."""
    TOPIC = "topic"
    """One topic of a cluster, by an LLM judge: `rationale` is its name."""
    MIXED = "mixed"
    """The cluster has so little in common that no label could serve."""
    LOW_COVERAGE = "low_coverage"
    CLAIM_LEFT = "claim_left"
    """A fix took a flagged claim out of the label, and the description still makes it."""
    MERGED = "merged"
    SENTENCE = "sentence"
    """An LLM judge's word on one sentence of the overview, whose id is the `wording`."""


MILDER_FORM_OF = {
    RemarkKind.UNBACKED_WORD: "UNSUPPORTED_AXIS",
    RemarkKind.NEAR_DUPLICATE: "DUPLICATE_SIBLING",
    RemarkKind.SHARED_OPENING: "SET_NO_PREFIX_NOISE",
}
"""Remarks that point at a criterion's fault, where the evidence is too weak to fail it."""


FlaggedArguments = Mapping[RemarkKind, Mapping[int, Sequence[str]]]
"""By kind, the index of each flagged argument in the tree, with words that may show it."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Remark(Record):
    rater: str
    rubric: str
    subject: str
    wording: str = ""
    """Empty for a remark on the cluster's arguments, which holds whatever the label is."""
    context: str = ""
    """Empty unless it depends on the sibling labels."""
    kind: RemarkKind
    priority: Priority
    criteria: Sequence[str] = ()
    """The failing verdicts that it gives its priority to. It lapses when none of them stands."""
    rationale: str = ""
    cites: Sequence[int] = ()
    terms: Sequence[str] = ()
    among: int = 0
    """For a topic, how many arguments the judge read."""
    call: str | None = None
