"""Tunnels & Trolls under "New Rules #2": percentile attacks and initiative each round."""

TITLE = "Tunnels & Trolls"
ALSO_CALLED = ("T&T",)
BLURB = "New Rules #2: percentile attacks"
