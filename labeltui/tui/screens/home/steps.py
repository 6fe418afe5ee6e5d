"""The list on the Home screen: questions, their answers so far, and numbered steps."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from rich.cells import cell_len
from rich.text import Text
from textual import events

from labeltui.text.catalogue import t
from labeltui.text.wrap import clip, pad
from labeltui.tui.widgets import Rows, paragraph
from labeltui.views.home.goals import Goal, HomeStep, Question

_WIDEST = 110  # As in screen.tcss.
_Block = Callable[[int], list[Text]]


class StepList(Rows):
    """The cursor stops only on steps. Past the last one, the arrow scrolls to the notes."""

    def __init__(self) -> None:
        super().__init__(id="steps")
        self.steps: list[HomeStep] = []
        self._step_rows: list[int] = []
        self.was_moved = False
        """Whether the user has placed the cursor, which then stays where it is."""

    @property
    def step(self) -> HomeStep:
        return self.steps[self._step_rows.index(self.index)]

    def present(
        self,
        goals: Sequence[Goal],
        words: Mapping[Question | HomeStep, str],
        done: frozenset[HomeStep],
        notes: Sequence[str],
        *,
        roomy: bool,
    ) -> None:
        before = self.step if self.steps else None
        self.steps, self._step_rows = [step for goal in goals for step in goal.steps], []
        blocks: list[_Block] = []
        for question, steps in goals:
            blocks.append(partial(self._heading, t(question.value), words.get(question, ""), roomy))
            for step in steps:
                self._step_rows.append(len(blocks))
                blocks.append(partial(self._step, step, words.get(step, ""), step in done))
        if notes:
            blocks.append(partial(self._heading, t("Notes"), "\n".join(notes), roomy))
        self.show(len(blocks), lambda row, width: blocks[row](width), keep_place=True)
        # In a tall window, what the step involves stays just under the list.
        narrowest = min(self.app.size.width, _WIDEST) - 1
        self.styles.max_height = sum(len(block(narrowest)) for block in blocks) + roomy
        self.choose(before if before in self.steps else self.steps[0])

    def choose(self, step: HomeStep) -> None:
        super().move_to(self._step_rows[self.steps.index(step)])

    def move_to(self, index: int) -> None:
        nearest = min(self._step_rows, key=lambda row: (abs(row - index), -row))
        self.was_moved = True
        super().move_to(nearest)

    def action_step(self, by: int) -> None:
        place = self._step_rows.index(self.index) + by
        if 0 <= place < len(self.steps):
            self.move_to(self._step_rows[place])
        else:
            self.scroll_lines(by)

    def action_page(self, by: int) -> None:
        self.scroll_lines(by * self.size.height)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if number := event.style.meta.get("step"):
            self.move_to(self._step_rows[number - 1])
            self.action_select()

    def _heading(self, title: str, text: str, roomy: bool, width: int) -> list[Text]:
        title = clip(f" {title} ", width - 3)
        border, rest = self.palette.border, "─" * (width - 2 - cell_len(title))
        rule = Text.assemble((" ─", border), (title, self.palette.heading), (rest, border))
        body = paragraph(text, width, lead="   ") if text else []
        return [*[Text()] * roomy, rule, *body]

    def _step(self, step: HomeStep, state: str, is_done: bool, width: int) -> list[Text]:
        palette, number = self.palette, self.steps.index(step) + 1
        name_width = max(cell_len(each.title) for each in self.steps) + 1
        lead = Text.assemble(
            "   ",
            (f"{number} ", palette.heading),
            (pad(step.title, name_width), palette.strong),
            ("✓ " if is_done else "  ", palette.fine),
        )
        lines = paragraph(state, width, palette.muted, lead=lead, most=2) if state else [lead]
        for line in lines:
            line.apply_meta({"step": number})
        return lines
