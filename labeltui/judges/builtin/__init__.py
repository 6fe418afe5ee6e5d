"""The built-in judge. It counts words, and needs no key, network or model."""

from labeltui.judges.builtin.judge import (
    CONTENT_CRITERIA,
    FEWEST_ARGUMENTS,
    BuiltinJudge,
    builtin_rater,
    knows,
)

__all__ = ["CONTENT_CRITERIA", "FEWEST_ARGUMENTS", "BuiltinJudge", "builtin_rater", "knows"]
