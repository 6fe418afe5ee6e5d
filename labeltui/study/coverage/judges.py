"""The judges that have filed arguments. They give no verdicts, so they stay out of the scores."""

from labeltui.model.filing import FILING
from labeltui.model.rater import Rater
from labeltui.store.filings import FilingSheet
from labeltui.study.core import Study


def filers(study: Study, *, retired: bool = False) -> dict[str, Rater]:
    """The current version of each by name, the one used last first."""
    every = (r for r in study.all_raters().values() if r.config.get("purpose") == FILING)
    current: dict[str, Rater] = {}
    for rater in sorted(every, key=lambda rater: (rater.used_at, rater.id), reverse=True):
        if rater.used_at and not rater.is_human:
            current.setdefault(rater.name, rater)
    return {name: rater for name, rater in current.items() if retired or not rater.retired}


def filing_sheet(study: Study, filer: Rater) -> FilingSheet:
    """Only filings that are new since the last call are read."""
    sheet = study.reader((FilingSheet, filer.id), FilingSheet)
    study.store.filings.fill(sheet, filer.id)
    return sheet
