"""The checks that need no judgment. All names and numbers here are made up."""

import pytest

from labeltui.evidence.index import index_of
from labeltui.evidence.personal import contacts_in, names_in
from labeltui.judges.builtin.arguments import ArgumentChecks
from labeltui.judges.builtin.descriptions import claim_left
from labeltui.judges.builtin.junk import is_refusal, is_test_post
from labeltui.judges.builtin.label_sets import plain_findings
from labeltui.judges.builtin.plain import no_label, plain_faults
from labeltui.model.lineup import Lineup
from labeltui.model.tree import Label
from tests.builders import make_arm
from tests.town import ARGUMENTS, flat_tree


def kinds(text, description=""):
    label = Label(text, description)
    return [finding.kind for finding in filter(None, [no_label(label), *plain_faults(label)])]


@pytest.mark.parametrize(
    "text",
    [
        "Label: Night buses",
        "ラベル：夜のバス",
        "## Night buses",
        "- Night buses",
        "1. Night buses",
        "Night buses (2 words)",
        "[Insert label here]",
        '"Night buses"',
        "Night buses</think>",
        "Certainly! Night buses",
        "Here is a short title: Night buses",
        "承知しました。夜のバス",
        '{"label": "Night buses"}',
    ],
)
def test_a_models_leftovers(text):
    assert kinds(text) == ["debris"]


@pytest.mark.parametrize(
    "text",
    [
        "Sure Start centres",
        "Errors in council tax bills",
        "Buses: fares and hours",
        '"Smart" meters and "green" tariffs',
        "Title IX and school sport",
        "エラーの多い申請システム",
        "「年収の壁」の見直し",
    ],
)
def test_ordinary_labels_are_left_alone(text):
    assert kinds(text, "None of the buses is on time.") == []


@pytest.mark.parametrize(
    "text",
    [
        "エラーで解説が取得できませんでした",
        "RateLimitError: 429",
        "null",
        "I'm sorry, but I can't help",
    ],
)
def test_error_text_in_either_place(text):
    assert kinds(text) == kinds("Buses", text) == ["error_text"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Write to a.b+c@example.org.", ["a.b+c@example.org"]),
        ("連絡はｔａｒｏ＠ｅｘａｍｐｌｅ．ｊｐまで", ["taro@example.jp"]),
        ("電話は０９０－１２３４－５６７８です", ["090-1234-5678"]),
        ("Call 020 7946 0000 or (270) 555-0142", ["020 7946 0000", "(270) 555-0142"]),
        ("(270) 555 0188, 06 12 34 56 78", ["(270) 555 0188", "06 12 34 56 78"]),
        ("0171/1234567 on 03/04/2024 12 times", ["0171/1234567"]),
        ("+81 90 1234 5678", ["+81 90 1234 5678"]),
        ("It cost 1,000,000,000 from 2019-2024, on 01.02.2024 10:00, @home", []),
        ("予算は100000000円、〒100-0001", []),
    ],
)
def test_contact_details(text, found):
    assert contacts_in(text) == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("隣の山田太郎さんの犬がうるさい", ["山田太郎さん"]),
        ("担当の佐藤 花子の対応が悪い", ["佐藤 花子"]),
        ("田中課長に断られた", ["田中課長"]),
        ("山口県と松本市の例に学ぶべきだ", []),
        ("My neighbour Susan Pratt burns rubbish", ["Susan Pratt"]),
        ("宮沢賢治記念館と松本さんぽ", []),
        ("Ask Mary O'Brien or José García", ["Mary O'Brien", "José García"]),
        ("Mrs. Okafor was rude", ["Mrs. Okafor"]),
        ("Repave Henry Street and the George Lane Bridge near San Jose Creek", []),
        ("The Mayor Should Resign", []),
    ],
)
def test_names_of_persons(text, found):
    assert names_in(text) == found


@pytest.mark.parametrize(
    ("text", "junk"),
    [
        ("test", True),
        ("This is a test post, please ignore.", True),
        ("テスト投稿です。", True),
        ("あああああ", True),
        ("asdfgh", True),
        ("No opinions were found in the text.", True),
        ("申し訳ありませんが、その内容にはお答えできません。", True),
        ("Here are the extracted opinions:", True),
        ("AIとして、個人的な意見は持っていません", True),
        ("As an AI researcher I worry about water use", False),
        ("Sorry, I can't help with the cleanup on Sundays", False),
        ("Test the water in the river.", False),
        ("テストを減らしてほしい", False),
        ("I can't help thinking that fares are too high", False),
        ("No argument justifies closing the library", False),
        ("計画には住民の意見が含まれていません", False),
    ],
)
def test_junk(text, junk):
    assert (is_test_post(text) or is_refusal(text)) == junk


def found_in(groups, respondents=(), echoes=()):
    tree = flat_tree(*groups)
    checks = ArgumentChecks(index_of(tree), respondents, echoes)
    return [{(f.kind, f.priority, len(f.cites)) for f in checks.on(c)} for c in tree.clusters]


def test_a_few_bad_arguments_are_to_look_at_and_a_cluster_of_them_must_change():
    mixed = [*ARGUMENTS["buses"], "test", "運転手の鈴木さんが親切", "Mail me: x@example.org"]
    assert found_in([mixed, ["An example", "An example", "Dogs"]], echoes=["An example"]) == [
        {("junk", "look", 1), ("name", "look", 1), ("contact", "look", 1)},
        {("junk", "change", 2)},
    ]


def test_a_cluster_from_two_respondents():
    groups = [ARGUMENTS["buses"], ARGUMENTS["library"]]
    assert found_in(groups, [*"ababab", *"cdeff"]) == [{("few_respondents", "look", 0)}, set()]
    assert found_in(groups, [""] * 11) == found_in(groups, ["survey"] * 11) == [set(), set()]


def compared(*labels):
    tree = flat_tree(*([f"Argument {n}"] for n in range(len(labels))))
    labels = [label if isinstance(label, Label) else Label(label) for label in labels]
    lineup = Lineup(tree, [make_arm(tree, "a", lambda cluster: labels[int(cluster.id)])])
    found = plain_findings(lineup, lineup.arms[0])
    ids = {key: s.cluster.id if s.cluster else "set" for key, s in lineup.subjects.items()}
    return {(ids[key], finding.kind) for key, own in found.items() for finding in own}


def test_labels_in_another_language_than_the_rest():
    odd = {("0", "other_language")}
    assert compared("夜のバス", "Park upkeep") == odd
    assert compared("公共交通问题", "公園の管理", "家賃高騰", "DX") == odd
    english = Label("Rents", "The rent is too high and there are no homes for us in the town.")
    german = Label(
        "Busse", "Die Busse fahren zu selten und die Haltestellen sind weit weg von uns."
    )
    assert compared(german, english, english._replace(text="Homes")) == odd


def test_what_most_labels_share_and_what_one_lacks():
    assert compared(*(f"{x} in our town" for x in "ABC"), "Dogs") == {("set", "shared_ending")}
    assert compared(*(f"市民が望む{x}" for x in "甲乙丙")) == {("set", "shared_opening")}
    assert compared("", "", "", "Dogs") == set()
    assert compared(Label("A", "a"), Label("B", "b"), "C") == {("2", "empty")}


@pytest.mark.parametrize(
    ("description", "blamed", "left"),
    [
        ("People want books and a casino.", ["casinos"], ["casino"]),
        ("People want books and a casino.", [], ["casino"]),
        ("People want books for the library.", ["casinos"], None),
        ("People want newer books.", ["casinos"], None),
    ],
)
def test_a_claim_that_a_fix_left_in_the_description(description, blamed, left):
    found = claim_left(Label("Library books and casinos"), Label("Books", description), blamed)
    assert (found and list(found.terms)) == left


def test_a_claim_that_only_the_description_made_outlives_a_new_label():
    before = Label("Library", "Books, and free drones.")
    assert claim_left(before, before._replace(text="Books"), ["free drones"]).terms == (
        "free drones",
    )
    assert claim_left(before, Label("Books", "Books."), ["free drones"]) is None
