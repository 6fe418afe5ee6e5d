import time

from hypothesis import given, strategies as st

from labeltui.model.activity import Step
from labeltui.model.tree import Label
from labeltui.model.verdict import Answer
from labeltui.study.core.blindness import record_sightings
from labeltui.study.fixing.fixes import fix_label
from labeltui.study.reviewing.reviewers import reviewer_progress
from labeltui.study.reviewing.sitting import GridCell, Queue, ReviewScope, Sitting
from tests.builders import make_arm, make_study, make_tree, simulated_judge, simulated_reviewer


def sit(study, name="simulated"):
    return Sitting(study, simulated_reviewer(study, name))


def study_that_differs_in(path, *ids):
    tree = make_tree()
    arms = [make_arm(tree, n, lambda c, n=n: Label(c.id + n * (c.id in ids), "d")) for n in "ab"]
    return make_study(path / "s.labeltui", arms, tree)


def test_compare_starts_with_the_top_level_and_then_what_differs(tmp_path):
    with study_that_differs_in(tmp_path, "1_1", "2_3") as study:
        sitting = sit(study)
        assert sitting.queue_kind is Queue.COMPARE
        assert [s.cluster.id for s in sitting.queue] == ["1_1", "1_0", "2_3", "2_0", "2_1", "2_2"]


def test_a_single_arm_starts_in_the_random_order(tmp_path):
    with make_study(tmp_path / "s.labeltui", arms=["a"], top=12) as study:
        sitting = sit(study)
        assert sitting.queue_kind is Queue.CERTIFY
        assert sitting.queue[:10] == study.random_order(study.lineup)[:10]


def test_an_identical_label_is_asked_once_and_counts_for_each_arm(tmp_path):
    with study_that_differs_in(tmp_path, "1_1") as study:
        sitting = sit(study)
        subjects = {s.cluster.id: s for s in sitting.queue}
        partial = {}
        for cluster_id in ("1_0", "2_0"):
            sitting.open(subjects[cluster_id])
            assert len(sitting.columns) == 1
            sitting.answer(sitting.unanswered(), Answer.FINE)
            entries = study.lineup.entries(sitting.subject)
            answered = [study.sheet(sitting.reviewer).judgment(e).answered for e in entries]
            partial[cluster_id] = sorted(map(len, answered))
        # 1_0 has other siblings in each arm, so the two sibling criteria count for one arm only.
        assert partial == {"1_0": [9, 11], "2_0": [11, 11]}
        assert len(sitting.finished) == 2


def test_after_a_fix_unchanged_labels_are_still_shown_among_their_imported_siblings(tmp_path):
    with make_study(tmp_path / "s.labeltui", arms=["a"], top=20, children=0) as study:
        first, *others = study.lineup.clusters()
        fix_label(study, simulated_reviewer(study), study.arms()[0], first.key, Label("new"))
        sitting = sit(study)
        assert {e.arm.name for subject in others for e in sitting.columns_of(subject)} == {"a"}


def test_labels_are_shuffled_per_reviewer_and_cluster_and_stay_put(tmp_path):
    with make_study(tmp_path / "s.labeltui", arms=list("abcd"), top=8) as study:

        def orders(sitting):
            return [tuple(e.arm.name for e in sitting.columns_of(s)) for s in sitting.queue]

        one = orders(sit(study, "one"))
        assert len(set(one)) > 5
        assert one == orders(sit(study, "one")) != orders(sit(study, "two"))


def test_a_verdict_records_how_it_was_given(study):
    sitting = sit(study)
    sitting.answer([GridCell(0, 1)], Answer.FAILING)
    sitting.answer(sitting.unanswered(), Answer.FINE, bulk=True)
    first, *rest = study.store.verdicts.find()
    assert (first.position, first.shown, first.blind, first.bulk) == (1, 2, True, False)
    assert first.wording == sitting.columns[1].label.wording
    assert first.seconds > 0
    assert len(rest) == 21 and all(verdict.bulk for verdict in rest)
    assert [(s.finished, s.begun, s.total) for s in reviewer_progress(study)] == [(1, 0, 6)]


def test_seeing_verdicts_or_arm_names_ends_blindness_for_that_cluster_for_good(study):
    sitting = sit(study)
    first, second, third = sitting.queue[:3]
    record_sightings(study, sitting.reviewer, [second.key], [simulated_judge(study)])
    sitting.show_arms(True)
    sitting.show_arms(False)
    for subject in (first, second, third):
        sitting.open(subject)
        sitting.answer([GridCell(0, 0)], Answer.FINE)
    assert [verdict.blind for verdict in study.store.verdicts.find()] == [False, False, True]


def test_only_a_finished_cluster_is_left_by_pausing(study):
    sitting = sit(study)
    sitting.pause()
    assert not study.store.visits.count(step=Step.LEFT)
    sitting.answer(sitting.unanswered(), Answer.FINE)
    sitting.pause()
    assert study.store.visits.count(step=Step.LEFT) == 1


def test_a_narrowed_sitting_is_resumed_as_it_was(study):
    sitting = sit(study)
    sitting.narrow(ReviewScope(level=2, criteria=["GROUND_LABEL"]))
    sitting.step(1)
    with study.reopen() as again:
        resumed = sit(again)
        assert (resumed.subject, resumed.place, len(resumed.queue)) == (sitting.subject, 1, 4)
        assert [criterion.id for criterion in resumed.criteria] == ["GROUND_LABEL"]


def test_a_clock_set_back_cannot_bury_a_later_answer(study, monkeypatch):
    sit(study).answer([GridCell(0, 0)], Answer.FINE)
    monkeypatch.setattr(time, "time_ns", lambda: 1)
    monkeypatch.setattr("labeltui.model.ids._latest", 0)
    with study.reopen() as again:
        sitting = sit(again)
        sitting.answer([GridCell(0, 0)], Answer.FAILING)
        assert sitting.mark(GridCell(0, 0)).answer is Answer.FAILING


KEYS = st.tuples(st.integers(0, 5), st.integers(0, 2), st.integers(0, 1), st.sampled_from(Answer))


@given(keys=st.lists(KEYS, min_size=1, max_size=8))
def test_undo_retraces_any_keys_and_only_ever_adds_rows(study, keys):
    sitting = sit(study)

    def answers():
        entries = (e for subject in sitting.queue for e in study.lineup.entries(subject))
        sheet = study.sheet(sitting.reviewer)
        return [{c: mark.answer for c, mark in sheet.marks(e).items()} for e in entries]

    rows, history = study.store.verdicts.count(), []
    for place, row, column, answer in keys:
        history.append(answers())
        sitting.open(sitting.queue[place])
        sitting.answer([GridCell(row, column)], answer)
    for expected in reversed(history):
        sitting.undo()
        assert answers() == expected
    assert sitting.undo() is None
    assert study.store.verdicts.count() == rows + 2 * len(keys)
