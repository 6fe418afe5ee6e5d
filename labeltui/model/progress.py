"""How slow work tells its caller where it stands."""

from collections.abc import Callable
from enum import StrEnum

from labeltui.text.catalogue import later, t

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is."""


def quietly(task: str, done: int, total: int) -> None:
    """The progress of work that nobody watches."""


class Stage(StrEnum):
    """Steps of loading and checking. As text, one is in the user's language."""

    AXES = later("Finding axes")
    SAVING = later("Saving")
    BUILTIN = later("Running the built-in judge")

    def __str__(self) -> str:
        return t(self.value)
