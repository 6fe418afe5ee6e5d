"""The alternative annotator test (Calderon, Reichart and Dror, 2025)."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from labeltui.stats.multiple import benjamini_yekutieli

MIN_ITEMS = 30

Scoring = Callable[[Any, Sequence[Any]], float]
"""How well one answer matches those of the other people. Higher is better."""

_SCORINGS: dict[str, Scoring] = {
    "accuracy": lambda answer, others: fmean(answer == other for other in others),
    "neg_rmse": lambda answer, others: -math.sqrt(fmean((answer - o) ** 2 for o in others)),
}


@dataclass(frozen=True)
class AltTest:
    p_values: Mapping[str, float]
    """By person, against the claim that they lead the machine by ε or more."""
    winning_rate: float
    """The share of people whom the machine beats."""
    advantage_probability: float
    """How often the machine matches the others at least as well as a person does."""

    @property
    def passed(self) -> bool:
        return self.winning_rate >= 0.5


def alt_test(
    machine: Mapping[Any, Any],
    humans: Mapping[str, Mapping[Any, Any]],
    *,
    epsilon: float,
    scoring: str,
    q: float = 0.05,
) -> AltTest:
    """Test whether the machine can replace these people, given an advantage of `epsilon`.

    Answers are by item. It assumes independent items and a number of them fixed beforehand,
    and rests on a t-test, so `q` is approximate.
    """
    if scoring not in _SCORINGS:
        raise ValueError(f"scoring is one of {', '.join(_SCORINGS)}")
    leads = leads_over(machine, humans, _SCORINGS[scoring])
    enough = {person: own for person, own in leads.items() if len(own) >= MIN_ITEMS}
    if not enough:
        raise ValueError(f"nobody shares {MIN_ITEMS} items with the machine and another person")
    return decide(enough, epsilon=epsilon, q=q)


def leads_over(
    machine: Mapping[Any, Any], humans: Mapping[str, Mapping[Any, Any]], score: Scoring
) -> dict[str, list[int]]:
    """By person, for each shared item: 1 if they match the others better, -1 if the machine."""
    leads: dict[str, list[int]] = {person: [] for person in humans}
    for person, answers in humans.items():
        for item, answer in answers.items():
            others = [own[item] for name, own in humans.items() if name != person and item in own]
            if others and item in machine:
                theirs, machines = score(answer, others), score(machine[item], others)
                leads[person].append((theirs > machines) - (theirs < machines))
    return leads


def decide(leads: Mapping[str, Sequence[int]], *, epsilon: float, q: float) -> AltTest:
    p_values = {person: _p_below(own, epsilon) for person, own in leads.items()}
    advantage = fmean(fmean(lead <= 0 for lead in own) for own in leads.values())
    return AltTest(p_values, _share_rejected(list(p_values.values()), q), advantage)


def ruled_out(leads: Mapping[str, Sequence[int]], *, epsilon: float, q: float) -> bool:
    """The opposite test: more than half of the people lead the machine by over `epsilon`."""
    p_values = [_p_below([-lead for lead in own], -epsilon) for own in leads.values()]
    return _share_rejected(p_values, q) > 0.5


def _share_rejected(p_values: Sequence[float], q: float) -> float:
    return fmean(p <= q for p in benjamini_yekutieli(p_values))


def _p_below(values: Sequence[int], bound: float) -> float:
    """A one-sided t-test that the mean is below `bound`."""
    from scipy.special import stdtr

    n, mean = len(values), fmean(values)
    if len(set(values)) == 1:
        return 0.0 if mean < bound else 1.0
    variance = sum((value - mean) ** 2 for value in values) / (n - 1)
    return float(stdtr(n - 1, (mean - bound) / math.sqrt(variance / n)))
