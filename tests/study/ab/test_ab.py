import json
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from labeltui.model.activity import Fix, FixAction
from labeltui.model.errors import UserError
from labeltui.model.preference import Choice, Context
from labeltui.model.tree import Label
from labeltui.stats.ab import votes_needed
from labeltui.study.ab.questions import AbKind
from labeltui.study.ab.results import (
    ab_results,
    preference_rows,
    rating_rows,
    results_in_view,
    results_so_far,
)
from labeltui.study.ab.sitting import AbSitting, AnswerNotes
from labeltui.study.ab.standing import has_finished_pairs, standing_of
from labeltui.study.core.blindness import record_sightings
from labeltui.study.core.study import Study
from labeltui.study.reviewing.copies import hand_out, merge_copy
from labeltui.text.page import Table
from labeltui.views.ab_tests import ab_json, ab_page, ab_statement, advice_on_arms, blind_headline
from tests.builders import (
    add_tree,
    make_arm,
    make_study,
    make_tree,
    simulated_judge,
    simulated_reviewer,
)


@pytest.fixture
def flat(tmp_path):
    studies = []

    def make(clusters, arms=("a", "b")):
        path = tmp_path / f"{len(studies)}.labeltui"
        studies.append(make_study(path, arms, top=clusters, children=0, size=1))
        return studies[-1]

    yield make
    for study in studies:
        study.close()


def sit(study, name="simulated", **plan):
    sitting = AbSitting(study, simulated_reviewer(study, name))
    if "arms" in plan:
        plan["arms"] = [study.arm_named(arm).id for arm in plan["arms"]]
    if plan:
        sitting.change(replace(sitting.plan, **plan))
    return sitting


def names(question):
    return [side[0].arm.name for side in question.sides]


def prefer(sitting, arm, times=1):
    for _ in range(times):
        sitting.choose(Choice.LEFT if names(sitting.question)[0] == arm else Choice.RIGHT)


def top_line(sitting):
    standing = standing_of(sitting.study, sitting.reviewer, sitting.hidden, sitting.unsettled())
    return blind_headline(standing, sitting.can_undo)


def results(study, kind="pairwise"):
    return [r for r in ab_json(ab_results(study)) if r["kind"] == kind]


def test_a_study_without_answers_has_no_results(study):
    assert ab_results(study) == []


def test_ten_votes_name_the_winner_and_later_ones_do_not_take_it_back(flat):
    sitting = sit(study := flat(30))
    prefer(sitting, "b", 9)
    assert [(r["status"], r["winner"], r["lean"]) for r in results(study)] == [
        ("running", None, "b")
    ]
    prefer(sitting, "b")
    prefer(sitting, "a", 3)
    (result,) = results(study)
    assert (result["winner"], result["wins"], result["losses"]) == ("b", 3, 10)
    assert "decided at 10 clusters to 0; it is now 10 to 3" in result["statement"]
    json.dumps(result, allow_nan=False)


def test_too_few_clusters_are_announced_before_the_first_answer(flat):
    sitting = sit(study := flat(8))
    assert "10 clusters whose labels differ, and only 8 do. Marking faults (" in top_line(sitting)
    prefer(sitting, "a", 8)
    (result,) = results(study)
    assert (result["status"], result["winner"]) == ("undecidable", None)
    assert "lean to a, 8 to 0" in result["statement"]


def test_ties_are_dropped_and_use_up_their_cluster(flat):
    sitting = sit(study := flat(11))
    sitting.choose(Choice.TIE)
    assert results(study)[0]["status"] == "running"
    sitting.choose(Choice.UNSURE)
    (result,) = results(study)
    assert (result["status"], result["wins"], result["left"]) == ("undecidable", 0, 9)


def test_sides_are_balanced_for_every_pair_of_arms_and_do_not_alternate(flat):
    sitting = sit(flat(40, "abc"))
    asked = []
    while sitting.question:
        asked.append(tuple(names(sitting.question)))
        sitting.choose(Choice.LEFT)
    assert set(Counter(asked).values()) == {20}
    of_ab = [pair for pair in asked if "c" not in pair]
    assert of_ab[::2] != [of_ab[0]] * 20
    (bias,) = results(sitting.study, "position_bias")
    assert (bias["first"], bias["n"], bias["biased"]) == (120, 120, True)
    assert {(r["wins"], r["losses"]) for r in results(sitting.study)} == {(20, 20)}


def test_identical_labels_are_skipped_and_a_shared_label_is_asked_once(flat):
    tree = make_tree(4, 0, 1)

    def arm(name, **own):
        return make_arm(tree, name, lambda c: own.get(f"c{c.id[-1]}", Label(f"same {c.id}")))

    study = flat(4, [arm("a"), arm("b", c0=Label("new")), arm("c", c1=Label("same 1_1", "more"))])
    assert sit(study, context=Context.LABEL).total == 1
    sitting = sit(study, context=Context.REPRESENTATIVES)
    assert sitting.total == 2
    sitting.choose(Choice.LEFT)
    sitting.choose(Choice.LEFT)
    votes = {(r["a"], r["b"]): r["n"] for r in results(study)}
    assert votes == {("a", "b"): 1, ("a", "c"): 1, ("b", "c"): 2}
    assert len(list(preference_rows(study))) == 2


def test_only_the_first_blind_answer_on_a_cluster_is_a_vote(flat):
    study = flat(12)
    prefer(sit(study, "one"), "a", 6)
    prefer(sit(study, "two"), "b", 12)
    prefer(sit(study, "one", context=Context.LABEL), "b", 12)
    (result,) = results(study)
    assert (result["wins"], result["losses"]) == (6, 6)
    assert len(list(preference_rows(study))) == 30


@pytest.mark.parametrize("spoiler", ["names", "verdicts", "fix"])
def test_an_answer_that_is_not_blind_is_kept_but_is_no_vote(flat, spoiler):
    sitting = sit(study := flat(3))
    me, key = sitting.reviewer, sitting.question.subject.key
    if spoiler == "names":
        sitting.show_arms()
    elif spoiler == "verdicts":
        record_sightings(study, me, [key], [simulated_judge(study)])
    else:
        arm = study.arm_named("a").id
        study.store.fixes.add([Fix(reviewer=me.id, arm=arm, subject=key, action=FixAction.FINE)])
    prefer(sitting, "a")
    assert (results(study)[0]["n"], results(study)[0]["left"]) == (0, 2)
    assert any("1 answer counts in no test" in ab_statement(each) for each in ab_results(study))
    assert [row["blind"] for row in preference_rows(study)] == [False]


def test_undo_mends_the_last_answer_only(flat):
    sitting = sit(study := flat(12))
    prefer(sitting, "a")
    question, sitting.notes = sitting.question, AnswerNotes(comment="slip")
    prefer(sitting, "a")
    assert sitting.undo()
    assert (sitting.question, sitting.notes.comment) == (question, "slip")
    assert not sitting.undo()
    prefer(sitting, "b")
    assert [(r["wins"], r["losses"]) for r in results(study)] == [(1, 1)]
    assert study.store.preferences.count() == 4
    sitting.settle()
    assert not sitting.undo()


def test_nothing_on_screen_depends_on_an_answer_that_can_be_undone(flat):
    sitting = sit(study := flat(14))
    while sitting.question:
        seen = []
        for arm in "ab":
            prefer(sitting, arm)
            seen.append(
                (
                    top_line(sitting),
                    ab_page(results_so_far(study, sitting.hidden)),
                )
            )
            sitting.undo()
        assert seen[0] == seen[1]
        prefer(sitting, "a")
    assert top_line(sitting).startswith("The test is decided.")


def test_the_tally_on_screen_moves_five_clusters_at_a_time(flat):
    sitting = sit(flat(30))
    leans = []
    for _ in range(11):
        prefer(sitting, "a")
        leans.append(top_line(sitting).partition("After ")[2])
    tally = "5 clusters it stood at 5 to 0."
    assert leans == [""] * 5 + [tally] * 5 + [""]


def test_other_screens_hold_the_tally_back_until_the_reviewer_has_finished(flat):
    sitting = sit(study := flat(8))
    prefer(sitting, "a", 7)
    headline, *_, note = ab_page(results_in_view(study))
    assert "“a” leads “b” by 5 to 0" in headline.text
    assert "latest answers are not in these figures" in note.text
    prefer(sitting, "a")
    assert results_in_view(study) == ab_results(study)


def test_a_cluster_is_left_while_someone_is_still_blind_on_it(flat):
    sitting = sit(study := flat(3), "one")
    prefer(sitting, "a", 2)
    other = sit(study, "two")
    other.show_arms()
    prefer(other, "a")
    assert results(study)[0]["left"] == 1


@pytest.mark.parametrize(
    ("clusters", "arms", "chosen"),
    [(8, "abcd", "abcd"), (10, "abcd", "ab"), (12, "abcd", "abc"), (14, "abcd", "abcd")],
)
def test_the_default_takes_the_most_arms_that_can_be_decided(flat, clusters, arms, chosen):
    sitting = sit(study := flat(clusters, arms))
    assert "".join(arm.name for arm in sitting.lineup.arms) == chosen
    assert advice_on_arms(study, sitting.plan).startswith("Left out") == (chosen != arms)
    while sitting.question:
        prefer(sitting, min(names(sitting.question)))
    assert {r["status"] for r in results(study)} == {"decided" if clusters > 8 else "undecidable"}


def test_the_default_leaves_out_an_arm_that_hardly_differs_from_another(flat):
    tree = make_tree(20, 0, 1)

    def arm(name, own):
        return make_arm(tree, name, lambda c: Label(name if int(c.id[2:]) < own else "same"))

    sitting = sit(flat(20, [arm("a", 0), arm("b", 3), arm("c", 15)]))
    assert [arm.name for arm in sitting.lineup.arms] == ["a", "c"]


def test_results_are_one_table_under_the_clearest_lead(flat):
    sitting = sit(study := flat(8, "abcde"))
    turns = Counter()
    while sitting.question:
        turns[pair := "".join(sorted(names(sitting.question)))] += 1
        prefer(sitting, "e" if pair == "ce" else pair[turns[pair] % 2])
    headline, table = ab_page(ab_results(study))
    assert headline.text == (
        "In blind A/B votes, “e” leads “c” by 8 to 0. There are too few clusters to name a winner."
    )
    assert table.header == ("Arm", "Against", "Votes")
    assert [row[2] for row in table.rows] == ["8 to 0"] + ["4 to 4"] * 9
    assert table.rows[0][:2] == ("e", "c")


def test_what_is_decided_comes_first(flat):
    sitting = sit(study := flat(13, "abc"))
    while sitting.question:
        if "c" in names(sitting.question):
            prefer(sitting, "c")
        else:
            sitting.choose(Choice.TIE)
    page = ab_page(ab_results(study))
    assert "“c” beat “a” by 13 to 0, “b” by 13 to 0. That is more than luck." in page[0].text
    assert [block.rows for block in page if isinstance(block, Table)] == [
        [
            ("c", "a", "13 to 0", "", "✓ won at 12 to 0"),
            ("c", "b", "13 to 0", "", "✓ won at 12 to 0"),
            ("a", "b", "0 to 0", "13", "too few clusters"),
        ]
    ]


def test_the_target_on_screen_stays_when_an_arm_is_dropped_before_any_answer_shows(flat):
    sitting = sit(flat(20, "abc"))
    sitting.choose(Choice.TIE)
    sitting.change(replace(sitting.plan, arms=sitting.plan.arms[:2]))
    for done in range(8):
        assert f"At least {13 - done} more answers" in top_line(sitting)
        prefer(sitting, "a")


def test_the_answers_to_go_count_down_to_the_win_of_an_arm_that_never_loses(flat):
    sitting = sit(study := flat(20, "abc"))
    for left in range(37, 0, -1):
        assert top_line(sitting).startswith(f"At least {left} more answer")
        assert ("After 5 clusters the top two stood at 5 to 0" in top_line(sitting)) == (
            6 < left < 22
        )
        assert not has_finished_pairs(study, sitting.reviewer)
        if "a" in names(sitting.question):
            prefer(sitting, "a")
        else:
            sitting.choose(Choice.TIE)
    assert top_line(sitting).startswith("One arm has beaten all the others. You can stop here.")
    assert has_finished_pairs(study, sitting.reviewer)
    notes = [getattr(block, "text", "") for block in ab_page(results_in_view(study))]
    assert not any("Until you finish" in note for note in notes)


def vote_for_a(sitting, lose_to_b=()):
    """One answer. “a” wins, but for the clusters with these numbers."""
    pair = sorted(names(sitting.question))
    prefer(sitting, "b" if pair == ["a", "b"] and sitting.done // 3 in lose_to_b else pair[0])


def test_the_count_runs_to_the_best_arm_and_says_why_it_rose(flat):
    sitting, lines = sit(study := flat(40, "abc")), []
    while "You can stop" not in (line := top_line(sitting)):
        lines.append(line)
        if sitting.done == 45:
            assert ab_page(results_in_view(study))[0].text.endswith("“b” may be as good.")
        vote_for_a(sitting, lose_to_b=[7])
    counts = [int(line.split()[2]) for line in lines[:-3]]
    assert [n for n in range(1, len(counts)) if counts[n] != counts[n - 1] - 1] == [31]
    assert counts[-1] == 4
    assert all("may be found soon" in line for line in lines[-3:])
    assert lines[31].endswith("stood at 9 to 1. Earlier ties or losses made it longer.")
    assert not any("ties" in line for line in lines[:31])


def test_ties_at_the_end_do_not_promise_one_more_answer_again_and_again(flat):
    sitting, lines = sit(flat(30, "abc")), []
    while "You can stop" not in (line := top_line(sitting)):
        lines.append(line)
        if sorted(names(sitting.question)) == ["a", "b"] and sitting.done // 3 in range(11, 17):
            sitting.choose(Choice.TIE)
        else:
            vote_for_a(sitting)
    assert sum("At least 1 more" in line for line in lines) == 1
    assert all("may be found soon" in line for line in lines[37:])
    assert len(lines) == 55


def test_answers_after_the_win_are_said_to_be_left_out(flat):
    sitting = sit(study := flat(30, "abc"))
    for _ in range(39):
        vote_for_a(sitting) if "a" in names(sitting.question) else sitting.choose(Choice.TIE)
    sitting.choose(Choice.TIE)
    assert ab_page(results_in_view(study))[-1].text.startswith("The result stands. Your latest")


def test_a_decided_pair_does_not_make_the_count_tell_of_each_later_cluster(flat):
    steady, split = sit(flat(40, "abc")), sit(flat(40, "abc"))
    for _ in range(45):
        vote_for_a(steady, lose_to_b=[2])
        vote_for_a(split, lose_to_b=[2, 12])
        assert top_line(steady) == top_line(split)


def test_the_answers_to_go_tell_nothing_of_votes_that_are_held_back(flat):
    steady, split = sit(flat(40)), sit(flat(40))
    for arm in "ababa":
        prefer(steady, "a")
        prefer(split, arm)
        assert top_line(steady) == top_line(split)
    prefer(split, "a")
    assert top_line(split).startswith(f"At least {votes_needed(3, 2)} more answers")


def test_nothing_is_held_back_once_the_test_is_decided(flat):
    prefer(sit(study := flat(30)), "a", 17)
    assert results_in_view(study) == ab_results(study)


def test_dropping_arms_does_not_lower_the_bar(flat):
    study = flat(20, "abc")
    sit(study).choose(Choice.TIE)
    prefer(sit(study, arms="ab"), "a", 10)
    assert {(r["threshold"], r["winner"]) for r in results(study)} == {(60, None)}


def test_choosing_arms_before_the_first_answer_is_free(flat):
    study = flat(20, "abc")
    prefer(sit(study, arms="ac"), "c", 10)
    assert [(r["threshold"], r["winner"]) for r in results(study)] == [(20, "c")]
    with pytest.raises(UserError, match="2 to 8 arms"):
        sit(study, arms="a")


def test_the_cluster_on_screen_goes_last_when_the_arms_change(flat):
    sitting = sit(study := flat(5, "abc"), arms="ab")
    sitting = AbSitting(study, sitting.reviewer)
    glimpsed = sitting.question.subject
    sitting.change(replace(sitting.plan, arms=[study.arm_named(name).id for name in "ac"]))
    prefer(sitting, "a", 4)
    assert sitting.question.subject == glimpsed


def test_records_give_the_same_results_in_any_order(flat):
    study, copy = flat(15), flat(15)
    for name, arm in (("one", "a"), ("two", "b")):
        prefer(sitting := sit(study, name), arm, 9)
        sitting.undo()
        simulated_reviewer(copy, name)
    records = study.store.preferences.find()
    Random(1).shuffle(records)
    copy.store.preferences.add(records + records)
    assert results(copy) == results(study)
    assert (results(copy)[0]["wins"], results(copy)[0]["losses"]) == (8, 7)


def test_copies_share_out_the_clusters_and_their_votes_add_up(flat, tmp_path):
    study = flat(10)
    for path in hand_out(study, ["one", "two"], tmp_path / "copies"):
        with Study(path) as copy:
            sitting = sit(copy, copy.store.meta.get("for"))
            prefer(sitting, "b", sitting.total)
        merge_copy(study, path)
    assert [(r["n"], r["winner"]) for r in results(study)] == [(10, "b")]
    assert study.store.preferences.count() == 10


def test_another_tree_keeps_its_own_votes(flat):
    prefer(sit(study := flat(12)), "a", 10)
    add_tree(study, make_tree(13, 0, 1), "xyz")
    sit(study).choose(Choice.TIE)
    assert [(r["a"], r["threshold"]) for r in results(study) if r["winner"]] == [("a", 20)]


def test_exported_rows_name_the_arms_and_their_sides(flat):
    sitting = sit(study := flat(6))
    shown = []
    while sitting.question:
        shown.append((sitting.question.subject.cluster.id, names(sitting.question)[0]))
        sitting.notes = AnswerNotes(3, ["covers_more"], "広い")
        prefer(sitting, "b")
    rows = list(preference_rows(study))
    assert [(r["cluster_id"], "a" if r["side_a"] == "left" else "b") for r in rows] == shown
    assert {(r["winner"], r["arm_b"], r["label_b"][0]) for r in rows} == {("b", "b", "b")}
    expected = {
        "schema_version": "kouchou-ai.human-preference.v1",
        "presentation_context": "label_with_representatives",
        "confidence": 3,
        "reason_tags": ["covers_more"],
        "free_text": "広い",
        "evaluator_id": "simulated",
    }
    assert {key: rows[0][key] for key in expected} == expected


def test_stars_are_dealt_evenly_and_always_the_same_way(flat):
    study = flat(60)
    sitting, dealt = sit(study, kind=AbKind.STARS), []
    while sitting.question:
        if len(dealt) % 20 == 7:
            again = sit(study, context=Context.LABEL)
            assert again.done == len(dealt)
            assert names(again.question) == names(sitting.question)
        if len(dealt) == 59:
            assert results(study, "stars")[0]["status"] == "running"
        dealt += names(sitting.question)
        sitting.rate(5 if dealt[-1] == "b" else 3)
    assert Counter(dealt) == {"a": 30, "b": 30}
    (result,) = results(study, "stars")
    assert (result["winner"], result["means"]) == ("b", [3, 5])
    second = sit(study, "two")
    second.rate(1)
    assert results(study, "stars") == [result]
    assert len(list(rating_rows(study))) == 61


def test_stars_on_a_small_study_cannot_be_decided(flat):
    sitting = sit(study := flat(48), kind=AbKind.STARS)
    assert "too few clusters to name a winner by stars" in top_line(sitting)
    sitting.rate(4)
    assert "no rating yet" in results(study, "stars")[0]["statement"]
