"""Bringing combatants into the library from other programs' files, and from spreadsheets.

`sources` finds the entries, `programs` puts them in one shape, `sheets` fits that to a game, and
`run` shelves the sheets and reports.
"""
