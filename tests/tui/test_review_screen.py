import re

import pytest
from rich.cells import cell_len

from labeltui.model.remark import Priority, Remark, RemarkKind
from labeltui.model.tree import ClusterDraft, Label, build_tree
from labeltui.model.verdict import Answer
from labeltui.study.core.rubrics import find_rubric, use_rubric
from labeltui.study.core.study import Study
from labeltui.study.reviewing import Sitting, Way
from tests.builders import (
    add_tree,
    make_arm,
    make_study,
    make_tree,
    rate,
    simulated_judge,
    simulated_reviewer,
)
from tests.contracts.bench import Bench
from tests.reports import SAMPLES, exported, labeltui
from tests.tui.driver import running


def scores(study):
    return sorted(row["score"] for row in exported(study.path, "judgments"))


def three_labels(path, count=3, **tree):
    """Each arm has its own siblings, and a description of two lines."""
    tree = make_tree(**tree)
    arms = [
        make_arm(tree, name, lambda c, name=name: Label(f"{name} {c.id}", f"{name} said so. " * 7))
        for name in ["alpha", "bravo", "cocoa", "delta", "eagle", "fjord", "gecko", "hotel"][:count]
    ]
    return make_study(path / "s.labeltui", arms, tree)


async def test_three_labels_with_two_faults_take_five_keys_under_the_make_up(tmp_path):
    with three_labels(tmp_path, children=5) as study:
        async with running(study) as ui:
            sitting = ui.app.screen.sitting
            columns, criteria = sitting.columns, sitting.criteria
            assert ui.text.count("said") == 21 and "in full" not in ui.text
            for key in ("1", "a", "3", "c", "enter"):
                assert "Made up of 5 smaller clusters" in ui.text
                assert sum("3  20% " in line and "“Argument" in line for line in ui.lines) == 5
                await ui.press(key)
            assert "2 of 12 · 1 done" in ui.text
        verdicts = study.store.verdicts.find()
        assert len(verdicts) == 3 * len(criteria)
        assert {(v.wording, v.criterion, v.answer) for v in verdicts if not v.bulk} == {
            (columns[0].wording, criteria[0].id, Answer.FAILING),
            (columns[2].wording, criteria[2].id, Answer.FAILING),
        }
        assert {v.answer for v in verdicts if v.bulk} == {Answer.FINE}


async def test_good_labels_are_one_key_that_is_recorded_as_bulk_and_can_be_undone(study):
    async with running(study) as ui:
        await ui.press("enter")
        assert "2 of 6 · 1 done" in ui.text and scores(study) == [80, 80]
        assert all(v.bulk and v.blind for v in study.store.verdicts.find())
        await ui.press("u")
        assert "1 of 6 · 0 done" in ui.text and ui.text.count("[ ]") == 2


async def test_letters_mark_faults_only_while_a_label_is_picked(study):
    async with running(study) as ui:
        await ui.press("a", "3", "a")
        assert not study.store.verdicts.count()
        await ui.press("2", "c", "d", "d", "right", "minus", "escape")
        marks = study.sheet(simulated_reviewer(study)).marks(ui.app.screen.sitting.columns[1])
        criteria = ui.app.screen.sitting.criteria
        assert {id: mark.answer for id, mark in marks.items()} == {
            criteria[2].id: Answer.FAILING,
            criteria[4].id: Answer.UNSURE,
        }
        assert f"✗ {criteria[2].fault_name}" in ui.text
        await ui.press("c")
        assert "Comment on label 2" in ui.text


@pytest.mark.parametrize("way", [Way.BY_LABEL, Way.BY_CRITERION])
async def test_no_key_passes_a_label_whose_siblings_were_never_shown(tmp_path, way):
    with three_labels(tmp_path, 8, children=8) as study:
        Sitting(study, simulated_reviewer(study)).answer_by(way)
        async with running(study) as ui:
            sitting, seen = ui.app.screen.sitting, set()
            columns = sitting.columns
            asked = {c.id for c in sitting.criteria if c.siblings}
            arms = {entry.wording: entry.arm.name for entry in columns}
            assert ui.text.count("Siblings:") < 8
            for _ in range(20):
                seen |= set(re.findall(r"Siblings: (\w+)", ui.text))
                await ui.press("enter")
                passed = {v.wording for v in study.store.verdicts.find() if v.criterion in asked}
                assert {arms[wording] for wording in passed} <= seen
                if sitting.columns is not columns:
                    break
            assert "2 of 18 · 1 done" in ui.text and len(seen) == 8


async def test_what_differs_between_near_twins_is_underlined(tmp_path):
    tree = make_tree()
    arms = [
        make_arm(tree, word, lambda _, word=word: Label(f"More buses on {word} in the old town"))
        for word in ("Sundays", "weekdays")
    ]
    with make_study(tmp_path / "s.labeltui", arms, tree) as study:
        async with running(study) as ui:
            segments = (s for strip in ui.app.screen._compositor.render_strips() for s in strip)
            assert {s.text for s in segments if s.style.underline} == {"Sundays", "weekdays"}
            assert "Underlined: what differs" in ui.text


async def test_the_labels_give_way_to_arguments_that_are_asked_for(tmp_path):
    with three_labels(tmp_path, children=8, size=6) as study:
        async with running(study) as ui:
            assert "Arguments 1-" not in ui.text
            await ui.press("x")
            assert "Arguments 1-6 of 6" in ui.text
            await ui.press("escape", "pagedown")
            assert "of 48" in ui.text


async def test_arguments_that_come_back_into_view_are_counted_afresh(tmp_path):
    drafts = [ClusterDraft("1", 1, None, [0]), ClusterDraft("2", 1, None, [1, 2])]
    tree = build_tree(["buses", "parks", "trees"], drafts)
    with make_study(tmp_path / "s.labeltui", tree=tree) as study:
        async with running(study) as ui:
            await ui.press("tab", "n")
            size = ui.app.screen.sitting.subject.cluster.size
            assert f"Arguments 1-{size} of {size}" in ui.text


async def test_one_report_with_no_judge_opens_with_no_word_of_a_test(tmp_path):
    with three_labels(tmp_path, 1) as study:
        async with running(study, "review") as ui:
            assert "Random order" in ui.lines[1] and "judge" not in ui.lines[1]


async def test_a_cluster_without_children_is_made_up_of_the_judges_topics(tmp_path):
    with three_labels(tmp_path, top=1, children=0, size=10) as study:
        about = {
            "rater": simulated_judge(study).id,
            "rubric": study.rubric.version,
            "subject": study.lineup.clusters()[0].key,
            "kind": RemarkKind.TOPIC,
            "priority": next(iter(Priority)),
            "among": 8,
        }
        topics = {"Fares": [0, 1], "Night buses": [2, 3, 4, 5]}
        study.store.remarks.add(Remark(rationale=k, cites=v, **about) for k, v in topics.items())
        async with running(study) as ui:
            assert "Topics that an LLM found in 8 of the arguments" in ui.lines[2]
            assert "4  50% Night buses  “Argument" in ui.lines[3] and "2  25% Fares" in ui.lines[4]
            await ui.press("x")
            assert "of 4 · Night buses" in ui.text


async def test_only_the_random_order_speaks_of_a_judges_test(tmp_path):
    bench = Bench(tmp_path / "study.labeltui", size=16)
    bench.only(schema="COV_MAIN_TOPIC", error=0.45)
    bench.judge(bundled_prompt=True)
    with bench.study as study:
        async with running(study, "review") as ui:
            for queue, name in (("compare", "Top level first"), ("certify", "Random order")):
                ui.app.screen.use_queue(queue)
                await ui.settle()
                assert name in ui.lines[1] and ("first answer" in ui.lines[1]) == (
                    queue == "certify"
                )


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
        assert "label 1_1" in ui.text.split("All good?")[0]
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
