import pytest
from rich.cells import cell_len

from labeltui.model.tree import Label
from labeltui.study.core.rubrics import find_rubric, use_rubric
from labeltui.study.core.study import Study
from tests.builders import (
    add_tree,
    make_arm,
    make_study,
    make_tree,
    rate,
    simulated_judge,
    simulated_reviewer,
)
from tests.reports import SAMPLES, exported, labeltui
from tests.tui.driver import running


def scores(study):
    return sorted(row["score"] for row in exported(study.path, "judgments"))


async def test_answering_by_criterion_is_remembered_with_the_place(study):
    async with running(study) as ui:
        assert "1 of 6" in ui.text
        await ui.press("w", "2", *["enter"] * 12)
        assert "2 of 6 · 1 done" in ui.text
        assert scores(study) == [60, 80]
        await ui.press("enter")
    async with running(study) as ui:
        assert "2 of 6 · 1 done" in ui.text and "(2 of 11): which labels fail?" in ui.text


async def test_unsure_bulk_space_and_undo(study):
    async with running(study, size=(160, 45)) as ui:
        await ui.press("w", "minus", "right", "space", "space", "A")
        assert (ui.text.count("[?]"), ui.text.count("[✗]"), ui.text.count("[✓]")) == (2, 1, 19)
        await ui.press("n", "u")
        assert "1 of 6" in ui.text and ui.text.count("[ ]") == 19


async def test_a_click_changes_a_cell(study):
    async with running(study, size=(160, 45)) as ui:
        await ui.press("w")
        y, line = next((y, line) for y, line in enumerate(ui.lines) if "Words grounded" in line)
        await ui.pilot.click(offset=(line.rindex("[ ]") + 1, y))
        await ui.settle()
        assert scores(study) == [15]


async def test_five_japanese_labels_and_the_make_up_fit_the_smallest_window(tmp_path):
    tree = make_tree(size=10)
    labels = [Label(f"地域の公共交通と災害対応の強化その{n}", "長い説明。" * 50) for n in range(5)]
    arms = [make_arm(tree, f"secret{n}", lambda _, n=n: labels[n]) for n in range(5)]
    with make_study(tmp_path / "s.labeltui", arms, tree) as study:
        async with running(study) as ui:
            assert "Made up of 2 smaller clusters" in ui.text
            rows = [line for line in ui.lines if "[ ]" in line]
            assert len(rows) == 5
            assert all(label.text in ui.text for label in labels)
            assert "secret" not in ui.text and "1_0" not in ui.text
            await ui.press("w")
            rows = [line for line in ui.lines if "[ ]" in line]
            assert len(rows) == 5 and len({cell_len(row) for row in rows}) == 1
            await ui.pilot.resize_terminal(160, 45)
            await ui.settle()
            assert "".join(ui.text.split()).count(labels[0].description) == 5
            await ui.press("b", "y")
            assert "secret0" in ui.text and "not blind" in ui.text


async def test_evidence_is_searched_and_siblings_and_children_are_reachable(study):
    async with running(study) as ui:
        await ui.press("slash")
        await ui.type("topic 0.1")
        await ui.press("enter")
        assert "topic 0.0" not in ui.text.split("Arguments 1-3 of 3")[1]
        await ui.press("tab")
        assert "label 1_1" in ui.text.split("Are all good?")[0]
        await ui.press("tab")
        assert "label 2_1" in ui.text
        await ui.press("o", "enter")
        assert "level 2" in ui.text and "label 2_0" in ui.text


async def test_each_child_and_then_each_topic_filters_the_arguments(tmp_path):
    labeltui("import", tmp_path / "s.labeltui", SAMPLES / "ja")
    with Study(tmp_path / "s.labeltui") as study:
        async with running(study) as ui:
            axis = study.axes(study.lineup.tree, ui.app.screen.sitting.subject)[0]
            cluster = ui.app.screen.sitting.subject.key
            for size in sorted((c.size for c in study.lineup.tree.children(cluster)), reverse=True):
                await ui.press("x")
                assert f"of {size} · " in ui.text
            await ui.press("x")
            assert f"of {len(axis.positions)} · {axis.word}" in ui.text


async def test_label_sets_and_comments(study):
    async with running(study) as ui:
        await ui.press("s", "1", "a", "A", "c")
        await ui.type("[/b] too alike")
        await ui.press("enter", "n")
        assert "1 of 6" in ui.text
    rows = exported(study.path, "judgments")
    assert {(r["cluster_id"], r["score"], r["comment"]) for r in rows} == {
        (None, 35, "[/b] too alike"),
        (None, 50, ""),
    }


@pytest.mark.parametrize(("way", "expected"), [((), [49]), (("w",), [24, 30])])
async def test_weighted_scores_are_typed(study, way, expected):
    use_rubric(study, find_rubric("weighted-v1"))
    async with running(study) as ui:
        await ui.press(*way, "1", "5", "0", "enter")
        assert scores(study) == []
        await ui.press("8", "5", "backspace", "0", "enter", "1", "0", "0", "enter")
        assert scores(study) == expected


async def test_verdicts_show_after_one_warning_and_are_recorded(study):
    rate(study, simulated_judge(study), fails=lambda *_: True, rationale="It drops the buses")
    async with running(study) as ui:
        assert "drops the buses" not in ui.text
        await ui.press("v", "n")
        assert not study.store.sightings.count()
        await ui.press("v", "y")
        assert "drops the buses" in ui.text
        await ui.press("escape")
        assert "not blind" in ui.text
        await ui.press("n", "v", "y")
        assert "drops the buses" in ui.text and study.store.sightings.count() == 2


async def test_work_done_elsewhere_is_noticed(study):
    async with running(study) as ui:
        rate(study, simulated_reviewer(study), study.lineup.clusters()[:1], lambda *_: True)
        await ui.settle()
        assert ui.text.count("[✗]") == 2 and "1 done" in ui.text
        add_tree(study, study.lineup.tree, ["c"])
        await ui.settle()
        assert "c label 1_0" in ui.text and "0 done" in ui.text


async def test_the_other_queue_is_one_key_away(study):
    async with running(study) as ui:
        await ui.press("t")
        assert "Random order · 1 of" in ui.text
        assert ui.app.screen.sitting.subject.key == study.random_order(study.lineup)[0].key


@pytest.mark.parametrize("screen", ["review", "ab", "labels", "judge", "stats"])
async def test_users_text_stays_text(tmp_path, screen):
    hostile = "[/b]\x1b[2J[@click=app.quit]=1+1"
    tree = make_tree(salt=hostile)
    arms = [
        make_arm(tree, hostile + n, lambda c, n=n: Label(hostile + c.id + n, hostile)) for n in "ab"
    ]
    with make_study(tmp_path / "[b].labeltui", arms, tree) as study:
        rate(study, simulated_judge(study, hostile), fails=lambda *_: True, rationale=hostile)
        async with running(study, screen, size=(160, 45)) as ui:
            assert "[/b][2J" in ui.text and "\x1b" not in ui.text
