import json

from hypothesis import given, strategies as st
from rich.cells import cell_len

from labeltui.text.glyphs import to_ascii
from labeltui.text.safe import json_text, printable
from labeltui.text.table import table_lines
from labeltui.text.wrap import clip, pad, wrap

MIXED = st.text("ab c、。「」災害対応アーi.\n", max_size=80)


@given(MIXED, st.integers(2, 30))
def test_wrapping_fits_the_width_and_loses_nothing(text, width):
    lines = wrap(text, width)
    assert all(cell_len(line) <= width for line in lines)
    assert "".join("".join(lines).split()) == "".join(text.split())


@given(MIXED, st.integers(0, 30))
def test_padding_gives_the_exact_width(text, width):
    assert cell_len(pad(text, width)) == width


def test_japanese_punctuation_never_starts_or_dangles_from_a_line():
    assert wrap("災害対応。次に「避難」を", 8) == ["災害対", "応。次に", "「避難」", "を"]


def test_mixed_text_fills_the_line_instead_of_breaking_at_a_space():
    assert wrap("AI 技術による災害対応の強化", 13)[0] == "AI 技術による"


def test_folding_shows_that_there_is_more():
    assert wrap("one two three four five", 9, 2) == ["one two", "three fo…"]
    assert wrap("one two", 9, 2) == ["one two"]
    assert clip("災害対応", 6) == "災害…"


def test_nothing_that_a_terminal_obeys_gets_through():
    hostile = "a\x1b[2Jb\x07\x9b\u202ec\r\nd"
    assert printable(hostile) == "a[2Jbc\nd"
    assert json_text(hostile).isascii()
    assert json.loads(json_text(hostile)) == hostile


def test_tables_align_by_cells_and_shrink_to_fit():
    assert table_lines([["災害", "1"], ["ab", "22"]], right=[1]) == ["災害   1", "ab    22"]
    assert table_lines([["a" * 30, "b"]], width=12) == ["aaaaaaaa…  b"]


def test_ascii_stand_ins_keep_the_width():
    assert to_ascii("├──●──┤ ✓✗…") == "|--*--| vx~"
