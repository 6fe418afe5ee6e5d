import ast
from string import Formatter

import pytest

from labeltui.text.catalogue import set_language, system_language, t, tn, translations
from scripts.messages import KEY_ARGUMENT, PACKAGE, all_messages
from tests.reports import labeltui


def placeholders(message):
    return {(name, form) for _, name, form, _ in Formatter().parse(message) if name is not None}


def test_every_message_is_translated_and_no_translation_is_left_over():
    """`python scripts/messages.py --missing` lists what to add."""
    assert set(all_messages()) == set(translations("ja"))


def test_translations_keep_their_placeholders():
    japanese = translations("ja")
    assert [
        m for m in japanese if not japanese[m] or placeholders(m) != placeholders(japanese[m])
    ] == []


def test_no_message_is_put_together_where_the_catalogue_cannot_see_it():
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in KEY_ARGUMENT:
                message = node.args[KEY_ARGUMENT[node.func.id]]
                assert not isinstance(message, ast.JoinedStr | ast.BinOp | ast.IfExp), (
                    file,
                    node.lineno,
                )


def test_plurals_and_braces_in_values():
    assert [tn("{n} argument", "{n} arguments", n) for n in (1, 1200)] == [
        "1 argument",
        "1,200 arguments",
    ]
    set_language("ja")
    assert tn("{n} argument", "{n} arguments", 1) == "意見 1 件"
    assert t("Arm {name}", name="{x}") == "ラベル案 {x}"


@pytest.mark.parametrize(("names", "start"), [("gpt", "gpt の"), ("判定役", "判定役の")])
def test_a_japanese_particle_is_set_off_only_from_latin_letters(names, start):
    set_language("ja")
    assert t("That counts the flags of {names}.", names=names).startswith(start)


@pytest.mark.parametrize(
    ("locale", "code"), [("ja_JP.UTF-8", "ja"), ("de_DE.UTF-8", "en"), ("C", "en")]
)
def test_the_locale_chooses_the_language(monkeypatch, locale, code):
    monkeypatch.setenv("LC_ALL", locale)
    assert system_language() == code


def test_the_flag_beats_the_settings_and_reaches_help_and_errors(home):
    home.mkdir()
    (home / "settings.yaml").write_text("language: ja")
    assert "作業ファイルを一覧" in labeltui("--help").stdout
    assert "List your studies" in labeltui("--help", "--lang", "en").stdout
    assert "作業ファイルはありません" in labeltui("status", "nothing", status=2).stderr
