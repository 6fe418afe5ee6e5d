"""A judge against a real server, when LABELTUI_TEST_BASE_URL and LABELTUI_TEST_MODEL name one.

It checks the protocol, not the model's judgment, so the smallest model will do.
"""

import asyncio
import os
import re
from dataclasses import replace

import pytest

from labeltui.model.judge import JudgeConfig, ModelConfig
from labeltui.model.tree import ClusterDraft, Label, build_tree
from labeltui.study.core.rubrics import use_rubric
from labeltui.study.judging.judges import current_version, keep_draft
from tests.builders import make_arm, make_study
from tests.filers import answer_batch, measured, write_table
from tests.reports import labeltui
from tests.tui.driver import running

URL, MODEL = os.environ.get("LABELTUI_TEST_BASE_URL"), os.environ.get("LABELTUI_TEST_MODEL")
ARGUMENTS = ["Buses are too rare at night.", "The bus is always late.", "We need more bus stops."]

pytestmark = pytest.mark.skipif(not (URL and MODEL), reason="no real endpoint is named")


async def test_a_run_streams_into_the_judge_screen_and_is_stored(tmp_path):
    tree = build_tree(ARGUMENTS, [ClusterDraft("buses", 1, None, range(3))])
    arm = make_arm(tree, "only", lambda _: Label("Better bus service", "More and timelier buses."))
    with make_study(tmp_path / "real.labeltui", [arm], tree) as study:
        two = study.rubric.label_criteria[:2]
        use_rubric(study, replace(study.rubric, version="two", label_criteria=two, set_criteria=()))
        llm = ModelConfig(model=MODEL, base_url=URL, temperature=0, max_tokens=1000)
        keep_draft(study, JudgeConfig(name="real", llm=llm))

        async with running(study, "judge") as app:
            await app.press("down", "r")
            await app.press("y", wait=False)
            await app.wait_for("asking…")
            async with asyncio.timeout(600):
                while not app.app.jobs.idle:
                    await asyncio.sleep(0.2)
            await app.settle()
            assert "1 of 1 clusters judged" in app.text
            assert re.search(r"buses +3 +[✓✗]", app.text)

        verdicts = study.store.verdicts.find(rater=current_version(study, "real").id)
        assert {verdict.criterion for verdict in verdicts} == {criterion.id for criterion in two}
        call = study.store.calls.get(verdicts[0].call)
        assert ARGUMENTS[0] in call.request["messages"][1]["content"]
        assert call.tokens_in > 200
        assert '"verdict"' in call.reply


def test_arguments_are_filed_and_a_label_is_proposed_and_measured(tmp_path):
    server = ("--base-url", URL, "--temperature", 0)
    judge = ("--model", MODEL, *server, "--yes")
    few = write_table(tmp_path / "few.csv", {"buses": {"buses": 3}, "parks": {"parks": 3}})
    labeltui("import", path := tmp_path / "few.labeltui", few)
    (level,) = measured(path, None, *judge)["coverage"]
    assert level["asked"] == level["own"] + level["elsewhere"] + level["nowhere"] == 6

    # The first filing is scripted, so that a label misses arguments whatever the model is like.
    more = write_table(tmp_path / "more.csv", {"buses": {"bikes": 10}, "parks": {"parks": 3}})
    labeltui("import", path := tmp_path / "more.labeltui", more)
    answer_batch(path, tmp_path / "out.jsonl", "--for", "coverage", *server, model=MODEL)
    data = measured(path, None, *judge, command="improve")
    (row,) = data["proposals"]
    assert (row["verified"], row["unseen"], row["before"], data["calls"]) == (True, 5, 0, 2)
