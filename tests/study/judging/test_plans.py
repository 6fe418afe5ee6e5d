"""A run is about the tree that it was planned on, whatever another process switches to."""

import pytest

from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig
from labeltui.study.calling.run import Run
from labeltui.study.housekeeping.retiring import switch_tree
from labeltui.study.judging import choose_judges, plan_probe
from labeltui.study.judging.experiments import plan_scopes
from labeltui.study.judging.runs import plan_run
from tests.builders import add_tree, make_study, make_tree
from tests.endpoint import Endpoint


def switch_away(study):
    add_tree(study, make_tree(salt=" elsewhere"), ["c"])
    switch_tree(study, study.arm_named("c"))


def test_an_experiment_reports_on_its_own_tree(study):
    with Endpoint() as server:
        config = JudgeConfig(name="small", llm=server.llm())
        plan = plan_scopes(study, config, study.lineup.clusters(1))
        switch_away(study)
        result = plan.carry_out(study, Run())
    assert {row["labels"] for row in result.as_json()["scopes"]} == {4}


def test_clusters_chosen_on_another_tree_are_not_planned(study):
    chosen = study.lineup.clusters()
    switch_away(study)
    with pytest.raises(UserError, match="just changed"):
        plan_run(study, choose_judges(study, {}), chosen)


@pytest.mark.parametrize("what", ["run", "probe"])
def test_a_plan_outlives_the_connection_that_made_it(tmp_path, what):
    # The words of a tree are indexed once in a process, so each case needs a tree of its own.
    with make_study(tmp_path / "s.labeltui", salt=f" of {tmp_path}", size=5) as study:
        with study.reopen() as planner:
            judges = choose_judges(planner, {})
            plan = plan_run(planner, judges, planner.lineup.clusters())
            work = plan.work if what == "run" else plan_probe(planner, judges)
        assert work.carry_out(study, Run()) or study.store.verdicts.count()
