"""Which label a rater was shown first."""

from labeltui.store.database import Database


def first_shown(database: Database, rater: str, rubric: str) -> dict[str, tuple[str, int]]:
    """By subject, the wording that last stood first among several, and how many there were."""
    rows = database.query(
        "SELECT subject, wording, shown, max(at) FROM verdicts"
        " WHERE rater = ? AND rubric = ? AND position = 0 AND shown > 1 GROUP BY subject",
        (rater, rubric),
    )
    return {subject: (wording, shown) for subject, wording, shown, _ in rows}
