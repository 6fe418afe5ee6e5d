"""Raters: reviewers and judges."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from labeltui.model.ids import Record, digest

BUILTIN = "builtin"
ANSWER_KEY = "answer-key"
"""The name of the verdicts that come with the samples."""


class Role(StrEnum):
    REVIEWER = "reviewer"
    SETTLED = "settled"
    """The final answers that reviewers agreed on after disagreeing. Never blind."""
    OUTSIDE = "outside"
    """A person whose ratings came from a file. Never blind, and in no sample."""
    BUILTIN = "builtin"
    LLM = "llm"
    JURY = "jury"
    IMPORTED = "imported"
    """A machine whose verdicts came from a file."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Rater(Record):
    """A person, or a judge in one exact configuration. Versions of a judge share its name."""

    name: str
    role: str
    """A `Role`, or the name of another kind of judge."""
    config: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """A judge's configuration (with `model`, if it has one), or a reviewer's attributes."""
    experiment: bool = False
    """A variant run to learn about a judge. It stays out of scores, juries and contracts."""
    used_at: int = 0
    """Of the versions of a judge, the one used last is the current one."""
    retired: bool = False

    @property
    def is_human(self) -> bool:
        return self.role in (Role.REVIEWER, Role.SETTLED, Role.OUTSIDE)

    @property
    def kind(self) -> str:
        return "human" if self.is_human else "machine"

    @property
    def lineage(self) -> tuple[str, str, bool]:
        """The same for all versions of one rater."""
        return self.kind, self.name, self.role == Role.OUTSIDE


def reviewer_named(name: str) -> Rater:
    """The same name is the same reviewer in every copy of a study."""
    return Rater(id=digest(Role.REVIEWER, name), name=name, role=Role.REVIEWER)


class JudgeKind(NamedTuple):
    """Facts about a kind of judge. The defaults also hold for people and imported verdicts."""

    code: str = ""
    """The class that runs it, as `module:Class`."""
    costs_money: bool = False
    """If so, the user sees an estimate first, and it judges only what was asked for."""
    tunable: bool = True
    """Whether it has settings that could be fitted to the reviews."""
    ends_blindness: bool = True
    """If False, seeing its verdicts ends blindness only for a test of this same kind."""
    about: str = ""
    """From `later`: a few words for the list of judges, if it has no settings to show there."""
