"""The menu, and the dialogs that only it opens."""
