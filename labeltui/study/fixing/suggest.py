"""Alternatives to one label from an LLM, for a reviewer to choose from and edit."""

from collections.abc import Sequence
from typing import Any

from labeltui.judges.job import CallJob, shrinking
from labeltui.judges.labelling import parse_suggestions, suggestion_request
from labeltui.model.errors import FailedError
from labeltui.model.judge import ModelConfig
from labeltui.model.lineup import Entry
from labeltui.model.tree import Label
from labeltui.model.verdict import Answer, Verdict
from labeltui.study.calling import PaidWork, Run, estimate_cost, run_calls
from labeltui.study.core import Study
from labeltui.text.catalogue import t


def _fault(study: Study, verdict: Verdict) -> str:
    criterion = study.rubrics()[verdict.rubric].find(verdict.criterion)
    check = criterion.check.in_language("en") if criterion else verdict.criterion
    cites = " ".join(f"[{position + 1}]" for position in verdict.cites[:10])
    return f'Failed the check "{check}" {verdict.rationale} {cites}'.strip()


def plan_suggestions(
    study: Study, llm: ModelConfig, entry: Entry, verdicts: Sequence[Verdict]
) -> PaidWork[list[Label]]:
    """Plan one call for labels without these faults. It raises FailedError if none comes."""
    tree = study.tree(entry.arm.tree)
    cluster = tree.by_key[entry.subject.key]
    faults = list(dict.fromkeys(_fault(study, v) for v in verdicts if v.answer is Answer.FAILING))

    def parse(reply: str) -> list[Label]:
        if labels := [label for label in parse_suggestions(reply) if label != entry.label]:
            return labels
        raise ValueError(t("it only repeats the label"))

    def make(positions: Sequence[int], **more: Any) -> CallJob[list[Label]]:
        request = suggestion_request(llm, tree, entry, faults, positions)
        return CallJob(request=request, parse=parse, purpose="suggest", subject=cluster.key, **more)

    job = shrinking(tree, cluster, range(cluster.size), make)

    def carry_out(own: Study, run: Run) -> list[Label]:
        (labels,) = run_calls(own, [job], run)
        if run.failures:
            raise FailedError(run.failures[0][1])
        run.raise_if_stopped()
        return labels or []

    return PaidWork(estimate_cost(study, [job]), carry_out)
