"""Errors meant for users."""

from labeltui.text.catalogue import sentences


class UserError(Exception):
    """Something the user can fix. Shown as a message, never as a traceback.

    `message` names the cause and `hint` says what to do. Both are already translated.
    """

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(sentences((message, hint)))
        self.message = message
        self.hint = hint

    def explain(self, *more: str) -> None:
        self.message = sentences((self.message, *more))
        self.args = (sentences((self.message, self.hint)),)


class FailedError(UserError):
    """A valid request failed: a server is down, a disk is full."""
