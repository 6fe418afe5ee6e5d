"""The Judge screen."""
