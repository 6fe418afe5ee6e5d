import pytest

from labeltui.study.housekeeping.studies import list_studies
from tests.reports import exported, write_report
from tests.tui.driver import running


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


async def test_ticked_folders_are_previewed_and_then_opened(folder):
    write_report(folder / "one")
    write_report(folder / "two", {"Parks": "Green"})
    async with running() as ui:
        await ui.press("tab", "space", "space", "i")
        assert "9 arguments in 3 clusters" in ui.text and "two (kouchou-ai JSON)" in ui.text
        assert not list_studies()
        await ui.press("enter")
        await ui.wait_for("labelled by 2 arms")
        assert "Your work is saved in the study" in ui.text
        await ui.press("R")
        assert "Green" in ui.text and "Parks" in ui.text


async def test_bad_input_gets_one_message_and_changes_nothing(folder):
    (folder / "broken.json").write_text('{"clusters": [')
    async with running() as ui:
        await ui.press("tab", "enter")
        assert "That did not work" in ui.text and "broken.json" in ui.text
        await ui.press("escape", "S")
        assert "No study is open" in ui.text and not list_studies()


async def test_a_tables_columns_are_mapped(folder):
    (folder / "table.csv").write_text(
        "first,second,third\nx,Bus is late,Buses\ny,Park is dark,Parks\n"
    )
    async with running() as ui:
        await ui.press("tab", "enter", "down", "a", "down", "l", "enter", "enter")
        await ui.wait_for("One report")
        assert [row["label"] for row in exported(ui.app.study.path, "labels")] == ["Buses", "Parks"]


async def test_a_sample_opens_and_its_study_is_renamed_and_deleted(folder):
    async with running() as ui:
        await ui.press("enter")
        await ui.wait_for("Tour: 1 of 4")
        await ui.press("O", "r")
        await ui.type("mine")
        await ui.press("enter")
        await ui.wait_for("mine")
        assert [listing.path.stem for listing in list_studies()] == ["mine"]
        await ui.press("D", "n")
        assert list_studies()
        await ui.press("D", "y")
        assert not list_studies()
