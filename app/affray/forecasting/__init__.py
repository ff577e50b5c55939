"""Playing forecasts on every core, while the screen or the shell shows how far they have got."""

import os

# Workers start as `python -c`, which would otherwise import any `random.py` in the current folder.
os.environ["PYTHONSAFEPATH"] = "1"
