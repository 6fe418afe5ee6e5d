"""The built-in judge. It counts words, and needs no key, network or model."""

from labeltui.judges.builtin.judge import CONTENT_CRITERIA, BuiltinJudge, builtin_rater, knows

__all__ = ["CONTENT_CRITERIA", "BuiltinJudge", "builtin_rater", "knows"]
