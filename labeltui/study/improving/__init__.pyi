from .overview import OverviewBatch as OverviewBatch, OverviewJudge as OverviewJudge
from .proposals import (
    OpenProposal as OpenProposal,
    accept_gains as accept_gains,
    accept_proposal as accept_proposal,
    open_proposals as open_proposals,
    reject_proposal as reject_proposal,
)
from .proposing import (
    MOST_LABELS as MOST_LABELS,
    Improvement as Improvement,
    ProposalBatch as ProposalBatch,
    arm_to_improve as arm_to_improve,
)
from .sample import add_sample_coverage as add_sample_coverage
from .wordings import (
    FoundCount as FoundCount,
    WordingResult as WordingResult,
    plan_wording as plan_wording,
)
