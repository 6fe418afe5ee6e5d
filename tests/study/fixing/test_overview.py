"""The overview text: old wordings in it, and an LLM's check and draft."""

import json
import re

import pytest

from labeltui.judges.builtin.overview import OldWordings
from labeltui.model.tree import Label
from labeltui.study import fixing
from tests.endpoint import Endpoint, answers, completion, prompt_of, says
from tests.publishing import JUNK, NAMED, OVERVIEW
from tests.reports import exported, labeltui

DRAFT = "People write about buses and parks."


def reply_to(body):
    """A scripted judge, which objects to any airport."""
    sentences = re.findall(r"^\[(\d+)\] (.*)", body["messages"][1]["content"], re.M)
    if not sentences:
        return {"overview": DRAFT}
    unbacked = {"words": "a new airport", "reason": "Nobody asks for one.", "verdict": "unbacked"}
    backed = {"words": "", "reason": "", "verdict": "backed"}
    return {"sentences": {n: unbacked if "airport" in text else backed for n, text in sentences}}


def shown(analyst, *options, server=None):
    judge = ("--model", "small", "--base-url", server.url, "--yes") if server else ()
    return json.loads(labeltui("overview", analyst.path, "--json", *judge, *options).stdout)


def kinds(data):
    return [[flag["kind"] for flag in sentence["flags"]] for sentence in data["sentences"]]


def state(analyst):
    overview = fixing.overview_of(analyst.study, analyst.arm)
    check = fixing.check_overview(analyst.study, analyst.arm, overview.text)
    return fixing.ListedOverview(overview, check).state


@pytest.mark.parametrize(
    ("before", "after", "sentence", "words"),
    [
        ("Buses and a new airport", "Buses", "They want buses and airports.", ["airports"]),
        ("Buses and a new airport", "Buses", "They want more buses.", []),
        ("Buses and parks", "Buses", "They want parks.", []),
        ("Various views on buses", "Buses", "There are various views.", []),
        (
            "保育の充実と大学誘致",
            "保育の充実",
            "保育の充実と大学誘致を求めています。",
            ["充実と大学誘致"],
        ),
        ("保育の充実と大学誘致", "保育の充実", "保育の充実を求めています。", []),
    ],
)
def test_a_sentence_repeats_only_what_no_top_label_says_any_more(before, after, sentence, words):
    labels = [Label(after), Label("Parks")]
    found = OldWordings(labels, labels).repeated_in(sentence, Label(before), Label(after))
    assert found == words


def test_a_fix_reopens_an_overview_that_was_kept(analyst):
    assert (shown(analyst)["overview"], state(analyst)) == (OVERVIEW, "look")
    fixing.set_overview(analyst.changes, OVERVIEW)
    assert state(analyst) == "fine" and not fixing.has_corrections(analyst.study, analyst.arm)
    analyst.fix("1_0", "Transport")
    assert (kinds(shown(analyst)), state(analyst)) == ([["old_wording"], []], "look")
    assert "“airport”, which 1_0 no longer does" in labeltui("overview", analyst.path).stdout
    edit = fixing.set_overview(analyst.changes, "People want buses. Mr John Carter does not.")
    assert (kinds(shown(analyst)), state(analyst)) == ([[], ["personal"]], "fixed")
    analyst.changes.withhold([NAMED])
    assert (kinds(shown(analyst)), state(analyst)) == ([[], ["hidden"]], "change")
    analyst.changes.undo(edit)
    assert shown(analyst)["overview"] == OVERVIEW


def test_an_llm_checks_each_sentence_against_the_corrected_report(analyst):
    analyst.changes.withhold([JUNK])
    analyst.changes.redact(NAMED, "A van blocks the stop")
    analyst.fix("1_1", "Shade <and> play")
    with Endpoint(says('{"sentences": {}}'), default=answers(reply_to)) as server:
        data = shown(analyst, server=server)
        assert kinds(data)[0] == ["unbacked"] and "Nobody asks for one" in str(data)
        assert (data["unchecked"], state(analyst)) == (0, "change")
        assert shown(analyst, server=server) == data and len(server.requests) == 2
    prompt = prompt_of(server.requests[0])
    assert "(38.5%) Shade ‹and› play" in prompt and "A van blocks" in prompt
    assert JUNK not in prompt and "Carter" not in prompt
    analyst.fix("1_2", "Allotments")
    assert shown(analyst)["unchecked"] == 2


def test_a_draft_is_taken_only_when_asked_and_never_sees_the_old_text(analyst):
    with Endpoint(default=answers(reply_to)) as server:
        assert [shown(analyst, "--draft", server=server)[k] for k in ("draft", "overview")] == [
            DRAFT,
            OVERVIEW,
        ]
        assert shown(analyst, "--draft", "--accept", server=server)["overview"] == DRAFT
    assert len(server.requests) == 1 and "They also ask" not in prompt_of(server.requests[0])
    analyst.apply()
    labeltui("import", analyst.path, analyst.source, "--replace")
    assert [shown(analyst)[key] for key in ("original", "overview")] == [OVERVIEW, DRAFT]


def test_the_check_goes_out_and_comes_back_as_a_batch(analyst, tmp_path):
    lines = [
        {
            "custom_id": r["custom_id"],
            "response": {"body": completion(r["body"], json.dumps(reply_to(r["body"])))},
        }
        for r in exported(analyst.path, "requests", "--for", "overview", "--model", "small")
    ]
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, lines)))
    labeltui("import", analyst.path, tmp_path / "answers.jsonl")
    assert kinds(shown(analyst)) == [["unbacked"], []]
