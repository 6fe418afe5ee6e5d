import threading

from labeltui.model.tree import Label
from labeltui.study.ab.queue import QuestionQueue
from labeltui.study.ab.results import ab_results, preference_rows, rating_rows
from tests.builders import make_arm, make_study, make_tree
from tests.tui.driver import running


def key_for(driver, arm):
    line = next(line for line in driver.lines if " label " in line and "│" in line)
    return "1" if f"{arm} label" in line.partition("│")[0] else "2"


async def test_one_key_a_decision_until_the_test_is_decided(tmp_path):
    with make_study(tmp_path / "s", top=12, children=0) as study:
        async with running(study, "ab") as driver:
            assert "Pair 1 of at most 12" in driver.text
            assert "Argument" in driver.text
            assert "1_" not in driver.lines[1]
            for left in range(11, 0, -1):
                assert f"At least {left} more answer" in driver.text
                await driver.press(key_for(driver, "b"))
            assert "The test is decided" in driver.text
            await driver.press("r")
            assert "“b” beat “a” by 11 to 0" in driver.text
            assert "latest answers" not in driver.text
            await driver.press("escape", "u", "H")
            assert "“b” beat “a” by 11 to 0" in driver.text
        assert ab_results(study)[0].score == (0, 11)
        assert all(answer.evidence for answer in study.store.preferences.find())


async def test_the_result_follows_the_last_answer_which_is_then_final(study):
    async with running(study, "ab") as driver:
        await driver.press(*"111111")
        assert "No arm is ahead. There are too few clusters" in driver.text
        assert "3 to 3" in driver.text
        assert "After 5" not in driver.text
        await driver.press("u")
        assert "You have answered them all" in driver.text
        assert "Undo" not in driver.text
        await driver.press("v")
        assert "3 to 3" not in driver.text


async def test_notes_undo_and_contexts(study):
    async with running(study, "ab") as driver:
        assert "takes 10 clusters whose labels differ" in driver.text
        await driver.press("s", "s", "w", "space", "enter", "c")
        await driver.type("[/b] hm")
        await driver.press("enter", "1", "u")
        assert "confidence 2 of 3 · covers more · “[/b] hm”" in driver.text
        await driver.press("3", "v")
        assert "Siblings" in driver.text
        assert "Argument" not in driver.text
        await driver.press("minus", "v")
        assert "Siblings" not in driver.text
        await driver.press("b", "n")
        assert "not blind" not in driver.text
        await driver.press("b", "y")
        assert "not blind" in driver.text
        await driver.press("2")
    first, second, third = preference_rows(study)
    assert (first["winner"], first["confidence"], first["free_text"]) == ("tie", 2, "[/b] hm")
    assert (second["winner"], second["presentation_context"]) == ("unsure", "sibling_label_set")
    assert (third["blind"], third["presentation_context"]) == (False, "label_only")


async def test_stars_and_no_undo_after_another_screen(study):
    async with running(study, "ab") as driver:
        await driver.press("f", "down", "enter", "down", "enter")
        assert "How good is this label" in driver.text
        await driver.press("1", "5", "u", "4", "O", "B", "u")
        assert "Stars 3 of 6" in driver.text
    assert [row["stars"] for row in rating_rows(study)] == [1, 4]


async def test_long_japanese_labels_show_whole_beside_their_evidence(tmp_path):
    tree = make_tree(2, 0)
    labels = [Label("環境と災害への備え" * 4 + end, "説明です。" * 50) for end in "甲乙"]
    arms = [make_arm(tree, str(n), lambda _, own=label: own) for n, label in enumerate(labels)]
    with make_study(tmp_path / "s", arms, tree) as study:
        async with running(study, "ab") as driver:
            assert all(
                part in driver.text
                for part in ("甲", "乙", "…", "- Argument", "d shows the descriptions")
            )


async def test_what_tells_two_like_labels_apart_is_underlined(tmp_path):
    tree = make_tree(2, 0)
    labels = {"a": "Better buses on weekday evenings", "b": "Better buses on Sunday evenings"}
    arms = [make_arm(tree, name, lambda _, own=text: Label(own)) for name, text in labels.items()]
    with make_study(tmp_path / "s", arms, tree) as study:
        async with running(study, "ab") as driver:
            segments = [s for strip in driver.app.screen._compositor.render_strips() for s in strip]
            assert {s.text for s in segments if s.style.underline} == {"weekday", "Sunday"}


async def test_a_click_on_a_side_s_number_picks_it(study):
    async with running(study, "ab") as driver:
        y, line = next((y, line) for y, line in enumerate(driver.lines) if "│  2 " in line)
        await driver.pilot.click(offset=(line.index("│  2 ") + 3, y))
        await driver.settle()
    assert [answer.choice for answer in study.store.preferences.find()] == ["right"]


async def test_with_one_arm_it_says_what_to_do(tmp_path):
    with make_study(tmp_path / "s", ["a"]) as study:
        async with running(study, "ab") as driver:
            await driver.press("1", "u", "d")
            assert "compares two sets of labels" in driver.text


async def test_fewer_arms_are_advised_only_where_two_could_be_decided(tmp_path):
    with make_study(tmp_path / "s", "abc", top=12, children=0) as study:
        async with running(study, "ab") as driver:
            assert "If only two arms matter" in driver.text
            await driver.press("f", "down", "enter", "down", "enter")
            assert "Stars 1 of 12" in driver.text
            assert "If only two arms matter" not in driver.text


async def test_a_large_test_is_dealt_off_the_event_loop(tmp_path, monkeypatch):
    threads, deal = [], QuestionQueue.build

    def watched(dealer, study):
        threads.append(threading.current_thread())
        return deal(dealer, study)

    monkeypatch.setattr(QuestionQueue, "build", watched)
    with make_study(tmp_path / "s", "abcd", top=101, children=0, size=1) as study:
        async with running(study, "judge") as driver:
            await driver.burst("B1")
            assert "Pair 2 of at most 606" in driver.text
            await driver.press("v")
            assert "Pair 1 of at most 606" in driver.text
            assert "At least 84 more answers" in driver.text
    assert threads
    assert threading.current_thread() not in threads
