"""Dialogs and steps for any screen that calls an LLM."""
