"""The message catalogue, and safe display of text that came from outside."""
