"""Bringing combatants into the library from stat blocks, other programs' files and spreadsheets.

`formats` finds the entries and puts each in the one shape of a `Block`, with the help of `written`
for text. `sheets` fits a block to a game, with `prose` to read its abilities. `run` adds the sheets
to the library, and `report` says how it went. Many functions here take a list of `guesses`, to
which they add a sentence for whatever they had to assume or leave out.
"""
