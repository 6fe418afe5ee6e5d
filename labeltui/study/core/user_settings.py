"""The user's settings, with errors that a user can understand."""

import getpass
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from labeltui import settings
from labeltui.model.errors import UserError
from labeltui.settings import Settings
from labeltui.text.catalogue import t


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except settings.SettingsError as error:
        from labeltui.formats.decoding import describe_error

        cause = f"{settings.settings_path()}: {describe_error(error.__cause__ or error)}."
        raise UserError(cause, t("Correct the file, or delete it.")) from error


def read_settings() -> Settings:
    with _explained():
        return settings.load_settings()


def remember(**changes: Any) -> None:
    with _explained():
        settings.remember(**changes)


def reviewer_name(settings: Settings) -> str:
    if settings.reviewer:
        return settings.reviewer
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "reviewer"
