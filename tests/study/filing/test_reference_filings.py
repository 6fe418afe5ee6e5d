"""A server replays the model-labelled filings of real outputs."""

import json

import pytest

from labeltui.formats.sources import read_sources
from labeltui.judges.request import as_data
from tests.filers import filing, first_three, measured
from tests.reports import labeltui

EXPECTED = {
    ("none", 1): 66,
    ("none", 2): 73,
    ("contrast", 1): 53,
    ("contrast", 2): 73,
    ("other-tree", 1): 40,
    ("llm-grouping", 1): 71,
}


@pytest.fixture
def replay(real_data, tmp_path, filer):
    known = {}
    for name in dict(EXPECTED.keys()):
        folder = real_data / "kouchou-ai-400" / name
        labeltui("import", tmp_path / "s", folder)
        output = read_sources([str(folder)]).outputs[0]
        arm, clusters = output.arms[0], output.tree.clusters
        label = {c.id: as_data(arm.labels[c.key].text) for c in clusters}
        rows = json.loads((folder / "hierarchical_result.json").read_bytes())["arguments"]
        texts = {row["arg_id"]: as_data(row["argument"]) for row in rows}
        for line in (real_data / f"reference/kouchou-ai-400-{name}.filings.jsonl").open():
            row = json.loads(line)
            offered = frozenset(label[c.id] for c in clusters if c.level == row["level"])
            known[offered, texts[row["arg_id"]]] = [label[id_] for id_ in row["cluster_ids"]]
    filer.default = filing(lambda text, labels: known[frozenset(labels), text])
    return tmp_path / "s"


def test_the_reference_figures_within_the_budget_of_calls(replay, filer):
    estimate = measured(replay, filer, "--arm", "none", "--dry-run")
    assert estimate["calls"] <= 20 and estimate["input_tokens"] <= 55_000
    calls = [measured(replay, filer, "--arm", arm)["calls"] for arm in ("none", "none", "contrast")]
    assert calls == [18, 0, 9]
    data = measured(replay, filer)
    assert {(r["arm"], r["level"]): round(100 * r["share"]) for r in data["coverage"]} == EXPECTED
    gaps = {(row["a"], row["b"]): row for row in data["comparisons"]}
    assert gaps["none", "contrast"]["by_argument"]["winner"] == "none"
    assert gaps["none", "other-tree"]["by_cluster"] is None
    assert not any("guessing" in warning for warning in data["warnings"])


def test_naming_the_first_three_is_called_out_on_every_level(replay, filer):
    filer.default = filing(first_three)
    warnings = measured(replay, filer, "--arm", "none")["warnings"]
    assert sum("close to guessing" in warning for warning in warnings) == 2
