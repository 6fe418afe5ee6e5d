"""Progress reports from slow work."""

from collections.abc import Callable
from enum import StrEnum

from labeltui.text.catalogue import later, t

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is."""


def quietly(task: str, done: int, total: int) -> None:
    """Report nothing."""


class Stage(StrEnum):
    """Steps of loading and checking. `str` translates them."""

    AXES = later("Finding topics")
    SAVING = later("Saving")
    BUILTIN = later("Running the built-in judge")

    def __str__(self) -> str:
        return t(self.value)
