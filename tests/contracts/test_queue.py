import subprocess
import sys
from itertools import permutations

from labeltui.study.certifying.queue import certify_queue
from labeltui.study.core.blindness import record_sightings
from labeltui.study.core.study import Study
from labeltui.study.reviewing.copies import hand_out, merge_copy
from labeltui.views.contracts import countdown
from tests.builders import rate, simulated_reviewer
from tests.contracts.bench import Bench, flagging
from tests.steps import after_tests, contracts_now


def queue(bench, reviewer=None, study=None):
    subjects = certify_queue(study or bench.study, reviewer or bench.me)
    return [bench.keys.index(subject.key) for subject in subjects]


def test_before_any_judge_it_is_the_random_order_less_what_is_answered(bench):
    bench.review([0, 5])
    bench.skip(1)
    assert queue(bench) == [1, 2, 3, 4, *range(6, 120)]


def test_it_does_not_depend_on_what_the_judge_said(bench):
    bench.judge(flags=range(0, 120, 3), confidence=lambda n: 1 - n % 7 / 20)
    bench.results()
    assert queue(bench) == list(range(120))


def test_an_assisted_draw_is_served_once_and_then_to_a_colleague(bench):
    judge = bench.judge()
    bench.results()
    record_sightings(bench.study, bench.me, [bench.keys[0]], [judge])
    assert queue(bench)[0] == 0
    bench.review([0])
    assert (queue(bench)[0], queue(bench, simulated_reviewer(bench.study, "other"))[0]) == (1, 0)


def test_after_a_pass_come_audits_then_what_the_judge_may_not_settle(bench):
    unsure = range(0, 120, 4)
    bench.judge(unsure, bundled_prompt=True, confidence=lambda n: 0.9 if n % 4 else 0.6)
    bench.review(range(40))
    audited = bench.result().outcome.passed_at + 10
    assert queue(bench) == [*range(40, audited), *(n for n in unsure if n >= audited)]
    bench.review(queue(bench))
    assert len(queue(bench)) == 10


def test_a_budget_caps_it(bench):
    bench.only(budget=12)
    bench.review(range(5))
    assert queue(bench) == list(range(5, 12))
    bench.judge(bundled_prompt=True)
    assert bench.result().warnings == ["The budget will not do. Reviews left in it: 7."]
    bench.review(range(5, 12))
    assert (queue(bench), after_tests(countdown)(bench.study)) == (
        [],
        "judge's test: review limit reached",
    )


def test_overlap_goes_to_so_many_reviewers(bench):
    first, second, third = bench.team()
    bench.only(overlap=0.5, overlap_k=2)
    bench.review(range(120), reviewer=first)
    shared = queue(bench, second)
    assert (40 < len(shared) < 80, queue(bench, first)) == (True, [])
    bench.review(shared, reviewer=second)
    assert queue(bench, third) == []


def test_a_contract_that_needs_a_team_raises_the_overlap_until_it_is_met(bench):
    team = bench.team()
    bench.only("no_worse_than_human")
    bench.judge(bundled_prompt=True)
    for reviewer in team:
        bench.results()
        assert queue(bench, reviewer)[:30] == list(range(30))
        bench.review(range(30), reviewer=reviewer)
    assert bench.result().status == "met"
    assert queue(bench, team[0])[0] == 30


def test_copies_share_the_draws_and_merge_to_one_status_in_any_order(tmp_path):
    bench, names = Bench(tmp_path / "study.labeltui", size=60), ["x", "y", "z"]
    bench.only(error=0.2, overlap=0.3, overlap_k=2)
    bench.judge(prompt="tuned")
    paths, served = hand_out(bench.study, names, tmp_path), []
    for name, path in zip(names, paths, strict=True):
        with Study(path) as copy:
            reviewer = simulated_reviewer(copy, name)
            served.append(queue(bench, reviewer, copy))
            subjects = bench.at(n for n in served[-1] if n < 40)
            rate(copy, reviewer, subjects, flagging({bench.keys[33]}))
    counts = [sum(n in own for own in served) for n in range(60)]
    assert set(counts) == {1, 2}
    found = []
    for number, order in enumerate(list(permutations(paths))[::2]):
        bench.study.store.database.copy_to(target := tmp_path / f"merged{number}")
        with Study(target) as merged:
            for path in order:
                merge_copy(merged, path)
                result = contracts_now(merged)[0].as_json()
            found.append(result)
    assert found[0] == found[1] == found[2]
    assert (found[0]["status"], found[0]["drawn"], found[0]["look"]) == ("met", 40, 1)
    bench.study.close()


def test_reviews_merged_late_still_close_their_clusters_and_spend_their_look(bench, tmp_path):
    bench.judge(prompt="first")
    (path,) = hand_out(bench.study, ["x"], tmp_path)
    with Study(path) as copy:
        rate(copy, simulated_reviewer(copy, "x"), bench.at(range(40)))
    bench.judge(prompt="second")
    assert bench.result().outcome.look == 1
    merge_copy(bench.study, path)
    assert (bench.result().outcome.look, len(bench.result().sample.population)) == (2, 80)


def test_a_copy_starts_no_test(bench):
    bench.study.store.meta.set("share", [0, 2])
    bench.judge(bundled_prompt=True)
    bench.review(range(40))
    assert (bench.result().status, bench.study.store.looks.count()) == ("insufficient", 0)
    assert after_tests(countdown)(bench.study) == "judge's test: after merging"


def test_it_loads_no_numpy(bench):
    bench.add("no_worse_than_human")
    bench.judge(bundled_prompt=True)
    bench.review(range(30))
    bench.results()
    script = (
        "import sys; from labeltui.study.core import places;"
        "from labeltui.study.certifying import queue;"
        "study = places.open_study(sys.argv[1]);"
        "assert queue.certify_queue(study, study.raters()[0]) and 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, str(bench.study.path)], check=True)
