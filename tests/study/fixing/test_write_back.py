"""Writing changes to arguments, clusters and the overview back, to every kind of source."""

import json
import shutil
import subprocess
import sys
from random import Random

import pytest

from labeltui.formats.kouchou_server import KEY_VARIABLE
from labeltui.study import fixing
from labeltui.study.judging import update_builtin
from tests.builders import rate, simulated_judge
from tests.formats import samples
from tests.formats.admin_server import KEY, AdminServer
from tests.formats.samples import read_one, write, write_folder
from tests.publishing import JUNK, NAMED, PHONE, ROWS, Analyst, files_in, report, rows_of
from tests.reports import exported, labeltui

RESULT = "hierarchical_result.json"
# Dies just before the n-th time that a file is flushed or put in place.
KILLED = """
import os, shutil, sys
from labeltui.study import fixing
from labeltui.study.core import Study
from pathlib import Path
study, folder, left = Path(sys.argv[1]), sys.argv[2], 0
def dying(call):
    def step(*arguments):
        global left
        left -= 1
        return call(*arguments) if left else os._exit(9)
    return step
for point in range(1, 1000):
    shutil.copytree(folder, copy := f"{folder}-{point}")
    with Study(study) as opened:
        plan = fixing.plan_apply(opened, copy)
    if not os.fork():
        left, os.fsync, os.replace = point, dying(lambda _: None), dying(os.replace)
        fixing.apply_plan(plan)
        os._exit(0)
    if not os.wait()[1]:
        break
print(point)
"""


def test_every_file_of_a_folder_gets_every_change(analyst):
    analyst.do_everything()
    said, folder = analyst.apply(), analyst.source
    assert analyst.reads_as_corrected(folder) and analyst.reads_as_corrected(folder / RESULT)
    data = json.loads((folder / RESULT).read_bytes())
    values = {"0": 13, "1_0": 5, "1_1": 8, "2_0": 3, "2_1": 2, "2_2": 3, "2_3": 3, "2_4": 2}
    assert {c["id"]: c["value"] for c in data["clusters"]} == values
    assert data["clusters"][-1]["parent"] == "1_1" and data["clusters"][-2]["takeaway"].endswith(
        "mixed."
    )
    assert len(data["comments"]) == len(data["propertyMap"]["age"]) == 13
    assert data["comments"]["2"] == {"comment": "Hello. A van blocks the night bus stop"}
    assert (
        (folder / "hierarchical_overview.txt").read_text()
        == data["overview"]
        != report()["overview"]
    )
    download = rows_of(folder / "final_result_with_comments.csv")
    assert {(r["category_id"], r["category"]) for r in download} == {
        ("1_0", "Buses"),
        ("1_1", "Parks and allotments"),
    }
    moved = rows_of(folder / "hierarchical_initial_labels.csv")[3]
    assert list(moved.values())[2:] == ["1_1", "2_2", "Shade"]
    written = files_in(folder)
    assert not [
        name for name, data in written.items() if b"Carter" in data or JUNK.encode() in data
    ]
    assert (
        "keeps the source comments 2" in said
        and "(2, 6, 9) are still in kouchou-ai's input" in said
    )
    assert "nothing to change" in analyst.apply() and files_in(folder) == written


def test_a_folder_that_was_aggregated_again_needs_nothing_more_and_takes_further_changes(
    analyst, home
):
    analyst.do_everything()
    analyst.apply()
    shutil.rmtree(home / "written")
    assert "nothing to change" in analyst.apply()
    analyst.changes.withhold([NAMED])
    analyst.apply()
    assert analyst.reads_as_corrected(analyst.source)
    shutil.rmtree(home / "written")
    before = files_in(analyst.source)
    analyst.changes.undo_on_arguments([JUNK])
    assert "copy the backup back" in analyst.apply(status=2) and files_in(analyst.source) == before


def test_reading_the_folder_again_keeps_verdicts_decisions_and_what_is_not_yet_written(analyst):
    rate(analyst.study, simulated_judge(analyst.study))
    analyst.do_everything()
    analyst.apply()
    analyst.changes.redact(PHONE, "The swings are broken")
    analyst.fix("2_2", "Trees")
    wanted = analyst.corrected()
    labeltui("import", analyst.path, analyst.source, "--replace")
    assert analyst.corrected() == wanted and len(analyst.study.lineup.tree.arguments) == 13
    judged = {r["cluster_id"] for r in exported(analyst.path, "judgments") if r["arm"] == "town"}
    assert judged == {"2_4"}, "the one cluster whose arguments and wording are as they were"
    states = {
        i.entry.cluster_id: i.state for i in fixing.Triage(analyst.study, analyst.arm, []).ranked()
    }
    assert [states[id_] for id_ in ("1_0", "1_1", "2_2", "2_3")] == ["fixed"] * 3 + ["mixed"]
    assert "1 label, 1 argument redacted" in analyst.apply()
    assert analyst.reads_as_corrected(analyst.source)


@pytest.mark.skipif(sys.platform == "win32", reason="It forks.")
def test_one_more_apply_completes_a_folder_that_was_killed_at_any_point(analyst):
    analyst.do_everything()
    command = [sys.executable, "-c", KILLED, analyst.path, analyst.source]
    points = int(subprocess.run(command, capture_output=True, check=True).stdout)
    analyst.apply()
    wanted, states = files_in(analyst.source), set()
    torn = analyst.source.with_name(f"town-{points - 1}")
    assert "was cut off" in labeltui("check", torn, status=2).stderr
    for point in range(1, points):
        folder = analyst.source.with_name(f"town-{point}")
        states.add(sum(files_in(folder)[name] == data for name, data in wanted.items()))
        fixing.apply_plan(fixing.plan_apply(analyst.study, str(folder)))
        assert files_in(folder) == wanted, point
    assert states == set(range(len(wanted))), "it was killed before each file"


@pytest.mark.parametrize("seed", range(6))
def test_any_mix_of_old_and_new_files_is_completed_with_no_backup_to_go_by(analyst, home, seed):
    analyst.do_everything()
    before = files_in(analyst.source)
    analyst.apply()
    wanted = files_in(analyst.source)
    shutil.rmtree(home)
    write_folder(analyst.source, dict(Random(seed).sample(sorted(before.items()), 5)))
    analyst.apply()
    assert files_in(analyst.source) == wanted


def test_a_source_comment_loses_the_details_however_it_writes_them(tmp_path):
    data = report()
    data["arguments"][0]["argument"] = was = "田中一郎さん（090-1234-5678）に聞いてください"
    data["arguments"][1]["argument"] = "田中一郎議員に賛成です"
    data["comments"]["0"]["comment"] = (
        "Ask Mr Ichiro Tanaka (田中一郎) on ０９０－１２３４－５６７８ today"
    )
    data["config"]["intro"] = "コメントは15件で、15件の意見を抽出した。"
    analyst = Analyst(write_folder(tmp_path / "town", {RESULT: data}))
    with analyst.study:
        analyst.changes.redact(was, "担当者に聞いてください")
        analyst.changes.withhold([JUNK])
        assert "0: Ask […] ([…]) on […] today" in analyst.apply()
    written = json.loads((analyst.source / RESULT).read_bytes())
    assert written["arguments"][1]["argument"] == "田中一郎議員に賛成です"
    assert written["config"]["intro"] == "コメントは15件で、13件の意見を抽出した。"


def test_other_peoples_answers_and_ids_stay_even_if_they_read_the_same(tmp_path):
    data = report()
    data["arguments"][0]["argument"] = "特になし"
    data["arguments"][1]["argument"] = was = "Flat 1234 is damp"
    data["arguments"][2] |= {"comment_id": "1234", "attributes": {"Q2": "特になし"}}
    data["comments"]["1234"] = {"comment": "バスのほかは特になし"}
    rows = [
        ["id", "text", "label", "Q2"],
        [1, "特になし", "A", ""],
        [2, was, "A", ""],
        [1234, "Hi", "B", "特になし"],
    ]
    sources = write_folder(tmp_path / "a" / "town", {RESULT: data}), write(tmp_path / "t.csv", rows)
    for source in sources:
        analyst = Analyst(source)
        with analyst.study:
            analyst.changes.withhold(["特になし"])
            analyst.changes.redact(was, "Flat […] is damp")
            analyst.apply()
    written = json.loads((sources[0] / RESULT).read_bytes())
    assert written["arguments"][1] == data["arguments"][2]
    assert written["comments"]["1234"] == data["comments"]["1234"]
    assert list(rows_of(tmp_path / "t-corrected.csv")[-1].values()) == [
        "1234",
        "Hi",
        "B",
        "特になし",
    ]


def test_words_that_stay_elsewhere_are_named(analyst):
    write(analyst.source / "embeddings.pkl", b"\x80\x04" + NAMED.encode())
    write(analyst.source.parent.with_name("inputs") / "town.csv", "comment-id\n")
    analyst.fix("2_0", "John Carter's van")
    analyst.changes.withhold([NAMED])
    said = analyst.apply()
    assert "“John Carter” was taken out, but is still in: 2_0" in said
    assert "withheld or redacted words: embeddings.pkl" in said and "inputs/town.csv" in said
    assert analyst.reads_as_corrected(analyst.source)


def test_a_named_file_leaves_the_users_other_files_beside_it_alone(analyst):
    mine = write(analyst.source / "mine.txt", NAMED)
    analyst.changes.withhold([NAMED])
    assert "words: mine.txt" in analyst.apply(analyst.source / RESULT) and mine.read_text() == NAMED


def test_an_overview_that_somebody_else_rewrote_is_a_conflict(analyst):
    analyst.do_everything()
    theirs = write(analyst.source / "hierarchical_overview.txt", "Theirs")
    assert "overview has changed since" in analyst.apply(status=2)
    analyst.apply("--skip-conflicts")
    assert theirs.read_text() == "Theirs" and analyst.reads_as_corrected(analyst.source)


def test_a_server_is_told_only_labels_and_the_rest_is_named_first(tmp_path, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    analyst = Analyst(write_folder(tmp_path / "run", samples.kouchou_files()))
    with analyst.study, AdminServer() as server:
        analyst.changes.withhold([samples.ARGUMENTS[0][0]])
        analyst.changes.merge(analyst.key("2_1"), analyst.key("2_0"))
        fixing.set_overview(analyst.changes, "New")
        analyst.fix("2_0", "Buses and bikes")
        analyst.fix("1_1", "Green")
        said = analyst.apply(server.url, "--dry-run")
        assert "not get: 1 argument withheld, 1 merge of two clusters, the overview" in said
        assert "left out too: 2_0" in said and not server.patches
        analyst.apply(server.url)
        assert [cluster_id for cluster_id, _ in server.patches] == ["1_1"]


@pytest.mark.parametrize(
    "form", ["table", "jsonl", "bertopic", "admin", "html", "site", "serverless"]
)
def test_each_source_gives_the_corrected_report(tmp_path, form):
    files = samples.forms()[form][0]
    source = write_folder(tmp_path / "run", files)
    before, (first, second, _, last, _) = files_in(source), (row[0] for row in samples.ARGUMENTS)
    analyst = Analyst(source)
    with analyst.study:
        one, other = (cluster.id for cluster in analyst.study.lineup.tree.levels[1])
        analyst.changes.withhold([first])
        analyst.changes.redact(last, "Plant […]")
        analyst.move(second, other)
        analyst.fix(one, '=Bikes, "lanes"')
        analyst.apply()
        place = source if form == "serverless" else next(tmp_path.rglob("*-corrected*"))
        assert analyst.reads_as_corrected(place) and "nothing to change" in analyst.apply()
    if place != source:
        written = files_in(place) if place.is_dir() else {next(iter(files)): place.read_bytes()}
        assert written.keys() == ({RESULT} if form in ("html", "site") else files.keys())
        assert {name: files_in(source)[name] for name in before} == before
        for secret in (first, "planes", samples.SECRET):
            assert secret.encode() not in b"".join(written.values())


def test_a_table_keeps_its_levels_its_other_columns_and_its_shape(tmp_path):
    header = ["Body", "parent_label", "cluster", "label", "description", "age"]
    rows = [
        [text, up, id_[-1], f"L{id_}", f"D{id_}", n] for n, (_, text, up, id_) in enumerate(ROWS)
    ]
    rows = [header, *([row[0], f"Top {row[1]}", *row[2:]] for row in rows)]
    source = write(
        tmp_path / "t.csv", ("Survey\r\n" + samples.as_csv(rows, ";", "\r\n")).encode("cp932")
    )
    analyst = Analyst(source, "--text-column", "Body")
    with analyst.study:
        analyst.move(ROWS[0][1], "3")
        analyst.changes.merge(analyst.key("1_2"), analyst.key("1_1"))
        analyst.fix("3", "Play", "On play")
        assert "own source" in analyst.apply("-o", source, status=2)
        analyst.apply(tmp_path / "new.csv")
    lines = (tmp_path / "new.csv").read_bytes().decode("utf-8-sig").split("\r\n")
    assert lines[:3] == ["Survey", ";".join(header), f"{ROWS[0][1]};Top 1_1;3;Play;On play;0"]
    assert lines[-2] == f"{ROWS[-1][1]};Top 1_1;4;L2_4;D2_4;14"


def test_what_a_copy_cannot_hold_is_said(tmp_path):
    rows = [["text", "label"], *([text, top] for _, text, top, _ in ROWS if top != "1_2")]
    analyst = Analyst(
        write(tmp_path / "t.csv", [[text, x.replace("1_", "Top ")] for text, x in rows])
    )
    with analyst.study:
        one, other = (cluster.id for cluster in analyst.study.lineup.tree.clusters)
        analyst.fix(one, "Buses", "A description")
        assert "no place for the new description" in analyst.apply()
        analyst.fix(other, "Buses")
        assert "may have the same label" in analyst.apply(status=2)


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("csv", "written back to its files"),
        ("site", "corrected hierarchical_result.json"),
        ("bertopic", "written to a copy"),
        ("city-flat", "Nothing can be written back"),
    ],
)
def test_opening_says_what_can_be_written_back(tmp_path, form, words):
    source = write_folder(tmp_path / "run", samples.forms()[form][0])
    assert words in labeltui("import", tmp_path / "s.labeltui", source).stderr


def test_the_overview_file_wins_over_the_json_that_is_built_from_it(analyst):
    assert read_one(analyst.source / RESULT).arms[0].made["overview"] == report()["overview"]
    write(analyst.source / "hierarchical_overview.txt", "Newer\r\n")
    labeltui("import", analyst.path, analyst.source)
    assert fixing.overview_of(analyst.study, analyst.arm).text == "Newer"


def test_it_counts_the_flagged_arguments_left_whether_or_not_a_judge_has_run(analyst):
    analyst.fix("1_0", "Buses")
    # A name, a phone number and two copies of a test post, as on the sign-off sheet.
    assert "4 flagged arguments have not been dealt with." in analyst.apply("--dry-run")
    update_builtin(analyst.study)
    analyst.changes.withhold([JUNK])
    assert "2 flagged arguments have not been dealt with." in analyst.apply("--dry-run")
