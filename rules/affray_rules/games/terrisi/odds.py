"""Exact chances, from the same rolls and blows that play uses."""

from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from affray_rules.dice.distribution import NOTHING, Distribution
from affray_rules.dice.expression import parse_dice
from affray_rules.dice.pool import Pool, Roll

from .damage import Blow, wounds_from
from .exchange import Exchange
from .fighter import Fighter
from .magic import CAST_DIE, drain_distribution, resistance, spell_blow
from .morale import losses_calling_for_morale
from .sheet import Spell


class Harm(NamedTuple):
    wounds: Fraction | float = 0  # Expected, misses included.
    drop: Fraction | float = 0
    morale: Fraction | float = 0


class ExchangeOdds(NamedTuple):
    win: Fraction
    tie: Fraction  # Or, for a shot, a miss that the target did not earn.
    lose: Fraction
    dealt: Harm
    taken: Harm


def _distribution(roll: Roll | None) -> Distribution:
    return roll.pool.distribution() if roll else NOTHING


def harm(blow: Blow | None, margins: Distribution) -> Harm:
    """`margins` holds only the throws that hit."""
    if blow is None:
        return Harm()
    target, edge, enough = blow.target, blow.edge, max(1, blow.target.health)
    losses = margins.mapped(partial(wounds_from, edge=edge))
    return Harm(
        losses.mean(),
        losses.chance(lambda loss: loss >= enough),
        losses.chance(losses_calling_for_morale(target).__contains__),
    )


@lru_cache(maxsize=1024)
def margins_of(ours: Pool | None, need: int | None, theirs: Pool | None) -> Distribution:
    """The throws that `ours` wins, by their margins. With no dice, a side counts 0."""
    own, other = (pool.distribution() if pool else NOTHING for pool in (ours, theirs))
    on_target = own if need is None else own.only(lambda result: result >= need)
    return (on_target - other).only(lambda margin: margin > 0)


def winning_margins(both: Exchange) -> tuple[Distribution, Distribution]:
    """The throws that the attacker wins, and those that the defender wins, by their margins."""
    attack, defence = both.attacker.roll, both.defender.roll
    ours, theirs = attack and attack.pool, defence and defence.pool
    losses = margins_of(theirs, None, ours) if defence else NOTHING.only(bool)
    return margins_of(ours, attack and attack.need, theirs), losses


def exchange_odds(both: Exchange) -> ExchangeOdds:
    (attacker, defender), (wins, losses) = both, winning_margins(both)
    win, lose = wins.chance(bool), losses.chance(bool)
    return ExchangeOdds(
        win, 1 - win - lose, lose, harm(attacker.blow, wins), harm(defender.blow, losses)
    )


def will_chance(ours: Roll, theirs: Roll) -> Fraction:
    """Ties are rolled again."""
    margins = _distribution(ours) - _distribution(theirs)
    decided = margins.chance(bool)
    return margins.chance(lambda margin: margin > 0) / decided if decided else decided


def resist_chance(target: Fighter, level: int, die: int | None = None) -> Fraction:
    """Before the casting die is known, over all its faces."""
    dice = [die] if die else range(1, CAST_DIE.pool.sides + 1)
    rolls = [resistance(target, level, face) for face in dice]
    return sum((roll.chance() if roll else Fraction(1) for roll in rolls), Fraction(0)) / len(rolls)


def dying_chance(caster: Fighter, *spells: Spell) -> Fraction:
    drain = sum(map(drain_distribution, spells), NOTHING)
    return drain.chance(lambda total: total >= caster.own("str"))


def spell_harm(caster: Fighter, spell: Spell, target: Fighter, die: int | None = None) -> Harm:
    if not spell.damage:
        return Harm()
    lands = 1 - resist_chance(target, spell.level, die)
    if_it_lands = harm(
        spell_blow(caster, spell, target), parse_dice(str(spell.damage)).distribution()
    )
    return Harm(*(lands * figure for figure in if_it_lands))
