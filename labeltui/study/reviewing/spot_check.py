"""A reviewer's spot check: one argument at a time, and whether its own label speaks for it."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from labeltui.model.filing import SpotCheck, unit_key
from labeltui.model.ids import new_id, now
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm
from labeltui.model.verdict import Answer
from labeltui.study import certifying, coverage
from labeltui.study.core import Study

MOST_SIDE_BY_SIDE = 9
# A longer wait is a break, and says nothing of the reviewer's pace.
_LONGEST_SECONDS = 300


class SpotQuestion(NamedTuple):
    argument: str
    text: str
    labels: Sequence[str]
    """Distinct, in an order of their own for each reviewer and argument."""
    blind: bool


class SpotDeck(NamedTuple):
    """The arguments of one level of every tree. It holds no connection, so it can change thread."""

    level: int
    order: Sequence[str]
    texts: Mapping[str, str]
    arms: Sequence[tuple[Arm, coverage.LevelLayout]]
    team_for: Callable[[str], int]
    """How many reviewers should answer on an argument."""

    def labels_of(self, argument: str) -> set[str]:
        return {
            arm.labels[key].text
            for arm, layout in self.arms
            for key in layout.clusters_of(argument)
        }


def spot_levels(study: Study) -> list[int]:
    return sorted({level for lineup in study.lineups() for level in lineup.tree.levels})


def spot_deck(study: Study, level: int) -> SpotDeck:
    """Slow in a large study. A test's population is frozen before anybody answers."""
    if certifying.has_fit_contract(study):
        certifying.start_tests(study)
    lineups = [lineup for lineup in study.lineups() if level in lineup.tree.levels]
    layouts = [coverage.layout_of(study, lineup.tree, level) for lineup in lineups]
    arms = [(arm, own) for each, own in zip(lineups, layouts, strict=True) for arm in each.arms]
    texts = {key: layout.texts[key] for layout in layouts for key in layout.seats}
    order = coverage.in_random_order(study, texts)
    return SpotDeck(level, order, texts, arms, certifying.spot_check_team(study, level))


class SpotSitting:
    """Each answer is saved at once. It can be undone until `settle`."""

    def __init__(self, study: Study, reviewer: Rater) -> None:
        self._study, self._reviewer = study, reviewer
        share: list[int] = study.store.meta.get("share") or [0, 1]
        self._copy, self._copies = share
        self.deck: SpotDeck | None = None
        self.question: SpotQuestion | None = None
        self.marked: set[int] = set()
        """The places of the labels that are marked as not speaking for the argument."""
        self.done = 0
        """How many arguments of the level the reviewer has answered on."""
        self._place = 0
        self._given: list[tuple[int, list[SpotCheck]]] = []
        self._shown_at = 0.0

    @property
    def can_undo(self) -> bool:
        return bool(self._given)

    def use(self, deck: SpotDeck | None) -> None:
        """Start from the top of the order: new labels need answers on earlier arguments."""
        self.deck, self.question, self._place, self._given = deck, None, 0, []
        self.refresh()

    def settle(self) -> None:
        """Answers count for good once the reviewer can see what they did to a contract."""
        self._given = []

    def refresh(self) -> None:
        """Find the question to ask now. One on screen stays, even if another person answers it."""
        if (deck := self.deck) is None:
            return
        answers = coverage.spot_answers(self._study)
        self.done = len(answers.answered[deck.level, self._reviewer.id])
        while self.question is None and self._place < len(deck.order):
            argument = deck.order[self._place]
            if labels := self._to_ask(deck, answers.on(argument, deck.level)):
                self._ask(deck, labels)
            else:
                self._place += 1

    def _to_ask(self, deck: SpotDeck, given: Sequence[SpotCheck]) -> set[str]:
        argument = deck.order[self._place]
        team = deck.team_for(argument)
        # Copies take the arguments in turn. One for a team goes to the next copies too.
        if (self._copy - self._place) % self._copies >= team:
            return set()
        labels = deck.labels_of(argument)
        open_ = labels - {check.label for check in given if check.reviewer == self._reviewer.id}
        answered = Counter(check.label for check in given)
        begun = len(open_) < len(labels)
        return open_ if begun or any(answered[label] < team for label in open_) else set()

    def _ask(self, deck: SpotDeck, labels: Collection[str]) -> None:
        study, me, argument = self._study, self._reviewer.id, deck.order[self._place]
        shuffled = sorted(labels, key=lambda label: study.draw("spot", me, argument, label))
        text, shown = deck.texts[argument], shuffled[:MOST_SIDE_BY_SIDE]
        self.question = SpotQuestion(argument, text, shown, self._is_blind(argument, deck.level))
        self.marked, self._shown_at = set(), time.monotonic()

    def _is_blind(self, argument: str, level: int) -> bool:
        sightings, unit = self._study.store.sightings, unit_key(argument, level)
        return not sightings.count(subject=unit, reviewer=self._reviewer.id)

    def toggle(self, place: int) -> None:
        if self.question and place < len(self.question.labels):
            self.marked ^= {place}

    def answer(self, rest: Answer) -> None:
        """The marked labels do not speak for the argument, and the others get this answer."""
        if not (self.deck and (question := self.question)):
            return
        at, level, seconds = now(), self.deck.level, time.monotonic() - self._shown_at
        blind = self._is_blind(question.argument, level)
        checks = [
            SpotCheck(
                at=at,
                reviewer=self._reviewer.id,
                argument=question.argument,
                level=level,
                label=label,
                answer=Answer.FAILING if place in self.marked else rest,
                blind=blind,
                seconds=min(seconds, _LONGEST_SECONDS),
            )
            for place, label in enumerate(question.labels)
        ]
        self._study.store.spot_checks.add(checks)
        self._given.append((self._place, checks))
        self.question = None
        self.refresh()

    def undo(self) -> bool:
        if not (self.deck and self._given):
            return False
        place, checks = self._given[-1]
        self._study.store.spot_checks.add(
            replace(check, id=new_id(), at=now(), answer=Answer.CLEARED) for check in checks
        )
        self._given.pop()
        self._place = place
        self._ask(self.deck, [check.label for check in checks])
        self.refresh()
        return True
