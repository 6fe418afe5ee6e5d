"""Rubrics as YAML files: the bundled ones and users' own."""

import math
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from labeltui.formats.decoding import StrictModel, read_yaml, validated
from labeltui.model.contract import SCHEMAS
from labeltui.model.rubric import Criterion, Rubric, Wording
from labeltui.text.catalogue import t

BUNDLED_FOLDER = Path(__file__).parent.parent / "rubrics"
_MAX_WEIGHTED_CRITERIA = 10

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class _Wording(StrictModel):
    en: str = ""
    ja: str = ""

    @model_validator(mode="before")
    @classmethod
    def _plain_text_serves_every_language(cls, data: object) -> object:
        return {"en": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if not (self.en + self.ja).strip():
            raise ValueError(t("the wording is empty"))
        return self

    def wording(self) -> Wording:
        return Wording(self.en.strip(), self.ja.strip())


class _Criterion(StrictModel):
    id: Annotated[str, StringConstraints(pattern=r"^\w[\w-]*$", max_length=64)]
    axis: str = ""
    points: int | float | None = None
    weight: Annotated[int | float, Field(gt=0)] | None = None
    name: _Wording | None = None
    fault: _Wording | None = None
    check: _Wording
    fatal: bool = False
    siblings: bool = False

    def criterion(self) -> Criterion:
        name = self.name.wording() if self.name else Wording(self.id)
        points = self.weight or self.points or 0
        axis = self.axis or self.id.lower()
        check, fault = self.check.wording(), self.fault.wording() if self.fault else None
        return Criterion(self.id, axis, points, name, check, self.fatal, self.siblings, fault)


class _Rubric(StrictModel):
    version: _Text
    kind: Literal["checklist", "counted", "weighted"] = "checklist"
    criteria: Annotated[list[_Criterion], Field(min_length=1)]
    set_criteria: list[_Criterion] = Field(default_factory=list)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        seen: Counter[str] = Counter()
        for key, criteria in (("criteria", self.criteria), ("set_criteria", self.set_criteria)):
            for index, criterion in enumerate(criteria):
                seen[criterion.id.lower()] += 1
                if problem := self._problem_of(criterion, seen[criterion.id.lower()] > 1):
                    raise ValueError(f"{key}[{index}]: {problem}")
            if criteria and (problem := self._problem_of_all(criteria)):
                raise ValueError(f"{key}: {problem}")
        return self

    def _problem_of(self, criterion: _Criterion, taken: bool) -> str | None:
        if criterion.id.lower() in SCHEMAS:  # A contract's `schema` is one of those, or an id.
            return t("the id {id} is reserved", id=criterion.id)
        if taken:
            return t("the id {id} is repeated", id=criterion.id)
        if self.kind == "weighted" and (criterion.weight is None or criterion.points is not None):
            return t("a criterion of a weighted rubric has a weight and no points")
        if self.kind != "weighted" and (not criterion.points or criterion.weight is not None):
            return t("give points other than 0, or use weights under `kind: weighted`")
        return None

    def _problem_of_all(self, criteria: list[_Criterion]) -> str | None:
        if self.kind != "weighted":
            positive = any((criterion.points or 0) > 0 for criterion in criteria)
            return None if positive else t("at least one criterion needs positive points")
        if len(criteria) > _MAX_WEIGHTED_CRITERIA:
            return t("a weighted rubric has at most {n} criteria", n=_MAX_WEIGHTED_CRITERIA)
        total = sum(criterion.weight or 0 for criterion in criteria)
        if not math.isclose(total, 100):
            return t("the weights sum to {total:g}, not 100", total=total)
        return None


def read_rubric(path: Path) -> Rubric:
    file = validated(_Rubric, read_yaml(path), path)
    of_labels = tuple(criterion.criterion() for criterion in file.criteria)
    of_sets = tuple(criterion.criterion() for criterion in file.set_criteria)
    return Rubric(file.version, of_labels, of_sets, file.kind == "weighted", file.kind == "counted")


def bundled_rubric(version: str) -> Rubric:
    return read_rubric(BUNDLED_FOLDER / f"{version}.yaml")
