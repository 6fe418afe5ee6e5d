import asyncio
import re

import pytest

from labeltui.model.judge import JudgeConfig
from labeltui.model.rater import Role
from labeltui.study.certifying import contract_results
from labeltui.study.core import is_blind
from labeltui.study.judging import disagreements, update_builtin
from labeltui.study.judging.judges import current_version, keep_draft, known_judges
from labeltui.views.judges import why_it_differs
from tests.builders import make_study, rate, simulated_judge, simulated_reviewer
from tests.endpoint import Endpoint, answers, error, hangs, judged, judging, prompt_of
from tests.tui.driver import running


def b_drops_a_topic(label, criterion):
    return label.startswith("b ") and criterion == "MISSING_VISIBLE_AXIS"


@pytest.fixture
def server(study):
    with Endpoint(default=judging(b_drops_a_topic)) as server:
        keep_draft(study, JudgeConfig(name="small", llm=server.llm()))
        yield server


async def test_a_judge_is_set_up_and_run_without_showing_a_label(study):
    with Endpoint(default=judging(b_drops_a_topic)) as server:
        async with running(study, "judge") as app:
            await app.press("n", "end", "enter")
            await app.type(server.url)
            await app.press("enter", "enter", "up", "enter")
            assert "large at 127.0.0.1" in app.text
            await app.press("down", "enter", "enter", "r")
            assert "7 calls, about" in app.text
            assert f"The text goes to {server.llm().host}" in app.text
            assert len(server.requests) == 1
            await app.press("y")
            assert app.text.count("✗ 1 fault, serious") == 6
            assert "label 1_0" not in app.text
            assert study.store.sightings.count() == 0

            await app.press("enter", "enter")
            assert "found?" in app.text
            await app.press("y")
            assert "a label 1_0" in app.text
            seen = {study.all_raters()[each.rater].name for each in study.store.sightings.find()}
            # A reviewer's sighting of themselves stands for the arms' names.
            assert seen == {"large", "simulated"}
            await app.press("pagedown")
            assert "✗ Dropped topic" in app.text
            await app.press("p")
            assert "Prompt (system)" in app.text
            await app.press("tab")
            assert "reason: COV_MAIN_TOPIC is sound." in app.text
            await app.press("tab")
            assert '{"axes"' in app.text


async def test_with_a_key_an_llm_judge_is_three_keys_and_the_estimate_away(study, monkeypatch):
    with Endpoint(default=judging(b_drops_a_topic)) as server:
        monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        async with running(study, "labels") as app:
            await app.burst("Jg")
            assert "Run gpt-5.4-mini?" in app.text
            assert f"The text goes to {server.llm().host}" in app.text
            await app.press("escape")
            assert "your OpenAI key was found" in app.text
            assert (server.requests, known_judges(study)) == ([], {})
            await app.burst("LJgy")
            assert "6 of 6 clusters judged" in app.text
    assert study.sheet(current_version(study, "gpt-5.4-mini"))


async def test_without_a_key_it_says_what_to_set_and_offers_the_set_up(study):
    async with running(study, "judge") as app:
        assert "g sets up an LLM judge" in app.text
        await app.press("g")
        assert "Ollama" in app.text
        await app.press("enter")
        assert re.search(r"(export |env:)OPENAI_API_KEY=", app.text)


async def test_one_arm_goes_unmentioned_and_no_score_is_negative(tmp_path):
    with make_study(tmp_path / "s", ["solo"]) as study:
        rate(study, simulated_judge(study, "key", Role.IMPORTED), fails=lambda *_: True)
        async with running(study, "judge", size=(160, 45)) as app:
            await app.press("p")
            assert "solo" not in app.text
            await app.press("escape", "down")
            assert "solo" not in app.text
            assert "✗ 11 faults, serious" in app.text
            await app.press("enter", "enter", "y")
            assert "11 faults, 3 serious" in app.text
            assert not re.search(r"-\d|solo ·", app.text)


@pytest.mark.parametrize(
    ("objects_to", "answer"),
    [
        (lambda label, criterion: False, "small cannot be trusted alone"),
        (lambda label, criterion: True, "small raises too many false alarms"),
        (b_drops_a_topic, "small looks trustworthy so far"),
    ],
)
async def test_it_says_whether_a_judge_can_be_trusted(study, server, objects_to, answer):
    server.default = judging(objects_to)
    async with running(study, "judge", size=(160, 45)) as app:
        await app.press("down")
        assert "not known yet whether small can be trusted" in app.text
        await app.press("r", "y")
        assert "Press p to plant faults" in app.text and app.text.count("Press ") == 1
        rate(
            study, simulated_reviewer(study), fails=lambda e, c: b_drops_a_topic(e.label.text, c.id)
        )
        await app.settle()
        assert answer in app.text
        assert app.text.count("Press ") == 1


async def test_a_judge_that_was_never_run_can_fail_on_planted_faults(study, server):
    server.default = judging(lambda label, criterion: False)
    async with running(study, "judge") as app:
        app.app.screen.probe_llm()
        await app.settle()
        assert "Test small on planted faults?" in app.text
        await app.press("y", "escape")
        assert "small cannot be trusted alone. It caught 0 of" in app.text
        assert "Not run yet" in app.text


async def test_verdicts_beside_arm_names_are_asked_for_and_end_blindness(study):
    update_builtin(study)
    async with running(study, "judge") as app:
        await app.press("enter", "enter", "n")
        assert "a label" not in app.text and not study.store.sightings.count()
        await app.press("enter", "y")
        assert "a label 1_0" in app.text
    assert not is_blind(study, simulated_reviewer(study), study.lineup.clusters()[0].key)


async def test_the_judge_is_right_changes_a_review_openly_and_can_be_undone(study, server):
    me = simulated_reviewer(study)
    rate(study, me)
    async with running(study, "judge") as app:
        await app.press("down", "r", "y", "d", "y")
        assert "a The judge is right" in app.lines[-2]
        await app.press("a", "a", "u")
        assert "false alarms 5" in app.text
        assert app.text.count("now agreed") == 1
        assert "Answers changed: 1." in app.text
        await app.press("escape")
        assert "Press d to see where you differ" in app.text
        assert "It raised 6 false alarms" in app.text and "not blind" not in app.text
        assert "counts the answers as first given" in app.text
    changed = [v.answer for v in study.store.verdicts.find(rater=me.id) if not v.blind]
    assert changed == ["failing", "failing", "fine"]


async def test_i_am_right_moves_on_and_takes_back_an_agreement(study, server):
    rate(study, me := simulated_reviewer(study))
    async with running(study, "judge") as app:
        await app.press("down", "r", "y", "d", "y", "i", "a", "up", "i")
        assert app.text.count("✓ I am right") == 2 and "false alarms 6" in app.text
        assert "Teach it" in app.lines[-2]
    changed = [v.answer for v in study.store.verdicts.find(rater=me.id) if not v.blind]
    assert changed == ["failing", "fine"]


async def test_faults_that_a_judge_cannot_check_are_counted_and_listed(study):
    update_builtin(study)
    me = simulated_reviewer(study)
    rate(study, me, fails=lambda e, c: e.arm.name == "a" and c.id == "REGISTER_OK")
    async with running(study, "judge") as app:
        assert "It caught 0 of 6 faults that you found" in " ".join(app.text.split())
        await app.press("d", "y")
        assert "missed faults 6 (could not check 6)" in app.text
        assert app.text.index("─ Label") < app.text.index("✗ you: Wrong tone")
        await app.press("a")
        assert "now agreed" not in app.text
    assert all(v.blind for v in study.store.verdicts.find(rater=me.id))


async def test_agreeing_with_a_judge_afterwards_does_not_help_it_pass(study, server):
    async with running(study, "judge") as app:
        await app.press("down", "r", "y")
        rate(study, simulated_reviewer(study))
        await app.settle()
        before = [(r.status, r.outcome.reason) for r in contract_results(study)]
        assert "small cannot be trusted" in app.text and "too early" not in app.text
        await app.press("d", "y", *"aaaaaa")
        assert "false alarms 0" in app.text
        await app.press("escape")
        assert "small cannot be trusted" in app.text and "trustworthy" not in app.text
        assert "Contract: did not pass (too many false alarms)" in app.text
    assert [(r.status, r.outcome.reason) for r in contract_results(study)] == before


async def test_home_judge_and_stats_give_one_verdict_and_one_figure(study, server):
    async with running(study, "judge") as app:
        await app.press("down", "p", "y", "escape", "r", "y")
        rate(study, simulated_reviewer(study), fails=lambda e, c: c.id == "COV_MAIN_TOPIC")
        for keys in (["J"], ["H"], ["S", "2"], ["3"]):
            await app.press(*keys)
            await app.wait_for("too many false")
            text = " ".join(app.text.replace("┃", "").split())
            assert "small cannot be trusted alone. It caught 0 of 12 faults" in text
            assert set(re.findall(r"caught (\d+ of \d+)", text)) == {"0 of 12"}
            assert "too many false alarms" in text
        await app.press("H")
        assert re.search(r"it found \d+ of \d+ planted", app.text)


async def test_home_resumes_the_random_sample_where_that_was_reviewed(study, server):
    async with running(study, "judge") as app:
        await app.press("down", "r", "y", "H", "7", "enter", "H")
        assert "Your reviews test a contract" in app.text


async def test_home_resumes_the_random_sample_of_a_single_report(tmp_path):
    with make_study(tmp_path / "s.labeltui", "a") as study:
        rate(study, simulated_judge(study))
        async with running(study, "home") as app:
            await app.press("6", "enter", "H")
            assert "Your reviews test a contract" in app.text


async def test_the_result_of_planted_faults_is_no_taller_than_it_needs(study):
    async with running(study, "judge", size=(160, 45)) as app:
        await app.press("p")
        await app.wait_for("The built-in judge caught")
        assert "19 times in 20" in " ".join(app.text.replace("│", "").split())
        assert not app.lines[3].strip() and not app.lines[-3].strip()


def test_a_miss_by_the_built_in_judge_says_why_its_rule_differs(study):
    judge = simulated_judge(study, "builtin", Role.BUILTIN)
    rate(study, judge)
    rate(study, me := simulated_reviewer(study), fails=lambda e, c: c.id == "MISSING_VISIBLE_AXIS")
    found = disagreements(study, me, judge)[0]
    assert "more arguments than your rule" in why_it_differs(judge, found)
    assert not why_it_differs(simulated_judge(study), found)


async def test_nobody_concedes_for_another_reviewer(study, server):
    rate(study, other := simulated_reviewer(study, "other"))
    before = study.store.verdicts.count(rater=other.id)
    async with running(study, "judge") as app:
        await app.press("down", "r", "y", "d", "y", "a")
        assert "false alarms 6" in app.text
    assert study.store.verdicts.count(rater=other.id) == before


async def test_a_run_goes_on_behind_other_screens_until_it_is_cancelled(study, server):
    server.script, server.default = [server.default] * 2, hangs
    async with running(study, "judge") as app:
        await app.press("down", "r")
        await app.press("y", "R", wait=False)
        await asyncio.to_thread(server.wait_for, 4)
        await app.wait_for("Judging 2/7")
        await app.press("J", wait=False)
        await app.wait_for("2 in flight")
        assert app.text.count("asking…") == 2
        await app.press("x")
        assert "Cancelled" in app.text
        server.default = answers()
        await app.press("r")
        assert "5 calls, about" in app.text


async def test_an_error_shows_in_its_row_until_the_cluster_is_rerun(study, server):
    server.script = [error(400, "Blocked [/b] by a filter")]
    async with running(study, "judge") as app:
        await app.press("down", "c", "y")
        assert any("1_0" in line and "Blocked [/b]" in line for line in app.lines)
        await app.press("c", "y")
        assert "Blocked" not in app.text
        server.script = [error(401)] * 2
        await app.press("a", "y")
        assert "valid API key" in app.text


async def test_the_alignment_loop(study, server):
    def reply(body):
        return judged(body, lambda *cell: "Be strict" in prompt_of(body) and b_drops_a_topic(*cell))

    server.default = answers(reply)
    rate(study, simulated_reviewer(study), fails=lambda e, c: b_drops_a_topic(e.label.text, c.id))
    async with running(study, "judge") as app:
        await app.press("down", "r", "y")
        assert "It caught 0 of 6 faults that you found" in " ".join(app.text.split())
        await app.press("d", "y")
        assert "missed faults 6" in app.text
        assert "MISSING_VISIBLE_AXIS is" in app.text
        assert "Argument 0" in app.text
        await app.press("x", "e")
        await app.type("Be strict. ")
        await app.press("ctrl+s", "r")
        assert "changed: examples, prompt" in app.text
        await app.press("y")
        assert "from catching 0 of 5 faults" in app.text
        assert any("Nothing dropped" in line and "0 → 5" in line for line in app.lines)


async def test_settings_are_checked_and_kept(study, server):
    async with running(study, "judge") as app:
        await app.press("down", "e", "end", "enter")
        await app.type("cheap")
        await app.press("enter")
        assert "price" in app.text
        await app.press("escape", "enter")
        await app.type("１ 2.5")
        await app.press("enter", "escape", "r", "down", "enter")
        await app.type("$0.01")
        await app.press("enter", "y")
        assert "spending cap" in app.text
    assert known_judges(study)["small"].llm.price == (1, 2.5)
    assert 0 < len(server.requests) < 7


async def test_probe_experiments_and_a_jury(study, server):
    async with running(study, "judge", size=(160, 45)) as app:
        await app.press("p")
        assert "The built-in judge caught" in app.text
        await app.press("escape")
        assert "It caught 12 of 12 planted faults" in app.text
        await app.press("down", "l", "t", "enter", "y")
        assert "Over 3 runs of small" in app.text
        assert "Nothing dropped" in app.text
        await app.press("escape", "v", "y")
        assert "_AXIS" not in app.text
        assert "“Nothing dropped” fails on 2 of 4 labels with all arguments" in app.text
        await app.press("escape", "space", "up", "space", "y", "enter")
        assert "jury of builtin, small" in app.text
    assert study.sheet(current_version(study, "jury"))


async def test_it_opens_on_a_judge_that_can_run(study):
    rate(study, simulated_judge(study, "key", Role.IMPORTED))
    study.store.meta.set("judge", "key")
    async with running(study, "judge") as app:
        assert "builtin · All levels" in app.text
        await app.press("down", "r")
        assert "The verdicts of key came from a file" in app.text


async def test_a_judge_whose_calls_all_failed_says_so(study, server):
    server.default = error(400, "Blocked")
    async with running(study, "judge") as app:
        await app.press("down", "r", "y", "up", "down")
        assert "its calls failed" in app.text
        assert "Not run yet" not in app.text


async def test_escape_closes_the_list_of_endpoints(study):
    async with running(study, "judge") as app:
        screen = app.app.screen
        for keys in (["n"], ["n", "end", "enter"]):
            await app.press(*keys, "escape")
            await app.settle()
            assert app.app.screen is screen


async def test_without_a_key_nothing_is_asked_of_a_hosted_endpoint(study, monkeypatch):
    started = []
    async with running(study, "judge") as app:
        monkeypatch.setattr(app.app.jobs, "start_plain", lambda *job: started.append(job))
        await app.press("n", "enter")
        assert "There is no API key for api.openai.com" in app.text
        await app.press("down", "enter")
        assert "You can still type its name" in app.text
    assert not started
