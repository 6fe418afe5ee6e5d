import json

import pytest

from labeltui.formats.sources import read_sources
from labeltui.model.errors import UserError
from labeltui.model.source import CriterionResult
from tests.formats import samples
from tests.formats.samples import SECRET, content, expected, read_one, write, write_folder

FORMS = samples.forms()


@pytest.mark.parametrize("form", FORMS)
def test_a_folder_and_each_of_its_files_give_the_clustering(tmp_path, form):
    files, wanted = FORMS[form]
    write_folder(tmp_path / "run", files)
    for path in (tmp_path / "run", *(tmp_path / "run" / name for name in files)):
        output = read_one(path)
        assert content(output) == wanted
        assert SECRET not in repr(output) + repr(output.arms[0].labels)


@pytest.mark.parametrize("form", FORMS)
def test_formats_are_told_by_content(tmp_path, form):
    files, wanted = FORMS[form]
    for number, (name, data) in enumerate(files.items()):
        path = write(tmp_path / name, data)
        path = path.rename(tmp_path / f"renamed{number}{path.suffix * (len(files) > 1)}")
    assert content(read_one(path)) == wanted


def test_json_and_csv_give_the_same_ids(tmp_path):
    report = samples.report()
    report["arguments"].reverse()
    report["arguments"][-2]["argument"] = " バスは週末も走るべきだ。\r\n特に日曜日。\n"
    one = read_one(write(tmp_path / "a.json", report))
    other = read_one(write_folder(tmp_path / "b", FORMS["csv"][0]))
    assert (one.tree.id, one.arms[0].id) == (other.tree.id, other.arms[0].id)


def test_an_output_folder_gives_its_csv_labels_and_the_original_ones(tmp_path):
    edited, original = samples.label_rows(), samples.label_rows()
    edited[1][2], original[1][2] = "Edited", "Original"
    files = samples.kouchou_files() | FORMS["html"][0] | FORMS["admin"][0]
    files |= {
        "hierarchical_merge_labels.csv": edited,
        "hierarchical_merge_labels.original.csv": original,
        "hierarchical_initial_labels.csv": samples.member_rows(),
        "hierarchical_status.json": {"user_api_key": SECRET},
        "args.csv": [["arg-id", "argument"], ["A0_0", "Text"]],
        "evaluation_label_rubric_level1.json": samples.judged(),
    }
    reading = read_sources([str(write_folder(tmp_path / "run", files))])
    (main,), (before,) = (output.arms for output in reading.outputs)
    tree = reading.outputs[0].tree
    first = tree.clusters[0].key
    assert (main.name, main.labels[first].text) == ("run", "Edited")
    assert (before.name, before.labels[first].text) == ("run-original", "Original")
    assert (main.source, main.made["model"]) == (str((tmp_path / "run").resolve()), "labeller")
    assert (tree.question, tree.intro) == ("町に望むことは?", "Made up.")
    assert "differ from the CSV" in reading.outputs[0].notes[0]
    assert (len(reading.judged), reading.notes) == (1, [])


def test_arms_of_a_folder_of_folders_share_one_tree(tmp_path):
    write_folder(tmp_path / "run10", samples.kouchou_files())
    write_folder(tmp_path / "run2", FORMS["csv"][0])
    write(tmp_path / "input.csv", samples.plain_rows())
    steps = []
    reading = read_sources(
        [str(tmp_path), str(tmp_path / "run2")], None, lambda *s: steps.append(s)
    )
    assert [output.arms[0].name for output in reading.outputs] == ["run2", "run10"]
    assert reading.outputs[0].tree is reading.outputs[1].tree
    assert reading.outputs[0].tree.question
    assert "input.csv was passed over" in reading.notes[0]
    shares = [done / total for _, done, total in steps]
    assert shares == sorted(shares)


def test_an_arm_is_named_after_an_unusual_file_or_else_its_folder(tmp_path, monkeypatch):
    assert read_one(write(tmp_path / "terse.json", samples.report())).arms[0].name == "terse"
    monkeypatch.chdir(write_folder(tmp_path / "here", samples.kouchou_files()))
    assert read_one(".").arms[0].name == read_one("hierarchical_result.json").arms[0].name == "here"


def test_labels_take_their_members_from_the_json_when_the_csv_is_missing(tmp_path):
    files = samples.kouchou_files()
    del files["hierarchical_clusters.csv"]
    assert content(read_one(write_folder(tmp_path, files))) == expected()


def test_a_broken_json_beside_the_csv_files_is_a_note(tmp_path):
    files = samples.kouchou_files() | {"hierarchical_result.json": '{"clusters": [{'}
    output = read_one(write_folder(tmp_path, files))
    assert content(output) == expected()
    assert "not valid JSON" in output.notes[0]


def test_oddities_of_a_report_are_read_and_noted(tmp_path):
    report = samples.report()
    report["clusters"][1].update(label="エラーでラベル名が取得できませんでした", takeaway=None)
    report["arguments"][0].update(argument="Half \ud83d", cluster_ids=["2_0"])
    report["arguments"][2]["argument"] = float("nan")
    report["arguments"].append(report["arguments"][-1])
    output = read_one(write(tmp_path / "odd.json", json.dumps(report)))
    assert output.tree.texts(output.tree.clusters[0]).count("Half \ufffd") == 1
    assert [cluster.size for cluster in output.tree.clusters] == [2, 2, 2, 2]
    assert output.notes == (
        "Labelling failed for 1 cluster: 1_0.",
        "1 argument with no text is left out.",
        "1 cluster with no arguments is left out.",
        "Stated sizes differ from the members: cluster 1_0 has 2, not 3.",
    )


def test_a_static_site_has_its_long_texts_put_back(tmp_path):
    report = samples.report()
    report["arguments"][0]["argument"], report["arguments"][1]["argument"] = "$1a", "$$5 fares"
    long = "長い意見\n1a:T1,"
    page = f'1a:T{len(long.encode()):x},{long}5:{{"result":{samples.as_json(report)}}}\n'
    assert read_one(write(tmp_path / "index.txt", page)).tree.arguments[:2] == [long, "$5 fares"]


def test_judge_results(tmp_path):
    (results,) = read_sources([str(write(tmp_path / "any.json", samples.judged()))]).judged
    assert (results.model, results.rubric, results.level) == ("judge", "label-quality-v0", 1)
    assert (results.tokens_in, results.tokens_out) == (9, 4)
    assert results.labels[0][:2] == ("1_0", ("交通", "バス"))
    assert [result.met for result in results.labels[0].results] == [True, None]
    assert results.label_set == [CriterionResult("SET_COVERAGE", False)]


def test_bertopic_representations_are_arms(tmp_path):
    output = read_one(write_folder(tmp_path / "model", FORMS["bertopic"][0]))
    assert [arm.name for arm in output.arms] == ["model", "model-LLM"]
    assert [row[1] for row in content(output, 1)] == ["Getting about", "town's, shade"]


def test_bertopic_falls_back_on_representative_documents(tmp_path):
    rows = samples.topic_rows()
    rows[3][-1] = repr(["word " * 40_000])
    output = read_one(write(tmp_path / "topic_info.csv", rows))
    assert [row[3] for row in content(output)] == [
        [("word " * 40_000).strip()],
        samples.members_of("2_0"),
    ]
    assert "only its representative documents" in output.notes[0]
    rows[3][-1] = rows[3][-1][:32_767]
    with pytest.raises(UserError, match="row 4: A list is cut short"):
        read_one(write(tmp_path / "topic_info.csv", rows))


def test_a_sensemaker_comment_sits_in_several_clusters(tmp_path):
    comments = [
        {"id": 1, "text": "Both", "topics": "Roads:Other;Parks:Other;Roads:Signs"},
        {
            "id": 2,
            "text": "Nested",
            "topics": [{"name": "Parks", "subtopics": [{"name": "Other"}]}],
        },
    ]
    assert content(read_one(write(tmp_path / "c.json", comments))) == [
        (1, "Parks", "", ["Both", "Nested"]),
        (1, "Roads", "", ["Both"]),
        (2, "Other", "", ["Both"]),
        (2, "Other", "", ["Both", "Nested"]),
        (2, "Signs", "", ["Both"]),
    ]


def test_duplicate_claims_are_members(tmp_path):
    data = samples.city_tree()
    claims = data["tree"][1]["subtopics"][0]["claims"]
    claims[0]["duplicates"] = [claims.pop(), "an id alone"]
    assert content(read_one(write(tmp_path / "tree.json", data))) == expected()


def test_batch_files(tmp_path):
    answers = write(tmp_path / "out.jsonl", '{"custom_id": "a", "response": {}}\n{"custom')
    assert read_sources([str(answers)]).batches == [answers.resolve()]
    with pytest.raises(UserError, match="not its answers"):
        read_sources([str(write(tmp_path / "in.jsonl", '{"custom_id": "a", "body": {}}\n'))])


@pytest.mark.parametrize(
    ("name", "arguments", "levels"),
    [
        ("kouchou-ai-400/balanced", 422, [8, 40]),
        ("kouchou-ai-400/other-tree", 422, [8]),
        ("kouchou-ai-400/llm-grouping", 422, [20]),
        ("kouchou-ai-polis", 359, [5, 100]),
        ("talk-to-the-city-flat", 15, [3]),
        ("sensemaker-bowling-green", 607, [11, 73]),
        ("bertopic-companies", 848 - 335, [13]),
    ],
)
def test_real_outputs(real_data, name, arguments, levels):
    tree = read_one(real_data / name).tree
    assert (len(tree.arguments), [len(c) for c in tree.levels.values()]) == (arguments, levels)


def test_real_arms_share_a_tree_in_both_forms(real_data):
    folder = real_data / "kouchou-ai-400"
    outputs = read_sources([str(folder)]).outputs
    assert len({output.tree.id for output in outputs}) == 3
    for (arm,) in (output.arms for output in outputs):
        assert read_one(folder / arm.name / "hierarchical_result.json").arms[0].id == arm.id
    assert len(read_sources([str(real_data / "kouchou-ai-400-judged")]).judged) == 4
