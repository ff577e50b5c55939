"""The rules of any game that a file describes.

`schema/` reads the file, `building.py` makes a game of it, and the other modules play that game.
"""
