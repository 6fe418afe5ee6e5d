"""The Labels screen."""
