"""The Load screen."""
