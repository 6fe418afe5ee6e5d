from rich.cells import cell_len

from labeltui.text.page import Note, Scale, Span, Table, Tone, draw_interval, lay_out


def texts(blocks, width, **options):
    return [line.text for line in lay_out(blocks, width, **options)]


def test_an_interval_is_drawn_to_scale():
    assert draw_interval(Span(0.2, 0.5, 0.9), Scale(0, 1), 11) == "  ├──●───┤ "
    assert draw_interval(Span(1, 1, 1), Scale.around([Span(1, 1, 1)]), 3) == "  ●"


def test_intervals_share_a_scale_and_fill_the_width():
    rows = [["短い", Span(0.5, 0.6, 0.7), "8"], ["b", Span(0.7, 0.9, 1), "8"]]
    header, first, second = texts([Table(["Arm", "", "n"], rows)], 40)
    assert header.split() == ["Arm", "0.5", "1.0", "n"]
    assert cell_len(first) == cell_len(second) == 40
    assert cell_len(first[: first.index("┤")]) == second.index("├")


def test_long_names_keep_their_ends_and_figures_stay_whole():
    arms = [f"日本語-prompt-version-{n}" for n in range(8)]
    links = {(0, column): None for column in range(1, 9)}
    table = Table(["Criterion", *arms], [["Main topic named", *["100%"] * 8]], links=links)
    header, row, *note = texts([table], 77, cursor=(0, 2))
    assert [title[-1] for title in header.split()[1:]] == list("01234567")
    assert row.split()[:6] == ["Main", "topic", "named", "100%", "[100%]", "100%"]
    assert cell_len(row) <= 77
    assert note[0].startswith(f"Columns: {arms[0]}")


def test_a_warning_does_not_rest_on_colour():
    assert texts([Note("one two three", Tone.WARNING)], 9) == ["! one two", "  three"]
