from hypothesis import example, given, strategies as st

from labeltui.evidence.chunks import chunks_of
from labeltui.evidence.terms import PARTICLES, PIECE
from labeltui.evidence.word import fold

PARTS = [
    *PARTICLES,
    *"をつなるゖ病院バー々、。「・ \n\0aÉ1ｶﾞ𠮷",
    "道路",
    "bus",
    "\ud83d",
    "公園" * 60,
]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=12).map("".join)


@given(st.lists(TEXTS | st.text(), max_size=6))
@example(["道路のを", "道路", "の話", "", "道路などの", "道路について", "Bus LANES"])
def test_chunks_hold_the_same_pieces_as_the_whole_text(texts):
    found = [[p for chunk in own for p in PIECE.findall(chunk)] for own in chunks_of(texts)]
    assert found == [PIECE.findall(fold(text)) for text in texts]


def test_a_text_is_cut_at_marks_and_at_particles_that_end_a_word():
    assert list(chunks_of(["公園について、道路の整備を進めるのが先", "Wi-Fi now"])) == [
        ["公園", "道路", "整備", "進めるのが先"],
        ["wi-fi", "now"],
    ]
