"""The count-first judge: what it is asked, and what code makes of its counts."""

import json

import pytest

from labeltui.formats.rubric_file import bundled_rubric
from labeltui.judges.asking import JudgeQuestion, calls_for, items_to_ask
from labeltui.judges.ballot import Ballot, answers_so_far
from labeltui.model.judge import JudgeConfig, Mode, ModelConfig
from labeltui.model.lineup import Lineup
from labeltui.model.verdict import Answer
from tests.builders import make_arm, make_tree
from tests.endpoint import judged

V0, V2 = (bundled_rubric(f"label-quality-v{n}") for n in (0, 2))
MAIN, DROPPED, INVENTED = "COV_MAIN_TOPIC", "MISSING_VISIBLE_AXIS", "UNSUPPORTED_AXIS"


def questions(size=20, rubric=V2, logprobs=False, **settings):
    tree = make_tree(top=2, children=0, size=size)
    lineup = Lineup(tree, [make_arm(tree, "a")])
    llm = ModelConfig(model="m", base_url="http://127.0.0.1:1/v1", logprobs=logprobs)
    config, subject = JudgeConfig(name="j", llm=llm, **settings), lineup.clusters()[0]
    items = items_to_ask(lineup.entries(subject), lambda _: rubric.label_criteria)
    return [JudgeQuestion(config, tree, subject, own, rubric) for own in calls_for(config, items)]


def reply(sizes=(12, 5, 3), **label):
    """Topics t1, t2... of these sizes. By default, the label names them all and is fine."""
    numbers = iter(range(1, 1000))
    topics = [
        {"id": f"t{n}", "topic": f"topic {n}", "arguments": [next(numbers) for _ in range(size)]}
        for n, size in enumerate(sizes, 1)
    ]
    fine = {"names": [topic["id"] for topic in topics], "faults": [], "decision": "fine"}
    return {"topics": topics, "mixed": False, "labels": {"A": fine | label}}


def read(answer, size=20):
    ballot = questions(size)[0].ballot
    filled = ballot.parse(json.dumps(answer))
    votes = {key.criterion: vote for key, vote in filled.votes(()).items()}
    return votes, filled.tally.decision("A", ballot.slots[0].contexts)


def failed(answer, size=20):
    return {name for name, vote in read(answer, size)[0].items() if vote.answer is Answer.FAILING}


def test_v2_has_seven_criteria_under_their_old_ids_in_both_languages():
    known = bundled_rubric("label-quality-v1")
    assert len(V2.label_criteria) == 7 and not V2.set_criteria
    assert all(known.find(c.id) and c.check.en and c.check.ja for c in V2.label_criteria)


def test_a_sound_label_passes_everything_and_needs_no_reason():
    votes, decision = read(reply())
    assert {(vote.answer, vote.rationale) for vote in votes.values()} == {(Answer.FINE, "")}
    assert len(votes) == 7 and decision.priority == "fine"


@pytest.mark.parametrize(
    ("sizes", "names", "described", "faults"),
    [
        ((12, 5, 3), ["t1"], ["t2"], set()),
        ((12, 5, 3), ["t1"], [], {DROPPED}),
        ((13, 4, 3), ["t1"], [], {DROPPED}),
        ((14, 3, 3), ["t1"], [], set()),
        ((12, 5, 3), ["t2"], ["t1"], {MAIN}),
        ((12, 5, 3), ["t2", "t3"], [], {MAIN, DROPPED}),
        ((8, 6, 3), ["t2"], ["t1"], set()),
    ],
)
def test_code_applies_the_thresholds(sizes, names, described, faults):
    assert failed(reply(sizes, names=names, described=described)) == faults


def test_a_reason_gives_the_checked_count_and_cites_every_argument():
    answer = reply(names=["t1"])
    answer["topics"][1]["arguments"] += [13, 13, 0, 21, -4]
    vote = read(answer)[0][DROPPED]
    assert vote.rationale.startswith("“topic 2” is in 5 of 20 arguments")
    assert list(vote.cites) == [12, 13, 14, 15, 16]


@pytest.mark.parametrize(
    ("size", "in_label", "backing", "fails"),
    [
        (20, True, [3], True),
        (20, True, [3, 4], False),
        (20, True, [3, 99], True),
        (100, True, [1, 2, 3, 4], True),
        (9, True, [3], False),
        (20, False, [], True),
        (20, False, [3], False),
    ],
)
def test_a_claim_is_invented_only_if_the_numbers_say_so(size, in_label, backing, fails):
    claim = {"claim": "ferries", "in_label": in_label, "arguments": backing}
    assert failed(reply([size], unbacked=[claim]), size) == ({INVENTED} if fails else set())


@pytest.mark.parametrize("answer", [reply((4, 3)), reply(names=["t7"]), reply(())])
def test_a_count_that_does_not_add_up_passes_nothing(answer):
    votes, _ = read(answer)
    assert {vote.answer for vote in votes.values()} == {Answer.UNSURE}


def fault(criterion):
    return [{"criterion": criterion, "reason": "why", "arguments": [1]}]


@pytest.mark.parametrize(
    ("label", "priority"),
    [
        ({"decision": "must change", "names": ["t1"]}, "change"),
        ({"decision": "MUST_CHANGE", "names": ["t1", "t2"]}, "look"),
        ({"decision": "must change", "faults": fault("GENERIC_BUCKET")}, "change"),
        ({"decision": "worth a look", "faults": fault("GENERIC_BUCKET")}, "look"),
        ({"decision": "worth a look", "faults": fault("STANCE_DISTORTED")}, "change"),
        ({"decision": "worth a look", "names": ["t2", "t3"], "described": ["t1"]}, "change"),
    ],
)
def test_the_decision_is_held_to_the_judges_own_counts(label, priority):
    assert read(reply(**label))[1].priority == priority


@pytest.mark.parametrize("missing", ["names", "decision", "faults"])
def test_a_reply_that_leaves_a_part_out_is_no_verdict(missing):
    answer = reply()
    del answer["labels"]["A"][missing]
    with pytest.raises(ValueError, match=f"label A|{missing}"):
        read(answer)


def test_a_large_cluster_is_counted_in_a_sample():
    (asked,) = questions(size=500)
    stored = Ballot.of(asked.ballot.stored())
    answer = judged(asked.request.body(), lambda _, criterion: criterion == MAIN)
    votes = {key.criterion: vote for key, vote in stored.read(json.dumps(answer)).items()}
    assert stored.evidence == "200 of 500" and "199 of 200" in votes[MAIN].rationale
    assert set(votes[MAIN].cites) < set(stored.sample)


@pytest.mark.parametrize("settings", [{"mode": Mode.PER_CRITERION}, {"logprobs": True}])
def test_settings_that_need_a_verdict_for_each_criterion_get_one(settings):
    asked = questions(**settings)
    assert not any(question.ballot.counted for question in asked)
    assert sum(question.ballot.answers for question in asked) == 7


def test_a_label_is_whole_once_its_decision_has_streamed():
    (asked,) = questions()
    text = json.dumps(judged(asked.request.body()))
    assert [answers_so_far(asked.ballot, part) for part in (text[:-25], text)] == [0, 7]


def test_it_costs_less_than_v0_with_its_reply():
    def cost(rubric):
        request = questions(rubric=rubric)[0].request
        return request.tokens + 4 * request.reply_tokens

    assert cost(V2) < 2 / 3 * cost(V0)
