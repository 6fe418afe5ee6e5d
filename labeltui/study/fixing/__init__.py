"""From doubtful labels to fixed ones, and back into the report."""
