"""Picking the better of two label sets, from Home to the result."""

import re

import pytest

from labeltui.model.preference import Choice
from labeltui.model.tree import Label
from labeltui.study.ab import AbSitting
from labeltui.study.core import Study
from labeltui.study.loading.sample import open_sample
from labeltui.views.stats.answers import results_answer
from tests.builders import make_arm, make_study, make_tree, rate, simulated_reviewer
from tests.tui.driver import running


def words(driver):
    return " ".join(driver.text.replace("│", "").split())


@pytest.fixture
def few(tmp_path):
    """Labels differ in the 6 top clusters, and not in their 12 children."""
    tree = make_tree(6, 2)

    def arm(name):
        return make_arm(tree, name, lambda c: Label(f"{name if c.level == 1 else 'both'} {c.id}"))

    with make_study(tmp_path / "s", [arm("none"), arm("short")], tree) as study:
        yield study


async def test_home_leads_to_the_way_that_can_decide_and_review_says_when_it_is_over(few):
    async with running(few, "home") as driver:
        assert "only 6 of 18 clusters differ: too few" in driver.text
        await driver.press("enter")
        assert "1 of 6 · 0 done" in driver.text
        await driver.press(*["enter"] * 6)
        assert "Compared. S shows" in driver.text
        await driver.press("S")
        assert "By your scores, no arm is clearly ahead. No labels that differ" in words(driver)
        assert "Not judged: 12 with the same label in every arm." in driver.text
        assert "cannot settle it: take any, or compare on more data." in words(driver)
        await driver.press("R")
        assert "same in every arm" in driver.text and "Compared. S shows" in driver.text
        await driver.press("enter", "B")
        await driver.wait_for("still show who leads.")
        await driver.press("H")
        assert "6 of the 6 clusters whose labels differ" in driver.text
        await driver.press("enter")
        assert "Not judged: 11" in driver.text


async def test_the_loss_that_is_named_is_the_widest_gap_in_the_table(few):
    criteria = few.rubric.label_criteria
    light, heavy = (pick(criteria, key=lambda c: abs(c.points)) for pick in (min, max))
    top = [subject.key for subject in few.lineup.clusters(1)]
    assert 3 * abs(heavy.points) > 4 * abs(light.points)

    def fails(entry, criterion):
        count = {heavy.id: 3, light.id: 4}.get(criterion.id, 0)
        return entry.arm.name == "short" and entry.subject.key in top[:count]

    rate(few, simulated_reviewer(few), fails=fails)
    async with running(few, "stats", size=(160, 45)) as driver:
        await driver.wait_for(f"“short” is furthest behind “none” on “{light.fault_name}”")
        assert "! marks a serious fault." in driver.text


async def test_a_pair_shows_what_its_cluster_is_made_of_and_d_closes_what_it_opens(few):
    async with running(few, "ab") as driver:
        assert "Made up of 2 smaller clusters" in driver.text
        assert "Argument" in driver.text and "both bad? That is a tie." in driver.text
        await driver.press("d", "d")
        assert "Which label is better?" in driver.text
        await driver.press("d", "question_mark")
        assert "You see two arms' labels" in driver.text


async def test_the_list_of_faults_says_which_are_serious(few):
    async with running(few, "review") as driver:
        await driver.press("1")
        assert "! serious" in driver.text
        for criterion in few.rubric.label_criteria:
            assert (f"{criterion.fault_name}!" in driver.text) == criterion.fatal


async def test_in_a_tall_window_the_labels_follow_a_few_arguments_without_a_gap(few):
    async with running(few, "review", size=(160, 45)) as driver:
        top = next(y for y, line in enumerate(driver.lines) if "All good?" in line)
        assert top < 25 and "Argument" in driver.lines[top - 2] + driver.lines[top - 3]
        await driver.press("1")
        assert "Labels" in driver.lines[top]


async def test_while_faults_are_marked_other_descriptions_give_way_to_arguments(tmp_path):
    tree = make_tree(2, 4)
    texts = {"a": "Buses come late. " * 9, "b": "Trains are rare. " * 9}
    arms = [make_arm(tree, n, lambda c, n=n: Label(f"{n} {c.id}", texts[n])) for n in texts]
    with make_study(tmp_path / "s", arms, tree) as study:
        async with running(study, "review") as driver:
            await driver.press("1")
            assert re.search(r"Arguments 1-[2-9] of", driver.text)


async def test_the_results_call_the_reviewer_you(few):
    async with running(few, "ab") as driver:
        await driver.press(*"111111", "r")
        assert "You picked the label shown first in 6 of 6" in driver.text


def prefer(study, arm, times):
    sitting = AbSitting(study, simulated_reviewer(study))
    for _ in range(times):
        is_left = sitting.question.sides[0][0].arm.name == arm
        sitting.choose(Choice.LEFT if is_left else Choice.RIGHT)


async def test_home_keeps_both_leads_and_says_what_to_take(few):
    prefer(few, "none", 4)
    prefer(few, "short", 2)
    first = few.lineup.clusters(1)[0].key
    rate(
        few,
        simulated_reviewer(few),
        fails=lambda e, _: e.arm.name == "short" and e.subject.key == first,
    )
    async with running(few, "home") as driver:
        await driver.wait_for("“none” leads “short” by 4 to 2. By your scores")
        assert "take “none”, which did better here, or compare on more data." in words(driver)


async def test_home_ticks_the_pairs_once_all_are_answered(few):
    async with running(few, "ab") as driver:
        await driver.press(*"11111", "H")
        assert "✓" not in driver.text
        await driver.press("B", "1", "H")
        assert "✓" in next(line for line in driver.lines if "6 pairs answered" in line)


async def test_the_results_take_the_lines_that_they_need_and_explain_no_absent_tick(few):
    prefer(few, "none", 6)
    async with running(few, "ab", size=(160, 45)) as driver:
        await driver.press("r")
        assert "6 to 0" in driver.text and "✓" not in driver.text
        assert driver.app.screen.query_one("#box").region.height < 14


async def test_a_pair_lists_all_the_arguments_without_numbers(tmp_path):
    with make_study(tmp_path / "s", top=2, children=0, size=20) as study:
        async with running(study, "ab", size=(160, 45)) as driver:
            assert "Arguments 1-20 of 20" in driver.text
            assert driver.text.count("- Argument") == 20


async def test_a_fault_is_stated_and_not_asked_the_other_way_round(few):
    async with running(few, "review", size=(160, 45)) as driver:
        await driver.press("1")
        assert "Main topic missed" in next(
            x for x in driver.lines if "does not name the topic" in x
        )
        assert "answer is no" not in driver.text


async def test_the_sample_s_scores_say_whose_they_are_below_the_votes():
    with Study(open_sample("en", "simulated")) as study:
        prefer(study, "careful", 18)
        async with running(study, "stats") as driver:
            await driver.wait_for("In blind A/B votes")
            assert "Scores ! By the sample's own answer key" in words(driver)


def test_the_sample_gives_no_answer_away_on_home():
    with Study(open_sample("en", "simulated")) as study:
        me = simulated_reviewer(study)
        assert results_answer(study, me) == ""
        rate(study, me, study.lineup.clusters()[:2])
        assert results_answer(study, me).startswith("By your scores, no arm is clearly ahead.")
