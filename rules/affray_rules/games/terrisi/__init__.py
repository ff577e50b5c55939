"""Terrisi: pools of d6, declared orders, armor that wears, fear and morale."""

TITLE = "Terrisi"
BLURB = "pools of d6, armor that wears, fear and morale"
