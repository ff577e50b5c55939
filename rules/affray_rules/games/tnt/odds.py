"""Exact chances for attacks and spells, and how they are put."""

from fractions import Fraction
from math import comb
from typing import NamedTuple

from affray_rules import limits
from affray_rules.dice.distribution import NOTHING, Distribution
from affray_rules.engine.fight import Order
from affray_rules.text import Line, bad, joined, line, percent, warn

from . import magic
from .attacks import attack_of, attacks_due
from .damage import absorbs, through
from .delver import Delver, TntFight
from .rounds import forbids


class Odds(NamedTuple):
    hit: Fraction
    damage: Fraction  # Expected, misses included.
    kill: Fraction


def _odds(hit: Fraction, damage: Distribution, times: int, armor: int, target: Delver) -> Odds:
    enough = max(1, target.health)
    return Odds(
        hit,
        hit * damage.mean(lambda n: through(n * times, armor)),
        hit * damage.chance(lambda n: through(n * times, armor) >= enough),
    )


def attacks_left(one: Delver) -> int:
    """In this action; or in the next, once this one is over."""
    return (
        attacks_due(one) - one.attacks_made
        if not one.done and one.attacks_made < attacks_due(one)
        else attacks_due(one)
    )


def attack_odds(fight: TntFight, one: Delver, order: Order) -> Odds:
    """The chance of each attack, and what they all come to against this target."""
    attack, target = attack_of(one, order.verb), fight[order.target]
    damage = attack.damage.pool.distribution() + Distribution.of([attack.bonus])
    hit, armor, enough = attack.to_hit.chance(), absorbs(fight, target), max(1, target.health)
    dealt = damage.mapped(lambda n: through(n, armor))
    # After so many hits, the throws that leave the target standing.
    standing = [NOTHING]
    for _ in range(attacks := attacks_left(one)):
        standing.append((standing[-1] + dealt).only(lambda total: total < enough))
    survives = [distribution.chance(lambda _: True) for distribution in standing]
    after = [
        sum(comb(n, k) * hit**k * (1 - hit) ** (n - k) * survives[k] for k in range(n + 1))
        for n in range(attacks + 1)
    ]
    return Odds(hit, hit * dealt.mean() * sum(after[:-1]), Fraction(1) - after[-1])


def _harm_shown(odds: Odds) -> list[Line]:
    if not odds.damage:
        return [line(bad("cannot get through the armor" if odds.hit else "cannot hit"))]
    kill = f"kill {percent(odds.kill)}" if odds.kill else ""
    return [line(f"{float(odds.damage):.1f} damage"), line(kill)]


def _magic_shown(fight: TntFight, one: Delver, order: Order) -> Line:
    cast, spell = order.casts[0], magic.spell_in(one, order)
    assert spell is not None
    target, parts = fight[cast.targets[0]], list[Line]()
    if order.verb != "read":
        cost = magic.cost_of(fight, one, spell, cast)
        parts.append(line(f"costs {cost} of {one.own('mag')} MAG"))
        strength, con = magic.overdraft(fight, one, cost)
        if strength:
            fatal = ", and dies of it" if strength >= one.own("st") or con >= one.health else ""
            parts.append(line(bad(f"overdraws {strength} ST and {con} CON{fatal}")))
    if spell.harms:
        armor = 0 if spell.ignores_armor else absorbs(fight, target)
        damage, times = (
            magic.spell_damage(one, spell).distribution(),
            magic.damage_times(spell, cast),
        )
        parts += _harm_shown(_odds(Fraction(1), damage, times, armor, target))
    if spell.routs:
        flees = target.sheet.mr and magic.rout_strength(one, spell) > target.sheet.mr
        parts.append(line(f"{target.name} will flee" if flees else bad("cannot succeed")))
    return joined(parts)


def order_odds(fight: TntFight, one: Delver, order: Order) -> Line:
    if why := forbids(one, order):
        return line(warn(why))
    spell = _magic_shown(fight, one, order) if order.casts else ()
    if not order.target:
        return spell
    blow = _blow_shown(fight, one, order)
    return joined([spell, line("then ", blow)]) if spell else blow


def _blow_shown(fight: TntFight, one: Delver, order: Order) -> Line:
    attack = attack_of(one, order.verb)
    summary = f"hit {attack.chance}% · {attack} v armor {absorbs(fight, fight[order.target])}"
    if attack.damage.pool.dice > limits.ODDS_DICE:
        return line(summary)
    first, *more = _harm_shown(attack_odds(fight, one, order))
    count = f"{attacks_left(one)} attacks: " if attacks_left(one) > 1 else ""
    return joined([summary, line(count, first), *more])
