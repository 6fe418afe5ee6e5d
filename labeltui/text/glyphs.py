"""ASCII replacements for symbols whose width Japanese terminals disagree on."""

_STAND_INS = {
    "─━╌═╴╶╸╺—–▔▁": "-",
    "│┃╎║├┤▏▎▕▊▌▐": "|",
    "┌┐└┘╭╮╰╯┬┴┼┏┓┗┛╔╗╚╝┣┫┳┻╋": "+",
    "█■▉▇▆▅": "#",
    "▀▄▂▃▋▍▗▖▝▘": " ",
    "●◆•": "*",
    "○◇": "o",
    "▒": "=",
    "·░": ".",
    "…±": "~",
    "✓": "v",
    "✗×": "x",
    "→▶▸►›": ">",
    "←◀‹": "<",
    "↑▲": "^",
    "↓▼▾": "v",
    "“”": '"',
    "‘’": "'",
    "⏎": "/",
}
_TABLE = {ord(glyph): plain for glyphs, plain in _STAND_INS.items() for glyph in glyphs}


def to_ascii(text: str) -> str:
    """Each symbol becomes one ASCII character, so columns stay aligned."""
    return text.translate(_TABLE)
