"""Answering by label: pick a label, mark its faults, and pass the rest with one key."""

from rich.text import Text
from textual import events

from labeltui.model.lineup import MAX_ARMS
from labeltui.model.verdict import Answer
from labeltui.study.reviewing import GridCell
from labeltui.text.catalogue import listed, t
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screens.review.cards import Cards, Plan
from labeltui.tui.screens.review.faults import FAULT_KEYS, FaultList
from labeltui.tui.screens.review.panel import STEPS, LabelPanel, Room, clickable
from labeltui.tui.screens.review.texts import LabelTexts


class ByLabel(LabelPanel):
    # An action with the same name as one of ByCriterion has its id, so one remapping serves both.
    BINDINGS = keys(
        "review",
        *(footer(str(n), f"fail({n})", "Mark faults") for n in range(1, MAX_ARMS + 1)),
        *(footer(str(n), f"digit({n})", "Score") for n in range(10)),
        footer("enter", "rest_fine", "Rest fine"),
        footer("enter", "save_score", "Save score"),
        key("backspace", "erase", "Erase a digit"),
        footer("minus", "unsure", "Unsure"),
        footer("escape", "close_faults", "Back"),
        key("A", "all_fine", "All fine"),
        *(key(letter, f"fault({n})", "Mark a fault") for n, letter in enumerate(FAULT_KEYS, 1)),
        key("space", "cycle", "Change one cell"),
        key("up,k", "move('up')", "Move"),
        key("down,j", "move('down')", "Move"),
        key("left,h", "move('left')", "Move"),
        key("right,l", "move('right')", "Move"),
    )
    _picked = False
    """Whether the faults of the label under the cursor are listed."""
    _unseen: tuple[int, ...] = ()
    """The labels that the last key could not pass, and that now show what it lacked."""

    @property
    def asks_about_siblings(self) -> bool:
        # Each label has its siblings with it, and a key that marks a fault must not move the panes.
        return False

    def begin(self, room: Room) -> None:
        self._unseen = ()
        self._pick(self.sitting.rubric.weighted)
        left = self.sitting.unanswered() if self._picked else []
        self.cursor = min(left, key=lambda cell: cell.column, default=GridCell(0, 0))
        self.typed = ""
        self.lay_out(room)

    def _pick(self, picked: bool) -> None:
        if picked != self._picked:
            self._picked = picked
            self.refresh_bindings()

    def check_action(self, action: str, values: tuple[object, ...]) -> bool:
        if action == "close_faults":
            return self._picked and not self.sitting.rubric.weighted
        if action in ("fault", "unsure", "cycle") and not self._picked:
            return False
        if action == "fault" and int(str(values[0])) > len(self.sitting.criteria):
            return False
        return super().check_action(action, values)

    def prepare(self, texts: LabelTexts, width: int) -> None:
        self._cards = Cards(texts, width, 9 if self.sitting.rubric.weighted else 7)
        self._faults = FaultList(self, width, self.room.easy // 2, self.room.limit - 3)
        self._planned: tuple[object, Plan, list[Text]] | None = None
        self._heading = "", Text()
        self._drawn_cards: dict[int, tuple[object, list[Text]]] = {}

    def lines(self) -> list[Text]:
        state = self._picked and (self.cursor.column,), self._unseen
        if self._planned is None or self._planned[0] != state:
            self._planned, self._drawn_cards = (state, *self._plan()), {}
            self._heading = "", Text()
        _, plan, preview = self._planned
        if (title := self._title()) != self._heading[0]:
            # While a label is picked, the key for the descriptions marks a fault.
            self._heading = title, self.rule(title, self.notes_on(None if self._picked else plan))
        cards = [line for column in self._cards.all for line in self._card(plan, column)]
        return [self._heading[1], *cards, *(self._faults.lines() if self._picked else preview)]

    def _plan(self) -> tuple[Plan, list[Text]]:
        cards, column = self._cards, self.cursor.column
        easy, most, limit, marking = (lines - 1 for lines in self.room)
        asked = any(criterion.siblings for criterion in self.sitting.criteria)
        preview: list[Text] = []
        if self._picked:
            easy, most, limit = (lines - self._faults.height for lines in (easy, marking, limit))
            own = [column] if asked else []
            plan = cards.plan(most, limit, column, own, whole=True)
            cards.add_nearest(plan, most)
        elif self._unseen:
            plan = cards.plan(limit, limit, None, self._unseen)
        else:
            plan = cards.plan(most, limit, None, cards.all if asked else [])
            preview = self._faults.preview()
            preview = preview if plan.height + len(preview) <= most else []
            # The room that the list will need, so that the labels keep their shape when it opens.
            easy -= self._faults.height
        cards.fill(plan, easy)
        return plan, preview

    def _title(self) -> str:
        sitting = self.sitting
        is_set, count = sitting.subject.is_set, len(sitting.columns)
        if self._picked:
            return t("Label sets") if is_set else t("Labels")
        if self._unseen and is_set:
            return t("Now read list {n}, which was not in view", n=self.cursor.column + 1)
        if self._unseen:
            numbers = listed(str(column + 1) for column in self._unseen)
            return t("Now read the siblings of {numbers}: they were not in view", numbers=numbers)
        if not (left := sitting.count_open()):
            return t("Done. {press[review.rest_fine]} goes on")
        if left < count * len(sitting.criteria):
            return t("Rest fine? Press {press[review.rest_fine]}, or a number to mark more")
        if count == 1:
            return t(
                "Is it good? Press {press[review.rest_fine]}, or {press[review.fail_1]} if not"
            )
        return t("All good? Press {press[review.rest_fine]}, or a bad label's number")

    def _card(self, plan: Plan, column: int) -> list[Text]:
        criteria, palette = self.sitting.criteria, self.palette
        answers = self.sitting.answers_on(column)
        is_picked = self._picked and column == self.cursor.column
        if column in self._drawn_cards and self._drawn_cards[column][0] == answers:
            return self._drawn_cards[column][1]
        worst = next(
            (a for a in (Answer.FAILING, Answer.UNSURE, None) if a in answers), Answer.FINE
        )
        lead = Text.assemble(
            (f"{'>' if is_picked else ' '}{column + 1} ", palette.heading),
            self.box(worst, at_cursor=False),
            " ",
        )
        pairs = zip(criteria, answers, strict=True)
        names = "" if is_picked else listed(c.fault_name for c, a in pairs if a is Answer.FAILING)
        note = Text.assemble((f"✗ {names}", palette.failing)) if names else None
        lines = self._cards.card(plan, column, lead, note)
        for line in lines[: plan.titles[column]]:
            line.pad_right(self._cards.width - line.cell_len)
            line.stylize(clickable(None, column))
            line.style = palette.cursor if is_picked else ""
        self._drawn_cards[column] = answers, lines
        return lines

    def move_to(self, cell: GridCell) -> None:
        self._pick(True)
        super().move_to(cell)

    def show_undone(self, cell: GridCell) -> None:
        if self._picked:
            self.move_to(cell)
        else:
            self._unseen = ()
            super().move_to(cell)

    def after(self, cell: GridCell) -> GridCell:
        count = len(self.sitting.criteria)
        column, row = divmod(cell.column * count + cell.row + 1, count)
        return GridCell(row, column) if column < len(self.sitting.columns) else cell

    def action_fail(self, number: int) -> None:
        self.move_to(GridCell(self.cursor.row, number - 1))

    def action_fault(self, number: int) -> None:
        self.toggle(GridCell(number - 1, self.cursor.column))

    def action_cycle(self) -> None:
        self.toggle(self.cursor)

    def action_unsure(self) -> None:
        if self.sitting.rubric.weighted:
            self.answer([self.cursor], Answer.UNSURE, self.after(self.cursor))
        else:
            self.toggle(self.cursor, Answer.UNSURE)

    def action_close_faults(self) -> None:
        self._pick(False)
        super().move_to(self.cursor)

    def action_all_fine(self) -> None:
        self._stay(self.sitting.pass_the_rest())

    def action_rest_fine(self) -> None:
        if left := self.sitting.pass_the_rest():
            self._stay(left)
        else:
            self._finished()

    def _stay(self, left: list[GridCell]) -> None:
        self._unseen = tuple(sorted({cell.column for cell in left}))
        self._pick(False)
        super().move_to(left[0] if left else self.cursor)

    def action_move(self, way: str) -> None:
        labels, faults = STEPS[way] if self._picked else (0, 0)
        self.move_to(GridCell(self.cursor.row + faults, self.cursor.column + labels))

    def on_click(self, event: events.Click) -> None:
        if "cell" in event.style.meta:
            row, column = event.style.meta["cell"]
            if row is None or self.sitting.rubric.weighted:
                self.move_to(GridCell(self.cursor.row if row is None else row, column))
            else:
                self.app.run_command(lambda: self.toggle(GridCell(row, column)))
