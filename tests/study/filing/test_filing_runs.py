import json
import re
import threading

import pytest

from labeltui.model.tree import Label
from labeltui.study.calling.run import Run
from labeltui.study.core.study import Study, sign_in
from labeltui.study.filing.filer import Filer
from labeltui.study.filing.runs import plan_filing
from labeltui.study.fixing.fixes import fix_label
from tests.builders import make_arm, make_study, make_tree
from tests.endpoint import Endpoint, error, hangs, says
from tests.filers import (
    answer_batch,
    asked_in,
    filing,
    first_three,
    measured,
    reply_to,
    write_table,
)
from tests.reports import labeltui


def counts(row):
    return [row[key] for key in ("asked", "own", "elsewhere", "nowhere")]


def arguments_sent(server, start=0):
    return [text for body in server.requests[start:] for text in asked_in(body)[1].values()]


def fix(path, old, new):
    with Study(path) as study:
        arm = study.lineup.arms[0]
        key = next(key for key, label in arm.labels.items() if label.text == old)
        fix_label(study, sign_in(study, "simulated"), arm, key, Label(new))


def test_each_argument_is_own_elsewhere_or_nowhere_and_is_asked_once(town_study, filer):
    data = measured(town_study, filer)
    (level,) = data["coverage"]
    assert counts(level) == [100, 75, 4, 21] and level["share"] == 0.75
    assert (level["low"], level["high"]) == pytest.approx((0.6534, 0.8312), abs=1e-4)
    assert level["chance"] == pytest.approx(0.79 / 5) and data["warnings"] == []
    labels = {row["label"]: row for row in data["labels"]}
    assert counts(labels["buses"]) == [40, 20, 4, 16]
    assert (labels["parks"]["filed_under"], labels["parks"]["own_filed_under"]) == (28, 24)
    assert len(set(arguments_sent(filer))) == len(arguments_sent(filer)) == 100
    assert measured(town_study, filer)["coverage"] == measured(town_study)["coverage"] == [level]
    assert len(filer.requests) == 2


def test_no_request_gives_a_cluster_away(tmp_path, filer):
    tree = make_tree(top=6, children=0, size=60)
    filer.default = filing(lambda *_: [])
    with make_study(tmp_path / "s.labeltui", ["a"], tree) as study:
        measured(study.path, filer, "--concurrency", 1)
    orders = [tuple(asked_in(body)[0].values()) for body in filer.requests]
    assert len(orders) == 8 and orders[0] == orders[2] != orders[3]
    for body in filer.requests:
        form = (
            r"<labels>\n(L\d: a label 1_\d\n){6}</labels>\n<arguments>\n(\[\d+\] .*\n)+</arguments>"
        )
        assert re.fullmatch(form, body["messages"][1]["content"])
        topics = [text[-3:] for text in asked_in(body)[1].values()]
        assert len(topics) <= 50 and len(set(topics)) > 3 and topics != sorted(topics)


def test_unclustered_arguments_count_against_coverage(tmp_path, filer):
    labeltui("import", tmp_path / "s", write_table(tmp_path / "t.csv", left_out=50))
    (level,) = measured(tmp_path / "s", filer)["coverage"]
    assert (level["arguments"], level["unclustered"], level["share"]) == (150, 50, 0.5)
    assert level["chance"] == pytest.approx(79 / 5 / 150)
    assert level["high"] == pytest.approx(0.8312 * 100 / 150, abs=1e-4)


def test_an_argument_in_several_clusters_is_found_under_any_of_them(tmp_path, filer):
    rows = [{"id": 1, "text": "Mend the bikes, now", "topics": "buses;bikes"}]
    rows += [{"id": n, "text": f"Mend the buses, {n}", "topics": "buses"} for n in (2, 3)]
    (tmp_path / "t.json").write_text(json.dumps(rows))
    labeltui("import", tmp_path / "s", tmp_path / "t.json")
    assert counts(measured(tmp_path / "s", filer)["coverage"][0]) == [3, 3, 0, 0]


def test_arms_share_the_calls_of_a_level_that_they_share(tmp_path, filer):
    tree, filer.default = make_tree(), filing(lambda *_: [])
    arms = [
        make_arm(tree, name, lambda c, name=name: Label(f"{name * (c.level == 1)} {c.id}", name))
        for name in "ab"
    ]
    with make_study(tmp_path / "s.labeltui", arms, tree) as study:
        measured(study.path, filer, "--arm", "a")
        assert len(filer.requests) == 2
        assert len(measured(study.path, filer)["coverage"]) == 4 and len(filer.requests) == 3


def test_a_judge_that_names_the_first_three_is_called_out(town_study, filer):
    filer.default = filing(first_three)
    data = measured(town_study, filer)
    assert data["coverage"][0]["chance"] == pytest.approx(0.6)
    assert "close to guessing" in data["warnings"][0]


def test_a_catch_all_label_is_named(town_study, filer):
    filer.default = filing(lambda text, labels: [x for x in labels if x == "dogs" or x in text])
    assert "is a catch-all: 100 arguments" in measured(town_study, filer)["warnings"][0]


@pytest.mark.parametrize(
    "spoil", [lambda given: given.pop("7"), lambda given: given.update({"7": ["L99"]})]
)
def test_a_gap_or_an_unknown_label_is_an_error_and_never_nowhere(town_study, filer, spoil):
    def spoilt(handler, body):
        spoil((reply := reply_to(body))["filings"])
        says(reply)(handler, body)

    filer.script = [spoilt, spoilt]
    data = measured(town_study, filer, "--concurrency", 1, status=1)
    assert data["coverage"][0]["asked"] == 50 and data["failed"] == 1
    assert counts(measured(town_study, filer)["coverage"][0]) == [100, 75, 4, 21]
    assert len(filer.requests) == 4


def test_a_cancelled_run_keeps_what_arrived_and_resumes(town_study, filer):
    filer.script, run = [filing(), hangs], Run(concurrency=1)
    threading.Thread(target=lambda: (filer.wait_for(2), run.cancel())).start()
    with Study(town_study) as study:
        plan_filing(study, [Filer("small", filer.llm())], study.arms()).carry_out(study, run)
    assert measured(town_study)["coverage"][0]["asked"] == 50
    assert measured(town_study, filer)["calls"] == 1


def test_the_cap_stops_a_run_and_a_dry_run_sends_nothing(town_study, filer):
    assert measured(town_study, filer, "--dry-run")["calls"] == 2
    data = measured(town_study, filer, "--price", 1000, 1000, "--cap", 0.01, status=1)
    assert data["coverage"] == filer.requests == []


def test_calls_shrink_to_a_small_window_and_every_argument_is_still_filed(town_study, filer):
    def small(handler, body):
        too_long = len(asked_in(body)[1]) > 20
        refusal = error(400, "too long", {"type": "exceed_context_size_error"})
        (refusal if too_long else filing())(handler, body)

    filer.default = small
    assert counts(measured(town_study, filer)["coverage"][0]) == [100, 75, 4, 21]


def test_a_known_window_is_planned_for(town_study, filer):
    planned = measured(town_study, filer, "--window", 1500, "--dry-run")["calls"]
    data = measured(town_study, filer, "--window", 1500)
    assert data["calls"] == planned > 2 and data["coverage"][0]["asked"] == 100


def test_after_a_fix_only_that_cluster_is_filed_again_among_as_many_others(town_study, filer):
    measured(town_study, filer)
    fix(town_study, "buses", "buses and bikes")
    data = measured(town_study)
    fixed = next(row for row in data["labels"] if row["label"] == "buses and bikes")
    assert fixed["share"] is None and "still counts with its old wording" in data["warnings"][0]
    data = measured(town_study, filer)
    sent = arguments_sent(filer, 2)
    assert len(sent) == 80 and sum("sesub" in text for text in sent) == 40
    assert [(row["own"], row["predating"]) for row in data["coverage"]] == [(75, 0), (91, 20)]
    assert "20 of 100 filings were made before" in data["warnings"][0]
    fix(town_study, "dogs", "dogs and cats")
    assert measured(town_study, filer)["coverage"][1]["own"] == 94
    assert len(arguments_sent(filer, 4)) == 12
    assert measured(town_study, filer, "--all")["coverage"][1]["predating"] == 0


def test_filings_outlast_writing_the_fixes_back(town_study, filer, tmp_path):
    measured(town_study, filer)
    fix(town_study, "dogs", "dogs and cats")
    measured(town_study, filer)
    table = write_table(tmp_path / "town.csv", relabel={"dogs": "dogs and cats"})
    labeltui("import", town_study, table, "--replace")
    data = measured(town_study, filer)
    assert data["calls"] == 0 and [row["own"] for row in data["coverage"]] == [78]


def test_another_arms_filings_are_never_borrowed(town_study, filer, tmp_path):
    measured(town_study, filer)
    labeltui("import", town_study, write_table(tmp_path / "b.csv", relabel={"dogs": "pets"}))
    assert [row["arm"] for row in measured(town_study)["coverage"]] == ["town"]


def test_a_large_level_is_sampled_within_clusters_and_weighted(tmp_path, filer):
    clusters = {"buses": {"buses": 4000}, **{f"tiny{n}": {"nothing": 8} for n in range(50)}}
    labeltui("import", tmp_path / "s", write_table(tmp_path / "t.csv", clusters))
    data = measured(tmp_path / "s", filer)
    (level,) = data["coverage"]
    assert level["asked"] == 4000 * 2000 // 4400 + 50 * 5
    assert level["low"] < level["share"] == pytest.approx(4000 / 4400)
    assert "stands for others" in data["warnings"][0]
    assert measured(tmp_path / "s", filer, "--all")["coverage"][0]["asked"] == 4400
    assert len(arguments_sent(filer)) == 4400


@pytest.mark.parametrize("shape", [{"top": 13, "children": 10}, {"top": 130, "children": 0}])
def test_many_labels_are_offered_in_groups(tmp_path, filer, shape):
    tree = make_tree(size=1, **shape)
    arm = make_arm(tree, "a", lambda c: Label(f"{c.level}: {tree.texts(c)[0]}"))
    filer.default = filing(lambda text, labels: [x for x in labels if x.endswith(f" {text}")])
    with make_study(tmp_path / "s.labeltui", [arm], tree) as study:
        data = measured(study.path, filer, "--level", max(tree.levels))
    groups = {frozenset(asked_in(body)[0].values()) for body in filer.requests}
    assert sum(map(len, groups)) == 130 and {len(group) for group in groups} <= {60, 65, 70}
    assert data["coverage"][0]["share"] == 1 and "groups of neighbours" in data["warnings"][0]


def test_batch_files_give_what_a_run_gives(town_study, tmp_path):
    assert answer_batch(town_study, tmp_path / "out.jsonl", "--for", "coverage") == 2
    assert "0 new answers" in labeltui("import", town_study, tmp_path / "out.jsonl").stdout
    assert counts(measured(town_study)["coverage"][0]) == [100, 75, 4, 21]
    steps = [answer_batch(town_study, tmp_path / "out.jsonl", "--for", "improve") for _ in range(3)]
    assert steps[0] >= 2 and steps[1] and not steps[2]
    assert measured(town_study, command="improve")["gain"] > 0


def test_the_probe_passes_a_real_filer_and_fails_a_lazy_one(town_study, filer):
    good = measured(town_study, filer, "--filing", command="probe")["filing"]
    assert good["passed"] and good["untouched"]["own"] == 75 and good["swapped"]["own"] <= 4
    assert measured(town_study)["coverage"] == []
    assert measured(town_study, filer)["calls"] == 0
    both = measured(town_study, filer, "--clusters", 1, command="probe")
    assert both["faults"] and both["filing"] == good
    with Endpoint(default=filing(first_three)) as lazy:
        assert not measured(town_study, lazy, "--filing", command="probe")["filing"]["passed"]


def test_a_filer_is_run_again_by_name_and_can_be_retired(town_study, filer):
    measured(town_study, filer, "--name", "mine")
    assert measured(town_study, None, "--judge", "mine", "--force", "--yes")["calls"] == 2
    labeltui("retire", town_study, "--judge", "mine")
    assert measured(town_study)["coverage"] == []
