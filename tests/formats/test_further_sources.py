"""Saved pages, Kura, the CSV files of Talk to the City, and the first labels of kouchou-ai."""

import pytest

from labeltui.formats.sources import read_sources
from labeltui.model.errors import UserError
from tests.formats import samples
from tests.formats.samples import content, expected, read_one, write, write_folder

FORMS = {form: files for form, (files, _) in samples.forms().items()}
SLUG, OTHER_SLUG = "3f2b8c1e-7a4d-4e9b-b1c2-9d8e7f6a5b4c", "77aa8c1e-7a4d-4e9b-b1c2-9d8e7f6a5b4c"


@pytest.mark.parametrize(
    ("form", "name"),
    [("site", "町に望むことは"), ("site-page", "町に望むことは"), ("city-page", "What next")],
)
def test_a_site_is_named_after_its_question_only_in_place_of_a_uuid(tmp_path, form, name):
    ((file, page),) = FORMS[form].items()
    for path, wanted in (
        (write_folder(tmp_path / SLUG, FORMS[form]), name),
        (tmp_path / SLUG / file, name),
        (write(tmp_path / f"{SLUG}.html", page), name),
        (write_folder(tmp_path / "spring", FORMS[form]), "spring"),
    ):
        assert read_one(path).arms[0].name == wanted


def test_the_reports_of_one_site_get_short_names_that_differ(tmp_path):
    report = samples.report()
    report["config"]["question"] = "Which of the town's services/facilities need more money?"
    write_folder(tmp_path / SLUG, {"index.html": samples.site_page(report)})
    report["clusters"][1]["label"] = "Travel 🚌"
    write_folder(tmp_path / OTHER_SLUG, {"index.html": samples.site_page(report)})
    write(tmp_path / "index.html", "<html><p>All reports</p></html>")
    names = [output.arms[0].name for output in read_sources([str(tmp_path)]).outputs]
    assert names == ["Which of the town's services", "Which of the town's services-77aa8c1e"]
    page = samples.site_page(report | {"config": {}})
    assert read_one(write(tmp_path / f"{SLUG}.html", page)).arms[0].name == "Town & country"


def test_both_forms_of_a_page_are_one_arm(tmp_path):
    for forms in (("site", "site-page"), ("city-page", "city-props")):
        folder = write_folder(tmp_path / forms[0], FORMS[forms[0]] | FORMS[forms[1]])
        reading = read_sources([str(folder)])
        assert ([o.arms[0].name for o in reading.outputs], reading.notes) == ([forms[0]], [])


@pytest.mark.parametrize("full", ["result", "csv", "html", "site-page"])
def test_initial_labels_are_no_output_beside_a_full_report(tmp_path, full):
    assert content(read_one(write_folder(tmp_path, FORMS[full] | FORMS["initial"]))) == expected()


def test_kuras_steps_are_one_output(tmp_path):
    header, *rows = FORMS["kura"]["meta_clusters.jsonl"]
    base = [header, *([*row[:4], None] for row in rows if row[4])]
    files = {"clusters.jsonl": base, "dimensionality.jsonl": [header, *rows]}
    reading = read_sources([str(write_folder(tmp_path / "run", FORMS["kura"] | files))])
    (output,) = reading.outputs
    assert (content(output), output.arms[0].name, reading.notes) == (expected(), "run", [])
    assert len(read_one(tmp_path / "run/clusters.jsonl").tree.clusters) == 3


@pytest.mark.parametrize(
    ("form", "name", "keep", "message"),
    [
        ("kura", "summaries.jsonl", 0, r"files of Kura, .* Put summaries\.jsonl"),
        ("kura", "summaries.jsonl", -1, "summaries.jsonl has no text with the id c4"),
        ("kura", "meta_clusters.jsonl", -1, "The parent 1_0 is missing"),
        ("city-csv", "args.csv", 0, r"Talk to the City, .* Put args\.csv"),
        ("city-csv", "labels.csv", 0, r"Talk to the City, .* Put labels\.csv"),
        ("city-csv", "args.csv", -1, r"clusters\.csv, row 6: args\.csv has no text"),
        ("city-csv", "labels.csv", -1, "cluster 1, which has no label"),
    ],
)
def test_a_part_that_is_missing_or_cut_short(tmp_path, form, name, keep, message):
    files = FORMS[form] | {name: FORMS[form][name][:keep]}
    with pytest.raises(UserError, match=message):
        read_one(write_folder(tmp_path, {name: rows for name, rows in files.items() if rows}))


def test_the_real_csv_files_of_talk_to_the_city_match_its_json(real_data):
    folder = real_data / "talk-to-the-city-flat"
    ids = {read_one(path).arms[0].id for path in (folder, *folder.iterdir())}
    assert len(ids) == 1
