import json
import traceback
from pathlib import Path

import pytest
from click.testing import CliRunner

from labeltui.cli.root import main
from labeltui.formats.kouchou_server import KEY_VARIABLE
from labeltui.formats.writing import server as server_target
from labeltui.model.activity import Fix, FixAction
from labeltui.model.errors import FailedError, UserError
from labeltui.study.fixing.apply import apply_plan, plan_apply
from labeltui.views.write_back import applied_lines, apply_notes
from tests.builders import add_tree, make_study
from tests.formats import samples
from tests.formats.admin_server import KEY, AdminServer
from tests.formats.samples import content, read_one, write, write_folder

CSV, JSON = "hierarchical_merge_labels.csv", "hierarchical_result.json"


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "run", samples.kouchou_files())


def study_of(folder):
    output = read_one(folder)
    return make_study(folder.with_suffix(".labeltui"), output.arms, output.tree)


@pytest.fixture
def study(folder):
    with study_of(folder) as study:
        yield study


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    with AdminServer() as server:
        yield server


def fix(study, cluster_id, text="", description=None, action=FixAction.EDITED, arm=None):
    arm = arm or study.arms()[0]
    (key,) = (key for key, id_ in arm.cluster_ids.items() if id_ == cluster_id)
    description = arm.labels[key].description if description is None else description
    study.store.fixes.add(
        [
            Fix(
                reviewer="r",
                arm=arm.id,
                subject=key,
                action=action,
                text=text,
                description=description,
            )
        ]
    )


def apply(study, target):
    plan = plan_apply(study, str(target))
    return applied_lines(plan, apply_plan(plan))


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def labels_in(source):
    (arm,) = read_one(source).arms
    return {arm.cluster_ids[key]: label.text for key, label in arm.labels.items()}


def swap(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def test_only_the_fixed_words_change_and_the_folder_loads_again(study, folder, home):
    before = files_of(folder)
    fix(study, "2_0", "=夜間, バス", 'A "new"\nline')
    messages = apply(study, folder)
    after = files_of(folder)
    assert after[CSV].decode() == before[CSV].decode().replace(
        "バスの本数,夜のバスが少ない", '"=夜間, バス","A ""new""\nline"'
    )
    assert after[JSON].decode() == before[JSON].decode().replace(
        "バスの本数", "=夜間, バス"
    ).replace("夜のバスが少ない", r"A \"new\"\nline")
    (backup,) = (home / "backups").iterdir()
    assert files_of(backup) == {CSV: before[CSV], JSON: before[JSON]}
    assert after.keys() == before.keys() and str(backup) in " ".join(messages)
    assert read_one(folder).arms[0].labels == study.arms()[1].labels
    assert all(word in " ".join(messages) for word in ("Backup", "overview", "static site"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932"])
def test_a_file_that_excel_saved_is_written_as_plain_utf8(study, folder, encoding):
    text = samples.as_csv(samples.label_rows(), ending="\r\n")
    write(folder / CSV, text.encode(encoding))
    fix(study, "1_1", "Green")
    apply(study, folder / JSON)
    assert (folder / CSV).read_bytes() == text.replace('"Parks, trees"', "Green").encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_admin_download_gets_the_top_level_labels(study, folder, encoding):
    text = samples.as_csv(samples.admin_rows())
    fix(study, "2_0", "A lower label")
    fix(study, "1_0", "Getting about", "With a description")
    apply(study, folder)
    # As an earlier release left it: the other files have the fix, and this one does not.
    download = write(folder / "final_result_with_comments.csv", text.encode(encoding))
    assert [change.cluster_id for change in plan_apply(study, str(folder)).changes] == ["1_0"]
    apply(study, folder)
    assert download.read_bytes() == text.replace("1_0,交通", "1_0,Getting about").encode(encoding)
    assert not plan_apply(study, str(folder)).changes


def test_fixing_again_and_undoing_after_an_apply(study, folder, home):
    fix(study, "1_0", "First")
    apply(study, folder)
    applied = files_of(folder)
    plan = plan_apply(study, str(folder))
    assert (plan.changes, plan.conflicts, plan.done) == ((), (), 1)
    apply_plan(plan)
    assert files_of(folder) == applied
    fix(study, "1_0", "Second")
    apply(study, folder)
    assert labels_in(folder)["1_0"] == "Second"
    fix(study, "1_0", action=FixAction.UNDONE)
    apply(study, folder)
    assert labels_in(folder) == labels_in(folder / JSON) == samples.LABELS
    assert len(list(home.glob("backups/*/*"))) == 6


def test_a_label_changed_by_someone_else_stops_everything(study, folder):
    fix(study, "1_0", "Mine")
    fix(study, "2_1", "Also mine")
    swap(folder / CSV, "自転車レーン", "Theirs")
    before = files_of(folder)
    with pytest.raises(UserError, match="2_1 is no longer the one that was fixed"):
        apply(study, folder)
    assert files_of(folder) == before


def test_a_change_after_the_preview_is_not_overwritten(study, folder):
    fix(study, "1_0", "Mine")
    plan = plan_apply(study, str(folder))
    swap(folder / CSV, "自転車レーン", "Theirs")
    before = files_of(folder)
    with pytest.raises(UserError, match="changed since the preview"):
        apply_plan(plan)
    assert files_of(folder) == before


def test_clusters_are_matched_by_members_not_ids(study, folder):
    fix(study, "2_0", "Buses")
    for path in folder.iterdir():
        path.write_bytes(path.read_bytes().replace(b"2_0", b"2_9").replace(b"2_1", b"2_0"))
    apply(study, folder)
    assert labels_in(folder).items() >= {"2_9": "Buses", "2_0": "自転車レーン"}.items()
    swap(folder / JSON, "no shade", "no swings")
    with pytest.raises(UserError, match="different clusterings"):
        apply(study, folder)
    swap(folder / "hierarchical_clusters.csv", "no shade", "no swings")
    with pytest.raises(UserError, match="hold other arguments"):
        apply(study, folder)


def test_a_failure_between_the_two_files_is_rolled_back(study, folder, monkeypatch):
    def failing(path, target, replace=Path.replace):
        if target == folder / JSON:
            raise PermissionError(13, "Permission denied")
        return replace(path, target)

    fix(study, "1_0", "Mine")
    before = files_of(folder)
    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(FailedError, match="Permission denied"):
        apply(study, folder)
    assert files_of(folder) == before


def test_a_run_that_was_killed_between_the_two_files_is_finished(study, folder):
    fix(study, "1_0", "Mine")
    swap(folder / CSV, "交通", "Mine")
    apply(study, folder)
    assert labels_in(folder / JSON)["1_0"] == "Mine"


def test_a_json_alone_is_rewritten_with_a_warning(study, tmp_path):
    report = samples.report()
    path = write(tmp_path / "kouchou_town.json", json.dumps(report))
    fix(study, "1_0", "移動")
    assert "the fixes are lost" in apply_notes(plan_apply(study, str(path)))[0]
    apply(study, path)
    report["clusters"][1]["label"] = "移動"
    assert path.read_text() == json.dumps(report)
    with pytest.raises(UserError, match=r"table\.csv hold other arguments"):
        apply(study, write(tmp_path / "table.csv", samples.plain_rows()))


def test_the_command_previews_and_asks(study, folder):
    def run(*options, answer=None):
        return CliRunner().invoke(main, ["apply", str(study.path), str(folder), *options], answer)

    assert "no fixes" in run().stderr
    add_tree(study, study.lineup.tree, ["other"])
    fix(study, "1_0", "[/b]\x1b[2J")
    fix(study, "2_1", "Lanes")
    fix(study, "1_0", "Other", arm=study.arm_named("other"))
    swap(folder / CSV, "自転車レーン", "Theirs")
    before = files_of(folder)
    assert "Choose one with --arm" in run("--yes").stderr
    refused = run("--arm", "run", "--yes")
    assert (refused.exit_code, "now  Theirs" in refused.stdout) == (2, True)
    options = ("--arm", "run+fixes", "--skip-conflicts")
    assert "now  交通\n    new  [/b][2J" in run(*options, "--dry-run").stdout
    assert run(*options, answer="n\n").exit_code == 1
    assert files_of(folder) == before
    assert run(*options, answer="y\n").exit_code == 0
    assert labels_in(folder).items() >= {"1_0": "[/b]\x1b[2J", "2_1": "Theirs"}.items()


def test_a_real_report(real_data, tmp_path):
    before = files_of(real_data / "kouchou-ai-400" / "balanced")
    folder = write_folder(tmp_path / "balanced", before)
    with study_of(folder) as study:
        fix(study, "1_6", "災害対策と持続可能性", "新しい説明")
        (change,) = plan_apply(study, str(folder)).changes
        apply(study, folder)
    for name, data in before.items():
        for old, new in zip(reversed(change.before), reversed(change.after), strict=True):
            data = data.replace(old.encode(), new.encode())
        assert (folder / name).read_bytes() == data
    assert labels_in(folder)["1_6"] == "災害対策と持続可能性"


def test_reading_a_server(server):
    output = read_one(server.url.replace("/admin", "") + "/")
    assert content(output) == samples.expected()
    assert (output.arms[0].name, output.arms[0].source) == ("town", server.url)
    server.labels["1_0"]["label"] = "Not yet published"
    assert labels_in(server.url + "/json")["1_0"] == "Not yet published"


@pytest.mark.parametrize(
    ("key", "answer", "message"),
    [
        ("", None, KEY_VARIABLE),
        ("two\nlines", None, KEY_VARIABLE),
        ("wrong-key", None, "refused the admin key"),
        (KEY, (404, {}, {}), "no report at"),
        (KEY, (500, {"detail": KEY}, {}), "error 500"),
        (KEY, (200, [], {}), "no list called clusters"),
        (KEY, (200, {}, {"content-length": 2 * 10**9}), "limit of 1 GB"),
        (KEY, (200, {}, {"content-length": 99}), "No answer from"),
    ],
)
def test_a_server_that_does_not_give_the_report(server, monkeypatch, key, answer, message):
    monkeypatch.setenv(KEY_VARIABLE, key)
    server.intercept = lambda *_: answer
    with pytest.raises(UserError, match=message) as refusal:
        read_one(server.url)
    assert not key or key not in "".join(traceback.format_exception(refusal.value))


def test_the_key_goes_to_no_other_host(server, monkeypatch):
    with AdminServer() as other:
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{other.server_port}")
        server.intercept = lambda *_: (307, {}, {"location": f"{other.url}/json"})
        with pytest.raises(UserError, match="redirects elsewhere"):
            read_one(server.url)
        with pytest.raises(UserError, match="not the address") as refusal:
            read_one(other.url.replace("//", "//me:hunter2@"))
    assert (other.requests, "hunter2" in str(refusal.value)) == ([], False)


def test_a_server_gets_one_label_at_a_time(study, server, home):
    fix(study, "1_0", "One")
    fix(study, "2_2", "Two")
    server.aggregation_reads = 1
    apply(study, server.url)
    assert server.patches == [("1_0", False), ("2_2", False)]
    assert [c["label"] for c in server.report["clusters"][1::4]] == ["One", "Two"]
    (backup,) = home.rglob("labels.json")
    assert json.loads(backup.read_bytes())["clusters"][0]["label"] == "交通"
    assert plan_apply(study, server.url).done == 2


def test_each_fix_waits_its_turn_also_after_one_has_waited_in_vain(study, server, monkeypatch):
    def stall_the_first(method, body):
        server.aggregation_reads = 1 if server.patches else 10**6

    monkeypatch.setattr(server_target, "AGGREGATION_SECONDS", 0.5)
    server.intercept = stall_the_first
    for cluster_id in ("1_0", "1_1", "2_2"):
        fix(study, cluster_id, f"New {cluster_id}")
    assert "still rebuilding" not in " ".join(apply(study, server.url))
    assert server.patches == [("1_0", False), ("1_1", True), ("2_2", False)]


def test_a_slow_aggregation_is_mentioned(study, server, monkeypatch):
    monkeypatch.setattr(server_target, "AGGREGATION_SECONDS", 0)
    server.aggregation_reads = 99
    fix(study, "1_0", "One")
    assert "still rebuilding" in " ".join(apply(study, server.url))


@pytest.mark.parametrize("answer", [(500, {}, {}), (200, {"success": True}, {})])
def test_a_server_that_fails_or_ignores_an_edit_is_put_back(study, server, answer):
    fix(study, "1_0", "One")
    fix(study, "2_2", "Two")
    server.intercept = lambda _, body: body and body["id"] == "2_2" and answer
    with pytest.raises(FailedError, match="as they were before"):
        apply(study, server.url)
    assert (len(server.patches), labels_in(server.url)) == (2, samples.LABELS)


def test_a_server_that_goes_down_halfway_can_be_finished(study, server):
    fix(study, "1_0", "One")
    fix(study, "2_2", "Two")
    server.intercept = lambda *_: server.patches and (503, {}, {})
    with pytest.raises(FailedError, match="may already be changed: 1_0"):
        apply(study, server.url)
    server.intercept = lambda *_: None
    apply(study, server.url)
    assert [cluster_id for cluster_id, _ in server.patches] == ["1_0", "2_2"]
