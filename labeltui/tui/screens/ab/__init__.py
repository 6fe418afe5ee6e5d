"""The A/B screen."""
