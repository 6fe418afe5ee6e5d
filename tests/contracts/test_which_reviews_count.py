import pytest
from click.testing import CliRunner

from labeltui.cli import main
from labeltui.model.activity import Fix, FixAction, Step
from labeltui.model.rater import BUILTIN, Rater, Role
from labeltui.model.tree import Label
from labeltui.model.verdict import Answer, Verdict
from labeltui.study.core.blindness import record_sightings
from labeltui.study.core.rubrics import find_rubric, use_rubric
from labeltui.study.core.study import Study, add_arm
from tests.builders import make_arm, make_tree, simulated_reviewer
from tests.contracts.bench import FLAG, Bench
from tests.endpoint import Endpoint, answers, from_schema, prompt_of
from tests.steps import contracts_now


def outcomes(bench):
    return bench.result().sample.wrong


def answer(bench, entry, by_criterion):
    rubric = bench.study.rubric
    bench.study.store.verdicts.add(
        Verdict.on(entry, rubric.find(name), given, rater=bench.me.id, rubric=rubric.version)
        for name, given in by_criterion.items()
    )


def entry_at(bench, place):
    return bench.study.lineup.entries(bench.order[place])[0]


def started(bench, **options):
    judge = bench.judge(**options)
    bench.results()
    return judge


def test_an_answer_out_of_turn_counts_once_the_order_reaches_it(bench):
    started(bench)
    bench.review([0, 2], faults=[2])
    assert outcomes(bench) == [False]
    bench.review([1])
    assert outcomes(bench) == [False, False, True]


def test_the_counter_moves_only_when_the_cluster_is_left(bench):
    started(bench)
    before = bench.result().needed
    bench.visit(0, Step.OPENED)
    answer(bench, entry_at(bench, 0), {FLAG: Answer.FAILING})
    assert (outcomes(bench), bench.result().needed) == ([], before)
    bench.visit(0, Step.LEFT)
    assert outcomes(bench) == [True]
    assert bench.result().needed > before


def test_skipped_unsure_narrowed_and_assisted_draws_are_unanswered_until_answered_blind(bench):
    judge = started(bench)
    fatal = [c.id for c in bench.study.rubric.label_criteria if c.fatal]
    answer(bench, entry_at(bench, 1), dict.fromkeys(fatal, Answer.FINE) | {FLAG: Answer.UNSURE})
    answer(bench, entry_at(bench, 2), {FLAG: Answer.FINE})
    for place in range(3):
        bench.skip(place)
    record_sightings(bench.study, bench.me, [bench.keys[3]], [judge])
    bench.review([3])
    bench.review([4], blind=False)
    assert outcomes(bench) == [None] * 5
    assert "5 sampled clusters were skipped" in bench.result().warnings[0]
    bench.review([0, 1, 2, 3])
    bench.review([4], reviewer=simulated_reviewer(bench.study, "colleague"))
    assert outcomes(bench) == [False, False, False, None, False]


def test_seeing_the_judge_after_answering_takes_nothing_away(bench):
    judge = started(bench)
    bench.review([0])
    record_sightings(bench.study, bench.me, [bench.keys[0]], [judge])
    assert outcomes(bench) == [False]


def test_the_builtin_judge_assists_only_a_test_of_itself(bench):
    builtin = started(bench, name=BUILTIN, role=Role.BUILTIN)
    record_sightings(bench.study, bench.me, [bench.keys[0]], [builtin])
    bench.review([0])
    assert outcomes(bench) == [None]
    bench.judge(bundled_prompt=True)
    assert (outcomes(bench), bench.result().outcome.look) == ([False], 1)


def test_an_edit_adds_an_error_and_never_removes_one(bench):
    started(bench)
    bench.review([0, 1], faults=[0])
    bench.review([0, 1], faults=[1], blind=False)
    assert outcomes(bench) == [True, True]


def test_the_first_blind_answer_is_the_reference_and_a_settled_one_is_none(bench):
    started(bench)
    settled = bench.study.enrol(Rater(name="settled", role=Role.SETTLED))
    bench.review([0])
    bench.review([0], faults=[0], reviewer=simulated_reviewer(bench.study, "second"))
    bench.review([1], reviewer=settled)
    bench.review([2])
    assert outcomes(bench) == [False, None, False]


def test_a_test_waits_until_every_cluster_is_judged(bench):
    bench.judge(places=range(100), bundled_prompt=True)
    bench.review(range(40))
    assert bench.result().status == "insufficient"
    assert "20 are left" in bench.result().statement
    bench.judge(places=range(100, 120), bundled_prompt=True)
    assert bench.result().status == "met"


def test_a_tuned_judge_is_tested_on_later_draws_only(bench):
    bench.review(range(40))
    bench.skip(40)
    other = bench.judge(name="key", role=Role.IMPORTED)
    record_sightings(bench.study, bench.me, [bench.keys[90]], [other])
    bench.judge(bundled_prompt=True, examples=["a review"])
    sample = bench.result().sample
    assert (list(sample.population), sample.draws) == (bench.keys[41:90] + bench.keys[91:], [])


def test_rerunning_the_judge_removes_no_error(bench):
    started(bench, flags=[0])
    bench.review([0])
    bench.judge(places=[0])
    assert (outcomes(bench), bench.result().outcome.look) == ([True], 1)


def test_a_rerun_before_any_review_is_free(bench):
    started(bench, flags=[0])
    started(bench)
    bench.review([0])
    assert (outcomes(bench), bench.result().outcome.look) == ([False], 1)


def test_earlier_reviews_do_not_serve_verdicts_that_were_rerun_to_match_them(bench):
    bench.review(range(30))
    bench.judge(flags=[3], places=range(30), bundled_prompt=True)
    bench.judge(bundled_prompt=True)
    assert outcomes(bench) == []


def test_earlier_reviews_do_not_serve_a_judge_picked_after_another_was_tested(bench):
    bench.review(range(30))
    started(bench, name="first", flags=range(9), bundled_prompt=True)
    bench.judge(name="second", bundled_prompt=True)
    bench.only(schema="stars", judge=("second",))
    assert (outcomes(bench), bench.result().outcome.look) == ([], 1)


def test_earlier_reviews_do_not_serve_fixed_labels_even_when_imported_again(bench):
    bench.review(range(30))
    study, key = bench.study, bench.keys[3]
    (arm,) = study.arms()
    fix = Fix(reviewer=bench.me.id, arm=arm.id, subject=key, action=FixAction.EDITED, text="New")
    study.store.fixes.add([fix])
    labels = {**arm.labels, key: Label("New")}
    add_arm(study, make_arm(study.lineup.tree, "again", lambda cluster: labels[cluster.key]))
    bench.judge(bundled_prompt=True)
    for name, drawn in (("a", 30), ("a+fixes", 0), ("again", 0)):
        bench.only(arm=name, schema={"a": "fatal", "again": "stars"}.get(name, "faults"))
        assert len(outcomes(bench)) == drawn


def test_earlier_reviews_do_not_serve_another_rubric(bench):
    bench.review(range(30))
    use_rubric(bench.study, find_rubric("label-quality-v1"))
    bench.judge(bundled_prompt=True)
    assert len(bench.result().sample.population) == 90


def test_a_shared_label_needs_its_sibling_criteria_for_one_arm_only(tmp_path):
    tree = make_tree(top=12, children=0)

    def label(arm):
        return lambda cluster: Label(arm if cluster.id == "1_0" else cluster.id)

    bench = Bench(tmp_path / "s", tree=tree, arms=[make_arm(tree, a, label(a)) for a in "ab"])
    started(bench)
    for place, subject in enumerate(bench.order):
        for group in bench.study.lineup.distinct(subject):
            criteria = bench.study.rubric.label_criteria
            answer(bench, group[-1], {criterion.id: Answer.FINE for criterion in criteria})
        bench.skip(place)
    assert outcomes(bench) == [False] * 12
    bench.study.close()


def test_a_cluster_whose_reply_was_unusable_is_outside_the_population(tmp_path):
    bench = Bench(tmp_path / "s", size=4)

    def reply(body):
        return "no JSON" if "on topic 2.0" in prompt_of(body) else from_schema(body)

    with Endpoint(default=answers(reply)) as server:
        options = ["--model", "small", "--base-url", server.url, "--yes"]
        CliRunner().invoke(main, ["judge", str(bench.study.path), *options])
    sample = bench.result().sample
    assert (len(sample.population), sample.trial.clusters) == (3, 4)
    bench.study.close()


def test_a_read_only_study_starts_no_test(bench, tmp_path):
    bench.judge(bundled_prompt=True)
    bench.study.store.database.copy_to(path := tmp_path / "locked")
    path.chmod(0o444)
    with Study(path) as study:
        assert "read-only study starts no test" in contracts_now(study)[0].statement


@pytest.mark.parametrize(("tried_on", "drawn"), [(range(30), 0), (range(30, 60), 30)])
def test_earlier_reviews_do_not_serve_the_best_of_several_judges_tried_on_them(
    bench, tried_on, drawn
):
    bench.only(judge=("best",))
    bench.review(range(30))
    bench.judge(name="other", flags=range(9), places=tried_on, bundled_prompt=True)
    bench.judge(name="best", bundled_prompt=True)
    assert (len(outcomes(bench)), bench.result().outcome.look) == (drawn, 1)


def test_a_judge_tried_after_the_test_began_takes_nothing_from_it(bench):
    bench.review(range(30))
    started(bench, bundled_prompt=True)
    bench.judge(name="other", bundled_prompt=True)
    assert len(outcomes(bench)) == 30
