"""Model-written reports in kouchou-ai's format, and a way to run the command line on them."""

import json

from click.testing import CliRunner

from labeltui.cli import main
from labeltui.settings import bundled_folder

SAMPLES = bundled_folder("sample_data")

_TOPICS = {
    "Buses": ["The night bus stops too early", "Bus fares keep rising", "My bus is always late"],
    "Parks": ["The park needs more shade", "Lock the park at night", "Our park has no toilets"],
    "Schools": ["School meals are cold", "The school roof leaks", "Open the school in summer"],
}


def write_report(folder, relabel=None, ids=("1_0", "1_1", "1_2"), reverse=False, config=None):
    """Three clusters of three arguments. `relabel` maps a topic to another label."""
    clusters = [{"level": 0, "id": "0", "label": "All", "takeaway": "", "value": 9, "parent": ""}]
    arguments = []
    for cluster_id, (topic, texts) in zip(ids, _TOPICS.items(), strict=True):
        label = (relabel or {}).get(topic, topic)
        description = f"What people say about {topic.lower()}."
        clusters.append(
            {
                "level": 1,
                "id": cluster_id,
                "label": label,
                "takeaway": description,
                "value": 3,
                "parent": "0",
            }
        )
        arguments += [
            {"arg_id": f"A{cluster_id}_{n}", "argument": text, "cluster_ids": ["0", cluster_id]}
            for n, text in enumerate(texts)
        ]
    report = {
        "clusters": clusters,
        "arguments": arguments[:: -1 if reverse else 1],
        "config": config or {},
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "hierarchical_result.json").write_text(json.dumps(report), encoding="utf-8")
    return folder


def labeltui(*arguments, status=0, input=None):
    result = CliRunner().invoke(main, [str(argument) for argument in arguments], input=input)
    assert result.exit_code == status, result.output
    assert "Traceback" not in result.output
    return result


def exported(study, kind, *options):
    lines = labeltui("export", study, kind, *options).stdout.split("\n")
    return [json.loads(line) for line in lines if line]
