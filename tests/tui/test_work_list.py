"""The Labels screen as one list of labels, arguments and the overview."""

import re

import pytest

from labeltui.study import fixing
from labeltui.study.calling import remember_model
from labeltui.study.judging import update_builtin
from labeltui.text.catalogue import set_language
from tests.endpoint import Endpoint, answers
from tests.filers import measured, write_table
from tests.formats import samples
from tests.publishing import JUNK, NAMED, STRAY, Analyst, files_in
from tests.study.fixing.test_overview import DRAFT, reply_to
from tests.tui.driver import running


@pytest.fixture
def judged(analyst):
    update_builtin(analyst.study)
    return analyst


def row(ui):
    return ui.app.screen.item


async def find(ui, words):
    await ui.press("slash")
    await ui.type(words)
    await ui.press("enter")


@pytest.mark.parametrize("language", ["en", "ja"])
async def test_one_pass_deals_with_everything_writes_back_and_exports(judged, tmp_path, language):
    set_language(language)
    async with running(judged.study, "labels") as ui:
        for _ in range(20):
            if (item := row(ui)).state not in fixing.TO_DO:
                break
            if isinstance(item, fixing.ListedArgument):
                await ui.press("d" if item.was == JUNK else "f", "enter")
            elif isinstance(item, fixing.ListedOverview):
                await ui.press("f")
                await ui.type(" That is all.")
                await ui.press("enter")
            else:
                await ui.press("o")
        done, total = ui.app.screen.listing.work.progress
        assert done == total >= 4 and "✓" in ui.text
        await ui.press("w", "enter", "y", "E")
        await ui.type(str(tmp_path / "sheet.html"))
        await ui.press("enter")
    written = b"".join([*files_in(judged.source).values(), (tmp_path / "sheet.html").read_bytes()])
    assert not re.findall(rf"Carter|555-010|{JUNK}", written.decode())
    assert judged.reads_as_corrected(judged.source)
    assert (judged.source / "hierarchical_overview.txt").read_text().endswith("That is all.")


async def test_fix_and_keep_both_move_on_take_a_note_and_are_undone_from_the_next_row(analyst):
    async with running(analyst.study, "labels") as ui:
        await ui.press("down")
        first = row(ui).key
        await ui.press("f")
        await ui.type("!")
        await ui.press("tab", "tab")
        await ui.type("Louder")
        await ui.press("enter")
        second = row(ui).key
        await ui.press("n")
        await ui.type("Read twice")
        await ui.press("enter")
        assert len({first, second, row(ui).key}) == 3 and "2 of 3 done" in ui.text
        notes = fixing.label_stories(analyst.study, analyst.arm)
        assert [notes[key].note for key in (first, second)] == ["Louder", "Read twice"]
        await ui.press("u")
        assert (row(ui).key, row(ui).state) == (second, "unchecked")
        await ui.press("u")
        assert (row(ui).key, row(ui).state) == (first, "unchecked")


async def test_a_flag_on_a_cluster_lapses_with_its_argument_and_all_are_one_key_away(judged):
    async with running(judged.study, "labels") as ui:
        await find(ui, "2_0")
        assert "A person is named in 1 of 4" in ui.text and "4 arguments from 4 people" in ui.text
        await ui.press("enter")
        assert "of 1 ·" in ui.text
        await ui.press("f", "enter", "a")
        assert "[redacted] […] blocks" in ui.text and STRAY in ui.text
        await ui.press("escape")
        assert "A person is named" not in ui.text
        await ui.press("u", "A")
        assert NAMED in ui.text and STRAY in ui.text


async def test_any_argument_is_found_and_moved_and_sizes_follow(analyst):
    async with running(analyst.study, "labels") as ui:
        await find(ui, "OAK water")
        await ui.press("greater_than_sign")
        assert re.search(r"first\. / searches\..*\n.*\n.*2_2 Shade", ui.text)
        await ui.press("escape")
        await ui.burst(">\n\n")
        await ui.press("escape")
        sizes = {item.entry.cluster_id: item.size for item in ui.app.screen.listing.labels}
        assert [sizes[id_] for id_ in ("1_0", "1_1", "2_0", "2_2")] == [6, 7, 3, 4]


@pytest.fixture
def filed(tmp_path, filer):
    analyst = Analyst(write_table(tmp_path / "town.csv"))
    measured(analyst.path, filer)
    with analyst.study:
        yield analyst.study


async def test_a_group_that_was_filed_elsewhere_moves_at_once(filed):
    async with running(filed, "labels") as ui:
        await find(ui, "buses")
        await ui.press("enter", "end", "m")
        assert "All 4 arguments" in ui.text
        await ui.press("enter", "enter")
        assert "[moved to parks]" in ui.text
        await ui.press("escape")
        assert "speak for 79%" in ui.text and "36 arguments from 18 people · was 40" in ui.text
        await ui.press("u")
        assert "speak for 75%" in ui.text
        await ui.press("A", "g", "d", "enter", "escape")
        assert "24 arguments" in ui.text


async def test_twins_are_merged_under_one_label_and_a_cluster_is_marked_mixed(analyst):
    async with running(analyst.study, "labels", size=(160, 45)) as ui:
        await find(ui, "1_1")
        await ui.press("g", "slash")
        await ui.type("Green")
        await ui.press("enter", "enter", "enter")
        assert "3 child labels" in ui.text and "Took in 1_2: Green spaces" in ui.text
        await ui.type(" and plots")
        await ui.press("enter")
        await find(ui, "2_3")
        await ui.press("x", "enter")
        assert row(ui).state == "mixed"
    assert (1, "Parks and plots") in [each[:2] for each in analyst.corrected()]
    assert len(analyst.corrected()) == 7 and "several different subjects" in str(
        analyst.corrected()
    )


async def test_a_long_label_shows_whole_where_there_is_room(analyst):
    label = (
        "夜間と週末のバスの増便、運賃の値下げ、停留所の屋根と照明、そして乗り継ぎの改善を求める声"
    )
    analyst.fix("1_0", label)
    async with running(analyst.study, "labels", size=(160, 45)) as ui:
        listed = "".join(line.plain for line in ui.app.screen.rows._lines(8))
    assert label in listed.replace(" ", "")


async def test_the_overview_is_checked_and_drafted_by_an_llm(analyst):
    with Endpoint(default=answers(reply_to)) as server:
        remember_model(analyst.study, server.llm())
        async with running(analyst.study, "labels") as ui:
            assert "Check with an LLM" in ui.lines[-1]
            await ui.press("ctrl+t", "y")
            assert "Sentence 1 · Not in the clusters" in ui.text and row(ui).state == "change"
            await ui.press("f")
            assert ui.app.screen.area.cursor_location > (0, 0)
            await ui.press("enter")
            assert "1 sentence is still flagged" in ui.text
            await ui.press("n", "ctrl+g", "y", "enter")
    assert fixing.overview_of(analyst.study, analyst.arm).text == DRAFT


async def test_a_site_is_offered_a_corrected_json_and_not_its_own_folder(tmp_path):
    analyst = Analyst(samples.write_folder(tmp_path / "site", samples.forms()["site"][0]))
    with analyst.study:
        analyst.fix("1_0", "Buses")
        async with running(analyst.study, "labels") as ui:
            await ui.press("w", "enter", "y")
        assert analyst.reads_as_corrected(tmp_path / "site-corrected" / "hierarchical_result.json")
