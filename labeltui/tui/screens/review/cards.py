"""Labels one below another, each with as much of its description and siblings as there is room."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rich.text import Text

from labeltui.text.catalogue import t
from labeltui.tui.screens.review.texts import LabelTexts

SIBLING_LINES = 3
# From this width on, one line holds the siblings that are most alike.
_WIDE_FROM = 140
_SHORTEST_NOTE = 12


@dataclass
class Plan:
    """How many lines each part of each label gets."""

    titles: list[int]
    descriptions: list[int]
    siblings: list[int]
    gap: int = 0
    is_cut: bool = False
    """Whether some description is not whole."""
    bodies: dict[int, tuple[list[Text], list[Text]]] = field(default_factory=dict)
    """What has been drawn to this plan: a label's own lines, and those below them."""

    @property
    def height(self) -> int:
        gaps = self.gap * (len(self.titles) - 1)
        return sum(self.titles) + sum(self.descriptions) + sum(self.siblings) + gaps

    def grow(self, part: list[int], wanted: Sequence[int], order: Iterable[int], room: int) -> None:
        """Give the labels a line in turn, until each has what it wants or the room is used up."""
        order = list(order)
        while short := [column for column in order if part[column] < wanted[column]]:
            for column in short:
                if self.height >= room:
                    return
                part[column] += 1


class Cards:
    """`indent` is the width of what stands before a label, and `tail` of what stands after it."""

    def __init__(self, texts: LabelTexts, width: int, indent: int, tail: int = 0) -> None:
        self.texts, self.width, self.indent = texts, width, indent
        self.all = range(len(texts.titles))
        self._body = width - indent - 1
        self._title = self._body - tail
        self._titles = [len(texts.title(column, self._title)) for column in self.all]
        self.descriptions = [len(texts.description(column, self._body)) for column in self.all]
        most = 1 if width >= _WIDE_FROM else SIBLING_LINES
        self._siblings = [len(texts.siblings(c, self._body, most)) for c in self.all]
        self._nearest = [min(lines, 1) for lines in self._siblings]
        self._same = [texts.shares_siblings_with(column) for column in self.all]

    def plan(
        self,
        room: int,
        limit: int,
        focus: int | None,
        siblings_of: Sequence[int],
        *,
        whole: bool = False,
    ) -> Plan:
        """First the labels, then the nearest sibling of those named, then the descriptions.

        Only the labels, and the first of those siblings, may go past `room`, and up to `limit`.
        With `whole`, so may the description of the label in focus.
        """
        count, first = len(self.all), [] if focus is None else [focus]
        plan = Plan([0] * count, [0] * count, [0] * count)
        order = [*first, *siblings_of[:1], *self.all]
        order = list(dict.fromkeys(order))
        plan.grow(plan.titles, [1] * count, order[:1], 1)
        plan.grow(plan.siblings, self._nearest, siblings_of[:1], 2)
        plan.grow(plan.titles, [1] * count, order, limit)
        order = [column for column in order if plan.titles[column]]
        plan.grow(plan.titles, self._titles, order[:1], limit)
        plan.grow(plan.titles, self._titles, order, limit)
        plan.grow(plan.siblings, self._nearest, (c for c in siblings_of if c in order), room)
        opened = self.descriptions if whole else [min(lines, 2) for lines in self.descriptions]
        plan.grow(plan.descriptions, opened, first, limit if whole else room)
        plan.grow(plan.descriptions, [min(lines, 1) for lines in self.descriptions], order, room)
        plan.grow(plan.descriptions, self.descriptions, first, room)
        plan.grow(plan.descriptions, self.descriptions, order, room)
        plan.is_cut = plan.descriptions != self.descriptions
        return plan

    def add_nearest(self, plan: Plan, room: int) -> None:
        """Show every label's nearest sibling, if all of them fit."""
        wanted = list(map(max, plan.siblings, self._nearest))
        if all(plan.titles) and plan.height + sum(wanted) - sum(plan.siblings) <= room:
            plan.siblings = wanted

    def fill(self, plan: Plan, room: int) -> None:
        """Spend what is left on a gap between the labels, and on the other siblings."""
        plan.gap = int(all(plan.titles) and plan.height + 2 * (len(self.all) - 1) <= room)
        shown = [column for column in self.all if plan.siblings[column]]
        own = [column for column in shown if self._same[column] is None]
        plan.grow(plan.siblings, self._siblings, own, room)

    def card(self, plan: Plan, column: int, lead: Text, note: Text | None = None) -> list[Text]:
        """One label. `note` goes after it, or where that has no room, over its description."""
        if not plan.titles[column]:
            return []
        if column not in plan.bodies:
            plan.bodies[column] = self._body_of(plan, column)
        titles, below = plan.bodies[column]
        lines = [lead + titles[0], *(Text(" " * self.indent) + line for line in titles[1:])]
        spare = self.indent + self._title - lines[-1].cell_len - 2
        if note and plan.descriptions[column] and spare < min(note.cell_len, 2 * _SHORTEST_NOTE):
            last = plan.descriptions[column] - 1
            below = [*below[:last], Text(" " * self.indent) + note, *below[last + 1 :]]
        elif spare >= _SHORTEST_NOTE:
            if not note and not plan.descriptions[column]:
                # Labels that differ only in their descriptions would look the same without this.
                note = next(iter(self.texts.description(column, spare, 1)), None)
            if note:
                note = note.copy()
                note.truncate(spare, overflow="ellipsis")
                lines[-1].append("  ").append_text(note)
        return lines + below

    def _body_of(self, plan: Plan, column: int) -> tuple[list[Text], list[Text]]:
        texts, same = self.texts, self._same[column]
        below = texts.description(column, self._body, plan.descriptions[column])
        if (
            plan.siblings[column]
            and same is not None
            and plan.siblings[same] >= self._siblings[same]
        ):
            words = t("Siblings: the same as for {n}", n=same + 1)
            below.append(Text.assemble((words, texts.palette.muted)))
        else:
            below += texts.siblings(column, self._body, plan.siblings[column])
        below = [Text(" " * self.indent) + line for line in below]
        below += [Text()] * (plan.gap * (column != self.all[-1]))
        if plan.siblings[column]:
            texts.sitting.note_shown(column)
        return texts.title(column, self._title, plan.titles[column]), below
