import subprocess
import sys

import pytest
from hypothesis import given, strategies as st

from labeltui.evidence.languages import language_of
from labeltui.evidence.phrases import phrases_of
from labeltui.evidence.terms import spans_of, terms_in


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Flooding", "floods"),
        ("buses", "a bus"),
        ("the children's", "child"),
        ("town centres", "Town center"),
        ("neighbourhood", "neighborhoods"),
        ("ＡＩ", "ai"),
        ("子ども", "子供"),
        ("ｾﾝｻｰ", "センサ"),
    ],
)
def test_forms_of_a_word_are_one_term(one, other):
    assert terms_in(one) == terms_in(other) != []


def test_another_language_has_its_own_stems_and_stop_words():
    assert terms_in("die Wohnungen", "de") == terms_in("eine Wohnung", "de") == ["wohnung"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The bus is late and the fare is too high", "en"),
        ("bus fare shelter tram", "en"),
        ("Die Miete ist zu hoch und ich finde keine Wohnung", "de"),
        ("El autobús llega tarde y no hay paradas en el barrio", "es"),
        ("バスの本数が少ない", "ja"),
        ("我们需要更多的公交车", "zh"),
        ("버스가 늦게 옵니다", ""),
    ],
)
def test_the_language_of_a_text(text, language):
    assert language_of([text]) == language


def test_a_text_longer_than_the_dictionary_takes_at_once():
    assert set(terms_in("災害" * 30_000)) == {"災害"}


def test_parking_is_not_a_park():
    assert terms_in("parking") != terms_in("parks")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("高齢者支援策", ["高齢", "支援"]),
        ("自然災害の被害予測", ["自然", "災害", "被害", "予測"]),
        ("生活の質向上", ["生活", "向上"]),
        ("空き家が多い", ["空き家", "多い"]),
        ("雪を運んだ", ["雪", "運ぶ"]),
        ("飼い主啓発", ["飼い主", "啓発"]),
        ("いじめについて、学校で", ["苛め", "学校"]),
        ("その他の意見", []),
        ("There are 12 of them!", []),
    ],
)
def test_cutting_text_into_terms(text, terms):
    assert terms_in(text) == terms


@pytest.mark.parametrize(
    ("label", "phrases"),
    [
        ("Sand, gravel & clay and chalk", ["Sand", "gravel", "clay", "chalk"]),
        ("医療・教育と防災や観光", ["医療", "教育", "防災", "観光"]),
        ("資源としての森林", ["資源としての森林"]),
        ("住みやすい住宅", ["住みやすい住宅"]),
    ],
)
def test_a_label_is_split_where_it_lists_topics(label, phrases):
    assert [phrase.text for phrase in phrases_of(label)] == phrases


@pytest.mark.parametrize(
    ("text", "words", "marked"),
    [
        ("Floods flooded the floor", ["flooding"], ["Floods", "flooded"]),
        ("A busy bus", ["bus"], ["bus"]),
        ("自然災害時のＡＩ", ["災害", "AI"], ["災害", "ＡＩ"]),
        ("㈱のｶﾞｽとゴミ", ["ガス", "ごみ"], ["ｶﾞｽ", "ゴミ"]),
        ("버스가 늦게 옵니다", ["버스가"], ["버스가"]),
        ("持続可能な都市", ["持続可能", "持続"], ["持続可能"]),
        ("a.c (b)", ["", ".", "("], []),
    ],
)
def test_spans_point_into_the_text_as_written(text, words, marked):
    assert [text[start:end] for start, end in spans_of(text, words)] == marked


@given(st.text("busİßﬁ ｶﾞ災害の㍿\u0301", max_size=30))
def test_spans_are_in_order_and_inside_the_text(text):
    edges = [edge for span in spans_of(text, ["bus", "災害", "ガ", text[:3]]) for edge in span]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)


def test_highlighting_and_sampling_load_no_numpy_and_no_dictionary():
    code = (
        "import sys, labeltui.evidence.scope, labeltui.evidence.terms as terms;"
        "assert terms.spans_of('AIと災害', ['災害', '避難', 'ai']); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert b"numpy" not in loaded and b"sudachipy" not in loaded
