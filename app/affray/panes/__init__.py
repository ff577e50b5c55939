"""What the panes of a fight, and the screens around them, show: rows of text, with no widgets."""
