"""The statistics of a study in words and tables."""
