"""Finding stat blocks in text: plain, copied from a PDF, Markdown, Homebrewery, or on one line.

`lines` takes the markup off, and `blocks` finds where each stat block starts and ends. Within one,
`labels` and `scores` read the figures, and `passages` cuts the prose into traits and actions.
"""
