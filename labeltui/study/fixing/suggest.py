"""Alternatives to one label from an LLM, for a reviewer to choose from and edit."""

from collections.abc import Sequence
from typing import Any

from labeltui.judges.job import CallJob, shrinking
from labeltui.judges.labelling import parse_suggestions, suggestion_request
from labeltui.model.judge import ModelConfig
from labeltui.model.lineup import Entry
from labeltui.model.tree import Label
from labeltui.study.calling import PaidWork, Run, estimate_cost, run_calls
from labeltui.study.core import Study, cluster_now
from labeltui.study.fixing.flags import Flag
from labeltui.text.catalogue import t


def _fault(flag: Flag, *, numbers_hold: bool) -> str:
    checks = [f'Failed the check "{c.check.in_language("en")}"' for c in flag.criteria[:1]]
    cites = [f"[{position + 1}]" for position in flag.reason.cites[:10] if numbers_hold]
    return " ".join(filter(None, [*checks, flag.reason.text, *cites]))


def plan_suggestions(
    study: Study, llm: ModelConfig, entry: Entry, flags: Sequence[Flag]
) -> PaidWork[list[Label]]:
    """Plan one call for labels without these faults. It raises FailedError if none comes."""
    tree = study.tree_of(entry.arm)
    cluster = cluster_now(tree, entry.subject.key)
    same = [*cluster.members] == [*study.tree(entry.arm.tree).by_key[cluster.key].members]
    faults = [_fault(flag, numbers_hold=same) for flag in flags if not flag.faults[0].in_arguments]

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
        run.raise_if_unanswered()
        return labels or []

    return PaidWork(estimate_cost(study, [job]), carry_out)
