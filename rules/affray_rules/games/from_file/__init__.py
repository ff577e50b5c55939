"""The rules of any game that a file describes. `menu.py` is all that such a file can say."""
