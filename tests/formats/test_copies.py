"""Writing back to pairs of tables, workbooks, Parquet files, pages and standard input."""

import pytest

from tests.formats import samples
from tests.formats.samples import LABELS, read_one, write, write_folder
from tests.publishing import Analyst, rows_of
from tests.reports import labeltui

FORMS = {form: files for form, (files, _) in samples.forms().items()}
NAMES, POSTS = samples.name_rows(), samples.post_rows()
BUS, _, BIKE, OAKS, SHADE = (row[0] for row in samples.ARGUMENTS)
PADDED = [["Topic", "Name"], [-1, "-1_the_to"], [0, "0_Travel___"], [1, "1_Parks___"]]
# The files, the one that is imported, and the copy.
SOURCES = {
    "labels": (FORMS["pair"], "names.csv", "names-corrected"),
    "members": (FORMS["pair"], "posts.csv", "names-corrected"),
    "padded": ({"a.csv": PADDED, "b.jsonl": POSTS}, "a.csv", "a-corrected"),
    "bertopic": (FORMS["bertopic-posts"], "topic_info.csv", "../run-corrected"),
    "workbook": ({"t.xlsx": samples.plain_rows()}, "t.xlsx", "t-corrected.csv"),
    "sheet": (
        {"t.xlsx": {"a": [["Notes"]], "b": samples.plain_rows()}},
        "t.xlsx",
        "t-corrected.csv",
    ),
    "sheets": ({"t.xlsx": {"names": NAMES, "posts": POSTS}}, "t.xlsx", "t-corrected"),
    "parquet": ({"t.parquet": samples.plain_rows()}, "t.parquet", "t-corrected.csv"),
    "parquets": ({"a.parquet": NAMES, "b.parquet": POSTS}, "b.parquet", "a-corrected"),
    "info": (
        {"topic_info.xlsx": samples.topic_rows(), "document_info.xlsx": samples.document_rows()},
        "topic_info.xlsx",
        "../run-corrected",
    ),
}


@pytest.fixture
def open_study():
    opened = []

    def open_(*sources):
        opened.append(Analyst(*sources))
        return opened[-1]

    yield open_
    for analyst in opened:
        analyst.study.close()


@pytest.mark.parametrize("kind", SOURCES)
def test_the_copy_reads_as_corrected_and_the_source_is_kept(tmp_path, open_study, kind):
    files, named, copy = SOURCES[kind]
    folder = write_folder(tmp_path / "run", files)
    before = [(folder / name).read_bytes() for name in files]
    analyst = open_study(folder / named)
    analyst.fix("0", "Buses")
    analyst.move(BIKE, "1")
    analyst.changes.withhold([SHADE], "A test post")
    analyst.changes.redact(BUS, "More night buses", "Too long")
    said = analyst.apply()
    assert analyst.reads_as_corrected(folder / copy)
    assert ("The copy is CSV" in said) == named.endswith((".xlsx", ".parquet"))
    assert "nothing to change" in analyst.apply()
    assert [(folder / name).read_bytes() for name in files] == before


def test_a_pair_from_two_folders_with_a_merge(tmp_path, open_study):
    labels = [["cluster", "label", "parent_label", "count", "owner"]]
    labels += [
        [id_, label, LABELS[parent], len(samples.members_of(id_)), f"Team {id_}"]
        for _, id_, label, _, parent in samples.CLUSTERS[2:]
    ]
    members = [["text", "cluster"], *([text, leaf] for text, _, leaf in samples.ARGUMENTS)]
    analyst = open_study(write(tmp_path / "a/t.csv", labels), write(tmp_path / "b/t.csv", members))
    analyst.changes.merge(analyst.key("2_1"), analyst.key("2_0"), "Twins")
    analyst.fix("2_0", "Buses and bikes")
    analyst.fix("1_1", "Parks")
    analyst.apply()
    assert analyst.reads_as_corrected(copy := tmp_path / "a/t-corrected")
    assert [list(row.values()) for row in rows_of(copy / "1-t.csv")] == [
        ["2_0", "Buses and bikes", "交通", "3", "Team 2_0"],
        ["2_2", "Shade", "Parks", "2", "Team 2_2"],
    ]


@pytest.mark.parametrize("name", ["t.xlsx", "new.xlsx", "new.parquet", "misnamed.csv"])
def test_text_is_never_written_over_or_as_a_workbook(tmp_path, open_study, name):
    data = write(tmp_path / "t.xlsx", samples.plain_rows()).read_bytes()
    write(tmp_path / "misnamed.csv", data)
    analyst = open_study(tmp_path / "t.xlsx")
    analyst.fix("0", "Buses")
    assert "cannot be the workbook" in analyst.apply("-o", tmp_path / name, status=2)
    assert not (tmp_path / name).exists() or (tmp_path / name).read_bytes() == data


def test_a_saved_page_gives_a_corrected_report(tmp_path, open_study):
    analyst = open_study(write_folder(tmp_path / "site", FORMS["site-page"]))
    analyst.fix("1_0", "Buses")
    analyst.apply()
    assert analyst.reads_as_corrected(path := tmp_path / "site-corrected/hierarchical_result.json")
    assert samples.SECRET not in path.read_text("utf-8")


@pytest.mark.parametrize("form", ["kura", "city-csv", "city-page", "initial"])
def test_other_formats_point_to_the_exports(tmp_path, open_study, form):
    analyst = open_study(write_folder(tmp_path / "run", FORMS[form]))
    analyst.fix(next(iter(analyst.arm.cluster_ids.values())), "Buses")
    assert "labeltui export STUDY fixes" in analyst.apply(status=2)


def test_what_was_piped_in_is_corrected_once_its_file_is_named(tmp_path):
    table, study = write(tmp_path / "t.csv", samples.plain_rows()), tmp_path / "s.labeltui"
    assert "Added stdin" in labeltui("import", study, "-", input=table.read_bytes()).output
    labeltui("import", study, "-", input="cluster_id,label\n0,Buses\n")
    assert "not read from a file" in labeltui("apply", study, "--yes", status=2).output
    labeltui("apply", study, table, "--yes")
    labels = read_one(tmp_path / "t-corrected.csv").arms[0].labels.values()
    assert "Buses" in [label.text for label in labels]
    assert "cannot read standard input" in labeltui("-", status=2).output
