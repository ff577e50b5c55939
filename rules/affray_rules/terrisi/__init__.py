"""Terrisi: pools of d6, declared orders, armor that wears, fear and morale."""

from affray_rules.terrisi.game import Terrisi

GAME = Terrisi()
