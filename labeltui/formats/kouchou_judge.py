"""The results of kouchou-ai's own rubric judge: `evaluation_label_rubric_level<N>.json`."""

import re
from pathlib import Path
from typing import Any

from pydantic import Field

from labeltui.formats.decoding import validated
from labeltui.formats.json_data import JsonModel, Many, Text
from labeltui.formats.places import resolved
from labeltui.formats.values import identifier
from labeltui.model.errors import UserError
from labeltui.model.source import CriterionResult, JudgedLabel, JudgeResults
from labeltui.model.tree import Label
from labeltui.text.catalogue import t

_UNANSWERED = "LLM response did not include this criterion."
_FIRST_RUBRIC = "label-quality-v0"


class _Meta(JsonModel):
    model: Text = ""
    rubric_version: Text = ""
    level: int | None = Field(None, ge=1, le=100)
    token_usage_input: int | None = Field(None, ge=0, lt=2**63)
    token_usage_output: int | None = Field(None, ge=0, lt=2**63)


class _Result(JsonModel):
    id: Text
    criteria_met: bool | None = None
    rationale: Text = ""


class _Results(JsonModel):
    criteria_results: Many[_Result] = Field(default_factory=list)

    def results(self) -> list[CriterionResult]:
        return [
            CriterionResult(
                r.id, None if r.rationale == _UNANSWERED else r.criteria_met, r.rationale
            )
            for r in self.criteria_results
        ]


class _Cluster(_Results):
    label: Text
    description: Text = ""


def _is_judged(item: object) -> bool:
    return isinstance(item, dict) and "criteria_results" in item


def recognises(data: object) -> bool:
    return isinstance(data, dict) and "_meta" in data and any(map(_is_judged, data.values()))


def read(data: dict[str, Any], path: Path) -> JudgeResults:
    meta = validated(_Meta, data["_meta"], f"{path}, _meta")
    in_name = re.search(r"level(\d{1,2})", path.name)
    level = meta.level or (int(in_name[1]) if in_name else 0)
    if not level:
        raise UserError(
            t("{path} does not say which level was judged.", path=path),
            t("Give it its original name, such as evaluation_label_rubric_level1.json."),
        )
    labels = []
    for key, item in data.items():
        if not key.startswith("_") and _is_judged(item):
            cluster = validated(_Cluster, item, f"{path}, {key}")
            label = Label(cluster.label, cluster.description)
            labels.append(JudgedLabel(identifier(key), label, cluster.results()))
    label_set = validated(_Results, data.get("_label_set") or {}, f"{path}, _label_set")
    model, rubric = meta.model or "kouchou-ai", meta.rubric_version or _FIRST_RUBRIC
    tokens = meta.token_usage_input, meta.token_usage_output
    return JudgeResults(resolved(path), model, rubric, level, labels, label_set.results(), *tokens)
