"""The terminal apps. The only Textual."""

import os

# Textual reads both on import. Under the kitty protocol an input method's text arrives as key presses,
# and at the default 60 frames a second a key waits up to 17 ms for its frame.
os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
os.environ["TEXTUAL_FPS"] = "1000"
