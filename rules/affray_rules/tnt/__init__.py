"""Tunnels & Trolls under "New Rules #2": percentile attacks and initiative each round."""

from affray_rules.tnt.game import TunnelsAndTrolls

GAME = TunnelsAndTrolls()
