import pytest

from labeltui.study.core.blindness import raters_seen
from labeltui.study.core.study import Study
from tests.builders import simulated_reviewer
from tests.reports import labeltui
from tests.runs import relabelled, run, write_run
from tests.tui.driver import running


@pytest.fixture
def two_runs(tmp_path):
    rows = relabelled(run(), "Various other opinions", range(4, 14))
    rows[0] = rows[0][0], "1", "parks"
    paths = write_run(tmp_path / "monday.csv", run()), write_run(tmp_path / "friday.csv", rows)
    labeltui("import", tmp_path / "s.labeltui", *paths)
    labeltui("judge", tmp_path / "s.labeltui")
    with Study(tmp_path / "s.labeltui") as study:
        yield study


async def test_two_trees_open_on_their_verdict_with_the_moved_arguments_behind_it(two_runs):
    async with running(two_runs, "stats") as ui:
        assert "The new run is worse." in ui.text and "monday" in ui.text
        await ui.press("enter", "enter")
        assert "Where the arguments went" in ui.text and "says letter 0x0" in ui.text


async def test_the_runs_can_be_swapped_and_the_scores_show_both_trees(two_runs):
    async with running(two_runs, "stats") as ui:
        await ui.press("o", "j", "enter", "enter")
        assert "The new run is better." in ui.text
        await ui.press("down", "enter")
        scored = [line for line in ui.lines if "●" in line]
        assert len(scored) == 2 and "monday" in scored[0] and "friday" in scored[1]


async def test_the_labels_to_blame_are_seen_only_on_request(two_runs):
    def seen():
        clusters = (s for lineup in two_runs.lineups() for s in lineup.clusters())
        return any(raters_seen(two_runs, simulated_reviewer(two_runs), s.key) for s in clusters)

    async with running(two_runs, "stats", size=(120, 80)) as ui:
        await ui.press("9")
        before = ui.text.count("Various other opinions")
        assert "Labels to blame" in ui.text and not seen()
        await ui.press("f")
        assert ui.text.count("Various other opinions") > before and seen()


async def test_one_tree_has_no_such_tab(study):
    async with running(study, "stats", size=(160, 45)) as ui:
        await ui.press("9")
        assert "Two runs" not in ui.text
