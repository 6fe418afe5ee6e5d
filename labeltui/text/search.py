"""Matching what a user typed against text."""

import unicodedata


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
