"""Exact chances for attacks and spells, and the lines that show them."""

from fractions import Fraction
from math import comb
from typing import NamedTuple

from affray_rules import limits
from affray_rules.dice.distribution import NOTHING, Distribution
from affray_rules.engine.fight import Cast, Order
from affray_rules.text import Line, bad, joined, line, percent, warn

from . import magic
from .attacks import attack_of, attacks_due
from .damage import armor_absorbs, damage_after_armor
from .delver import Delver, TntFight
from .rounds import forbids
from .sheet import Spell


class AttackOdds(NamedTuple):
    """The chance that one attack or spell hits, and what the whole action comes to."""

    hit: Fraction
    damage: Fraction  # The mean, misses included.
    kill: Fraction


def _spell_odds(fight: TntFight, one: Delver, spell: Spell, cast: Cast) -> AttackOdds:
    """Return the odds of a harmful spell against its first target. A spell never misses."""
    target = fight[cast.targets[0]]
    armor = 0 if spell.ignores_armor else armor_absorbs(fight, target)
    multiplier = magic.damage_multiplier(spell, cast)
    rolls = magic.spell_damage(one, spell).distribution()
    enough_to_kill = max(1, target.health)

    def dealt(rolled: int) -> int:
        return damage_after_armor(rolled * multiplier, armor)

    kill = rolls.chance(lambda rolled: dealt(rolled) >= enough_to_kill)
    return AttackOdds(hit=Fraction(1), damage=rolls.mean(dealt), kill=kill)


def attacks_left(one: Delver) -> int:
    """Return the attacks left in their action, or those of their next if this one is over."""
    due = attacks_due(one)
    if one.done or one.attacks_made >= due:
        return due
    return due - one.attacks_made


def _chances_to_survive_hits(dealt: Distribution, health: int, most_hits: int) -> list[Fraction]:
    """Return the chance of living through each number of hits, from none up to `most_hits`."""
    chances = [Fraction(1)]
    totals_survived = NOTHING
    for _ in range(most_hits):
        totals_survived = (totals_survived + dealt).only(lambda total: total < health)
        chances.append(totals_survived.chance(lambda total: True))
    return chances


def _chance_of_exactly(hits: int, attacks: int, hit: Fraction) -> Fraction:
    """Return the chance of just so many hits in so many attacks, each with the chance `hit`."""
    return comb(attacks, hits) * hit**hits * (1 - hit) ** (attacks - hits)


def attack_odds(fight: TntFight, one: Delver, order: Order) -> AttackOdds:
    """Return the chance that each attack hits, and what all those left come to on this target."""
    attack = attack_of(one, order.verb)
    target = fight[order.target]
    hit = attack.to_hit.chance()
    armor = armor_absorbs(fight, target)
    rolls = attack.damage.pool.distribution() + Distribution.of([attack.bonus])
    dealt = rolls.mapped(lambda damage: damage_after_armor(damage, armor))

    attacks = attacks_left(one)
    survives_hits = _chances_to_survive_hits(dealt, max(1, target.health), attacks)
    survives_attacks = [
        sum(_chance_of_exactly(hits, made, hit) * survives_hits[hits] for hits in range(made + 1))
        for made in range(attacks + 1)
    ]
    # Each attack is made only if the target has lived through those before it.
    mean_attacks_made = sum(survives_attacks[:-1])
    kill = Fraction(1) - survives_attacks[-1]
    return AttackOdds(hit, hit * dealt.mean() * mean_attacks_made, kill)


def _format_harm(odds: AttackOdds) -> list[Line]:
    """Give the mean damage and any chance of a kill, or say why there is no damage."""
    if not odds.damage:
        return [line(bad("cannot get through the armor" if odds.hit else "cannot hit"))]
    kill = f"kill {percent(odds.kill)}" if odds.kill else ""
    return [line(f"{float(odds.damage):.1f} damage"), line(kill)]


def _format_spell_odds(fight: TntFight, one: Delver, order: Order) -> Line:
    """Give a spell's cost, with a warning if it overdraws, and what it does to its first target."""
    cast = order.casts[0]
    spell = magic.spell_in(one, order)
    assert spell is not None
    parts = []
    if order.verb != "read":
        cost = magic.cost_of(fight, one, spell, cast)
        parts.append(line(f"costs {cost} of {one.own_score('mag')} MAG"))
        st_lost, con_lost = magic.overdraft(fight, one, cost)
        if st_lost:
            warning = f"overdraws {st_lost} ST and {con_lost} CON"
            if st_lost >= one.own_score("st") or con_lost >= one.health:
                warning += ", and dies of it"
            parts.append(line(bad(warning)))
    if spell.harms:
        parts += _format_harm(_spell_odds(fight, one, spell, cast))
    if spell.routs:
        target = fight[cast.targets[0]]
        if target.sheet.mr and magic.rout_strength(one, spell) > target.sheet.mr:
            parts.append(line(f"{target.name} will flee"))
        else:
            parts.append(line(bad("cannot succeed")))
    return joined(parts)


def order_odds(fight: TntFight, one: Delver, order: Order) -> Line:
    """Give the odds of an order's spell and then of its attack, or the rule that forbids it."""
    if why := forbids(one, order):
        return line(warn(why))
    spell = _format_spell_odds(fight, one, order) if order.casts else ()
    if not order.target:
        return spell
    attack = _format_attack_odds(fight, one, order)
    return joined([spell, line("then ", attack)]) if spell else attack


def _format_attack_odds(fight: TntFight, one: Delver, order: Order) -> Line:
    """Give an attack's chance and dice, and its harm unless it has too many dice for odds."""
    attack = attack_of(one, order.verb)
    summary = f"hit {attack.chance}% · {attack} v armor {armor_absorbs(fight, fight[order.target])}"
    if attack.damage.pool.dice > limits.ODDS_DICE:
        return line(summary)
    damage, *kill = _format_harm(attack_odds(fight, one, order))
    count = f"{attacks_left(one)} attacks: " if attacks_left(one) > 1 else ""
    return joined([summary, line(count, damage), *kill])
