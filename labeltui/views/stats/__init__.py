"""The statistics of a study as sentences and tables."""
