"""Who the built-in judge is, and which rubrics it knows. Asking loads none of its rules."""

from labeltui.model.errors import UserError
from labeltui.model.ids import digest
from labeltui.model.rater import BUILTIN, Rater, Role
from labeltui.model.rubric import RECOMMENDED_RUBRIC, Rubric
from labeltui.text.catalogue import t

RULES_VERSION = 3
"""Raise it with any change to the rules or the word lists: verdicts are stored under it."""

CONTENT_CRITERIA = (
    "COV_MAIN_TOPIC",
    "COV_TOP_AXES",
    "GROUND_LABEL",
    "UNSUPPORTED_AXIS",
    "MISSING_VISIBLE_AXIS",
    "GENERIC_BUCKET",
)
"""The criteria that compare a label with its arguments."""
FORM_CRITERIA = ("SCAN_LENGTH", "DIST_SIBLING", "DUPLICATE_SIBLING", "REGISTER_OK")
SET_CRITERIA = (
    "SET_COVERAGE",
    "SET_HIDDEN_RESIDUAL",
    "SET_DISTINCT_HEADINGS",
    "SET_NO_PREFIX_NOISE",
    "SET_DUPLICATE_PAIR",
)


def builtin_rater() -> Rater:
    config = {"rules": RULES_VERSION}
    return Rater(id=digest(BUILTIN, RULES_VERSION), name=BUILTIN, role=Role.BUILTIN, config=config)


def knows(rubric: Rubric) -> bool:
    """Whether the judge has a rule for any of the rubric's criteria. It gives no scores."""
    known = (*CONTENT_CRITERIA, *FORM_CRITERIA, *SET_CRITERIA)
    return not rubric.weighted and any(map(rubric.find, known))


def require_known(rubric: Rubric) -> None:
    if not knows(rubric):
        raise UserError(
            t("The built-in judge can answer no criterion of {rubric}.", rubric=rubric.version),
            t("Use an LLM judge, or switch to the rubric {rubric}.", rubric=RECOMMENDED_RUBRIC),
        )
