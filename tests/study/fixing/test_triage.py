"""Whose word counts in the one list of labels."""

from collections import Counter

import pytest

from labeltui.model.judge import JudgeConfig
from labeltui.model.rubric import RECOMMENDED_RUBRIC
from labeltui.model.track_record import Showing
from labeltui.model.tree import Label
from labeltui.study import core, fixing, judging, loading
from labeltui.study.calling import Run
from labeltui.study.fixing import FiledShare, Triage
from labeltui.study.reviewing import PartKind, make_up_of
from tests.builders import make_study, rate, simulated_judge, simulated_reviewer
from tests.endpoint import Endpoint, answers, judged, judging as judging_so
from tests.town import cluster_called, town, town_arm

TREE = town()
CHANGED = {
    "library": Label("Library books and casinos", "Longer hours, and a casino."),
    "buses": Label("**Bus fares**", "Fares."),
    "cycling": Label("Sewage", "Cycle lanes and bikes."),
}


@pytest.fixture
def report(tmp_path):
    with make_study(tmp_path / "s", [town_arm(TREE, **CHANGED)], TREE) as study:
        core.use_rubric(study, core.find_rubric(RECOMMENDED_RUBRIC))
        judging.update_builtin(study)
        yield study


@pytest.fixture
def server():
    with Endpoint() as server:
        yield server


def listed(study, filed=None):
    filed = {cluster_called(TREE, name).key: share for name, share in (filed or {}).items()}
    triage = Triage(study, study.arms()[0], study.raters(), filed)
    return {item.cluster.id: (item.state, triage.flags(item)) for item in triage.ranked()}


def states(study, **filed):
    return {name: state for name, (state, _) in listed(study, filed).items()}


def subject(study, name):
    return study.lineup.subjects[cluster_called(TREE, name).key]


def run_llm(study, server, **settings):
    judge = judging.version_of(study, JudgeConfig(name="llm", llm=server.llm(), **settings))
    plan = judging.plan_run(study, [judge], study.lineup.clusters())
    plan.carry_out(study, run := Run())
    assert not run.failures


def test_the_list_by_word_counts_alone(report):
    found = states(report)
    assert list(found.values()) == ["change", "change", "look", "unchecked"] + ["clean"] * 3
    assert found["dogs"] == "unchecked" and found["river"] == "clean"


@pytest.mark.parametrize("probe", [None, Showing(caught=7, faults=10)])
def test_a_judge_that_has_not_caught_faults_moves_no_flag(report, probe):
    flagged = [each for each in states(report).items() if each[1] in fixing.TO_DO]
    rate(report, judge := simulated_judge(report))
    if probe:
        core.keep_probe(report, judge, probe)
    assert [each for each in states(report).items() if each[1] in fixing.TO_DO] == flagged
    state, (flag,) = listed(report)["library"]
    assert (state, list(flag.passed_by)) == ("change", [judge])
    rate(report, simulated_reviewer(report), [subject(report, "library")])
    assert states(report)["library"] == "clean"


def test_a_tested_llm_overrules_word_counts_but_not_a_plain_check_and_a_person_both(report):
    core.keep_probe(report, judge := simulated_judge(report), Showing(caught=8, faults=10))
    rate(report, judge, fails=lambda e, c: e.cluster_id == "river" and c.fatal)
    found = states(report)
    assert [found[n] for n in ("library", "buses", "river", "dogs")] == [
        "clean", "change", "change", "clean",
    ]  # fmt: skip
    rate(report, simulated_reviewer(report), [subject(report, n) for n in ("buses", "river")])
    assert set(states(report).values()) == {"clean"}


def test_one_finding_shows_once_whoever_made_it(report):
    core.use_rubric(report, core.find_rubric("label-quality-v0"))
    judging.update_builtin(report)
    faults = ("UNSUPPORTED_AXIS", "GROUND_LABEL")
    rate(report, simulated_reviewer(report), fails=lambda _, c: c.id in faults)
    _, (flag,) = listed(report)["library"]
    assert [criterion.id for criterion in flag.criteria] == list(faults)
    assert [rater.name for rater in flag.raters] == ["simulated", "builtin"]
    assert "“casinos” is in 0 of 5" in flag.reason.text


def test_coverage_flags_checks_and_needs_enough_filings(report):
    low, few = FiledShare(0.3, 10, 3), FiledShare(0, 2, 0)
    assert states(report, river=low, dogs=few) == states(report) | {"river": "look"}
    assert states(report, dogs=FiledShare(1, 5, 5))["dogs"] == "clean"


def test_a_counting_judge_sets_the_priority_and_leaves_its_topics(report, server):
    def reply(body):
        answer = judged(body, lambda label, c: (label, c) == ("Sewage", "UNSUPPORTED_AXIS"))
        for label in answer["labels"].values():
            label["decision"] = label["decision"].replace("must change", "worth a look")
        return answer | {"mixed": "Dogs foul" in str(body) and "Sewage is" not in str(body)}

    server.default = answers(reply)
    run_llm(report, server, repeats=3)
    found = listed(report)
    own = [flag for flag in found["cycling"][1] if not flag.passed_by]
    assert (own[-1].fatal, own[-1].priority) == (True, "look")
    assert [flag.kind for flag in found["dogs"][1]] == ["mixed"]
    reviewer, river = simulated_reviewer(report), subject(report, "river")
    topics = core.judged_topics(report, river, reviewer)
    assert [(a.word, len(a.positions)) for a in topics.axes] == [("Topic t2", 9), ("Topic t1", 1)]
    core.leave_out(report, [report.judges()["llm"]])
    assert core.judged_topics(report, river, reviewer) is None
    core.leave_out(report, [])
    kinds = (make_up_of(report, report.lineup, river, reviewer, is_test=b).kind for b in (0, 1))
    assert list(kinds) == [PartKind.JUDGED_TOPICS, PartKind.COUNTED_TOPICS]
    report.store.meta.set("contracts", [{"kind": "split"}])
    assert core.judged_topics(report, river, reviewer) is None
    core.record_sightings(report, reviewer, [river.key], [report.judges()["llm"]])
    assert core.judged_topics(report, river, reviewer) == topics


def test_a_decision_lapses_with_the_duplicate_that_it_rested_on(report, server):
    server.default = judging_so(lambda label, c: (label, c) == ("Dogs", "DUPLICATE_SIBLING"))
    run_llm(report, server)
    assert states(report)["dogs"] == "change"
    arm, reviewer = report.arms()[0], simulated_reviewer(report)
    fixing.fix_label(report, reviewer, arm, subject(report, "river").key, Label("The river"))
    assert states(report)["dogs"] == "clean"


def test_a_fix_that_leaves_the_claim_in_the_description_says_so(report):
    arm, key = report.arms()[0], subject(report, "library").key
    fixed = CHANGED["library"]._replace(text="Library books")
    fixing.fix_label(report, simulated_reviewer(report), arm, key, fixed)
    state, (flag,) = listed(report)["library"]
    assert (state, flag.kind) == ("fixed", "claim_left") and "“casino”" in flag.reason.text
    fixing.fix_label(report, simulated_reviewer(report), arm, key, Label("Library", "Books."))
    assert listed(report)["library"] == ("fixed", [])


@pytest.mark.parametrize("code", ["en", "ja"])
def test_the_demo_is_on_v2_with_a_whole_answer_key(code):
    with core.Study(loading.open_sample(code, "simulated")) as study:
        key, lineup = study.sheet(study.judges()["answer-key"]), study.lineup
        assert study.rubric.version == RECOMMENDED_RUBRIC
        faulty = Counter()
        for entry in (entry for each in lineup.clusters() for entry in lineup.entries(each)):
            assert not key.judgment(entry).partial
            faulty[entry.arm.name] += bool(key.judgment(entry).faults)
        assert 0 < faulty["careful"] < faulty["terse"] < faulty["hasty"]


def test_a_fix_that_cannot_be_published_is_still_to_change(report):
    arm, key = report.arms()[0], subject(report, "river").key
    fixing.fix_label(report, simulated_reviewer(report), arm, key, Label("Floods: 270-555-0143"))
    judging.update_builtin(report)
    assert states(report)["river"] == "change"


def test_a_reply_that_does_not_add_up_clears_no_flag(report, server):
    before = states(report)
    server.default = answers(lambda body: judged(body) | {"topics": []})
    run_llm(report, server)
    assert states(report) == before


@pytest.mark.parametrize(
    ("text", "new_description", "warned"),
    [("Winter floods", "", True), ("Winter floods", " More.", False), ("{} now", "", False)],
)
def test_a_rewritten_label_over_its_old_description_says_so(report, text, new_description, warned):
    arm, key = report.arms()[0], subject(report, "cycling").key
    old = arm.labels[key]
    fixed = Label(text.format(old.text), old.description + new_description)
    fixing.fix_label(report, simulated_reviewer(report), arm, key, fixed)
    assert any(flag.kind == "claim_left" for flag in listed(report)["cycling"][1]) == warned
