from .judgments import judgment_rows as judgment_rows, summary_table as summary_table
from .labels import label_rows as label_rows
