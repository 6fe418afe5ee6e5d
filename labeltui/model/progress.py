"""How slow work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much of it is done, and how much there is."""


def quietly(task: str, done: int, total: int) -> None:
    """The progress of work that nobody watches."""
