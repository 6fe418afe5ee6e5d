import itertools
import json
import random
import shutil

import pytest
from hypothesis import given, settings, strategies as st

from labeltui.model.verdict import Answer
from labeltui.study.core.blindness import record_sightings
from labeltui.study.core.study import Study, sign_in
from labeltui.study.reviewing.copies import hand_out, merge_copy
from labeltui.study.reviewing.reviewers import set_attributes
from labeltui.study.reviewing.settle import disputes, final_answer, settle_dispute
from labeltui.study.reviewing.sitting import Queue, ReviewScope, Sitting
from tests.builders import (
    add_tree,
    make_study,
    make_tree,
    rate,
    simulated_judge,
    simulated_reviewer,
)
from tests.reports import exported, labeltui
from tests.steps import merged

NAMES = ["simulated-1", "simulated-2", "simulated-3"]


def slips(who, rate):
    return lambda entry, c: random.Random(f"{who}{entry.wording}{c.id}").random() < rate


def figures(path):
    status = json.loads(labeltui("status", path, "--json").stdout)
    parts = [
        exported(path, "judgments"),
        *(status[key] for key in ("arms", "agreement", "contracts")),
    ]
    return [sorted(json.dumps(row, sort_keys=True) for row in part) for part in parts]


def test_copies_merged_in_any_order_equal_the_same_reviews_in_one_file(tmp_path):
    with make_study(tmp_path / "study.labeltui", top=40, children=0) as study:
        rate(study, simulated_judge(study, bundled_prompt=True), fails=slips("judge", 0.001))
        paths = hand_out(study, NAMES, tmp_path)
    one_file = shutil.copy(study.path, tmp_path / "one.labeltui")
    for index, (name, path) in enumerate(zip(NAMES, paths, strict=True)):
        for place in (path, one_file):
            with Study(place) as copy:
                order = copy.random_order(copy.lineup)
                share = dict.fromkeys(order[:2] + order[index:36:3])
                rate(copy, sign_in(copy, name), share, fails=slips(name, 0.001))
    expected = figures(one_file)
    assert any('"status": "met"' in row and "selective_risk" in row for row in expected[3])
    for number, order in enumerate(list(itertools.permutations(paths))[::2]):
        merged = shutil.copy(study.path, tmp_path / f"merged{number}.labeltui")
        for path in (*order, order[0]):
            labeltui("import", merged, path)
        assert figures(merged) == expected


@settings(max_examples=8)
@given(
    work=st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5), st.booleans()), max_size=6),
    order=st.permutations([0, 1, 2]),
)
def test_one_reviewers_latest_answer_wins_whichever_copy_it_is_on(tmp_path_factory, work, order):
    folder = tmp_path_factory.mktemp("copies")
    with make_study(folder / "study.labeltui") as study:
        paths, latest = hand_out(study, NAMES, folder), {}
        for copy_number, cluster, failing in work:
            with Study(paths[copy_number]) as copy:
                subject = copy.lineup.clusters()[cluster]
                rate(copy, simulated_reviewer(copy), [subject], lambda *_, f=failing: f)
                latest[subject.key] = failing
        for number in order:
            merge_copy(study, paths[number])
        sheet = study.sheet(simulated_reviewer(study))
        fatal = {
            s.key: sheet.judgment(study.lineup.entries(s)[0]).fatal for s in study.lineup.clusters()
        }
        assert {key: value for key, value in fatal.items() if value is not None} == latest


@pytest.mark.parametrize("queue", list(Queue))
def test_the_shares_cover_the_queue_once(tmp_path, queue):
    with make_study(tmp_path / "study.labeltui", top=10, children=0) as study:
        shares = []
        for name, path in zip(NAMES, hand_out(study, NAMES, tmp_path), strict=True):
            with Study(path) as copy:
                sitting = Sitting(copy, sign_in(copy, name))
                sitting.narrow(ReviewScope(queue))
                shares += [subject.key for subject in sitting.queue]
        assert sorted(shares) == sorted(subject.key for subject in study.lineup.clusters())


def test_sightings_attributes_and_new_arms_come_back_and_the_copy_is_only_read(study, tmp_path):
    judge = simulated_judge(study)
    (path,) = hand_out(study, NAMES[:1], tmp_path / "out")
    with Study(path) as copy:
        reviewer = sign_in(copy, NAMES[0])
        record_sightings(copy, reviewer, [copy.lineup.clusters()[0].key], [judge])
        set_attributes(copy, reviewer, {"team": "north"})
        add_tree(copy, make_tree(salt="other"), ["c"])
    before = path.read_bytes()
    merge_copy(study, path)
    assert "nothing new" in merged(study, path)
    assert study.store.sightings.count(reviewer=reviewer.id, rater=judge.id) == 1
    assert study.all_raters()[reviewer.id].config == {"team": "north"}
    assert (
        list(study.tree(study.arm_named("c").tree).arguments) == make_tree(salt="other").arguments
    )
    assert not study.is_copy
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == before


def test_a_copy_of_another_study_is_refused(study, tmp_path):
    with make_study(tmp_path / "other.labeltui") as other:
        rate(other, simulated_reviewer(other))
    assert "another study" in labeltui("import", study.path, other.path, status=2).stderr
    assert not study.store.verdicts.count()


def test_handing_out_never_overwrites_a_copy(study, tmp_path):
    labeltui("copy", study.path, "ann", "--to", tmp_path)
    assert (
        "already exists"
        in labeltui("copy", study.path, "bo", "ann", "--to", tmp_path, status=2).stderr
    )
    assert not (tmp_path / "study-bo.labeltui").exists()


def test_settling_leaves_the_blind_answers_as_they_were(study):
    subject = study.lineup.clusters()[0]
    one, two = (simulated_reviewer(study, name) for name in NAMES[:2])
    rate(study, one, [subject])
    rate(study, two, [subject], lambda e, c: (e.arm.name, c.id) == ("a", "UNSUPPORTED_AXIS"))
    before = exported(study.path, "judgments")
    (dispute,) = disputes(study)
    assert (dispute.fine, dispute.failing) == ([one], [two])
    settle_dispute(study, dispute, Answer.FAILING, "Settled by one.")
    after = exported(study.path, "judgments")
    (final,) = [row for row in after if row not in before]
    assert (final["rater"], final["score"], final["partial"], final["blind"]) == (
        "settled",
        55,
        False,
        False,
    )
    assert len(after) == len(before) + 1
    settle_dispute(study, dispute, Answer.CLEARED, "Settled by one.")
    assert final_answer(study, dispute) is None
