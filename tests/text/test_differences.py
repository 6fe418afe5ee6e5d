from random import Random

import pytest

from labeltui.evidence.masking import Mask, secrets_of, without_details
from labeltui.text.differences import (
    differences,
    sentences_of,
    telling_places,
    without_stock_opening,
)


def test_the_stretches_give_back_both_texts():
    random, words = Random(0), ["bus ", "buses ", "a ", "公園", "の", "バス", "\n", ", "]
    for _ in range(200):
        before, after = ("".join(random.choices(words, k=random.randrange(9))) for _ in "ab")
        parts = differences(before, after)
        assert ["".join(part[side] for part in parts) for side in (0, 1)] == [before, after]


def test_words_change_whole_and_a_scrap_between_two_changes_joins_them():
    assert differences("More night buses", "More early trams") == [
        ("More ", "More "),
        ("night buses", "early trams"),
    ]
    assert differences("保育の充実と大学誘致", "保育の充実")[1:] == [("と大学誘致", "")]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee agrees, e.g. on 2.5% fares. ", "Why? ", "See the U.S. Mail."],
        ["「賛成です。」という声もあります。", "反対も多い！", "以上\n", "見出し"],
    ],
)
def test_sentences(sentences):
    assert sentences_of("".join(sentences)) == [each.strip() for each in sentences]


def test_personal_details_are_blotted_out_as_they_are_written():
    assert (
        without_details("山田太郎さんへ。電話は０９０－１２３４－５６７８。")
        == "[…]へ。電話は[…]。"
    )
    assert without_details("窓口（090-1234-5678）まで") == "窓口（[…]）まで"
    assert Mask(["Ann"]).over("Ann, Anne and JoAnn") == "[…], Anne and JoAnn"


def test_what_a_redaction_gives_away():
    assert secrets_of("The label on Elm Row is odd", "The on […] is odd") >= {"Elm Row"}
    assert "label" not in secrets_of("The label is odd", "The sign is odd")
    assert "高橋" in secrets_of("高橋商店の前は危ない", "某商店の前は危ない")
    assert secrets_of("なし", None) == set()


def test_only_near_twins_have_telling_places():
    texts = ["地域の公共交通の充実", "地域の公共交通の充実と値下げ", "子育て支援"]
    assert telling_places(texts) == [set(), {10, 11, 12, 13}, set()]


def test_a_mark_takes_whole_runs_of_hiragana_and_skips_long_texts_that_differ_much():
    texts = ["公共交通の値下げを進めています", "公共交通の値下げを進めていません"]
    assert telling_places(texts)[0] == set(range(texts[0].index("めて"), len(texts[0])))
    short = "Residents want later buses, cheaper fares and safer roads."
    assert (
        telling_places([short, short + " Residents want safer buses, later fares."]) == [set()] * 2
    )


def test_a_long_shared_opening_is_left_out_and_a_short_one_is_not():
    stock = "What residents think about "
    assert without_stock_opening(stock + "parks", [stock + "parking"]) == "…parks"
    assert without_stock_opening("More parks", ["More buses"]) == "More parks"
