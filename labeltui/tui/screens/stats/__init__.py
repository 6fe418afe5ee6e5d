"""The Stats screen."""
