"""One of the two runs: its arguments, its clusters and its flags."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from labeltui.model.lineup import Lineup
from labeltui.model.progress import Progress, quietly
from labeltui.model.rubric import Rubric
from labeltui.model.source import SourceFacts
from labeltui.model.tree import Arm, Cluster, Tree
from labeltui.study.core import Study
from labeltui.study.fixing import CheckResult, FlaggedLabel, check_lineup


@dataclass(frozen=True, eq=False)
class Side:
    arm: Arm
    tree: Tree
    left_out: Sequence[str]
    """The texts of the arguments in no cluster, as far as the source lists them."""
    checked: CheckResult

    @classmethod
    def of(
        cls,
        arm: Arm,
        tree: Tree,
        facts: SourceFacts | None,
        rubric: Rubric,
        progress: Progress = quietly,
        study: Study | None = None,
    ) -> Self:
        """Runs the built-in checks, so that both runs are held to the same ones."""
        checked, saved = CheckResult(rubric), study.store.trees.corpus if study else None
        # Flagging every label of two BERTopic runs would hide how they differ.
        check_lineup(checked, Lineup(tree, [arm]), facts, progress, saved, for_readers=False)
        return cls(arm, tree, [text for text, *_ in facts.unclustered] if facts else [], checked)

    @cached_property
    def texts(self) -> list[str]:
        """The tree's arguments, by their index, and then those in no cluster."""
        return [*self.tree.arguments, *self.left_out]

    @property
    def unlisted(self) -> int:
        """Arguments in no cluster that the source only counts."""
        return max((self.arm.unclustered or 0) - len(self.left_out), 0)

    @property
    def arguments(self) -> int:
        return self.arm.clustered(self.tree) + len(self.left_out) + self.unlisted

    @property
    def only_examples(self) -> bool:
        return "sizes" in self.arm.made

    @cached_property
    def flags(self) -> Mapping[str, FlaggedLabel]:
        """By cluster key."""
        return {label.entry.subject.key: label for label in self.checked.flagged_labels}

    def id_of(self, cluster: Cluster) -> str:
        return self.arm.cluster_ids[cluster.key]

    def label_of(self, cluster: Cluster) -> str:
        return self.arm.labels[cluster.key].text
