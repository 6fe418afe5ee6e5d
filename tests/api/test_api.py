import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import polars as pl
import pytest
from nbclient import NotebookClient

import labeltui
from tests import reports
from tests.endpoint import Endpoint, error
from tests.filers import measured
from tests.runs import TOPICS, relabelled, run, write_run

WORSE = relabelled(run(), "Other <b>opinions</b>", range(9))
COLUMNS = ["text", "cluster", "label"]


def command(*arguments):
    return json.loads(reports.labeltui(*arguments, "--json").stdout)


class FittedModel:
    """What labeltui asks of BERTopic, with the columns that it gives."""

    def __init__(self, rows):
        self.topics_ = [int(id_) for _, id_, _ in rows]
        self.representative_docs_ = {int(id_): [text] for text, id_, _ in rows}
        self.names = {int(id_): f"{id_}_{label}_mend" for _, id_, label in rows}

    def get_document_info(self, docs):
        names = [self.names[topic] for topic in self.topics_]
        words = [name.split("_")[1:] for name in names]
        columns = {"Document": docs, "Topic": self.topics_, "Name": names, "Representation": words}
        return pd.DataFrame(columns | {"Representative_Docs": [docs[:3]] * len(docs)})


def test_importing_it_loads_nothing_heavy():
    script = "import sys, labeltui; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    heavy = {b"numpy", b"pydantic", b"textual", b"pandas", b"narwhals", b"click", b"sqlite3"}
    assert heavy.isdisjoint(loaded.split())


def test_check_and_diff_equal_their_commands(tmp_path):
    old, new = write_run(tmp_path / "old.csv", run()), write_run(tmp_path / "new.csv", WORSE)
    assert labeltui.check(new).to_dict() == command("check", new)
    result = labeltui.diff(old, str(new))
    assert result.to_dict() == command("diff", old, new)
    assert result.to_markdown() == reports.labeltui("diff", old, new, "--markdown").stdout
    assert result.worse and result.reasons and repr(result).startswith("The new run is worse.")
    assert "&lt;b&gt;opinions" in result._repr_html_() and "<b>op" not in result._repr_html_()
    assert not labeltui.diff(old, new, tolerance=0.9).worse


@pytest.mark.parametrize("library", [pd, pl], ids=["pandas", "polars"])
def test_frames_go_in_and_come_out(tmp_path, library):
    old, new = (
        library.DataFrame(dict(zip(COLUMNS, map(list, zip(*rows, strict=True)), strict=True)))
        for rows in (run(), WORSE)
    )
    paths = write_run(tmp_path / "old.csv", run()), write_run(tmp_path / "new.csv", WORSE)
    result = labeltui.diff(old, new)
    assert result["levels"] == labeltui.diff(*paths)["levels"]
    matches, flags = (each.to_frame(library.__name__) for each in (result, labeltui.check(new)))
    assert isinstance(matches, library.DataFrame) and len(matches) == len(TOPICS)
    assert set(flags["cluster_id"]) & set("0123456789") == set("012345678")
    assert "label" in labeltui.check(old).to_frame(library.__name__).columns


def test_a_topic_model_goes_in_and_takes_its_fixed_labels_back():
    rows = [*run(TOPICS[:3]), ("A stray remark", "-1", "the")]
    model, docs = FittedModel(rows), [text for text, *_ in rows]
    assert labeltui.diff(model, model, docs=docs)["arguments"]["shared"] == 31
    study = labeltui.open_study("topics", create=True)
    study.add(model, docs=iter(docs))
    study.fix(1, "Care of parks")
    labels = study.topic_labels()
    assert list(labels) == [0, 1, 2] and labels[1] == "Care of parks" and "buses" in labels[0]
    assert [(row["cluster_id"], row["label"]) for row in study.fixes()] == [("1", "Care of parks")]
    assert list(labeltui.open_study("topics").labels()) == reports.exported("topics", "labels")
    study.add(FittedModel(run(TOPICS[3:6])), docs=[row[0] for row in run(TOPICS[3:6])], name="b")
    with pytest.raises(labeltui.UserError, match="several arms"):
        study.topic_labels()
    assert study.topic_labels("bertopic") == labels and "drains" in study.topic_labels("b")[2]


async def test_a_study_calls_an_llm_from_inside_an_event_loop(town_study, filer):
    study, llm = labeltui.open_study(town_study), {"model": "small", "base_url": filer.url}
    assert study.coverage(dry_run=True, **llm)["calls"] and not filer.requests
    assert study.coverage(**llm)["coverage"][0]["share"] == 0.75
    assert study.coverage().to_dict() == measured(town_study)
    assert study.improve(accept=True, **llm)["proposals"] and len(study.fixes())
    assert study.judge().to_dict() == command("judge", town_study)
    assert study.judge(**llm)["judges"][0]["judge"] == "small"
    assert study.status().to_dict() == command("status", town_study)
    assert set(study.status().to_frame()["rater"]) >= {"builtin", "small"}


def test_mistakes_raise_errors_that_name_the_cause(town_study):
    study, model = labeltui.open_study(town_study), FittedModel(run())
    for call, words in [
        (lambda: labeltui.check("nowhere.csv"), "nowhere.csv"),
        (lambda: labeltui.check([1, 2]), "not a data frame"),
        (lambda: labeltui.check(model), "does not keep its documents"),
        (lambda: labeltui.check(model, docs=["one"]), "160 documents"),
        (lambda: labeltui.check(model, docs=[row[0] for row in run()][::-1]), "not in the order"),
        (lambda: labeltui.open_study("absent"), "absent"),
        (lambda: study.fix("no-such", "Label"), "no-such"),
        (lambda: study.judge(model="small", cap=-1), "cap"),
        (study.topic_labels, "not numbered"),
    ]:
        with pytest.raises(labeltui.UserError, match=words):
            call()
    with pytest.raises(TypeError, match="modle"):
        study.judge(modle="small")
    with Endpoint(default=error(401)) as server, pytest.raises(labeltui.FailedError):
        study.judge(model="small", base_url=server.url)


def test_the_worked_notebook_runs(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[2] / "docs" / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", ())]
    assert any("The new run is worse." in data.get("text/html", "") for data in shown)
    assert "Evening buses and fares" in shown[-1]["text/plain"]
