import json
import shutil
from pathlib import Path

import pytest

from labeltui.formats.rubric_file import BUNDLED_FOLDER, bundled_rubric
from labeltui.study.core.rubrics import add_rubric
from labeltui.study.core.study import Study
from labeltui.text.catalogue import set_language
from tests.builders import rate, simulated_reviewer
from tests.reports import exported, labeltui

FIXTURES = sorted((Path(__file__).parents[1] / "store/fixtures").glob("*.labeltui"))
OWN = "version: own\ncriteria:\n  - {id: SHORT, points: 5, check: Is it short}\n"
WEIGHTED = "version: w\nkind: weighted\ncriteria:\n  - {id: A, weight: 60, check: a}\n"


def test_a_changed_rubric_is_a_new_version_and_verdicts_keep_theirs(study, tmp_path):
    file = tmp_path / "own.yaml"
    for points in ("5", "7"):
        file.write_text(OWN.replace("5", points))
        labeltui("import", study.path, file)
        rate(study, simulated_reviewer(study))
    scores = {row["rubric_version"]: row["score"] for row in exported(study.path, "judgments")}
    assert scores == {"own": 5, study.rubric.version: 7}
    assert "* own\n" in labeltui("use", study.path, "--rubric", "own").stdout


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (
            WEIGHTED + "  - {id: B, weight: 30, check: b}",
            "criteria: the weights sum to 90, not 100",
        ),
        (WEIGHTED + "  - {id: a, weight: 40, check: b}", "criteria[1]: the id a is repeated"),
        (OWN.replace("points", "pionts"), "criteria[0].pionts"),
        (OWN.replace("5", "-5"), "positive points"),
        (OWN.replace("SHORT", "fatal"), "reserved"),
        (OWN + "  - [", "not valid YAML: line 4"),
    ],
)
def test_a_wrong_rubric_is_refused_with_the_place_and_cause(study, tmp_path, text, complaint):
    (tmp_path / "bad.yaml").write_text(text)
    assert (
        complaint in labeltui("use", study.path, "--rubric", tmp_path / "bad.yaml", status=2).stderr
    )
    assert list(study.rubrics()) == ["label-quality-v0"]


def test_a_rubric_that_another_process_chooses_between_two_reads_is_found(study, monkeypatch):
    read = study.store.meta.get

    def overtaken(*key):
        labeltui("use", study.path, "--rubric", "label-quality-v1")
        return read(*key)

    monkeypatch.setattr(study.store.meta, "get", overtaken)
    assert study.rubric.version == "label-quality-v1"


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_a_released_study_holds_the_bundled_rubric_and_shows_its_clearer_words(path, tmp_path):
    with Study(Path(shutil.copy(path, tmp_path))) as study:
        held = study.rubrics()["label-quality-v0"]
        assert add_rubric(study, bundled_rubric("label-quality-v0")) == held
    assert held.name_of("COV_TOP_AXES") == "Top topics covered"
    set_language("ja")
    assert held.name_of("DUPLICATE_SIBLING", as_fault=True) == "隣のラベルと重複"


@pytest.mark.parametrize("version", ["label-quality-v0", "label-quality-v1", "label-quality-v2"])
def test_every_bundled_fault_has_a_statement_in_both_languages(version):
    rubric = bundled_rubric(version)
    for criterion in rubric.label_criteria + rubric.set_criteria:
        set_language("en")
        assert criterion.fault_statement.endswith(".")
        set_language("ja")
        assert criterion.fault_statement.endswith("。")


def test_every_rewording_is_of_a_bundled_text():
    written = "".join(path.read_text(encoding="utf-8") for path in BUNDLED_FOLDER.glob("*.yaml"))
    reworded = json.loads((BUNDLED_FOLDER / "reworded.json").read_bytes())
    assert [text for text in reworded if text not in written] == []


@pytest.mark.parametrize("header", ["Top axis missed", "Top topic missed", "上位の論点の欠落"])
def test_a_column_of_ratings_may_name_a_criterion_as_written_or_as_shown(study, tmp_path, header):
    cluster = exported(study.path, "labels")[0]
    rows = f"rater,arm,cluster_id,{header}\np,{cluster['arm']},{cluster['cluster_id']},yes\n"
    (tmp_path / "ratings.csv").write_text(rows, encoding="utf-8")
    labeltui("import", study.path, tmp_path / "ratings.csv")
    results = exported(study.path, "judgments")[0]["criteria_results"]
    assert [each["id"] for each in results if each["answer"] == "failing"] == ["COV_TOP_AXES"]
