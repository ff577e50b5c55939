"""Functions that lay out text, bars and charts in terminal cells, with no use of Textual."""
