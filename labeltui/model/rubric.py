"""Rubrics: versioned lists of questions about a label or a label set."""

import json
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from labeltui.text.catalogue import language

DEFAULT_RUBRIC = "label-quality-v0"
"""That of `import` and `check`, which programs were written against."""
RECOMMENDED_RUBRIC = "label-quality-v2"
"""That of a study which the app makes."""


@cache
def _clearer_words() -> dict[str, str]:
    """How bundled rubrics' texts are shown. The texts themselves are part of a rubric's version."""
    path = Path(__file__).parent.parent / "rubrics" / "reworded.json"
    words: dict[str, str] = json.loads(path.read_bytes())
    return words


@cache
def _fault_statements() -> dict[str, list[str]]:
    """In English and Japanese, by the English question of a bundled rubric."""
    path = Path(__file__).parent.parent / "rubrics" / "faults.json"
    statements: dict[str, list[str]] = json.loads(path.read_bytes())
    return statements


@dataclass(frozen=True, slots=True)
class Wording:
    en: str
    ja: str = ""

    def __str__(self) -> str:
        written = self.in_language(language())
        return _clearer_words().get(written, written)

    def in_language(self, code: str) -> str:
        """The text as the rubric has it, which is what an LLM is sent."""
        return (self.ja if code == "ja" else self.en) or self.en or self.ja

    def spellings(self) -> list[str]:
        """Every form that a user may have seen, in either language."""
        written = [text for text in (self.en, self.ja) if text]
        return [*written, *(_clearer_words().get(text, text) for text in written)]


@dataclass(frozen=True, slots=True)
class Criterion:
    id: str
    axis: str
    points: float
    """Negative for a fault. In a weighted rubric, the weight."""
    name: Wording
    check: Wording
    """A question that a good label answers with yes, also where the criterion is a fault."""
    fatal: bool = False
    siblings: bool = False
    """Whether the answer depends on the sibling labels."""
    fault: Wording | None = None

    @property
    def severity(self) -> tuple[bool, float]:
        """A sort key that puts fatal criteria first, and then those with the most points."""
        return not self.fatal, -abs(self.points)

    @property
    def fault_name(self) -> str:
        """The name to show for a failure. Beside a cross, "Nothing dropped" would mislead."""
        return str(self.fault or self.name)

    @property
    def fault_statement(self) -> str:
        """What is so when the answer is no. Empty unless the question is a bundled one."""
        return str(Wording(*_fault_statements().get(self.check.en, [""])))


@dataclass(frozen=True, slots=True)
class Rubric:
    version: str
    label_criteria: tuple[Criterion, ...]
    set_criteria: tuple[Criterion, ...] = ()
    weighted: bool = False
    """Criteria are scored 0 to 100 instead of fine or failing."""
    # Left out of the repr, whose digest names the edited rubrics of older studies.
    counted: bool = field(default=False, repr=False)
    """An LLM judge counts the cluster's topics first, and ends with an editor's decision."""

    def criteria(self, *, for_set: bool) -> tuple[Criterion, ...]:
        return self.set_criteria if for_set else self.label_criteria

    def find(self, criterion_id: str) -> Criterion | None:
        everything = self.label_criteria + self.set_criteria
        return next((c for c in everything if c.id == criterion_id), None)

    def name_of(self, criterion_id: str, *, as_fault: bool = False) -> str:
        criterion = self.find(criterion_id)
        if criterion is None:
            return criterion_id
        return criterion.fault_name if as_fault else str(criterion.name)
