"""A fight's report, and a party's chronicle and sheets, as Markdown, HTML or CSV."""
