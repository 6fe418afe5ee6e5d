"""Runs that cluster differently: no mean may pass for more than it is."""

import json

import pytest

from labeltui.study.core.study import Study
from tests.builders import rate, simulated_reviewer
from tests.endpoint import Endpoint
from tests.reports import labeltui


@pytest.fixture
def path(tmp_path):
    """Six clusters of five. `moved` changes two of them, and `thin` leaves four unclustered."""
    runs = {
        "old": lambda n: n // 5,
        "moved": lambda n: 1 if n == 0 else n // 5,
        "thin": lambda n: n // 5 if n < 10 else -1,
    }
    for name, cluster in runs.items():
        rows = (
            f"Remark {n} on matter {n // 5},{cluster(n)},Matter {cluster(n)}" for n in range(30)
        )
        (tmp_path / f"{name}.csv").write_text("\n".join(["text,cluster,label", *rows]))
        labeltui("import", tmp_path / "s.labeltui", tmp_path / f"{name}.csv")
    return tmp_path / "s.labeltui"


def arms_of(path):
    status = json.loads(labeltui("status", path, "--json").stdout)
    keys = ("n", "clusters", "unjudged", "unclustered", "arguments")
    return {row["arm"]: [row[key] for key in keys] for row in status["arms"]}, status


def words(result):
    return " ".join(result.stdout.split())


def test_each_mean_says_what_is_unjudged_and_what_is_unclustered(path):
    with Study(path) as study:
        rate(study, simulated_reviewer(study))
    arms, status = arms_of(path)
    assert arms == {"old": [6, 6, 0, 0, 30], "moved": [4, 6, 2, 0, 30], "thin": [2, 2, 0, 20, 30]}
    told = ("2 of the 6 clusters of moved are not judged", "thin: 20 of 30 arguments are in no")
    report = labeltui("export", path, "report")
    for text in (" ".join(status["warnings"]), words(labeltui("status", path)), words(report)):
        assert all(part in text for part in told)
    lines = labeltui("status", path).stdout.splitlines()
    assert "4/6" in next(line for line in lines if line.startswith("moved *"))
    assert "67%" in next(line for line in lines if line.startswith("thin *"))


def test_a_headline_on_some_of_the_clusters_says_so(path):
    with Study(path) as study:
        rate(study, simulated_reviewer(study), study.lineup.clusters()[:2])
    assert (
        arms_of(path)[1]["headline"]
        == "old scores 1.00 on the 2 of its 6 clusters that are judged."
    )


def test_the_builtin_judge_takes_every_tree(path):
    assert "The other trees are judged in full." in words(labeltui("judge", path))
    assert [row[2] for row in arms_of(path)[0].values()] == [0, 0, 0]


def test_an_llm_is_paid_for_other_trees_only_on_request_and_says_what_is_left(path):
    with Endpoint() as server:
        command = "judge", path, "--model", "small", "--base-url", server.url, "--yes"
        first = labeltui(*command)
        assert len(server.requests) == 7
        assert "on other trees: moved (2 labels), thin (2 labels)" in words(first)
        assert "--all-trees" in first.stderr
        (judge,) = json.loads(labeltui(*command, "--all-trees", "--json").stdout)["judges"]
    assert judge["other_trees"] == {}


def test_an_arm_from_an_earlier_release_learns_its_unclustered_arguments(path):
    labeltui("judge", path)
    with Study(path) as study:
        study.store.arms.describe(study.arm_named("thin").id, {})
    assert arms_of(path)[0]["thin"][3:] == [None, 10]
    assert "thin: only 10 arguments, where another has 30" in words(labeltui("status", path))
    labeltui("import", path, path.with_name("thin.csv"))
    assert arms_of(path)[0]["thin"][3:] == [20, 30]
