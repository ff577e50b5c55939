"""What an attack or a spell is worth to its user's side, in points of health.

Damage is priced exactly. What a condition is worth is a rough guess: the share of a round's harm
that it costs or gains its bearer, for as many rounds as it is likely to matter.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from affray_rules.dice.distribution import Distribution
from affray_rules.dice.expression import parse_dice
from affray_rules.errors import Refusal
from affray_rules.words import folded

from ..creature import Creature
from ..health import damage_to_fell, healable
from ..saving_throws import save_chance
from ..schema.abilities import Action, Effects, Trait
from ..schema.formula import Value
from ..schema.game_models import defensive_stats
from ..schema.influence import Influence
from .nearness import Situation
from .odds import (
    chance_to_take_hold,
    conditions_once_landed,
    damage_of_uses,
    odds_of_use,
    riders_to_expect,
)
from .use import Use, as_used_by, lacks_what_it_needs, why_unaffected

USUAL_CHANCE = 0.6
"""The share of its mean damage that an attack is taken to deal, with no target in mind."""
LEAST_THREAT = 4.0
ROUNDS_THAT_MATTER = 3
DOUBT = 0.7
"""A condition's worth is scaled by this, so that plain harm wins a close choice."""
FOES_IN_AN_AURA = 2
WORTH_OF_HEALING = 2.0
"""A point healed counts as this many dealt, for a friend who is at half health or less."""
SHARE_WORTH_HEALING = 1 / 6
"""Healing of less than this share of their health does little to keep someone standing."""
WORTH_OF_A_LIFE = 100.0
SHARE_OF_AN_EDGE = {"advantage": 0.3, "disadvantage": -0.3, None: 0.0}
SHARE_OF_A_POINT = {"attack": 0.06, "damage": 0.06, "save": 0.02}
SHARE_OF_A_DEFENCE = 0.05
SHARE_OF_A_RESISTANCE = 0.05


class Price(NamedTuple):
    """What some uses are worth against one target, whatever health the target has left."""

    health_taken: tuple[float, ...] = (0.0,)  # The mean, from someone who has each amount left.
    besides: float = 0.0  # The worth of the conditions that they give, and of what those allow.

    def harm_to(self, target: Creature) -> float:
        return self.health_taken[min(damage_to_fell(target), len(self.health_taken) - 1)]


def price(uses: Sequence[Use], target: Creature, situation: Situation) -> Price:
    """Price some uses, made one after another, against a target."""
    waiting = [use for use in uses if lacks_what_it_needs(use.effects, target)]
    uses = [use for use in uses if not lacks_what_it_needs(use.effects, target)]
    try:
        taken = _means_up_to_each(damage_of_uses(uses, target, situation))
    except Refusal:  # The dice are too many to have odds, so they are surely worth rolling.
        return Price((0.0, WORTH_OF_A_LIFE))
    conditions = opened_harm = 0.0
    for use in {use.source: use for use in uses}.values():
        chance = float(odds_of_use(use, target, situation).chance_to_land)
        conditions += chance * _worth_once_landed(use, target)
        if waiting:
            opened_harm += chance * _harm_opened_by(use, waiting, target, situation)
    return Price(taken, DOUBT * conditions + opened_harm)


def _harm_opened_by(use: Use, waiting: list[Use], target: Creature, situation: Situation) -> float:
    """Return the mean damage of attacks that need a condition from this one once it has landed."""
    harm = 0.0
    for name, chance in conditions_once_landed(use, target):
        opened = [each for each in waiting if folded(name) in each.effects.needs]
        harm += float(chance * damage_of_uses(opened, target, situation).mean())
    return harm


def _means_up_to_each(damage: Distribution) -> tuple[float, ...]:
    """Return the mean of some damage, with all beyond 0 left out, then all beyond 1, and so on."""
    ways_of_each = (0,) * damage.low + damage.ways
    chances_of_more = (1 - ways / damage.total for ways in accumulate(ways_of_each[:-1]))
    return (0.0, *accumulate(chances_of_more))


def _worth_once_landed(use: Use, target: Creature) -> float:
    """Return what the conditions of some effects and their riders are worth to the user's side."""
    effects = use.effects
    bearer = use.user if effects.aim == "self" else target
    worth = _gain_from_condition(use, bearer)
    if bearer.side != use.user.side:
        worth = -worth
    for following, chance in riders_to_expect(use, target):
        chance *= chance_to_take_hold(following, target)
        worth += float(chance) * _worth_once_landed(following, target)
    return worth


def _gain_from_condition(use: Use, bearer: Creature) -> float:
    """Return what its bearer gains by the condition of some effects. A loss is negative."""
    effects = use.effects
    if not effects.condition or bearer.has(effects.condition):
        return 0.0
    if bearer.is_immune_to(effects.condition):
        return 0.0
    names = [folded(name) for name in (effects.condition, *effects.also)]
    rules = [bearer.rules.condition[name] for name in names if name in bearer.rules.condition]
    share = sum(_share_of_influence(each, bearer) for each in (*rules, *effects.grants))
    share += _share_of_modifiers(effects.modifiers, bearer)
    share -= SHARE_OF_AN_EDGE["advantage"] * any(rule.spares_giver for rule in rules)
    if bearer.why_turn_is_lost:
        share = 0.0  # They have nothing more to lose.
    each_round = share * threat_of(bearer) + sum(map(_gain_from_trigger, effects.grants))
    rounds = _rounds_it_lasts(use, bearer)
    if bearer is use.user and rounds > 1:
        rounds -= 1  # This round has gone in getting it.
    return each_round * rounds


def _share_of_influence(influence: Influence, bearer: Creature) -> float:
    if influence.loses_turn:
        return -1.0
    if isinstance(influence, Trait) and (influence.during or influence.needs):
        return 0.0
    share = SHARE_OF_AN_EDGE[influence.attacks] - SHARE_OF_AN_EDGE[influence.attacked]
    if influence.one_attack and len(bearer.sheet.multiattack) > 1:
        share -= 1 - 1 / len(bearer.sheet.multiattack)
    return share + SHARE_OF_A_RESISTANCE * len(influence.resist)


def _share_of_modifiers(modifiers: Mapping[str, Value], bearer: Creature) -> float:
    shares = dict.fromkeys(defensive_stats(bearer.rules), SHARE_OF_A_DEFENCE) | SHARE_OF_A_POINT
    return sum(shares[stat] * _mean(each) for stat, each in modifiers.items() if stat in shares)


def _gain_from_trigger(trait: Trait) -> float:
    """Return what a granted trait's damage or healing gains its bearer in a round."""
    if trait.when not in ("turn start", "turn end", "foe's turn start", "hits"):
        return 0.0
    harm = _rough_damage(trait)
    if trait.aimed_at == "self":
        return _mean(trait.heal) + _mean(trait.temp_hp) - harm
    return harm * USUAL_CHANCE * (1 if trait.when == "hits" else FOES_IN_AN_AURA)


def _rounds_it_lasts(use: Use, bearer: Creature) -> float:
    """Return for how many of its bearer's turns a condition is likely to matter."""
    effects = use.effects
    if effects.until == "their turn starts":
        return 0.0
    if effects.until or effects.broken_by:
        return 1.0
    rounds = float(min(ROUNDS_THAT_MATTER, effects.rounds or ROUNDS_THAT_MATTER))
    if effects.save_ends and (chance := float(save_chance(bearer, use.save))):
        return min(rounds, 1 / chance)
    return rounds


def _mean(figure: Value | None) -> float:
    """Return the mean of a figure. One that depends on the damage of a blow counts as 0."""
    try:
        return parse_dice(str(figure or 0)).mean()
    except Refusal:
        return 0.0


def _rough_damage(effects: Effects) -> float:
    riders = (rider for rider in effects.then if rider.aim != "self")
    once = _mean(effects.damage) + USUAL_CHANCE * sum(map(_rough_damage, riders))
    return once * (_mean(effects.times or 1) if isinstance(effects, Action) else 1)


def threat_of(one: Creature) -> float:
    """Return roughly what someone deals in a round."""

    def rounds() -> Iterator[float]:
        yield sum(_rough_damage(as_used_by(one, attack)) for attack in one.sheet.routine())
        for spell in one.sheet.list_of_spells:
            yield _rough_damage(as_used_by(one, spell, spell.level))

    return max(LEAST_THREAT, USUAL_CHANCE * max(rounds()))


def worth_of_help(use: Use, friend: Creature) -> float:
    """Return what the healing and the cures of some effects are worth to a friend."""
    effects = use.effects
    if why_unaffected(use, friend) or lacks_what_it_needs(effects, friend):
        return 0.0
    worth = 0.0
    if friend.bearing.loses_turn_to and folded(friend.bearing.loses_turn_to) in effects.cures:
        worth += threat_of(friend) * (ROUNDS_THAT_MATTER - 1)
    if effects.heal and friend.at_half and (room := healable(friend)):
        worth += WORTH_OF_HEALING * min(room, _mean(effects.heal))
        if not friend.standing:
            worth += WORTH_OF_A_LIFE
        elif 3 * friend.health <= friend.sheet.health_max and friend is not use.user:
            # One more blow would fell them, and a scrap of healing would not change that.
            enough = min(1.0, _mean(effects.heal) / (SHARE_WORTH_HEALING * friend.sheet.health_max))
            worth += enough**2 * WORTH_OF_A_LIFE / 2
    elif effects.fate == "stable" and friend.status == "dying":
        worth += threat_of(friend)
    return worth
