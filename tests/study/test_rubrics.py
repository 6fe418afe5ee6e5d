import pytest

from tests.builders import rate, simulated_reviewer
from tests.reports import exported, labeltui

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
