"""The arguments of a report that name people, give contact details or are no opinion."""

from labeltui.evidence.corpus import READING_VERSION, Corpus
from labeltui.evidence.index import TermIndex
from labeltui.judges.builtin.arguments import ArgumentChecks
from labeltui.model.remark import FlaggedArguments
from labeltui.model.tree import Arm
from labeltui.study.core import Study


def flagged_in(study: Study, arm: Arm) -> FlaggedArguments:
    """Found afresh, so that nothing depends on the built-in judge having been run."""

    def scan() -> FlaggedArguments:
        packed = study.store.trees.corpus(arm.tree, READING_VERSION)
        index = TermIndex(study.tree(arm.tree), Corpus.unpacked(packed) if packed else None)
        return ArgumentChecks(index, echoes=arm.echoes).flagged

    return study.reader((ArgumentChecks, arm.tree, *arm.echoes), scan)
