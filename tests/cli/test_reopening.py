import os

import pytest

from labeltui.study import loading
from labeltui.study.core import Study, find_rubric, study_path_for, use_rubric
from tests.reports import exported, labeltui, write_report


@pytest.fixture
def opened(monkeypatch):
    """Names outputs as for the app, and says whether they were read. It has no terminal."""
    reads, find_files = [], loading.find_files
    monkeypatch.setattr(loading, "find_files", lambda *a: reads.append(a) or find_files(*a))

    def is_read(*arguments):
        reads.clear()
        assert "needs a terminal" in labeltui(*arguments, status=2).stderr
        return bool(reads)

    return is_read


@pytest.mark.parametrize("name", ["", "hierarchical_result.json"])
def test_a_report_is_read_again_only_after_it_changed(tmp_path, opened, name):
    named = write_report(tmp_path / "report") / name
    assert [opened(named), opened(named)] == [True, False]
    file = tmp_path / "report" / "hierarchical_result.json"
    before = file.stat()
    write_report(tmp_path / "other", {"Parks": "Green"})
    (tmp_path / "other" / file.name).replace(file)
    # Unpacking an archive, or copying with its times, can leave a file looking as old as before.
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [opened(named), opened(named)] == [True, False]
    labels = [row["label"] for row in exported(study_path_for([str(named)]), "labels")]
    assert "Green" in labels
    file.with_name("hierarchical_overview.txt").write_text("Parks and buses.")
    assert opened(named)


def test_other_columns_or_another_rubric_have_it_read_again(tmp_path, opened):
    (tmp_path / "in").mkdir()
    table = tmp_path / "in" / "table.csv"
    table.write_text("text,label,name\nBus is late,Buses,Transit\nPark is dark,Parks,Green\n")
    assert [opened(table, "--label-column", c) for c in ("label", "name", "name")] == [1, 1, 0]
    with Study(study_path_for([str(table)])) as study:
        use_rubric(study, find_rubric("label-quality-v1", study))
    assert opened(table, "--label-column", "name")


def test_a_folder_that_links_to_itself_is_simply_read(tmp_path, opened):
    folder = write_report(tmp_path / "report")
    (folder / "again").symlink_to(folder, target_is_directory=True)
    assert [opened(folder), opened(folder)] == [True, True]
