"""Only a step that is asked for by name runs a test."""

import pytest

from labeltui.study.certifying.queue import certify_queue
from labeltui.study.certifying.testing import contract_results
from labeltui.study.comparing.filters import StatsFilter
from labeltui.study.judging.listing import list_judges
from labeltui.views.contracts import countdown
from labeltui.views.exports import EXPORTS
from labeltui.views.stats.tabs import StatsTab, show_tab
from labeltui.views.status import status_data
from tests.contracts.bench import Bench
from tests.reports import labeltui

READERS = {
    "results": contract_results,
    "countdown": countdown,
    "status": status_data,
    "overview": lambda s: show_tab(
        s, tab=StatsTab.OVERVIEW, view=StatsFilter(), width=80, height=20
    ),
    "queue": lambda study: certify_queue(study, study.raters()[0]),
    "judges": list_judges,
    **{kind: export.make for kind, export in EXPORTS.items()},
}


@pytest.fixture
def due(tmp_path):
    """A study whose tests have not started, though they could."""
    bench = Bench(tmp_path / "study.labeltui", size=12)
    bench.judge(bundled_prompt=True)
    with bench.study as study:
        yield study


@pytest.mark.parametrize("reader", READERS)
def test_reading_leaves_the_study_as_it_is(due, reader):
    before = due.store.revision()
    READERS[reader](due)
    assert due.store.revision() == before


@pytest.mark.parametrize(
    "command",
    [
        "status",
        "certify",
        *(f"export {k}" for k in ("report", "summary", "certificate", "judgments")),
    ],
)
def test_a_command_that_shows_contracts_runs_the_due_tests_first(due, command):
    name, *rest = command.split()
    labeltui(name, due.path, *rest)
    assert due.store.looks.count() == 2
