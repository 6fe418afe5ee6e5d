"""Counts what a study file holds, for listing it without loading it."""

from labeltui.store.database import Database


def count_contents(database: Database) -> tuple[int, int, int]:
    """Count the arms, the clusters, and the clusters that a reviewer has answered on."""
    # The plus keeps SQLite off the index by subject, which would visit every judge's verdicts.
    ((arms, clusters, reviewed),) = database.query(
        "SELECT (SELECT count(*) FROM arms WHERE NOT retired),"
        " (SELECT count(DISTINCT key) FROM clusters"
        "  WHERE tree IN (SELECT tree FROM arms WHERE NOT retired)),"
        " (SELECT count(DISTINCT subject) FROM verdicts"
        "  WHERE rater IN (SELECT id FROM raters WHERE role = 'reviewer')"
        "  AND +subject IN (SELECT key FROM clusters))"
    )
    return arms, clusters, reviewed
