"""Playing and pricing abilities. An attack, a spell, a rider and a trait all go the same way.

Start at `resolving.py`, which takes one through its gate to its effects. `odds.py` follows the same
path with chances in place of dice.
"""
