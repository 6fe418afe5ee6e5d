"""The proposed labels that wait for an answer, with what was measured of them."""

from collections.abc import Sequence
from typing import NamedTuple

from labeltui.model.filing import Proposal, Rejection
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm, Label
from labeltui.study import coverage, fixing
from labeltui.study.core import Study
from labeltui.study.improving.wordings import WordingResult, compare_wordings, filed_under


class OpenProposal(NamedTuple):
    proposal: Proposal
    arm: Arm
    """The arm that a fix would be made to."""
    entry: Entry
    """The label as it stands."""
    filer: Rater
    result: WordingResult
    """On the arguments that its writer did not see."""
    lost: int

    @property
    def label(self) -> Label:
        return Label(self.proposal.text, self.proposal.description)

    @property
    def verified(self) -> bool:
        return bool(self.result.own.n)

    @property
    def gains(self) -> bool:
        return self.result.own.after > self.result.own.before


def unanswered(study: Study, arm: Arm) -> list[Proposal]:
    """A proposal ends when it is rejected or its label changes, and returns if that is undone."""
    labels = fixing.with_fixes(study, arm).labels
    live = study.corrected(arm).tree.by_key
    last = {rejection.proposal: rejection for rejection in study.store.rejections.find()}
    rejected = {proposal for proposal, rejection in last.items() if not rejection.undone}
    latest = {(p.rater, p.subject, p.was): p for p in study.store.proposals.find(arm=arm.id)}
    return [
        p
        for p in latest.values()
        if p.text != p.was == labels[p.subject].text and p.id not in rejected and p.subject in live
    ]


def open_proposals(study: Study, arm: Arm, level: int | None = None) -> list[OpenProposal]:
    """Those that gain come first, and among them those for the labels that lose the most."""
    current, found = fixing.with_fixes(study, arm), []
    lineup = next((each for each in study.lineups() if each.tree.id == arm.tree), None)
    if lineup is None:  # Retired since it was asked about.
        return []
    for proposal in unanswered(study, arm):
        key, filer = proposal.subject, study.all_raters()[proposal.rater]
        entry = lineup.entry(lineup.subjects[key], current)
        if level in (None, entry.subject.level) and not filer.retired:
            now = coverage.level_coverage(study, filer, current, entry.subject.level)
            after = filed_under(study, now, proposal.text)
            result = compare_wordings(now, key, after, proposal.unseen)
            found.append(
                OpenProposal(proposal, arm, entry, filer, result, now.by_cluster[key].lost)
            )
    return sorted(found, key=lambda each: (not each.gains, -each.lost))


def accept_proposal(
    study: Study, reviewer: Rater, offer: OpenProposal, edited: Label | None = None
) -> bool:
    """Make it a fix. False, and no change, if somebody has changed the label meanwhile."""
    with study.store.writing():
        if is_open := offer.proposal in unanswered(study, offer.arm):
            fixing.fix_label(
                study, reviewer, offer.arm, offer.proposal.subject, edited or offer.label
            )
    return is_open


def accept_gains(
    study: Study, reviewer: Rater, offers: Sequence[OpenProposal]
) -> list[OpenProposal]:
    """Accept those that were measured to gain. The others are for a person to decide."""
    with study.store.writing():
        return [each for each in offers if each.gains and accept_proposal(study, reviewer, each)]


def reject_proposal(
    study: Study, reviewer: Rater, offer: OpenProposal, *, undone: bool = False
) -> None:
    study.store.rejections.add(
        [Rejection(reviewer=reviewer.id, proposal=offer.proposal.id, undone=undone)]
    )
