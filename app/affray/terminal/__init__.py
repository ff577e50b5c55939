"""The Textual app: it takes the terminal's input in order, and keeps the stack of screens."""

import os

# With the kitty protocol, Textual counts a bare Shift as a key and loses text from an input method.
# It reads this when it is first imported.
os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
