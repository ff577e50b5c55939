"""The attack roll as a gate: its advantage, what it comes to, and the dice of a hit."""

from collections import defaultdict
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from affray_rules.dice.expression import parse_dice
from affray_rules.dice.pool import Pool
from affray_rules.dice.terms import Sum, dice_alone

from ..creature import Creature
from ..damage import dice_by_type
from ..schema.abilities import Action, Spell, Trait
from ..schema.formula import Value, is_as_bad, is_as_good
from ..trial import Edging, Outcome, Trial, outcome_chances
from .nearness import Situation
from .use import Use, as_used_by, lacks_what_it_needs


class Hit(NamedTuple):
    """One way in which an attack can hit."""

    margin: int = 0
    critical: bool = False


class AttackRoll(NamedTuple):
    """One attack roll, with all that decides what it comes to."""

    trial: Trial | None  # There is none in a game whose blows always land.
    always_hits: int | None
    always_misses: int | None
    critical: int | None
    any_hit_is_critical: bool

    def judge(self, outcome: Outcome) -> Hit | None:
        """Return the hit that an outcome of the roll is, or None for a miss."""
        low = self.trial is not None and self.trial.low
        misses = outcome.margin < 0 or is_as_bad(outcome.natural, self.always_misses, low)
        if misses and not is_as_good(outcome.natural, self.always_hits, low):
            return None
        is_critical = self.any_hit_is_critical or is_as_good(outcome.natural, self.critical, low)
        return Hit(max(0, outcome.margin), is_critical)


@lru_cache(maxsize=2048)
def hit_chances(roll: AttackRoll, margin_matters: bool) -> dict[Hit, Fraction]:
    """Return the chance of each kind of hit. Unless the margin matters, it counts as 0."""
    if roll.trial is None:
        return {Hit(critical=roll.any_hit_is_critical): Fraction(1)}
    chances = defaultdict[Hit, Fraction](Fraction)
    for outcome, chance in outcome_chances(roll.trial).items():
        if hit := roll.judge(outcome):
            chances[hit if margin_matters else hit._replace(margin=0)] += chance
    return chances


def _why_it_applies(trait: Trait, target: Creature, situation: Situation, edge: int = 0) -> str:
    """Name a trait and the grounds on which it applies to an attack, or return an empty string."""
    if lacks_what_it_needs(trait, target):
        return ""
    with_an_ally = situation.ally_near and f"{trait.name}, with {situation.ally_near}"
    match trait.provided:
        case "ally near":
            return with_an_ally
        case "advantage or ally near":
            return trait.name if edge > 0 else with_an_ally if edge == 0 else ""
        case "target hurt":
            return trait.name if target.sheet.hurt else ""
        case "target yet to act":
            return trait.name if situation.yet_to_act else ""
    return trait.name


def edge_of(use: Use, target: Creature, situation: Situation) -> Edging:
    """Return any advantage or disadvantage that an attack has."""
    if use.manner.edge:
        return Edging.as_said(use.manner.edge)
    causes: list[tuple[str, str]] = []
    for name, influence in use.user.bearing.influences:
        if influence.attacks and isinstance(influence, Trait):
            causes.append((influence.attacks, _why_it_applies(influence, target, situation)))
        elif influence.attacks:
            causes.append((influence.attacks, name))
    for name, influence in target.bearing.influences:
        what = name if isinstance(influence, Trait) else f"{target.name} is {name}"
        if influence.attacked:
            causes.append((influence.attacked, what))
        if influence.attacked_in_melee and use.reach == "melee":
            causes.append((influence.attacked_in_melee, f"{what}, in melee"))
        if influence.attacked_at_range and use.reach == "ranged":
            causes.append((influence.attacked_at_range, f"{what}, at range"))
    return Edging.of([(edge, why) for edge, why in causes if why])


def why_any_hit_is_critical(use: Use, target: Creature) -> str:
    """Say what makes any hit of this attack critical, or return an empty string."""
    if use.manner.critical:
        return "critical"
    helpless = target.bearing.first_with("critical_in_melee") if use.reach == "melee" else ""
    return helpless and "a melee hit is critical"


def attack_roll(use: Use, target: Creature, edge: int) -> AttackRoll:
    """Return the roll to hit, as it is for this attacker and this target."""
    one, rule = use.user, use.user.rules.attack
    trial = None
    if rule.roll:
        bonus = _bonus_to_hit(use)
        roll = one.work_out(rule.roll, target, bonus=bonus)
        trial = Trial(roll, one.work_out(rule.need, target, bonus=bonus), rule.low).with_edge(edge)
    return AttackRoll(
        trial,
        one.number(rule.always_hits),
        one.number(rule.always_misses),
        one.number(rule.critical),
        bool(why_any_hit_is_critical(use, target)),
    )


def _bonus_to_hit(use: Use) -> Value:
    one, action = use.user, use.effects
    assert isinstance(action, Action)
    bonus = use.number(action.bonus)
    if isinstance(action, Spell):
        bonus += one.sheet.bonus_of_spells
    if "attack" not in one.rules.modifiable_rolls:  # A stat of that name has the modifier in it.
        return bonus
    added = one.added_to_roll("attack")
    bonus += added.bonus
    return str(added._replace(bonus=bonus)) if added.terms else bonus


def traits_of_a_hit(
    use: Use, target: Creature, situation: Situation, edge: int
) -> list[tuple[Trait, str]]:
    """Return the attacker's traits that a hit would set off, each with the grounds for it."""
    found = []
    for trait in use.user.bearing.traits_for("hits"):
        is_used = trait.once_a_turn and trait.name in situation.traits_used
        has_other_reach = trait.reach and use.reach and trait.reach != use.reach
        if is_used or has_other_reach or not use.user.sheet.can_make(trait):
            continue
        if why := _why_it_applies(trait, target, situation, edge):
            found.append((as_used_by(use.user, trait), why))
    return found


def adds_to_the_blow(trait: Trait) -> bool:
    """Say whether a trait's damage is rolled as part of the hit that sets it off."""
    return trait.damage is not None and not trait.save and trait.aimed_at == "foes"


def use_after_the_blow(use: Use, trait: Trait, dealt: int = 0) -> Use:
    """Return the use of all of a trait that a hit has set off, but for what it added to the hit."""
    rest = trait.replace(damage=None) if adds_to_the_blow(trait) else trait
    return Use(use.user, rest, trait.name, damage=dealt)


def dice_of_a_hit(use: Use, target: Creature, hit: Hit, traits: list[Trait]) -> dict[str, Sum]:
    """Return the dice that a hit rolls for each type of damage, with all that adds to them."""
    one, rule = use.user, use.user.rules.attack
    dice: dict[str, Sum] = {}
    if use.effects.damage is not None:
        damage = parse_dice(str(use.effects.damage))
        if rule.adds:
            damage = damage.plus(one.work_out(rule.adds, target, margin=hit.margin))
        dice = dice_by_type(damage.plus(one.added_to_roll("damage")))
    for trait in filter(adds_to_the_blow, traits):
        for kind, more in dice_by_type(parse_dice(str(trait.damage))).items():
            kind = kind or next(iter(dice), "")
            dice[kind] = Sum.of([dice.get(kind, Sum()), more])
    return as_critical(dice, rule.critical_damage) if hit.critical else dice


def as_critical(dice: dict[str, Sum], critical_damage: str) -> dict[str, Sum]:
    """Return dice as a critical hit rolls them, by the game's rule. Those that subtract stay."""
    if critical_damage == "double":
        return {kind: each.combined("*", Sum((), 2)) for kind, each in dice.items()}
    change = _highest_result if critical_damage == "highest" else _twice_the_dice
    changed = {}
    for kind, each in dice.items():
        adding = Sum(tuple(term for term in each.terms if term[0] > 0), each.bonus)
        subtracting = Sum(tuple(term for term in each.terms if term[0] < 0))
        changed[kind] = Sum.of([adding.changed(change), subtracting])
    return changed


def _twice_the_dice(pool: Pool) -> Sum:
    return dice_alone(pool._replace(dice=2 * pool.dice, keep=2 * pool.keep))


def _highest_result(pool: Pool) -> Sum:
    _, highest = pool._replace(explodes=False).bounds()
    return Sum((), highest)
