"""What a condition or a trait does for as long as someone has it."""

from collections.abc import Iterator
from typing import Literal

from affray_rules.engine.model import Model, Name, seldom
from affray_rules.text import listed

Edge = Literal["advantage", "disadvantage"]
ALL = "all"
"""This stands for every save, or for every type of damage."""
MAGIC = "magic"
"""This stands for every save against a spell, or against anything else that is magic."""
ROLLED_EACH_TIME = ("attack", "damage", "save")
"""The modifiers that add to a roll and not to a stat, so that any dice are rolled each time."""
FULL_HEALTH = "hp"
"""The modifier that lowers how far someone can be healed."""


class Influence(Model):
    """The ways in which a condition or a trait changes rolls and damage, besides modifiers."""

    attacks: Edge | None = seldom(None, "Their attacks roll the first die twice")
    attacked: Edge | None = seldom(None, "So do attacks against them")
    attacked_in_melee: Edge | None = seldom(None, "So do melee attacks against them")
    attacked_at_range: Edge | None = seldom(None, "So do ranged attacks against them")
    critical_in_melee: bool = seldom(False, "A melee hit on them is critical")
    loses_turn: bool = seldom(False, "They do nothing on their turn")
    one_attack: bool = seldom(False, "They make no multiattack")
    out_of_reach: bool = seldom(False, "Space aims nothing at them, as when they are swallowed")
    fails_saves: tuple[Name, ...] = seldom((), "Saves that they fail unrolled")
    save_advantage: tuple[Name, ...] = seldom(
        (), "On saves: abilities, conditions, types of damage, magic or all"
    )
    save_disadvantage: tuple[Name, ...] = seldom((), "The same, with disadvantage")
    evades: tuple[Name, ...] = seldom(
        (), "Saves for half that leave them none on a pass, and half on a failure"
    )
    resist: tuple[Name, ...] = seldom((), "Types of damage of which they take half, or all")
    immune: tuple[Name, ...] = seldom((), "Types of damage, or conditions, that do nothing to them")
    absorbs: tuple[Name, ...] = seldom((), "Types of damage that heal them instead")
    no_healing: bool = seldom(False, "Nothing heals them")

    def describe_influence(self) -> Iterator[str]:
        """Yield each thing that it changes, in a few words."""
        edges = {
            "attacks at": self.attacks,
            "attacked at": self.attacked,
            "attacked in melee at": self.attacked_in_melee,
            "attacked at range at": self.attacked_at_range,
        }
        yield from (f"{what} {edge}" for what, edge in edges.items() if edge)
        flags = {
            "a melee hit is critical": self.critical_in_melee,
            "loses the turn": self.loses_turn,
            "one attack a turn": self.one_attack,
            "out of reach": self.out_of_reach,
            "cannot be healed": self.no_healing,
        }
        yield from (what for what, is_so in flags.items() if is_so)
        lists = {
            "fails {} saves": map(str.upper, self.fails_saves),
            "advantage on saves: {}": self.save_advantage,
            "disadvantage on saves: {}": self.save_disadvantage,
            "{} saves for half: none on a pass, half on a failure": map(str.upper, self.evades),
            "resists {} damage": self.resist,
            "immune to {}": self.immune,
            "healed by {} damage": self.absorbs,
        }
        for wording, items in lists.items():
            if words := listed(items, most=14):
                yield wording.format(words)
