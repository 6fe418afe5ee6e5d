"""What a report should hold once it is corrected, and what every place that takes it offers.

Edits say what should stand, not what to do, so a file that has some of them gets the rest.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from labeltui.evidence.masking import MARK, Mask, details_in, removed_parts, secrets_of
from labeltui.formats.values import clean, identifier
from labeltui.model.errors import UserError
from labeltui.model.progress import Progress
from labeltui.model.tree import Arm, Label, WriteBack
from labeltui.text.catalogue import t


class ArgumentEdit(NamedTuple):
    was: str
    source_id: str
    respondent: str
    was_in: Collection[str]
    text: str | None
    """None if it is withheld."""
    cluster_ids: Sequence[str]

    def taken_from(self, comment: str) -> str:
        """Its source comment, without the words that the argument has lost."""
        left = self.text or ""
        if self.text and self.was not in self.text:
            comment = comment.replace(self.was, self.text)
        parts = {*secrets_of(self.was, self.text), *removed_parts(self.was, left)}
        # The comment may give the same person's details in another script, or more of them.
        if self.text is None or any(each not in left for each in details_in(self.was)):
            parts.update(each for each in details_in(comment) if each not in left)
        return Mask(part for part in parts if len(part) > 1 and part not in MARK).over(comment)


class Shape(NamedTuple):
    level: int
    parent: str | None
    size: int


@dataclass(frozen=True)
class ReportEdits:
    """Clusters go by the ids of the place that is written to."""

    labels: Mapping[str, Label] = field(default_factory=dict)
    overview: str | None = None
    shapes: Mapping[str, Shape | None] = field(default_factory=dict)
    """Every cluster, None for one that is gone. Empty if no argument or cluster ever changed."""
    heirs: Mapping[str, str] = field(default_factory=dict)
    arguments: Mapping[str, Sequence[ArgumentEdit]] = field(default_factory=dict)
    """By every text under which a file may hold an argument that was ever changed."""
    mask: Mask = field(default_factory=Mask)
    """What must be left in no file. The corrected report itself has none of it."""
    telling: Mask = field(default_factory=Mask)
    """The part of it that can only be this: long texts, names and contact details."""

    def argument(self, text: str, source_id: str, cluster_ids: Sequence[str]) -> ArgumentEdit:
        """What becomes of a row. Ids that are of no cluster, such as a root's, come first."""
        text, source_id = clean(text), identifier(source_id)
        own = [id_ for id_ in cluster_ids if id_ in self.shapes]
        others = [id_ for id_ in cluster_ids if id_ not in self.shapes]

        def fit(edit: ArgumentEdit) -> tuple[bool, ...]:
            is_where_it_was = set(own).issubset(edit.was_in)
            is_there = set(own).issubset(edit.cluster_ids)
            same_id = bool(source_id) and edit.source_id == source_id
            return (
                same_id,
                edit.was == text,
                set(own) == set(edit.was_in),
                is_where_it_was,
                is_there,
            )

        if edit := max(self.arguments.get(text, ()), key=fit, default=None):
            return edit._replace(cluster_ids=[*others, *edit.cluster_ids] if own else others)
        heirs = dict.fromkeys(self.heirs.get(id_, id_) for id_ in own)
        return ArgumentEdit(text, source_id, "", own, text, [*others, *heirs])

    def on_level(self, cluster_ids: Sequence[str], level: int) -> list[str]:
        return [id_ for id_ in cluster_ids if (s := self.shapes.get(id_)) and s.level == level]

    @property
    def hidden(self) -> Iterator[ArgumentEdit]:
        """The arguments that are withheld or redacted."""
        listed = self.arguments.items()
        return (e for text, own in listed for e in own if e.was == text and e.text != text)


class Draft(NamedTuple):
    """The corrections to one place, worked out but not yet written."""

    places: Sequence[str]
    """The files that would change, or on a server the clusters."""
    arms: Sequence[Arm | None]
    """What each form of the report would be read as, if it could be read."""
    write: Callable[[Progress], Sequence[str]]
    """Makes all the changes or none, and returns messages for the user."""
    warnings: Sequence[str] = ()


class Target(Protocol):
    name: str
    """Where it writes."""
    kind: WriteBack
    notes: list[str]
    arm: Arm | None
    """As it reads before any correction. None if it was left half written."""
    labels: list[Mapping[str, Label]]
    """By cluster id, in each place that holds them. The rest are built from the first."""
    overview: str | None
    """None if it has no place for one."""

    def draft(self, edits: ReportEdits) -> Draft: ...


def changed_meanwhile(place: object) -> UserError:
    return UserError(
        t("{path} has changed since the preview. Nothing was written.", path=place),
        t("Apply again to see what would change now."),
    )
