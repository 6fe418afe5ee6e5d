"""Making a new arm: the same clusters, labelled with another prompt or model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from labeltui.evidence.scope import DEFAULT_COUNTS, choose_arguments
from labeltui.judges.job import CallJob, shrinking
from labeltui.judges.labelling import LABEL_PROMPT, label_request, parse_label
from labeltui.model.errors import UserError
from labeltui.model.ids import now
from labeltui.model.judge import ModelConfig
from labeltui.model.tree import Arm, Cluster, Label, Origin, arm_id
from labeltui.study.calling import PaidWork, Run, estimate_cost, run_calls
from labeltui.study.core import Study, add_arm, require_level
from labeltui.text.catalogue import t
from labeltui.text.safe import one_line


@dataclass(frozen=True, kw_only=True)
class Recipe:
    llm: ModelConfig
    prompt: str = ""
    """If empty, the bundled one."""
    name: str = ""
    level: int | None = None
    base: str = ""
    """The name of the arm whose labels stay outside `level`. By default, the tree's first."""
    scope: str = "all"
    count: int | None = None
    seed: int = 0
    force: bool = False


class Written(NamedTuple):
    label: Label
    sampled: bool
    """Whether the evidence had to be cut down to fit the model's window."""


class Relabelled(NamedTuple):
    arm: Arm
    is_new: bool
    written: int


def remember_recipe(study: Study, recipe: Recipe) -> None:
    """Keep the recipe: resuming a run needs the same prompt, which may exist nowhere else."""
    kept = {name: getattr(recipe, name) for name in ("prompt", "level", "base", "scope")}
    study.store.meta.set(f"relabel:{study.lineup.tree.id}", kept)


def last_recipe(study: Study, llm: ModelConfig) -> Recipe:
    recipe = Recipe(llm=llm, **study.store.meta.get(f"relabel:{study.lineup.tree.id}", {}))
    has_base = any(arm.name == recipe.base for arm in study.lineup.arms)
    return recipe if has_base else replace(recipe, base="")


class Relabelling:
    """The calls for one new arm. Answers are stored as they come, the arm when complete."""

    def __init__(self, study: Study, recipe: Recipe) -> None:
        require_level(study, recipe.level)
        if recipe.count and recipe.scope == "all":
            raise UserError(
                t("A number of arguments can be set only for a sample."),
                t("Add --scope random or --scope representative."),
            )
        self.recipe = recipe
        self._tree = study.lineup.tree
        self._base = study.arm_named(recipe.base) if recipe.base else study.lineup.arms[0]
        if self._base.tree != self._tree.id:
            raise UserError(
                t("The arm {name} belongs to another tree than the current one.", name=recipe.base),
                t("Switch to its tree with `labeltui use`."),
            )
        self._clusters = [c for c in self._tree.clusters if recipe.level in (None, c.level)]
        self._prompt = recipe.prompt or LABEL_PROMPT
        self._since = now() if recipe.force else 0
        self.jobs = [self._job(cluster) for cluster in self._clusters]

    def _job(self, cluster: Cluster) -> CallJob[Written]:
        recipe, tree = self.recipe, self._tree
        wanted = choose_arguments(tree, cluster, recipe.scope, recipe.count, recipe.seed)

        def make(positions: Sequence[int], **more: Any) -> CallJob[Written]:
            return CallJob(
                request=label_request(recipe.llm, self._prompt, tree, cluster, positions),
                parse=lambda reply: Written(parse_label(reply), len(positions) < len(wanted)),
                purpose="relabel",
                subject=cluster.key,
                since=self._since,
                **more,
            )

        return shrinking(tree, cluster, wanted, make)

    def carry_out(self, study: Study, run: Run) -> Relabelled:
        """Raises FailedError, and adds no arm, if any label is missing."""
        results = run_calls(study, self.jobs, run)
        run.raise_if_stopped()
        written = {c.key: w for c, w in zip(self._clusters, results, strict=True) if w}
        sampled = [self._base.cluster_ids[key] for key, w in written.items() if w.sampled]
        arm, is_new = add_arm(study, self._arm({k: w.label for k, w in written.items()}, sampled))
        return Relabelled(arm, is_new, len(written))

    def _arm(self, new: dict[str, Label], sampled: list[str]) -> Arm:
        recipe, llm, labels = self.recipe, self.recipe.llm, {**self._base.labels, **new}
        made = {
            "model": llm.model,
            "host": llm.host,
            "temperature": llm.temperature,
            "reasoning_effort": llm.reasoning_effort,
            "prompt": self._prompt,
            "scope": recipe.scope,
            "count": recipe.count or DEFAULT_COUNTS.get(recipe.scope),
            "seed": recipe.seed,
            "sampled": sampled,
            "level": recipe.level,
            "base": self._base.name if len(new) < len(labels) else None,
        }
        return Arm(
            arm_id(self._tree.id, labels),
            one_line(recipe.name).strip() or llm.model,
            self._tree.id,
            labels,
            self._base.cluster_ids,
            Origin.RELABELLED,
            made=made | self._base.clustering_facts,
        )


def plan_relabel(study: Study, recipe: Recipe) -> PaidWork[Relabelled]:
    relabelling = Relabelling(study, recipe)
    return PaidWork(estimate_cost(study, relabelling.jobs), relabelling.carry_out)
