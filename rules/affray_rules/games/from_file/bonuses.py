"""Attacks and spells as they are shown, with what conditions and traits are sure to add."""

from contextlib import suppress
from typing import TypeVar

from affray_rules.dice.expression import LabelledDice, parse_dice
from affray_rules.dice.terms import Sum
from affray_rules.errors import Refusal

from .abilities.hitting import adds_to_the_blow
from .abilities.use import as_used_by
from .creature import Creature
from .schema.abilities import Ability, Action, Attack

A = TypeVar("A", bound=Action)


def _sure_damage_of_traits(one: Creature, action: Action) -> list[LabelledDice]:
    """Return what their traits, such as a rage, add to every hit of this action."""
    sure = (
        as_used_by(one, trait)
        for trait in one.bearing.traits_for("hits")
        if adds_to_the_blow(trait)
        and not (trait.provided or trait.needs or trait.once_a_turn or one.sheet.counter_of(trait))
        and trait.reach in (None, action.reach or trait.reach)
    )
    return [part for trait in sure for part in parse_dice(str(trait.damage)).parts]


def _has_its_own_roll_to_hit(ability: Ability) -> bool:
    return ability.rolls_to_hit and not (isinstance(ability, Attack) and ability.repeats_attacks)


def as_it_stands(one: Creature, action: A) -> A:
    """Return an attack or a spell with what their conditions and traits add to its rolls."""
    if not _has_its_own_roll_to_hit(action):
        return action
    if "attack" in one.rules.modifiable_rolls and isinstance(action.bonus, int):
        action = action.replace(bonus=action.bonus + one.modifier("attack"))
    with suppress(Refusal):  # The damage may be a formula, of the damage that has been dealt.
        extra = _sure_damage_of_traits(one, action)
        more = Sum.of([one.added_to_roll("damage"), *(p.dice for p in extra if not p.label)])
        typed = [part for part in extra if part.label]
        if action.damage is not None and (typed or more != Sum()):
            damage = parse_dice(str(action.damage)).plus(more)
            damage = damage._replace(parts=(*damage.parts, *typed))
            action = action.replace(damage=damage.format_with_labels())
    return action


def dice_added_to(one: Creature, roll: str) -> str:
    """Return any dice that they add to an "attack" or a "save", such as "+1d4"."""
    dice = one.added_to_roll(roll)._replace(bonus=0)
    if roll not in one.rules.modifiable_rolls or not dice.terms:
        return ""
    return str(dice) if str(dice).startswith("-") else f"+{dice}"


def with_dice_to_hit(one: Creature, ability: Ability, summary: str) -> str:
    """Return an ability's summary, followed by any dice that they add to its roll to hit."""
    dice = dice_added_to(one, "attack") if _has_its_own_roll_to_hit(ability) else ""
    return f"{summary}, {dice} to hit" if dice else summary


def summary_as_it_stands(one: Creature, ability: Ability) -> str:
    """Return the summary of an attack or a trait, with the figures that it now has for them."""
    ready = as_used_by(one, ability)
    if isinstance(ready, Attack):
        ready = as_it_stands(one, ready)
    return with_dice_to_hit(one, ready, one.sheet.summary_of(ready))
