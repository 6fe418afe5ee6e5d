"""Changes to arguments and clusters, as a log over the imported tree."""

from collections import Counter
from random import Random

import pytest

from labeltui.model.change import ChangeAction
from labeltui.model.errors import UserError
from labeltui.study import fixing
from labeltui.study.core import Study
from labeltui.study.judging import update_builtin
from labeltui.study.reviewing.copies import hand_out, merge_copy
from tests.filers import TOWN, measured, write_table
from tests.formats import samples
from tests.publishing import JUNK, NAMED, ROWS, STRAY, Analyst, files_in, rows_of, write_town
from tests.reports import exported, labeltui

HEADER = ["argument", "action", "cluster_id", "replacement", "reason"]


def take_a_step(analyst, random):
    """Any change or undo that the app allows."""
    changes, study, arm = analyst.changes, analyst.study, analyst.arm
    tree = study.corrected(arm).tree
    cluster, other = random.choice(tree.clusters), random.choice(tree.clusters)
    text = study.tree(arm.tree).arguments[random.choice(cluster.members)]
    action = random.choice(
        ["move"] * 3 + ["withhold", "redact", "merge", "mixed", "fix", "undo"] * 2
    )
    if action == "move":
        analyst.move(text, other.id, source=cluster.id)
    elif action == "withhold" and len({t for c in tree.clusters for t in tree.texts(c)}) > 2:
        changes.withhold([text])
    elif action == "redact":
        changes.redact(text, random.choice(["[…]", "The slide is rusty", f"{text[:9]}, <b>\n[…]"]))
    elif action == "merge" and other.parent == cluster.parent and other != cluster:
        changes.merge(other.key, cluster.key)
    elif action == "mixed":
        changes.mark_mixed(cluster.key, "It is mixed.")
    elif action == "fix":
        analyst.fix(cluster.id, f"Label {random.random()}")
    elif action == "undo" and (standing := study.changes(arm)):
        changes.undo([random.choice(standing)])


def assert_it_adds_up(corrected):
    tree, everyone = corrected.tree, range(len(corrected.imported.arguments))
    for level in corrected.imported.levels:
        placed = Counter(index for cluster in tree.levels[level] for index in cluster.members)
        assert placed + Counter(corrected.withheld) == Counter(everyone)
    for cluster in tree.levels[1]:
        below = [index for child in tree.children(cluster.key) for index in child.members]
        assert sorted(below) == sorted(cluster.members) != []
    assert all(cluster.parent in tree.by_key for cluster in tree.levels[2])


@pytest.mark.parametrize("seed", range(12))
def test_after_any_changes_and_undos_every_argument_is_in_one_place_or_withheld(analyst, seed):
    random, study, arm = Random(seed), analyst.study, analyst.arm
    imported = [(c.key, list(c.members)) for c in study.tree(arm.tree).clusters]
    for _ in range(40):
        take_a_step(analyst, random)
        assert_it_adds_up(study.corrected(arm))
    analyst.changes.undo(study.changes(arm))
    assert [(c.key, list(c.members)) for c in study.corrected(arm).tree.clusters] == imported


@pytest.mark.parametrize("seed", range(8))
def test_whatever_is_written_between_the_changes_the_folder_is_the_corrected_report(analyst, seed):
    random, folder = Random(seed), analyst.source
    before = files_in(folder)
    analyst.fix("1_0", "Transport")
    for _ in range(3):
        for _ in range(7):
            take_a_step(analyst, random)
        analyst.apply()
        for form in ("", "hierarchical_result.json", "report.html"):
            assert analyst.reads_as_corrected(folder / form)
        ids = [row["arg-id"] for row in rows_of(folder / "hierarchical_clusters.csv")]
        assert [row["arg-id"] for row in rows_of(folder / "relations.csv")] == ids
        assert not fixing.plan_apply(analyst.study).draft.places
    analyst.changes.undo(analyst.study.changes(analyst.arm))
    for key in analyst.arm.labels:
        while analyst.changes.undo_on_cluster(key):
            pass
    analyst.apply()
    assert files_in(folder) == before


@pytest.mark.parametrize("seed", range(8))
def test_any_changes_travel_as_a_table(analyst, tmp_path, seed):
    random, table = Random(seed), tmp_path / "changes.csv"
    for _ in range(25):
        take_a_step(analyst, random)
    labeltui("export", analyst.path, "changes", "-o", table)
    labeltui("export", analyst.path, "fixes", "-o", tmp_path / "fixes.csv")
    assert list(rows_of(table)[0])[:5] == HEADER
    other = Analyst(write_town(tmp_path / "other" / "town"))
    with other.study:
        labeltui("import", other.path, table, tmp_path / "fixes.csv")
        assert other.corrected() == analyst.corrected()
    for study in (other.path, analyst.path):
        assert "0 new changes" in labeltui("import", study, table).stdout


def sizes(analyst):
    rows = exported(analyst.path, "labels")
    return {row["cluster_id"]: row["size"] for row in rows if row["arm"] == "town+fixes"}


def test_a_table_from_excel_moves_withholds_and_redacts(analyst, tmp_path):
    rows = [
        ["Argument", "Action", "Cluster ID", "Replacement", "Reason"],
        [STRAY, " Move", "1_1", "", "Parks"],
        [JUNK, "WITHHOLD", "", "", ""],
        [NAMED, "redact", "", "'=A van blocks the stop", "A name"],
    ]
    table = samples.write(tmp_path / "c.csv", samples.as_csv(rows, ";", "\r\n").encode("utf-8-sig"))
    assert "3 new changes" in labeltui("import", analyst.path, table).stdout
    # The stray is about trees, so of the two children it joins Shade.
    wanted = {"1_0": 5, "1_1": 6, "1_2": 2, "2_0": 3, "2_1": 2, "2_2": 3, "2_3": 3, "2_4": 2}
    assert sizes(analyst) == wanted
    assert "=A van blocks the stop" in analyst.study.corrected(analyst.arm).tree.arguments
    assert [row["argument"] for row in exported(analyst.path, "arguments")] == [r[1] for r in ROWS]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["No such text", "withhold", "", ""], "row 3: no argument of the report has this text"),
        ([STRAY, "delete", "", ""], "no action called “delete”"),
        ([STRAY, "move", "", ""], "needs the column cluster_id"),
        ([STRAY, "move", "9_9", ""], "there is no cluster 9_9"),
        ([STRAY, "redact", "", ""], "needs the column replacement"),
        ([NAMED, "move", "2_3", ""], "an earlier row changes this argument in another way"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(analyst, tmp_path, row, message):
    table = samples.write(tmp_path / "c.csv", [HEADER[:4], [NAMED, "move", "2_2", ""], row])
    assert message in labeltui("import", analyst.path, table, status=2).stderr
    assert not analyst.study.store.changes.count()


def test_only_siblings_merge_and_something_must_be_left(analyst):
    with pytest.raises(UserError, match="same parent"):
        analyst.changes.merge(analyst.key("2_0"), analyst.key("2_2"))
    with pytest.raises(UserError, match="at least one argument"):
        analyst.changes.withhold(row[1] for row in ROWS)
    assert not analyst.study.store.changes.count()


def test_an_argument_in_several_clusters_leaves_only_the_one(tmp_path):
    rows = [["text", "topic"], ["Both", "A;B"], ["One", "A"], ["Two", "B"], ["Three", "C"]]
    analyst = Analyst(samples.write(tmp_path / "t.csv", rows), "--separator", ";")
    with analyst.study:
        analyst.move("Both", "C", source="A")
        analyst.apply()
    assert rows_of(tmp_path / "t-corrected.csv")[0]["topic"] in ("B;C", "C;B")


def test_a_copys_changes_are_merged(analyst, tmp_path):
    (path,) = hand_out(analyst.study, ["second"], tmp_path)
    with Study(path) as copy:
        fixing.Corrector(copy, copy.people()[-1], analyst.arm).withhold([JUNK])
    assert merge_copy(analyst.study, path).added["changes"] == 1
    assert analyst.study.changes(analyst.arm)[0].action is ChangeAction.WITHHOLD


def share(analyst, *options):
    last = measured(analyst.path, *options)["coverage"][-1]
    return last["own"], last["arguments"], pytest.approx(last["share"])


def test_coverage_shows_each_change_at_once_and_after_the_report_is_read_again(tmp_path, filer):
    analyst = Analyst(write_table(tmp_path / "town.csv"))
    with analyst.study:
        texts = analyst.study.lineup.tree.texts(
            analyst.study.lineup.tree.by_key[analyst.key("buses")]
        )
        assert share(analyst, filer) == (75, 100, 0.75)
        for text in (text for text in texts if "parks" in text):
            analyst.move(text, "parks")
        assert share(analyst) == (79, 100, 0.79)
        analyst.changes.withhold(text for text in texts if "bikes" in text)
        assert share(analyst) == (79, 84, 79 / 84)
        analyst.changes.merge(analyst.key("roads"), analyst.key("buses"))
        assert share(analyst) == (79, 84, 79 / 84)
        analyst.apply("-o", tmp_path / "again" / "town.csv")
        labeltui("import", analyst.path, tmp_path / "again" / "town.csv", "--replace")
        assert share(analyst) == (79, 84, 79 / 84)


def test_in_a_sample_a_moved_argument_counts_once_and_not_for_all_that_it_stood_for(
    tmp_path, filer, monkeypatch
):
    monkeypatch.setattr("labeltui.study.coverage.layout.SAMPLE_ABOVE", 50)
    analyst = Analyst(
        write_table(tmp_path / "town.csv", TOWN | {"buses": {"buses": 20, "parks": 20}})
    )
    with analyst.study:
        before = measured(analyst.path, filer)["coverage"][0]["share"]
        strays = [r for r in exported(analyst.path, "filings") if r["outcome"] == "elsewhere"]
        for row in strays:
            analyst.move(row["argument"], "parks")
        assert 0 < len(strays) < 20 and share(analyst)[2] == before + len(strays) / 100


def test_a_merged_cluster_is_measured_again_under_the_label_that_it_has_now(tmp_path, filer):
    analyst = Analyst(write_table(tmp_path / "town.csv"))
    with analyst.study:
        measured(analyst.path, filer)
        analyst.changes.merge(analyst.key("roads"), analyst.key("buses"))
        assert "still counts with its old wording" in str(measured(analyst.path)["warnings"])
        assert share(analyst, filer) == (65, 100, 0.65)


def test_a_duplicate_is_no_longer_flagged_once_its_twin_is_merged_away(tmp_path):
    rows = [["text", "cluster", "label"]]
    rows += [[f"The {x} is late, {n}", x, "Late buses"] for x in ("bus", "coach") for n in range(6)]
    rows += [[f"The park is dark, {n}", "park", "Dark parks"] for n in range(6)]
    analyst = Analyst(samples.write(tmp_path / "t.csv", rows))

    def flagged():
        update_builtin(analyst.study)
        items = fixing.Triage(analyst.study, analyst.arm, analyst.study.raters()).ranked()
        return {
            i.entry.cluster_id for i in items if "DUPLICATE_SIBLING" in str(i.assessment.criteria)
        }

    with analyst.study:
        assert flagged() == {"bus", "coach"}
        analyst.changes.merge(analyst.key("coach"), analyst.key("park"))
        assert flagged() == set()
