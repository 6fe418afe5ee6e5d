"""Bringing outside files into a study."""
