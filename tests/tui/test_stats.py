import re
import subprocess
import sys
from pathlib import Path

import pytest

from labeltui.model.preference import Choice
from labeltui.model.rater import Role
from labeltui.model.tree import Label
from labeltui.study.ab.sitting import AbSitting
from labeltui.study.comparing.filters import declared_pair
from labeltui.study.core.blindness import raters_seen
from labeltui.study.fixing import fix_label
from tests.builders import (
    make_arm,
    make_study,
    make_tree,
    rate,
    simulated_judge,
    simulated_reviewer,
)
from tests.study.comparing.test_answers import prefer_b
from tests.tui.driver import running


def b_fails(entry, criterion):
    return entry.arm.name == "b" and criterion.id == "COV_TOP_AXES" and entry.subject.level == 2


async def test_the_overview_fits_a_small_terminal(tmp_path):
    with make_study(tmp_path / "s.labeltui", "abcde", top=8, children=0) as study:
        rate(study, simulated_reviewer(study), fails=lambda e, c: e.arm.name == "a" and c.fatal)
        rate(study, simulated_judge(study))
        rate(study, simulated_judge(study, "builtin", Role.BUILTIN), fails=lambda _, c: c.fatal)
        async with running(study, "stats") as app:
            assert sum("●" in line for line in app.lines) == 5
            for words in (
                "“b” leads “a” by 8 clusters to 0",
                "overlap",
                "objects to almost nothing",
                "caught 0 of 24 faults",
                "“fine” would match 95%",
                "Contracts  ",
            ):
                assert words in app.text


async def test_every_page_speaks_while_empty_and_fills_as_verdicts_arrive(study):
    pages = ["No verdicts yet", "No judge has run", "Claim", "No verdicts yet", "needs two raters"]
    async with running(study, "stats") as app:
        for number, words in enumerate([*pages, "Repeat a run", "Claim"], 1):
            await app.press(str(number))
            assert words in app.text
        await app.press("1")
        rate(study, simulated_judge(study), fails=b_fails)
        await app.wait_for("“a” leads “b” by 4 clusters to 0")


async def test_another_screen_can_open_a_tab_and_brackets_step_through_them(study):
    async with running(study, "stats") as app:
        app.app.screen.open_tab("judges")
        await app.wait_for("No judge has run yet")
        await app.press("right_square_bracket")
        assert "Claim" in app.text
        await app.press("right_square_bracket")
        assert "No verdicts yet" in app.text


async def test_a_sweep_of_votes_is_the_headline_and_the_picture_once_it_counts(tmp_path):
    with make_study(tmp_path / "s.labeltui", top=8, children=0) as study:
        rate(study, simulated_judge(study))
        prefer_b(study, 1)
        async with running(study, "stats") as app:
            assert "latest answers are not in yet" in app.text
            await app.press("enter")
            assert "No answer counts yet" in app.text and "1 to 0" not in app.text
            await app.press("escape")
            prefer_b(study, 7)
            await app.wait_for("In blind A/B votes, “b” leads “a” by 8 to 0")
            assert re.search(r"b  8  ■+  0  a", app.text)


@pytest.mark.parametrize("arms", ["a", "ab"])
async def test_no_page_has_a_negative_share_nor_arms_for_one_report(tmp_path, arms):
    with make_study(tmp_path / "s.labeltui", arms) as study:
        first = study.lineup.clusters()[0]
        rate(study, simulated_reviewer(study), fails=lambda e, _: e.subject != first)
        rate(study, simulated_judge(study), fails=lambda e, _: e.arm.name == "a")
        fixed = Label("Better words")
        fix_label(study, simulated_reviewer(study), study.lineup.arms[0], first.key, fixed)
        seen = []
        async with running(study, "stats", size=(120, 45)) as app:
            for keys in ("1", "2", "4", "5", "6", "8", "1"):
                await app.press(*keys.split())
                seen += app.lines[1:]
            await app.press("1", "down", "enter", "i")
            assert "classic ranges" in app.text
            seen += app.lines[1:]
            await app.press("escape", "down", "enter")
            assert "How many labels have each fault" in app.text
            seen += app.lines[1:]
        text = "\n".join(seen)
        assert not re.search(r"(?<!\d)[-−]\d[\d.]*(-\d+)?%", text)
        assert bool(re.search(r"\b[Aa]rms?\b", text)) == (arms == "ab")


async def test_a_cell_leads_to_its_clusters_and_keeps_them_blind_until_asked(tmp_path):
    tree = make_tree()
    arms = ["a", make_arm(tree, "b", lambda c: Label(f"[/b] \x1b[31mtext {c.id}"))]
    with make_study(tmp_path / "s.labeltui", arms, tree) as study:
        judge, reviewer = simulated_judge(study), simulated_reviewer(study)
        rate(study, judge, fails=b_fails, rationale="An axis is missing.")

        def seen():
            return [
                s.cluster.id for s in study.lineup.clusters() if raters_seen(study, reviewer, s.key)
            ]

        async with running(study, "stats") as app:
            await app.press("down", "enter", "down", "right")
            assert "[4/6]" in app.text
            await app.press("enter", "down")
            assert "2_3 · b" in app.text
            assert ("text 2_" in app.text, seen()) == (False, [])
            await app.press("v")
            assert ("Show what judge found?" in app.text, seen()) == (True, [])
            await app.press("y")
            assert "[/b] [31mtext 2_1" in app.text
            assert "An axis is missing." in app.text
            assert seen() == ["2_1"]
            await app.press("enter")
            assert app.app.current_mode == "labels"


async def test_agreement_of_a_chosen_pair_leads_to_the_disagreements(study):
    rate(study, simulated_reviewer(study), fails=b_fails)
    rate(study, simulated_judge(study, "sharp"), fails=b_fails)
    rate(study, simulated_judge(study, "blunt"))
    async with running(study, "stats") as app:
        await app.press("2")
        assert "0 of 4 faults that you found" in app.text
        await app.press("enter")
        assert "sharp caught 4 of 4 faults" in app.text
        await app.press("p", "down", "enter")
        assert "blunt caught 0 of 4 faults" in app.text
        await app.press("enter")
        assert "Disagreements: All criteria (4)" in app.text


async def test_rater_level_arms_interval_and_declared_pair(tmp_path):
    with make_study(tmp_path / "s.labeltui", "abc") as study:
        rate(study, simulated_reviewer(study))
        rate(study, simulated_judge(study), fails=b_fails)
        async with running(study, "stats") as app:
            assert "Your scores" in app.text
            await app.press("r", "down", "enter", "v", "end", "enter", "a", "space", "enter")
            await app.press("enter", "i")
            assert "Scores by judge · Level 2 · 2 of 3 arms · classic ranges" in app.text
            assert "81-81%" in app.text
            await app.press("d", "space", "enter")
            assert "two different arms" in app.text
            await app.press("escape", "d", "space", "down", "space", "enter")
            assert declared_pair(study).arms == {arm.id for arm in study.arms()[:2]}


REVIEW_THEN_LIST_MODULES = """
import asyncio, pathlib, sys
from labeltui.study.core import Study
from tests.tui.driver import running
async def review():
    async with running(Study(pathlib.Path(sys.argv[1])), "review") as app:
        await app.press("1")
asyncio.run(review())
print(*sys.modules)
"""


def test_what_stats_needs_is_loaded_while_the_user_reviews(study):
    command = [sys.executable, "-c", REVIEW_THEN_LIST_MODULES, study.path]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=True)
    assert b"scipy.special" in run.stdout.split()


async def test_decided_votes_are_the_one_answer_where_scores_cannot_tell(tmp_path):
    with make_study(tmp_path / "s.labeltui", "abc", top=20, children=0) as study:
        rate(study, simulated_judge(study), fails=lambda e, c: e.arm.name == "c" and c.fatal)
        votes = AbSitting(study, simulated_reviewer(study))
        for _ in range(40):
            left, right = (side[0].arm.name for side in votes.question.sides)
            votes.choose(Choice.LEFT if left < right and "a" in left + right else Choice.RIGHT)
        async with running(study, "stats") as app:
            await app.wait_for("In blind A/B votes, “a” beat")
            assert re.search(r"A/B votes +✓", app.text)
            assert re.search(r"Scores +By the scores of judge, “a” is better than “c”", app.text)
            assert not re.search("may be as good|may be luck|not in yet", app.text)
