import json
import random
from dataclasses import replace

import pytest
from hypothesis import given, strategies as st

from benchmarks.gate_validity import SMALL, fails
from tests.endpoint import Endpoint, error
from tests.reports import labeltui, write_report
from tests.runs import TOPICS, compared, discarding, relabelled, run, write_run

CATCH_ALL = "Various opinions and other issues"


@pytest.fixture
def diff(tmp_path):
    def compare(new, *options, old=None, status=0):
        runs = {"old": old or run(), "new": new}
        paths = [write_run(tmp_path / f"{name}.csv", rows) for name, rows in runs.items()]
        return compared(*paths, *options, status=status)

    return compare


def results(data):
    return {m["measure"]: m["result"] for m in data["measures"] if m["result"] != "same"}


def blamed(data):
    worse = (m for m in data["measures"] if m["result"] == "worse")
    return {each["cluster_id"] for m in worse for each in m["blamed"]}


def relations(data):
    matches = data["levels"][0]["matches"]
    return {(m["relation"], *m["old"], ">", *m["new"]) for m in matches if m["relation"] != "same"}


def test_new_ids_and_order_are_no_change_even_with_repeated_texts(diff):
    old = run() + [("I agree", str(n), TOPICS[n]) for n in (0, 0, 1, 2)]
    new = [(text, str(99 - int(id_)), label) for text, id_, label in old]
    random.Random(0).shuffle(new)
    data = diff(new, "--tolerance", 0, old=old)
    assert data["headline"] == "The two runs are the same, apart from any ids and order."
    assert data["arguments"] == {"shared": 164, "only_old": 0, "only_new": 0}
    assert data["levels"][0]["ari"] == 1 and not relations(data) and data["reasons"] == []


def test_one_moved_text_changes_two_clusters_and_passes(diff):
    rows = run()
    data = diff([(rows[0][0], "1", "parks"), *rows[1:]])
    assert relations(data) == {("changed", "0", ">", "0"), ("changed", "1", ">", "1")}
    assert data["levels"][0]["coverage"] is None and not data["worse"]


def test_clusters_split_merge_appear_and_go(diff):
    rows = discarding(run(), {3})
    rows[:4] = [(text, "20", "night buses") for text, *_ in rows[:4]]
    rows[10:30] = [(text, "21", "parks and schools") for text, *_ in rows[10:30]]
    rows += [(text, "22", label) for text, _, label in run(["ferries"], salt="new")]
    data = diff(rows, status=1)
    assert results(data)["unclustered"] == "worse"
    assert {(r[0], *sorted(r[1:])) for r in relations(data)} == {
        ("split", "0", "0", "20", ">"),
        ("merged", "1", "2", "21", ">"),
        ("gone", "3", ">"),
        ("new", "22", ">"),
    }
    assert data["arguments"] == {"shared": 160, "only_old": 0, "only_new": 10}
    assert data["levels"][0]["unclustered"] == {"old": 0, "new": pytest.approx(10 / 170)}


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(-1, 4)), min_size=8, max_size=30))
def test_every_cluster_is_in_exactly_one_match(tmp_path_factory, seats):
    folder, seats = tmp_path_factory.mktemp("runs"), [*seats, (0, 0), (1, 1)]
    for side in (0, 1):
        rows = [(f"Letter {n} came", s[side], TOPICS[s[side]]) for n, s in enumerate(seats)]
        write_run(folder / f"{side}.csv", rows)
    data = json.loads(labeltui("diff", folder / "0.csv", folder / "1.csv", "--json").stdout)
    for side, name in enumerate(("old", "new")):
        found = [id_ for match in data["levels"][0]["matches"] for id_ in match[name]]
        assert sorted(found) == sorted({str(s[side]) for s in seats} - {"-1"})


def test_catch_all_labels_fail_and_are_named_while_the_way_back_passes(diff):
    worse = relabelled(run(), CATCH_ALL, range(8))
    data = diff(worse, status=1)
    assert results(data) == {"flagged": "worse"} and blamed(data) == set("01234567")
    assert data["levels"][0]["flagged"] == {"old": 0, "new": 0.5}
    assert CATCH_ALL in data["reasons"][0]
    assert results(diff(run(), old=worse)) == {"flagged": "better"}
    assert not diff(worse, "--tolerance", "50%")["worse"]


def test_flags_count_by_the_size_of_their_clusters(diff):
    old = run(TOPICS[:2], size=5) + [(text, "9", label) for text, _, label in run(["dogs"], 30)]
    data = diff(relabelled(old, CATCH_ALL, {9}), old=old)
    assert data["levels"][0]["flagged"]["new"] == 0.75
    assert results(data) == {"flagged": "unclear"} and "may be worse" in data["headline"]
    assert not diff(relabelled(old, CATCH_ALL, {9}), "--strict", old=old, status=1)["worse"]
    assert "no worse" in diff(old, "--strict", old=relabelled(old, CATCH_ALL, {9}))["headline"]


def test_hiding_bad_labels_by_discarding_their_arguments_fails(diff):
    old = relabelled(run(), CATCH_ALL, range(8))
    data = diff(discarding(old, range(8)), old=old, status=1)
    assert results(data)["unclustered"] == "worse" and blamed(data) == set("01234567")
    assert "50% of the arguments are left out of every cluster" in data["reasons"][0]
    assert "one run leaves out" in data["measures"][-1]["statement"]
    assert not diff(old, old=discarding(old, range(8)))["worse"]


def test_arguments_that_vanish_from_the_file_fail(diff):
    data = diff(run()[20:], status=1)
    assert results(data) == {"missing": "worse"} and blamed(data) == {"0", "1"}


def test_one_error_message_for_a_label_fails(tmp_path):
    old = write_report(tmp_path / "old")
    new = write_report(tmp_path / "new", {"Parks": "エラーでラベル名が取得できませんでした"})
    data = compared(old, new, status=1)
    assert results(data)["broken"] == "worse" and blamed(data) == {"1_1"}


def test_more_broken_labels_fail_and_one_within_the_tolerance_is_named(diff):
    one, three = (relabelled(run(), "Error: rate limit exceeded", range(n)) for n in (1, 3))
    assert results(diff(three, old=one, status=1))["broken"] == "worse"
    assert "“Error: rate limit exceeded” (0)" in diff(one, "--tolerance", "10%")["warnings"][0]


def test_texts_match_across_case_and_punctuation(diff):
    respelt = [(text.upper().replace(",", "") + ".", *rest) for text, *rest in run()]
    data = diff(respelt)
    assert data["arguments"]["shared"] == 160 and "about as good" in data["headline"]
    assert results(diff(respelt[:20], status=1))["missing"] == "worse"
    assert "only 20 arguments" in diff(run(salt="other")[:20])["warnings"][1]


def test_other_comments_are_compared_unpaired_and_it_says_so(diff):
    data = diff(run(salt="other"))
    assert not data["paired"] and data["levels"][0]["ari"] is None
    assert "compared unpaired" in data["warnings"][0]
    assert diff(relabelled(run(salt="other"), CATCH_ALL, range(10)), status=1)["worse"]


def test_outputs_of_one_name_are_told_apart(tmp_path):
    old = write_run(tmp_path / "main" / "table.csv", run())
    new = write_run(tmp_path / "branch" / "table.csv", run()[1:])
    assert "From “main” to “branch”." in labeltui("diff", old, new).stdout


def test_markdown_keeps_labels_as_text_and_the_log_says_why(tmp_path):
    label = "Other | <img src=x> @octocat [a](b) various opinions"
    old = write_run(tmp_path / "old.csv", run())
    new = write_run(tmp_path / "new.csv", relabelled(run(), label, range(10)))
    result = labeltui("diff", old, new, "--markdown", "--fail-if-worse", status=1)
    assert result.stdout.startswith("### ✗ The new run is worse.")
    assert "<details>" in result.stdout and "To blame" in result.stderr
    assert not any(raw in result.stdout for raw in ("Other | ", " <img", "@octocat", "[a](b)"))
    assert "is worse" in labeltui("diff", old, new).stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--tolerance", "lots"], "is not a share"),
        (["--tolerance", "5"], "is not a share"),
        (["--level", "3"], "cannot be compared"),
        (["--new-arm", "nobody"], "which labels"),
        (["--json", "--markdown"], "either"),
    ],
)
def test_a_bad_call_is_status_2_and_never_a_failed_gate(tmp_path, options, words):
    path = write_run(tmp_path / "old.csv", run())
    assert words in labeltui("diff", path, path, "--fail-if-worse", *options, status=2).stderr


def test_coverage_sees_what_flags_miss_and_a_baseline_is_paid_for_once(diff, filer):
    judge = "--model", "small", "--base-url", filer.url, "--yes"
    rows = run()
    shifted = [(text, *rows[(n + 4) % 160][1:]) for n, (text, *_) in enumerate(rows)]
    data = diff(shifted, *judge, status=1)
    assert data["levels"][0]["coverage"] == {"old": 1, "new": pytest.approx(0.6)}
    assert results(data)["coverage"] == "worse" and "64 lost a fitting label" in data["reasons"][0]
    filer.requests.clear()
    assert diff(shifted, *judge, status=1)["levels"] == data["levels"] and not filer.requests
    diff(relabelled(rows, "buses and coaches", {0}), *judge)
    assert filer.requests and all("coaches" in str(request) for request in filer.requests)


def test_a_failed_call_is_no_verdict(tmp_path):
    path = write_run(tmp_path / "old.csv", run())
    with Endpoint(default=error(401)) as server:
        judge = "--model", "small", "--base-url", server.url, "--yes"
        assert labeltui("diff", path, path, "--json", *judge, status=1).stdout == ""


def test_equally_good_runs_seldom_fail_and_much_worse_ones_mostly_do():
    assert sum(fails(seed, SMALL, SMALL) for seed in range(20)) <= 1
    assert sum(fails(seed, SMALL, replace(SMALL, spoken_for=0.3)) for seed in range(6)) >= 5


@pytest.mark.parametrize(("name", "reason"), [("worse", "flagged"), ("discarding", "unclustered")])
def test_the_cases_of_two_runs(real_data, name, reason):
    old, new = (real_data.parent / "cases" / "two-runs" / f"{n}.csv" for n in ("old", name))
    assert results(compared(old, new, status=1))[reason] == "worse"
    assert not compared(new, old)["worse"]


@pytest.mark.parametrize(
    ("name", "ari"), [("other-tree", 0.5382484592063678), ("llm-grouping", 0.30776645452258306)]
)
def test_real_trees_have_scikit_learns_index(real_data, name, ari):
    old, new = (real_data / "kouchou-ai-400" / each for each in ("none", name))
    (level,) = json.loads(labeltui("diff", old, new, "--json").stdout)["levels"]
    assert level["ari"] == pytest.approx(ari, abs=1e-12)
