"""The user's settings, with errors that a user can understand."""

import getpass
from typing import Any

from labeltui import settings
from labeltui.model.errors import UserError
from labeltui.settings import Settings
from labeltui.text.catalogue import t


def read_settings() -> settings.Settings:
    try:
        return settings.load_settings()
    except settings.SettingsError as error:
        raise _explained(error) from error


def remember(**changes: Any) -> None:
    try:
        settings.remember(**changes)
    except settings.SettingsError as error:
        raise _explained(error) from error


def _explained(error: settings.SettingsError) -> UserError:
    from labeltui.formats.decoding import describe_error

    cause = describe_error(error.__cause__ or error)
    return UserError(f"{settings.settings_path()}: {cause}.", t("Correct the file, or delete it."))


def reviewer_name(settings: Settings) -> str:
    """The remembered name, or else the system user's."""
    if settings.reviewer:
        return settings.reviewer
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "reviewer"
