"""How often a judge gives the same verdict on the same input."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mean
from typing import Any, NamedTuple

from labeltui.model.errors import UserError
from labeltui.model.rater import Rater
from labeltui.model.rubric import Rubric
from labeltui.study.core import Study
from labeltui.text.catalogue import t

STABLE_FROM = 0.9


class CriterionStability(NamedTuple):
    criterion: str
    same: float
    """The chance that two runs agree on a label, averaged over the labels."""
    labels: int
    changed: int
    """On how many labels the runs differed."""


class Stability(NamedTuple):
    judge: Rater
    repeats: int
    criteria: Sequence[CriterionStability]
    """The least stable first."""
    rubric: Rubric

    @property
    def unstable(self) -> list[str]:
        return [each.criterion for each in self.criteria if each.same < STABLE_FROM]

    def as_json(self) -> dict[str, Any]:
        return {
            "judge": self.judge.name,
            "repeats": self.repeats,
            "criteria": [each._asdict() for each in self.criteria],
            "unstable": self.unstable,
        }


def repeat_stability(study: Study) -> list[Stability]:
    """Measure each current judge's latest repeated run."""
    current = {name: rater.id for name, rater in study.judges().items()}
    latest = {}
    for rater in sorted(study.all_raters().values(), key=lambda rater: rater.used_at):
        base = rater.config.get("variant_of", rater.id)
        repeated = not (rater.is_human or rater.retired) and rater.config.get("repeats", 1) > 1
        if repeated and current.get(rater.name, base) == base:
            latest[rater.name] = rater
    measured = (measure_stability(study, rater) for rater in latest.values())
    return [stability for stability in measured if stability.criteria]


def stability_of(study: Study, name: str) -> Stability:
    for stability in repeat_stability(study):
        if stability.judge.name == name:
            return stability
    raise UserError(
        t("The stability of {name} has not been measured.", name=name),
        t("Repeat a run first, with `labeltui judges stability` or on the Judge screen."),
    )


def measure_stability(study: Study, rater: Rater) -> Stability:
    from labeltui.judges.ballot import Ballot
    from labeltui.judges.reply import json_in
    from labeltui.judges.votes import chance_of_same

    calls, repeats = study.store.calls, rater.config["repeats"]
    chances = defaultdict(list)
    for key in calls.keys_behind(rater.id):
        answered = [calls.answered(id_) for n, id_ in calls.answers(key).items() if n < repeats]
        ballot = Ballot.of(answered[0].details)
        rounds = [ballot.read(json_in(call.reply), call.chances) for call in answered]
        for question in rounds[0] if len(rounds) > 1 else ():
            chances[question.criterion].append(chance_of_same([each[question] for each in rounds]))
    criteria = [
        CriterionStability(criterion, mean(same), len(same), sum(each < 1 for each in same))
        for criterion, same in chances.items()
    ]
    rubric = study.rubrics().get(rater.config.get("rubric", ""), study.rubric)
    order = [criterion.id for criterion in rubric.label_criteria + rubric.set_criteria]
    criteria.sort(key=lambda each: (each.same, order.index(each.criterion)))
    return Stability(rater, repeats, criteria, rubric)
