"""Bringing combatants into the library from other programs' files, and from spreadsheets.

`sources` finds the entries, `programs` puts each in the one shape of a `Block`, `sheets` fits that
to a game, and `run` adds the sheets to the library and reports on it. Many functions here take a
list of `guesses`, to which they add a sentence for whatever they had to assume or leave out.
"""
