"""Reports of a fight, as Markdown, HTML and CSV."""
