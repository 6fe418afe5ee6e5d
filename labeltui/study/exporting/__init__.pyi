from .rows import (
    judgment_rows as judgment_rows,
    label_rows as label_rows,
    summary_table as summary_table,
)
