"""What stands below a pair: the cluster's children, and its representative arguments."""

from labeltui.study.reviewing import MakeUp, PartKind
from labeltui.text.catalogue import t
from labeltui.tui.widgets.make_up import MakeUpAndArguments

_LINES_OF_ARGUMENTS = 3


def rows_of(make_up: MakeUp) -> int:
    """Topics have their line above the arguments."""
    return len(make_up.parts) * (make_up.kind is PartKind.CHILDREN)


class PairContents(MakeUpAndArguments):
    def rows_wanted(self, lines: int) -> int:
        return min(rows_of(self.make_up), lines - _LINES_OF_ARGUMENTS)

    def more_words(self, n: int) -> str:
        return t("and {n} more: {press[ab.evidence]} shows them", n=n)
