"""Frozen types for the vocabulary of a study, and errors meant for users."""
