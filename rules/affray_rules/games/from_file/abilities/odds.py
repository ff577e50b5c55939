"""The exact odds of abilities. They follow the path of `resolving.py`, with the same dice."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from math import lcm
from typing import NamedTuple

from affray_rules.dice.distribution import NOTHING, Distribution
from affray_rules.dice.expression import odds_of, parse_dice
from affray_rules.dice.terms import Sum
from affray_rules.words import folded

from ..creature import Creature
from ..damage import Defence, armor_of, divisor_after_save, stopped_by_armor
from ..health import damage_to_fell
from ..saving_throws import save_chance
from ..schema.abilities import Action, Effects, Trait
from ..schema.formula import names_in
from ..schema.game_file import GameFile
from . import hitting
from .nearness import Situation
from .resolving import meets_armor
from .use import Use, damage_dice, lacks_what_it_needs, why_unaffected

CERTAIN = Fraction(1)


class Harm(NamedTuple):
    """Some dice of damage, and all that stands between them and the target's health."""

    dice: tuple[tuple[Sum, Defence], ...] = ()  # For each type.
    least: int = 0
    divisor: int = 1  # 2 if a save halves it.
    armor: Sum = Sum()
    soak_left: int | None = None  # The most that the armor can still stop, if it soaks.


class Branch(NamedTuple):
    """One way in which a gate can come out, such as a critical hit or a passed save."""

    chance: Fraction
    harm: Harm = Harm()
    then: tuple["Odds", ...] = ()
    lands: bool = True


class Odds(NamedTuple):
    """All that decides what one use does to one target. It can be the key of a cache."""

    branches: tuple[Branch, ...] = ()

    @property
    def chance_to_land(self) -> Fraction:
        return sum((branch.chance for branch in self.branches if branch.lands), Fraction())


def _harm(use: Use, target: Creature, dice: dict[str, Sum], is_attack: bool = False) -> Harm:
    """Return these dice as they would meet a target's defences and armor."""
    mundane = is_attack and not use.is_magic
    typed = tuple((each, Defence.against(kind, target, mundane)) for kind, each in dice.items())
    armor, soak_left = armor_of(target) if dice and meets_armor(use) else (Sum(), None)
    return Harm(typed, armor=armor, soak_left=soak_left)


def odds_of_use(use: Use, target: Creature, situation: Situation) -> Odds:
    """Return the odds of one use on one target, as both of them now stand."""
    if why_unaffected(use, target):
        return Odds()
    if use.effects.rolls_to_hit:
        return _odds_of_attack_roll(use, target, situation)
    return _odds_without_attack_roll(use, target, is_critical=False)


def _odds_of_attack_roll(use: Use, target: Creature, situation: Situation) -> Odds:
    one, rule = use.user, use.user.rules.attack
    edge = hitting.edge_of(use, target, situation).edge
    roll = hitting.attack_roll(use, target, edge)
    traits = [trait for trait, _ in hitting.traits_of_a_hit(use, target, situation, edge)]
    branches = []
    for hit, chance in hitting.hit_chances(roll, "margin" in names_in(rule.adds)).items():
        harm = _harm(use, target, hitting.dice_of_a_hit(use, target, hit, traits), is_attack=True)
        least = one.number(rule.least_damage) or 0
        then = _odds_once_landed(use, target, hit.critical) + tuple(
            _odds_of_rider(hitting.use_after_the_blow(use, trait, dealt=1), target, hit.critical)
            for trait in traits
        )
        branches.append(Branch(chance, harm._replace(least=least), then))
    return Odds(tuple(branches))


def chance_to_take_hold(use: Use, target: Creature) -> Fraction:
    """Return the chance that effects with no attack roll get past any save and any pool."""
    effects = use.effects
    if why_unaffected(use, target):
        return Fraction()
    chance = 1 - save_chance(target, use.save) if effects.save else CERTAIN
    if isinstance(effects, Action) and effects.pool:  # As if this target were the only one.
        pool = parse_dice(str(use.amount(effects.pool))).distribution()
        chance *= pool.chance(lambda total: total >= target.health)
    return chance


def _odds_without_attack_roll(use: Use, target: Creature, is_critical: bool) -> Odds:
    effects = use.effects
    dice = damage_dice(use)
    is_critical = is_critical and not effects.save
    if is_critical:
        dice = hitting.as_critical(dice, use.user.rules.attack.critical_damage)
    harm = _harm(use, target, dice)
    chance = chance_to_take_hold(use, target)
    on_a_failure, on_a_pass = (
        divisor_after_save(target, effects.save or "", passed, effects.half)
        for passed in (False, True)
    )
    then = _odds_once_landed(use, target, is_critical)
    branches = [Branch(chance, harm._replace(divisor=on_a_failure), then)]
    if effects.save and on_a_pass:
        branches.append(Branch(1 - chance, harm._replace(divisor=on_a_pass), lands=False))
    return Odds(tuple(branches))


def riders_to_expect(use: Use, target: Creature) -> Iterator[tuple[Use, Fraction]]:
    """Yield the use of each rider that can follow some effects once they land, and its chance.

    A formula that names the damage is given the mean of their dice.
    """
    effects = use.effects
    given = {folded(name) for name in (effects.condition, *effects.also) if name}
    for rider in effects.then:
        if not lacks_what_it_needs(rider, target) or given.intersection(map(folded, rider.needs)):
            damage = round(parse_dice(str(effects.damage)).mean()) if effects.damage else use.damage
            following = use.followed_by(rider, max(1, damage))
            yield following, _chance_of_following(use, rider.failed_by, target)


def is_only_rough(effects: Effects, rules: GameFile) -> bool:
    """Say whether a rider's odds depend on what comes before it in a way that is not priced."""
    for part in effects.parts():
        rule = rules.condition.get(folded(part.condition or ""))
        changes_the_target = part.modifiers or part.grants or (rule and rule.eases_attacks)
        for rider in part.then:
            if rider.most_hp is not None or (rider.save and changes_the_target):
                return True
            if isinstance(rider.dc, str):
                return True
    return False


def _chance_of_following(use: Use, failed_by: int | None, target: Creature) -> Fraction:
    """Return the chance that a save which was failed at all was failed by this much."""
    if not failed_by:
        return CERTAIN
    failing = 1 - save_chance(target, use.save)
    return failing and (1 - save_chance(target, use.save, failed_by)) / failing


def _odds_once_landed(use: Use, target: Creature, is_critical: bool) -> tuple[Odds, ...]:
    """Return the odds of the further harm that some effects do, once they have landed."""
    found = []
    if use.effects.fate in ("dead", "at zero"):
        everything = (Sum((), damage_to_fell(target)), Defence())
        found.append(Odds((Branch(CERTAIN, Harm((everything,))),)))
    for following, chance in riders_to_expect(use, target):
        odds = _odds_of_rider(following, target, is_critical)
        found.append(odds if chance == 1 else Odds((Branch(chance, then=(odds,)),)))
    return tuple(found)


def _odds_of_rider(use: Use, target: Creature, is_critical: bool) -> Odds:
    if use.effects.aim == "self" or why_unaffected(use, target):
        return Odds()
    return _odds_without_attack_roll(use, target, is_critical)


def conditions_once_landed(use: Use, target: Creature) -> Iterator[tuple[str, Fraction]]:
    """Yield each new condition that some effects or their riders can give, with its chance."""
    name = use.effects.condition
    if name and not (target.has(name) or target.is_immune_to(name)):
        yield name, CERTAIN
    for following, chance in riders_to_expect(use, target):
        chance *= chance_to_take_hold(following, target)
        if chance and following.effects.aim != "self":
            for name, further in conditions_once_landed(following, target):
                yield name, chance * further


def odds_of_uses(uses: Sequence[Use], target: Creature, situation: Situation) -> tuple[Odds, ...]:
    """Return the odds of these uses, one after another, on one target.

    A trait that works once a turn goes with whichever of them is the first to hit.
    """
    if not uses:
        return ()
    first, *rest = uses
    odds = odds_of_use(first, target, situation)
    later = odds_of_uses(rest, target, situation)
    used = _used_by_a_hit(first, target, situation) if rest else []
    if not used:
        return odds, *later
    names = situation.traits_used | {trait.name for trait in used}
    after_a_hit = odds_of_uses(rest, target, situation._replace(traits_used=names))
    hits = (branch._replace(then=branch.then + after_a_hit) for branch in odds.branches)
    return (Odds((*hits, Branch(1 - odds.chance_to_land, then=later, lands=False))),)


def _used_by_a_hit(use: Use, target: Creature, situation: Situation) -> list[Trait]:
    if not (use.effects.rolls_to_hit and use.user.bearing.traits):
        return []
    edge = hitting.edge_of(use, target, situation).edge
    traits = hitting.traits_of_a_hit(use, target, situation, edge)
    return [trait for trait, _ in traits if trait.once_a_turn or trait.ends_itself]


def _after_defence(harm: Harm, least: int, defence: Defence, rolled: int) -> int:
    return defence.apply_to(max(least, rolled) // harm.divisor)


@lru_cache(maxsize=2048)
def _getting_through(harm: Harm) -> Distribution:
    """Return the odds of each amount that some harm comes to, after defences and armor."""
    total = NOTHING
    least = harm.least
    for dice, defence in harm.dice:
        total = total + odds_of(dice).mapped(partial(_after_defence, harm, least, defence))
        least = 0  # Only the first type is raised to the least damage.

    def after_armor(amount: int, armor: int) -> int:
        return amount - stopped_by_armor(amount, armor, harm.soak_left)

    return total.paired(odds_of(harm.armor), after_armor)


@lru_cache(maxsize=2048)
def damage_odds(uses: tuple[Odds, ...]) -> Distribution:
    """Return the odds of each total of damage from these uses together.

    Each is taken against the target as they now stand, whatever the earlier ones might do to them.
    """
    if len(uses) != 1:
        return sum((damage_odds((odds,)) for odds in uses), NOTHING)
    cases = [
        (branch.chance, _getting_through(branch.harm) + damage_odds(branch.then))
        for branch in uses[0].branches
    ]
    chance_of_nothing = 1 - sum((chance for chance, _ in cases), Fraction())
    cases.append((chance_of_nothing, NOTHING))
    # Over a common denominator, the cases can be mixed in whole numbers.
    denominator = lcm(*(chance.denominator * amounts.total for chance, amounts in cases))
    weights = (
        (amount, int(chance * denominator / amounts.total) * ways)
        for chance, amounts in cases
        for amount, ways in amounts
    )
    return Distribution.weighted(weights, denominator)


def damage_of_uses(uses: Sequence[Use], target: Creature, situation: Situation) -> Distribution:
    """Return the odds of each total of damage from these uses, with all their rays or darts."""
    blows: list[Use] = []
    darts = NOTHING
    for use in uses:
        times = use.number(getattr(use.effects, "times", None) or 1)
        if use.effects.rolls_to_hit or use.effects.save or times == 1:
            blows += [use] * times
        else:  # Darts that cannot miss share one roll.
            each = damage_odds((odds_of_use(use, target, situation),))
            darts = darts + each.mapped(times.__mul__)
    return damage_odds(odds_of_uses(blows, target, situation)) + darts
