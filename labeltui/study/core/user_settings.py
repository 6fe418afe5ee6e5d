"""The user's settings, with errors in plain words."""

from typing import Any

from labeltui import settings
from labeltui.model.errors import UserError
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
