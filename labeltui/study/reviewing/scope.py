"""Which clusters a reviewer goes through, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from labeltui.model.lineup import Lineup, Subject
from labeltui.model.rater import Rater
from labeltui.study.core import Study


class Queue(StrEnum):
    COMPARE = "compare"
    CERTIFY = "certify"


@dataclass(frozen=True)
class ReviewScope:
    """What a sitting covers. An empty field means everything."""

    queue: Queue | None = None
    level: int | None = None
    criteria: Sequence[str] = ()
    arms: Sequence[str] = ()


def compare_queue(study: Study, lineup: Lineup) -> list[Subject]:
    """The top level, then the clusters whose labels differ, then the rest."""
    subjects = lineup.clusters()
    if share := study.store.meta.get("share"):
        index, count = share
        mine = {subject.key for subject in study.random_order(lineup)[index::count]}
        subjects = [subject for subject in subjects if subject.key in mine]
    top = min(lineup.tree.levels)
    return sorted(subjects, key=lambda s: (s.level != top, not lineup.differs(s), s.level))


def compared_by(study: Study, reviewer: Rater) -> tuple[int, int]:
    """Of the clusters whose labels differ: how many the reviewer has finished, out of how many."""
    lineup, sheet, asked = study.lineup, study.sheet(reviewer), len(study.rubric.label_criteria)
    differing = list(filter(lineup.differs, lineup.clusters()))
    done = sum(
        all(any(len(sheet.marks(e)) == asked for e in group) for group in lineup.distinct(subject))
        for subject in differing
        if subject.key in sheet.subjects
    )
    return done, len(differing)
