"""The screens of the app. They hold no logic: `study` does."""
