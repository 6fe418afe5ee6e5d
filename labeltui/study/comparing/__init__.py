"""Scores, comparisons and agreement, and the pages that show them."""
