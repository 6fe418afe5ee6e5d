"""What a reader of outside files returns, whatever the format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from labeltui.model.change import ChangeAction
from labeltui.model.errors import UserError
from labeltui.model.ids import Record
from labeltui.model.score import RatingRow
from labeltui.model.tree import Arm, Label, Tree


@dataclass(frozen=True, kw_only=True, slots=True)
class SourceFacts(Record):
    """What a source says of its arguments beyond the tree. An unknown id is empty."""

    tree: str
    ids: Sequence[str]
    """The source's id of each argument, in `Tree.content_order`."""
    respondents: Sequence[str]
    """Who gave each, or which comment it was taken from."""
    unclustered: Sequence[Sequence[str]]
    """The text, id and respondent of each argument that is in no cluster."""

    def respondents_in(self, tree: Tree) -> list[str]:
        """By index in the tree. Empty if the source names nobody."""
        if not any(self.respondents):
            return []
        by_index = dict(zip(tree.content_order(), self.respondents, strict=True))
        return [by_index.get(index, "") for index in range(len(tree.arguments))]


def are_people(respondents: Sequence[str], tree: Tree) -> bool:
    """A source with a handful of ids, such as one for each survey, has no people in them."""
    return len(set(respondents)) > len(tree.clusters)


@dataclass(frozen=True)
class Output:
    """One clustering with its arms."""

    source: str
    format: str
    """The format's name, for people."""
    tree: Tree
    arms: tuple[Arm, ...]
    notes: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()
    """Those that were read."""
    facts: SourceFacts | None = field(default=None, compare=False, repr=False)


class CriterionResult(NamedTuple):
    id: str
    met: bool | None
    rationale: str = ""


class JudgedLabel(NamedTuple):
    cluster_id: str
    label: Label
    results: Sequence[CriterionResult]


@dataclass(frozen=True)
class JudgeResults:
    """Another tool's verdicts on one level of one arm, which is found by its labels."""

    source: str
    model: str
    rubric: str
    level: int
    labels: Sequence[JudgedLabel]
    label_set: Sequence[CriterionResult] = ()
    tokens_in: int | None = None
    tokens_out: int | None = None


class FixRow(NamedTuple):
    where: str
    """The file and row, for messages."""
    cluster_id: str
    label: str
    description: str | None
    """None leaves it as it is."""
    arm: str = ""
    original_label: str = ""


class ChangeRow(NamedTuple):
    where: str
    """The file and row, for messages."""
    argument: str
    action: ChangeAction
    cluster_id: str = ""
    replacement: str = ""
    reason: str = ""
    from_cluster_id: str = ""
    arm: str = ""


class FilingRow(NamedTuple):
    where: str
    """The file and row, for messages."""
    rater: str
    arm: str
    level: int
    text: str
    source_id: str
    """Finds the argument where its text is not given."""
    cluster_ids: Sequence[str]
    offered: int | None = None


Item = Output | JudgeResults | FixRow | ChangeRow | FilingRow | RatingRow | Path
"""One thing that a reader returns. A path is an output file of the Batch API."""


@dataclass
class Reading:
    """Everything recognised under some paths."""

    outputs: list[Output] = field(default_factory=list)
    judged: list[JudgeResults] = field(default_factory=list)
    fixes: list[FixRow] = field(default_factory=list)
    changes: list[ChangeRow] = field(default_factory=list)
    filings: list[FilingRow] = field(default_factory=list)
    ratings: list[RatingRow] = field(default_factory=list)
    batches: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def all_notes(self) -> list[str]:
        return list(dict.fromkeys([*self.notes, *(n for o in self.outputs for n in o.notes)]))


WHOLE_CELLS = "none"
"""In place of a separator: a cell never names more than one cluster."""


@dataclass(frozen=True)
class Columns:
    """Which columns of a table hold what. Those left empty are guessed."""

    text: str = ""
    cluster: str = ""
    labels: tuple[str, ...] = ()
    description: str = ""
    parents: tuple[str, ...] = ()
    """The labels of the levels above."""
    separator: str = ""
    """Between clusters, in a cell that names several."""
    ask: bool = False
    """Raise ColumnsNeededError with the guess, so that the user can choose."""

    @property
    def names(self) -> list[str]:
        named = (self.text, self.cluster, *self.labels, self.description, *self.parents)
        return list(filter(None, named))


class ColumnsNeededError(UserError):
    def __init__(
        self, message: str, hint: str, *, examples: Mapping[str, str], guess: Columns
    ) -> None:
        super().__init__(message, hint)
        self.examples = examples
        """Each column's header, with its first value."""
        self.guess = guess
