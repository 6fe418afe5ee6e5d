"""Reports that repeat one list of arguments read the same together as each does alone."""

import pytest

from labeltui.formats.repeats import LatestArguments
from labeltui.formats.sources import read_sources
from labeltui.model.errors import UserError
from tests.formats.samples import as_json, content, read_one, report, write


def relabelled(data):
    data["clusters"][1]["label"] = "Getting about"
    data["overview"] = "Another overview"


def reordered(data):
    data["clusters"].reverse()


def with_an_empty_cluster(data):
    data["clusters"].append(data["clusters"][1] | {"id": "1_9", "value": 0})


def reworded(data):
    data["arguments"][-1]["argument"] = "The pond has no shade."


def with_one_more(data):
    data["arguments"].append(data["arguments"][0] | {"arg_id": "A9_0", "argument": "Trams."})


def with_strays():
    data = report()
    data["arguments"][:0] = [
        {"arg_id": "A7_0", "argument": "In no cluster.", "cluster_ids": ["0"]},
        {"arg_id": 8, "argument": " ", "cluster_ids": [0, "1_0", "2_0"]},
    ]
    return data


def all_of(output):
    facts, (arm,) = output.facts, output.arms
    tree = output.tree.id, output.tree.question, list(output.tree.arguments)
    return content(output), tree, output.notes, arm.made, facts.id, facts.unclustered


@pytest.mark.parametrize(
    "change", [relabelled, reordered, with_an_empty_cluster, reworded, with_one_more]
)
def test_a_report_reads_the_same_after_a_similar_one(tmp_path, change):
    changed = with_strays()
    change(changed)
    reports = {"a": with_strays(), "b": changed, "c": changed, "d": with_strays()}
    paths = [write(tmp_path / name / "report.json", data) for name, data in reports.items()]
    together = read_sources(list(map(str, paths))).outputs
    assert list(map(all_of, together)) == [all_of(read_one(path)) for path in paths]


def test_repeated_arguments_are_read_once(tmp_path):
    changed = report()
    relabelled(changed)
    paths = write(tmp_path / "a.json", report()), write(tmp_path / "b.json", changed)
    first, second = read_sources(list(map(str, paths))).outputs
    assert first.facts is second.facts


def test_repeated_arguments_are_checked_against_other_clusters(tmp_path):
    lacking = report()
    del lacking["clusters"][-1]
    paths = write(tmp_path / "a.json", report()), write(tmp_path / "b.json", lacking)
    with pytest.raises(UserError, match=r"b\.json.*cluster 2_2, which has no label"):
        read_sources(list(map(str, paths)))


@pytest.mark.parametrize("ending", ["", ",}", " 1}", ', "a": }'])
def test_a_broken_report_is_refused(ending):
    with pytest.raises(UserError, match="line"):
        LatestArguments().first_value(as_json(report()).rstrip()[:-1] + ending, "a.json")


def test_arguments_read_the_same_all_at_once_and_one_by_one(tmp_path):
    data = report()
    first = data["arguments"][0]
    data["arguments"] += [
        first | {"arg_id": "A8_0", "cluster_ids": first["cluster_ids"][-1:]},
        first | {"arg_id": "A9_0", "argument": " Trams.\r\n", "comment_id": 7.0},
        {"arg_id": "A7_0", "argument": "In no cluster.", "cluster_ids": ["0"]},
    ]
    at_once = read_one(write(tmp_path / "report.json", as_json(data)))
    # A repeated id adds nothing, but has to be compared with the first.
    data["arguments"].append(data["arguments"][-1])
    assert all_of(read_one(write(tmp_path / "report.json", as_json(data)))) == all_of(at_once)
