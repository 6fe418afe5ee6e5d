"""The terminal app."""

import os

# With the kitty keyboard protocol on, longer Japanese input arrives as escape digits.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
