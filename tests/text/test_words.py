"""Words that mean nothing to an analyst stay out of the messages and the bundled rubrics."""

import ast
import re

import pytest

from labeltui.formats.rubric_file import BUNDLED_FOLDER, bundled_rubric
from labeltui.text.catalogue import LANGUAGES, set_language, translations
from scripts.messages import PACKAGE, all_messages

# Released flags and keys keep their names, and messages have to quote them. An error about a
# contract begins with its YAML key, which a screen replaces with the field's title.
QUOTED = re.compile(r"`[^`]*`|--[\w-]+|\{[^}]*\}|^schema:")
ENGLISH = re.compile(
    r"\b(ax[ie]s|sittings?|line-?ups?|sightings?|schemas?|fatal(ly)?|draws?|looks?)\b", re.I
)
LOOK_AS_A_VERB = re.compile(
    r"\bto look\b|(?<!\ba )\blooks? (at|for|like|the same|trustworthy|under|wrong)\b", re.I
)
# Each word, and what to write in its place.
JAPANESE = {
    "致命": "重大",
    "クラスタ": "意見グループ",
    "軸": "話題",
    "論点": "話題",
    "兄弟": "隣のラベル",
    "アーム": "ラベル案",
    "ジャッジ": "判定役",
    "レビュー": "確認",
    "スタディ": "作業ファイル",
    "ツリー": "分け方",
    "ルーブリック": "評価基準",
    "スコア": "点数",
    "ブラインド": "先入観なし",
    "コントラクト": "合格条件",
    "契約": "合格条件",
    "スキーマ": "形式",
    "キュー": "順番",
    "カバレッジ": "カバー率",
    "フラグ": "指摘",
    "エビデンス": "根拠",
    "エンドポイント": "接続先",
    "インポート": "取り込み",
    "エクスポート": "書き出し",
    "カスケード": "順に使う判定役",
    "バイアス": "偏り",
    "トレードオフ": "一長一短",
    "プローブ": "わざと入れた問題で試す",
}


def jargon_in(text):
    prose = LOOK_AS_A_VERB.sub("", QUOTED.sub("_", text))
    english = [match[0] for match in ENGLISH.finditer(prose)]
    return english + [f"{word}→{plain}" for word, plain in JAPANESE.items() if word in prose]


def with_jargon(texts):
    return {text: words for text in texts if (words := jargon_in(text))}


def singular_messages():
    """The catalogue holds only the plural of a message that has both."""
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(func=ast.Name(id="tn"), args=[ast.Constant(value=message), *_]):
                    yield message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Look {n} of 3, after {k} draws", ["Look", "draws"]),
        ("Take a look at the Axes", ["look", "Axes"]),
        ("致命的な問題", ["致命→重大"]),
        ("It looks like a test post: look at it.", []),
        ("{fatal} serious. Set `schema`, or pass --axes.", []),
    ],
)
def test_jargon_is_told_from_verbs_and_quoted_names(text, words):
    assert jargon_in(text) == words


def test_no_english_message_has_jargon():
    """A new use of "look" as a verb goes into `LOOK_AS_A_VERB`."""
    assert with_jargon([*all_messages(), *singular_messages()]) == {}


def test_no_japanese_message_has_jargon():
    assert with_jargon(translations("ja").values()) == {}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", sorted(path.stem for path in BUNDLED_FOLDER.glob("*.yaml")))
def test_no_bundled_rubric_shows_jargon(name, language):
    set_language(language)
    rubric = bundled_rubric(name)
    criteria = rubric.label_criteria + rubric.set_criteria
    shown = [str(text) for each in criteria for text in (each.name, each.fault_name, each.check)]
    assert with_jargon(shown) == {}
