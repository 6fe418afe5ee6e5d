"""Moving the rows of one study file into another."""

from labeltui.store.store import Store

# Their rows are identified by content, so a row that is already there is the same row.
_CONTENT_TABLES = ("rubrics", "labels")
_BATCH = 20_000


def merge_rows(target: Store, source: Store) -> dict[str, int]:
    """Add every record that the target lacks. Returns how many were new, by table."""
    tables = (*_CONTENT_TABLES, *(log.table for log in target.logs()))
    return {table: _copy(target, source, table, "") for table in tables}


def merge_trees(target: Store, source: Store) -> None:
    """Copy the missing trees, each whole: two files may number its arguments differently."""
    for tree in set(source.trees.ids()) - set(target.trees.ids()):
        _copy(target, source, "trees", "AND id = ?", tree)
        _copy(target, source, "arguments", "AND tree = ?", tree)
        _copy(target, source, "clusters", "AND tree = ?", tree)


def merge_arm(target: Store, source: Store, arm_id: str) -> None:
    _copy(target, source, "arms", "AND id = ?", arm_id)


def latest_time(store: Store) -> int:
    times = (store.database.value(f"SELECT max(at) FROM {log.table}") for log in store.logs())
    return max(time or 0 for time in times)


def _copy(target: Store, source: Store, table: str, condition: str, *values: str) -> int:
    added = last = 0
    sql = f"SELECT rowid, * FROM {table} WHERE rowid > ? {condition} ORDER BY rowid LIMIT {_BATCH}"
    while rows := source.database.query(sql, (last, *values)):
        last, blanks = rows[-1][0], ", ".join("?" * (len(rows[0]) - 1))
        insert = f"INSERT INTO {table} VALUES ({blanks}) ON CONFLICT DO NOTHING"
        added += target.database.write_many(insert, (row[1:] for row in rows))
    return added
