"""What Home and the Labels screen say is left, and what is known once nothing is."""

import re

import pytest

from labeltui.model.remark import RemarkKind
from labeltui.model.track_record import Showing
from labeltui.model.tree import Label
from labeltui.study import core, fixing
from labeltui.study.judging import update_builtin
from labeltui.tui.screens.labels.drawing import tally
from labeltui.views.home.goals import HomeStep, Question
from labeltui.views.home.progress import progress_of
from tests.builders import make_study, rate, simulated_judge, simulated_reviewer
from tests.publishing import Analyst
from tests.reports import labeltui, write_report
from tests.runs import run, write_run
from tests.town import town, town_arm
from tests.tui.driver import running

TREE = town()
RAW = Label("3_library_books_roof_novels", "Longer hours, and more books.")


@pytest.fixture
def report(tmp_path):
    with make_study(tmp_path / "s", [town_arm(TREE, library=RAW)], TREE) as study:
        update_builtin(study)
        yield study


def home(study):
    return progress_of(study, simulated_reviewer(study))


def labels(study):
    return fixing.Triage(study, study.arms()[0], study.raters()).ranked()


def judge_and_show(study):
    rate(study, judge := simulated_judge(study))
    core.record_sightings(study, simulated_reviewer(study), list(TREE.by_key), [judge])
    return judge


def reword(study, item, text):
    label = item.entry.label._replace(text=text)
    fixing.fix_label(study, simulated_reviewer(study), study.arms()[0], item.key, label)


def test_raw_key_words_are_to_fix_whatever_a_judge_says_and_until_they_are_reworded(report):
    core.keep_probe(report, judge_and_show(report), Showing(caught=10, faults=10))
    raw, said = labels(report)[0], "1 label is raw key words"
    assert (raw.entry.label, raw.state) == (RAW, "change")
    assert said in home(report).words[Question.READY]
    fixing.keep_label(report, simulated_reviewer(report), report.arms()[0], raw.key)
    assert home(report).words[Question.READY].startswith(f"Every flag is dealt with. {said}")
    for text, kinds in ((RAW.text, ["keywords"]), ("Library books", [])):
        found = fixing.assess_draft(report, raw.entry, RAW._replace(text=text), [])
        assert [flag.kind for flag in found.flags()] == kinds


def test_raw_key_words_do_not_hide_how_two_runs_differ(tmp_path):
    rows = [
        (text, id_, f"{id_}_{label.lower().replace(' ', '_')}_the") for text, id_, label in run()
    ]
    path = write_run(tmp_path / "run.csv", rows)
    assert '"keywords"' in labeltui("check", path, "--json").stdout
    assert re.search(r'"flagged": {\s*"old": 0', labeltui("diff", path, path, "--json").stdout)


def test_home_says_yes_only_when_every_label_was_read_by_somebody_tested(report):
    def answer():
        arm = report.arms()[0]
        fixing.note_written(report, arm, fixing.corrections_of(report, arm))
        return home(report).words[Question.READY]

    reword(report, labels(report)[0], "Library books")
    assert answer() == (
        "Every flag is dealt with. 5 labels passed on word counts alone."
        " 1 label is not checked: read it too."
    )
    judge = judge_and_show(report)
    assert answer().endswith("The rest were passed by judge, which is untested.")
    core.keep_probe(report, judge, Showing(caught=10, faults=10))
    assert answer() == "Yes. Every flag is dealt with."


def test_the_llms_check_is_not_done_while_it_has_not_seen_a_new_label(report):
    judge = judge_and_show(report)
    assert HomeStep.CHECK in home(report).done
    reword(report, labels(report)[0], "Library books")
    assert HomeStep.CHECK not in home(report).done
    assert home(report).words[HomeStep.CHECK] == "it has not seen your new label"
    rate(report, judge)
    assert HomeStep.CHECK in home(report).done


def test_home_names_a_new_label_that_the_llm_objects_to(report):
    judge = judge_and_show(report)
    reword(report, labels(report)[0], "Library books")
    fixing.note_written(report, arm := report.arms()[0], fixing.corrections_of(report, arm))
    rate(report, judge, fails=lambda entry, c: entry.label.text == "Library books" and c.fatal)
    assert "objects to your new label for library." in home(report).words[Question.READY]


async def test_a_kept_overview_is_to_be_read_again_after_a_top_label_changes(analyst):
    fixing.set_overview(analyst.changes, analyst.arm.made["overview"])

    def is_left():
        return fixing.report_progress(analyst.study, analyst.changes.reviewer).things_left.overview

    analyst.fix("2_4", "Allotments now")
    assert not is_left()
    analyst.fix("1_2", "Green spaces now")
    assert is_left()
    async with running(analyst.study, "labels") as ui:
        ui.app.screen.move_to("overview")
        await ui.wait_for("Read it again.")
        await ui.press("o")
    assert not is_left()


async def test_the_tally_adds_up_at_any_width_and_a_merge_shows_on_both_sides(analyst):
    update_builtin(analyst.study)
    analyst.changes.merge(analyst.key("1_2"), kept := analyst.key("1_1"))
    fixing.keep_label(analyst.study, analyst.changes.reviewer, analyst.arm, kept)
    analyst.fix("2_4", "Plots")
    async with running(analyst.study, "labels") as ui:
        work = ui.app.screen.listing.work
    assert tally(work, 200).endswith("fixed 1 · enlarged 1 · merged 1")
    for room in range(30, 120):
        done, total, *counts = map(int, re.findall(r"\d+", tally(work, room)))
        assert sum(counts) in (0, total - done, total)


async def test_a_label_that_is_not_checked_is_explained_and_not_counted_as_left(report):
    async with running(report, "labels") as ui:
        assert "1 label is not checked: read it too." in ui.text
        assert "0 of 1 done · to fix 1 ─" in ui.text


def test_writing_back_warns_of_labels_that_are_still_to_fix(tmp_path):
    with (analyst := Analyst(write_report(tmp_path / "r", {"Parks": "1_park_shade_lock"}))).study:
        analyst.fix("1_0", "Night buses")
    said = labeltui("apply", analyst.path, analyst.source, "--dry-run").output
    assert "1 label is still marked “to fix”." in said


def test_a_name_in_an_argument_waits_for_the_doubtful_labels(tmp_path):
    arm = town_arm(TREE, cycling=Label("Sewage", "Cycle lanes and bikes."))
    with make_study(tmp_path / "s", [arm], TREE) as study:
        update_builtin(study)
        named = fixing.listed_arguments(study, arm, {RemarkKind.NAME: {0: ["John Lewis"]}})
        work = fixing.WorkList.of(study, arm, labels(study), named, fixing.OverviewCheck())
    doubtful = [type(item) for item in work.items if item.state == "look"]
    assert doubtful == [fixing.RankedLabel, fixing.ListedArgument]


async def test_a_finding_on_a_whole_level_is_optional_once_nothing_is_left(tmp_path):
    padded = {c.id: Label(f"Views on {c.id}", "Some views.") for c in TREE.clusters}
    with make_study(tmp_path / "s", [town_arm(TREE, **padded)], TREE) as study:
        update_builtin(study)
        async with running(study, "labels") as ui:
            assert "Level 1:" in ui.text and "Optional:" not in ui.text
            await ui.press(*"o" * len(TREE.clusters))
            assert "Optional: Level 1:" in ui.text


async def test_the_preview_is_as_tall_as_its_changes_and_scrolls_when_they_are_many(analyst):
    analyst.fix("2_4", "Plots")
    async with running(analyst.study, "labels") as ui:
        await ui.press("w", "enter")
        assert ui.app.screen.query_one("#box").outer_size.height < ui.app.size.height
        await ui.press("escape")
        analyst.do_everything()
        await ui.press("w", "enter")
        assert "Write these changes" in ui.text and "Arguments and clusters" not in ui.text
        await ui.press("end")
        assert "Write these changes" in ui.text and "Arguments and clusters" in ui.text


async def test_one_key_clears_the_label_or_the_description_wherever_the_cursor_is(report):
    async with running(report, "labels") as ui:
        await ui.press("f", "home", "ctrl+u")
        await ui.type("Cycling")
        await ui.press("tab", "ctrl+u")
        await ui.type("Safe lanes.")
        await ui.press("enter")
    assert [(f.text, f.description) for f in report.store.fixes.find()] == [
        ("Cycling", "Safe lanes.")
    ]


def test_home_says_when_an_llms_flags_have_joined_the_count(report):
    reviewer, judge = simulated_reviewer(report), simulated_judge(report, "large")
    rate(report, judge, fails=lambda entry, criterion: True)
    assert "includes" not in progress_of(report, reviewer).words[Question.READY]
    core.record_sightings(report, reviewer, report.lineup.tree.by_key, [judge])
    assert (
        "That includes the flags of large." in progress_of(report, reviewer).words[Question.READY]
    )


async def test_the_editor_uses_the_room_of_a_wide_window(report):
    async with running(report, "labels", size=(160, 45)) as ui:
        await ui.press("f")
        assert ui.app.screen.query_one("#box").outer_size.width == 140


async def test_stats_counts_the_flags_that_home_and_the_list_count(report):
    rate(report, simulated_judge(report, "large"), fails=lambda entry, criterion: True)
    async with running(report, "stats") as ui:
        await ui.wait_for("large has flags too")
        n = fixing.report_progress(report, ui.app.reviewer).to_change
        assert n == 1 and f"1 of {len(TREE.clusters)} labels needs a fix." in ui.text
