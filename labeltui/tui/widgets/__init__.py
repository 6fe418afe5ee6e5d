"""Widgets and dialogs that the screens share."""
