"""Which script a text is in, and which language several texts are in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import partial

from labeltui.evidence.stems import stop_words
from labeltui.evidence.word import fold

KANJI = "\u3005\u3400-\u9fff\uf900-\ufaff"
_JAPANESE = re.compile(f"[\u3041-\u30ff{KANJI}]")
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_LETTERS = re.compile(r"[^\W\d_]+")
_STOP_SHARE = 0.25
"""Running text has at least this share of its own language's stop words."""
_FEWEST_STOP_WORDS = 4
_LIKELY_SHARE, _FOREIGN_SHARE = 0.16, 0.07


def is_japanese(text: str) -> bool:
    return _JAPANESE.search(text) is not None


def script_of(text: str) -> str:
    """`JAPANESE`, `CHINESE`, or Unicode's name, such as `LATIN`. Empty without letters."""
    if text.isascii():
        return "LATIN" if _LETTERS.search(text) else ""
    text = fold(text)
    if _KANA.search(text):
        return "JAPANESE"
    if han := "".join(_JAPANESE.findall(text)):
        # Japan's character set lacks the simplified forms, which nearly any Chinese phrase has.
        return "CHINESE" if b"?" in han.encode("cp932", "replace") else "JAPANESE"
    letters = "".join(_LETTERS.findall(text))[:40]
    scripts = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in letters)
    return scripts.most_common(1)[0][0] if scripts else ""


def language_of(texts: Sequence[str], likely: str = "en") -> str:
    """The ISO code of the language that most of the texts are in. Empty if it is not known."""
    scripts = list(map(script_of, texts))
    script = max(sorted(set(scripts) - {""}), key=scripts.count, default="LATIN")
    if script in ("JAPANESE", "CHINESE"):
        return "ja" if script == "JAPANESE" else "zh"
    joined = " ".join(text for text, own in zip(texts, scripts, strict=True) if own == script)
    words = _LETTERS.findall(fold(joined))
    if likely not in ("ja", "zh", "") and _stop_share(words, likely) >= _LIKELY_SHARE:
        return likely
    from stopwordsiso import langs

    best = max(sorted(langs()), key=partial(_stop_share, words))
    # A short word of one language is often a stop word of another.
    several = len(stop_words(best).intersection(words)) >= _FEWEST_STOP_WORDS
    if several and _stop_share(words, best) >= _STOP_SHARE:
        return best
    # Lists of key words have no stop words to go by.
    return "en" if sum(map(str.isascii, words)) >= 0.95 * len(words) else ""


def is_other_language(text: str, language: str) -> bool:
    """Whether a text of a dozen words or more is plainly not in a language that has spaces."""
    if _stop_share(_LETTERS.findall(fold(text)), language) >= _FOREIGN_SHARE:
        return False
    return language_of([text], language) not in ("", language)


def _stop_share(words: Sequence[str], language: str) -> float:
    return sum(map(stop_words(language).__contains__, words)) / max(len(words), 1)
