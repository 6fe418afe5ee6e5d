from .exports import ExportReading as ExportReading, export_reading as export_reading
from .stake import (
    Stake as Stake,
    means_to_test as means_to_test,
    stake_in_filings as stake_in_filings,
    stake_in_verdicts as stake_in_verdicts,
    votes_at_stake as votes_at_stake,
)
