"""Files that could be read in more than one way: the right reading, a note, or a question."""

import json

import pytest

from labeltui.formats.decoding import read_yaml
from labeltui.formats.sources import read_sources
from labeltui.model.errors import UserError
from labeltui.model.source import Columns, ColumnsNeededError
from tests.formats.samples import as_csv, content, read_one, write
from tests.reports import exported, labeltui

FAMILIES = {
    "Travel": ["Ferries", "Trams", "Taxis"],
    "Health": ["Dentists", "Clinics"],
    "Leisure": ["Pools", "Cinemas", "Choirs"],
}
PLACES = [
    (up, top, n, low) for up, top in enumerate(FAMILIES) for n, low in enumerate(FAMILIES[top])
]
LEAVES = [low for *_, low in PLACES]


def table(tmp_path, header, cells, name="t.csv"):
    """Three texts for each leaf. `cells` gets the parent's number and label, then the leaf's."""
    rows = [
        [f"On {low} {n}", *cells(up, top, LEAVES.index(low), low)]
        for up, top, _, low in PLACES
        for n in range(3)
    ]
    return write(tmp_path / name, as_csv([header.split(","), *rows]))


def shape(output, arm=0):
    labels, tree = output.arms[arm].labels, output.tree
    return {
        labels[top.key].text: sorted(labels[low.key].text for low in tree.children(top.key))
        for top in tree.levels[1]
    }


NESTED = {top: sorted(lows) for top, lows in FAMILIES.items()}
FLAT = {low: [] for low in LEAVES}


def notes(path):
    return " ".join(read_sources([str(path)]).all_notes)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("text,label,parent_label", lambda up, top, n, low: (low, top)),
        ("text,parent_label,parent,label,cluster", lambda up, top, n, low: (top, up, low, n)),
        ("text,layer_0,layer_1", lambda up, top, n, low: (low, top)),
        ("text,Level 1,Level 2", lambda up, top, n, low: (top, low)),
        ("text,topic,subtopic", lambda up, top, n, low: (top, low)),
        ("text,theme,label", lambda up, top, n, low: (top, low)),
        ("text,category,topic", lambda up, top, n, low: (top, low)),
        ("text,label_l1,label_l2", lambda up, top, n, low: (top, low)),
        ("text,cluster,label,broad_label", lambda up, top, n, low: (n, low, top)),
        ("text,topic_id,topic,subtopic_id,subtopic", lambda up, top, n, low: (up, top, n, low)),
        (
            "text,layer_0,layer_0_label,layer_1,layer_1_label",
            lambda up, top, n, low: (n, low, up, top),
        ),
        ("意見,大分類,小分類", lambda up, top, n, low: (top, low)),
    ],
)
def test_columns_that_nest_are_levels(tmp_path, header, cells):
    output = read_one(table(tmp_path, header, cells))
    assert (shape(output), len(output.arms)) == (NESTED, 1)
    assert "read as levels" in " ".join(output.notes)


def test_the_lowest_level_keeps_ids_that_a_higher_one_has_too(tmp_path):
    header = "text,parent_label,parent,label,cluster"
    output = read_one(table(tmp_path, header, lambda up, top, n, low: (top, up, low, n)))
    assert [c.id for c in output.tree.clusters] == ["1_0", "1_1", "1_2", *"01234567"]


def test_a_name_may_stand_under_two_parents_and_a_parent_may_be_left_blank(tmp_path):
    path = table(tmp_path, "text,topic,subtopic", lambda up, top, n, low: (top, low))
    more = "A,Travel,Other\nB,Health,Other\nC,,Trams\nD,Leisure,\n"
    output = read_one(write(path, path.read_text() + more))
    assert shape(output)["Health"] == ["Clinics", "Dentists", "Other"]
    assert sorted(c.size for c in output.tree.levels[1]) == [7, 10, 11]
    assert len(output.tree.levels[2]) == 10


def test_arms_share_a_level_that_has_one_column(tmp_path):
    header = "text,label_a,label_b,parent_label"
    output = read_one(table(tmp_path, header, lambda up, top, n, low: (low, low.upper(), top)))
    assert [arm.name for arm in output.arms] == ["t-label_a", "t-label_b"]
    assert (shape(output), shape(output, 1)["Health"]) == (NESTED, ["CLINICS", "DENTISTS"])


def test_labels_that_repeat_are_no_level(tmp_path):
    def vague(up, top, n, low):
        return n, low, "Various" if n < 6 else low

    output = read_one(table(tmp_path, "text,cluster,label_a,label_b", vague))
    assert (shape(output), len(output.arms)) == (FLAT, 2)
    assert "each is read as an arm: label_a, label_b" in output.notes[0]
    alone = read_one(table(tmp_path, "text,cluster,label", lambda up, top, n, low: (n, top)))
    assert [len(level) for level in alone.tree.levels.values()] == [8]


def test_columns_about_something_else_are_named_and_left(tmp_path):
    rows = [[f"T{n}", LEAVES[n % 8], f"t3_{n % 5}", "AB"[n % 3 % 2]] for n in range(48)]
    path = write(tmp_path / "t.csv", as_csv([["text", "label", "parent_id", "stance"], *rows]))
    assert shape(read_one(path)) == FLAT
    assert "from the column text, and the labels from label. Not read: parent_id, st" in notes(path)


def test_levels_or_arms_is_asked_when_it_is_a_toss_up(tmp_path):
    path = table(tmp_path, "text,cluster,label_a,label_b", lambda up, top, n, low: (n, low, top))
    with pytest.raises(ColumnsNeededError, match="two levels, or two sets of labels"):
        read_one(path)
    assert len(read_one(path, Columns(labels=("label_a", "label_b"))).arms) == 2
    flags = "--label-column", "label_a", "--parent-column", "label_b"
    assert "3 + 8 clusters" in labeltui("import", tmp_path / "s.labeltui", path, *flags).stdout


def test_layers_that_cross_are_asked_about(tmp_path):
    rows = [[f"T{n}", LEAVES[n % 8], list(FAMILIES)[n % 3]] for n in range(48)]
    path = write(tmp_path / "t.csv", as_csv([["text", "layer_0", "layer_1"], *rows]))
    with pytest.raises(ColumnsNeededError, match="look like levels"):
        read_one(path)
    assert shape(read_one(path, Columns(labels=("layer_0",)))) == FLAT


TOPICS = [["Trams"], ["Pools"], ["Taxis"], ["Trams", "Pools"], ["Taxis", "Trams"]]
OVERLAPPING = [
    (1, "Pools", "", ["T1", "T3"]),
    (1, "Taxis", "", ["T2", "T4"]),
    (1, "Trams", "", ["T0", "T3", "T4"]),
]


@pytest.mark.parametrize("join", ["; ".join, "|".join, ", ".join, "、".join, str, json.dumps])
def test_a_cell_may_name_several_clusters(tmp_path, join):
    rows = [["text", "topic"], *([f"T{n}", join(names)] for n, names in enumerate(TOPICS))]
    path = write(tmp_path / "t.csv", as_csv(rows))
    output = read_one(path)
    assert (sorted(content(output)), len(output.tree.arguments)) == (OVERLAPPING, 5)
    assert "several clusters" in output.notes[0]
    assert len(read_one(path, Columns(separator="none")).tree.clusters) == 5


def test_several_clusters_as_json_lists_or_as_ids_with_labels(tmp_path):
    lines = [json.dumps({"text": f"T{n}", "labels": names}) for n, names in enumerate(TOPICS)]
    assert sorted(content(read_one(write(tmp_path / "t.jsonl", "\n".join(lines))))) == OVERLAPPING
    rows = [
        [f"T{n}", "|".join(str(LEAVES.index(name)) for name in names), "|".join(names)]
        for n, names in enumerate(TOPICS)
    ]
    path = write(tmp_path / "t.csv", as_csv([["text", "cluster", "label"], *rows]))
    assert sorted(content(read_one(path))) == OVERLAPPING


def test_punctuation_in_a_label_does_not_split_it(tmp_path):
    labels = [
        "Trams, taxis and ferries",
        "Pools; a new roof",
        "Pools",
        "Trams/Praise",
        "['a', 'b']",
    ]
    rows = [["text", "label"], *([f"T{n}", labels[n % 4]] for n in range(8))]
    path = write(tmp_path / "t.csv", as_csv(rows))
    assert set(shape(read_one(path))) == set(labels[:4])
    assert "If ; joins several, pass --separator ';'" in notes(path)
    assert "a new roof" in shape(read_one(path, Columns(separator=";")))


def test_an_empty_column_is_never_the_one_that_is_read(tmp_path):
    path = write(tmp_path / "t.csv", "text,raw_text,cluster_id,label\n,One,,Bus\n,Two,,Bus\n")
    assert content(read_one(path)) == [(1, "Bus", "", ["One", "Two"])]
    assert "from the column raw_text" in notes(path)
    with pytest.raises(ColumnsNeededError, match=r"The column Text of .* is empty"):
        read_one(write(tmp_path / "t.csv", "Text,said,label\n,One,Bus\n,Two,Bus\n"))
    numbered = write(tmp_path / "t.csv", "document,body,label\n1,One,Bus\n2,Two,Bus\n")
    assert content(read_one(numbered)) == [(1, "Bus", "", ["One", "Two"])]


@pytest.mark.parametrize(
    "rows", ["Hi,1_0,Noise\nHo,1_0,Noise\nTax,1_1,Tax\n", "Hi,1_0,A\nHo,1_1,B"]
)
def test_a_table_that_only_looks_like_fixes_changes_no_label(study, tmp_path, rows):
    path = write(tmp_path / "t.csv", f"said,cluster_id,label\n{rows}")
    assert "--text-column" in labeltui("import", study.path, path, status=2).stderr
    assert study.store.fixes.count() == 0


def test_fixes_with_a_column_of_remarks_say_how_they_were_read(tmp_path):
    path = write(tmp_path / "f.csv", "cluster_id,label,Reason,size\n1,Bus,Shorter,9\n2,Tax,,4\n")
    assert [fix.label for fix in read_sources([str(path)]).fixes] == ["Bus", "Tax"]
    assert "read as fixes. Not read: Reason, size." in notes(path)


def test_a_blank_description_in_fixes_leaves_the_description(study, tmp_path):
    fixes = "arm,cluster_id,label,description\na,1_0,New,\na,1_1,Newer,Said anew\n"
    labeltui("import", study.path, write(tmp_path / "f.csv", fixes))
    rows = [row for row in exported(study.path, "labels") if row["arm"] == "a+fixes"][:2]
    assert [row["description"] for row in rows] == ["a description 1_0", "Said anew"]


@pytest.mark.parametrize("text", ["ça a été gênant", "naïve", "£5", "“x”", "図書館", "é", "½ km²"])
def test_a_short_utf8_file_is_read_as_utf8(tmp_path, text):
    path = write(tmp_path / "t.csv", f"text,label\n{text},Bus\nLate,Bus\n".encode())
    assert (content(read_one(path)), notes(path)) == ([(1, "Bus", "", sorted([text, "Late"]))], "")


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ("バスが遅くて困っています".encode("cp932"), "Shift_JIS"),
        ("The café is shut,".encode() + b"Bus\nOne stray \x92 byte", "Windows-1252"),
    ],
)
def test_any_other_encoding_is_named(tmp_path, data, name):
    path = write(tmp_path / "t.csv", b"text,label\n" + data + b",Bus\n")
    assert f"t.csv is not in UTF-8, so it was read as {name}." in notes(path)
    write(tmp_path / "b/topic_info.csv", "Topic,Count,Name\n0,2,0_bus\n")
    documents = b"Document,Topic\n" + data.replace(b",Bus", b",0") + b",0\n"
    write(tmp_path / "b/document_info.csv", documents)
    assert f"document_info.csv is not in UTF-8, so it was read as {name}" in notes(tmp_path / "b")


def test_yaml_that_would_lose_a_key_or_never_end_is_refused_with_its_line(tmp_path):
    with pytest.raises(UserError, match="line 3: the key points is given twice"):
        read_yaml(write(tmp_path / "r.yaml", "- points: 1\n  check: x\n  points: 2\n"))
    layers = [f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 8}]" for n in range(30)]
    for text in ("\n".join(["k0: &k0 x", *layers]), "\nloop: &a [*a]"):
        with pytest.raises(UserError, match=r"line \d: its aliases"):
            read_yaml(write(tmp_path / "r.yaml", text))
    shared = "- &usual {a: 1, b: 2}\n- {<<: *usual, b: 3}\n"
    assert read_yaml(write(tmp_path / "r.yaml", shared))[1] == {"a": 1, "b": 3}


def test_settings_with_a_repeated_key_are_refused(home):
    write(home / "settings.yaml", "theme: dark\ntheme: light\n")
    assert "line 2: the key theme" in labeltui("studies", status=2).stderr


@pytest.mark.parametrize(
    "header",
    ["Document,name,Topic,Name", "Document,Name,Topic,name", "Document,Name_x,Topic,Name_y"],
)
def test_bertopics_names_are_told_from_peoples(tmp_path, header):
    for name, people in (("t.csv", "ABCD"), ("one-author.csv", "AAAA")):
        rows = [
            [f"T{n}", who, n % 2, f"{n % 2}_{LEAVES[n % 2]}", f"Town {n}"]
            for n, who in enumerate(people)
        ]
        output = read_one(write(tmp_path / name, as_csv([[*header.split(","), "Town"], *rows])))
        assert (set(shape(output)), len(output.arms)) == ({"0_Ferries", "1_Trams"}, 1)


def test_peoples_names_alone_never_become_labels(tmp_path):
    with pytest.raises(UserError, match="row 3: Cluster 0 has another name"):
        read_one(write(tmp_path / "t.csv", "Document,Topic,Name\nOne,0,Ann\nTwo,0,Bo\n"))


def test_topics_with_only_examples_keep_their_true_sizes(tmp_path):
    rows = [
        ["Topic", "Count", "Name", "Representative_Docs"],
        [-1, 30, "-1_x", "['Odd']"],
        [0, 700, "0_tram", "['Trams are slow', 'More trams']"],
        [1, 45, "1_pool", "['The pool is cold']"],
    ]
    path, study = write(tmp_path / "topic_info.csv", as_csv(rows)), tmp_path / "s.labeltui"
    told = labeltui("import", study, path).stderr
    assert "Only examples were read" in told and "3 of 745" in told and "30 arguments in no" in told
    assert [row["size"] for row in exported(study, "labels")] == [700, 45]


@pytest.mark.parametrize("cell", ["", "nan", "[nan]", "[]"])
def test_topics_without_any_example_ask_for_the_documents(tmp_path, cell):
    path = write(tmp_path / "topic_info.csv", f"Topic,Count,Name,Representative_Docs\n0,8,a,{cell}")
    with pytest.raises(UserError, match=r"arguments are missing.*document_info\.csv"):
        read_one(path)


def test_a_list_of_topics_in_other_columns_says_what_it_lacks(tmp_path):
    path = write(tmp_path / "topic_info.csv", "topic,words,topic_name\n0,a b,Bus\n1,c d,Tax\n")
    for source in (path, tmp_path):
        with pytest.raises(UserError, match="lists labels, but their arguments are missing"):
            read_one(source)


def test_only_a_file_that_was_not_read_is_passed_over(tmp_path):
    write(tmp_path / "mine.csv", "Topic,Count,Name\n0,2,0_bus\n")
    write(tmp_path / "document_info.csv", "Document,Topic,Name\nOne,0,0_bus\nTwo,0,0_bus\n")
    assert notes(tmp_path) == ""
    write(tmp_path / "input.csv", "id,comment\n1,One\n")
    assert notes(tmp_path).startswith("input.csv was passed over")


def test_sensemakers_quotes_go_under_topics_and_opinions(tmp_path):
    rows = [
        ["participant_id", "survey_text", "quote", "topic", "opinion"],
        [1, "Long", "Too slow", "Travel", "Trams are slow"],
        [1, "Long", "Too slow", "Travel", "Ferries are slow"],
        [2, "Longer", "Too slow", "Travel", "Trams are slow"],
        [2, "Longer", "It hurts", "Health", "More dentists"],
    ]
    output = read_one(write(tmp_path / "t.csv", as_csv(rows)))
    assert shape(output) == {
        "Travel": ["Ferries are slow", "Trams are slow"],
        "Health": ["More dentists"],
    }
    assert sorted(output.tree.arguments) == ["It hurts", "Too slow", "Too slow"]


def test_topicgpt_is_read_from_its_answers_and_not_from_its_by_products(tmp_path):
    answers = [
        '[1] Trams: It says so ("x [2] y: z")',
        "Assignment: [1] **Pools**: Swimming.\n[1] Trams: Getting there.",
        "[1] Taxis: Fares.\n    [2] Night fares: After ten.",
        "Error",
    ]
    lines = (
        json.dumps({"text": f"T{n}", "label": "gold", "responses": answer})
        for n, answer in enumerate(answers)
    )
    write(tmp_path / "assignment.jsonl", "\n".join(lines))
    second = {"text": "Document 1\nT0", "topics": "[1] Trams\n  [2] Speed (Document: 1): Slow."}
    subtopics = write(tmp_path / "generation_2.jsonl", json.dumps(second))
    output = read_one(tmp_path)
    assert shape(output) == {"Trams": [], "Pools": [], "Taxis": ["Night fares"]}
    assert (output.tree.clusters[0].size, output.arms[0].unclustered) == (2, 1)
    with pytest.raises(UserError, match=r"list of subtopics.*assignment\.jsonl"):
        read_one(subtopics)


def test_a_column_of_ones_own_that_becomes_an_arm_is_named(tmp_path):
    rows = "Topic,Count,Name,KeyBERT,Checked,Representative_Docs\n0,8,0_a,['a'],yes,['One']\n"
    assert "read as an arm: Name, KeyBERT, Checked." in notes(
        write(tmp_path / "topic_info.csv", rows)
    )


def test_levels_stand_in_the_order_that_the_user_names(tmp_path):
    path = table(tmp_path, "text,topic,aspect", lambda up, top, n, low: (top, "AB"[n % 2]))
    output = read_one(path, Columns(labels=("aspect",), parents=("topic",)))
    assert shape(output) == {top: ["A", "B"] for top in FAMILIES}


@pytest.mark.parametrize(
    ("header", "unread"),
    [
        ("text,topic,sentiment_label,a", "sentiment_label"),
        ("text,topic,a,project_label", "project_label"),
        ("text,cluster_name,sentiment_label,label_source", "label_source"),
        ("comment,topic,quote,opinion_id", "quote"),
    ],
)
def test_columns_that_only_sound_like_labels_or_quotes_are_not_read(tmp_path, header, unread):
    rows = [[f"T{n}", LEAVES[n % 8], "yes" if n < 12 else "no", "Town"] for n in range(24)]
    path = write(tmp_path / "t.csv", as_csv([header.split(","), *rows]))
    output = read_one(path)
    assert (shape(output), len(output.arms), output.tree.arguments[0]) == (FLAT, 1, "T0")
    assert unread in notes(path).partition("Not read")[2]


def test_quotes_beside_another_text_column_are_not_sensemakers(tmp_path):
    with pytest.raises(ColumnsNeededError, match="holds the texts"):
        read_one(write(tmp_path / "t.csv", "comment,topic,opinion,quote\nOne,Bus,For,yes\n"))


def test_topics_with_commas_between_them_are_not_sensemakers(tmp_path):
    rows = [["text", "topics"], *([f"T{n}", ", ".join(names)] for n, names in enumerate(TOPICS))]
    assert sorted(content(read_one(write(tmp_path / "t.csv", as_csv(rows))))) == OVERLAPPING


def test_slips_in_every_clusters_label_are_no_level(tmp_path):
    rows = [[f"T{n}", n % 4, LEAVES[n % 4].lower() if n < 4 else LEAVES[n % 4]] for n in range(24)]
    with pytest.raises(UserError, match="has another label"):
        read_one(write(tmp_path / "t.csv", as_csv([["text", "cluster", "label"], *rows])))


def test_columns_added_to_bertopics_documents_are_named(tmp_path):
    rows = "Document,Topic,Name,Top_n_words,Probability,llm_label\nOne,0,0_a,a,1.0,Buses\n"
    assert notes(write(tmp_path / "t.csv", rows)).endswith("Not read: llm_label.")


def test_a_refusal_names_the_encoding_that_may_be_its_cause(tmp_path):
    with pytest.raises(UserError, match="is not in UTF-8"):
        read_one(write(tmp_path / "t.csv", "意見,ラベル\nバスが遅い,交通\n".encode("euc_jp")))
