"""How a change to a judge moved its agreement with a reviewer."""

from typing import NamedTuple

from labeltui.model.errors import UserError
from labeltui.model.rater import Rater
from labeltui.study.comparing.agreement import Agreement, agreement_between, example_subjects
from labeltui.study.core import Study
from labeltui.study.judging import versions
from labeltui.text.catalogue import t


class BeforeAndAfter(NamedTuple):
    before: Agreement
    after: Agreement
    examples: int
    """How many clusters are left out because a version has them as examples."""


def before_and_after(study: Study, reviewer: Rater, name: str) -> BeforeAndAfter:
    """The judge's last two versions against the reviewer, on the clusters that both have judged."""
    pair = [rater for rater in versions(study, name) if study.sheet(rater)][-2:]
    if len(pair) < 2:
        raise UserError(
            t("{name} has no earlier version to compare with.", name=name),
            t("Change its prompt or add examples, and run it again."),
        )
    examples = example_subjects(*pair)
    lineup, (old, new) = study.lineup, map(study.sheet, pair)
    left_out = examples | {
        subject.key
        for subject in lineup.clusters()
        if any(old.marks(e).keys() != new.marks(e).keys() for e in lineup.entries(subject))
    }
    before, after = (agreement_between(study, reviewer, r, leave_out=left_out) for r in pair)
    return BeforeAndAfter(before, after, len(examples))
