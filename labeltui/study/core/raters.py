"""Who is reviewing."""

import getpass

from labeltui.model.errors import UserError
from labeltui.model.rater import Rater, reviewer_named
from labeltui.settings import Settings
from labeltui.study.core.study import Study
from labeltui.text.catalogue import t


def reviewer_name(settings: Settings) -> str:
    """The remembered name, or else the system user's."""
    if settings.reviewer:
        return settings.reviewer
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "reviewer"


def sign_in(study: Study, name: str) -> Rater:
    name = " ".join(name.split())
    if not name:
        raise UserError(t("A reviewer needs a name."))
    reviewer = reviewer_named(name)
    return study.all_raters().get(reviewer.id) or study.enrol(reviewer)
