"""What a weapon's weight and type do."""

from affray_rules.engine.fight import Order
from affray_rules.engine.memo import cached_until_lineup_changes

from .damage import Blow
from .events import MomentumChanged
from .fighter import Fighter, TerrisiDraft, TerrisiFight
from .sheet import Weapon, at_strength

MELEE = frozenset({"attack", "thrust", "watch", "punch", "kick"})
ATTACKS = MELEE | {"shoot"}
FIST = Weapon(name="fist", damage=5)
KICK = Weapon(name="kick", damage=7)
WEIGHT_DICE = {"light": 1, "normal": 0, "heavy": -1}
STRONG_ENOUGH = 10  # The STR that can swing a heavy weapon in every round.
MOST_ATTACKS = 50  # In one round, whatever their conditions add.


def weapon_for(one: Fighter, verb: str) -> Weapon:
    """Return the weapon that they would make this move with, which is a fist if they have none."""
    if verb == "punch":
        return FIST
    if verb == "kick":
        return KICK
    weapon = one.sheet.bow() if verb == "shoot" else one.sheet.in_hand()
    return FIST if weapon is None else weapon


def weight_of(weapon: Weapon | None) -> str:
    """Return a weapon's weight, or an empty string for bare hands, feet and ranged weapons."""
    if weapon is None or weapon is FIST or weapon is KICK or weapon.shoots:
        return ""
    return weapon.weight


def weight_dice(weapon: Weapon | None) -> tuple[str, int]:
    """Return the dice that a weapon's weight adds to WS, after the reason that the log gives."""
    weight = weight_of(weapon)
    return f"{weight} weapon", WEIGHT_DICE.get(weight, 0)


def attacks_due(fight: TerrisiFight, one: Fighter, order: Order) -> int:
    """Return how many attacks or shots this order gives them in a round.

    A light weapon has one more attack against someone with a heavier weapon in hand.
    """
    weapon = weapon_for(one, order.verb)
    if order.verb == "shoot":
        shots = at_strength(weapon.shots_by_str, one.score("str"), otherwise=weapon.shots)
        return _limit_attacks(shots + one.modifier("shots"))
    attacks = _limit_attacks(one.sheet.attacks + one.modifier("attacks"))
    if weight_of(weapon) == "light":
        their_weapon = fight[order.target].sheet.in_hand()
        if weight_of(their_weapon) in ("normal", "heavy"):
            attacks += 1
    return attacks


def _limit_attacks(attacks: int) -> int:
    return min(max(1, attacks), MOST_ATTACKS)


def is_recovering(one: Fighter, verb: str, in_round: int) -> bool:
    """Say whether last round's heavy swing keeps them from making this move in that round.

    A heavy weapon strikes every other round, in all but the strongest hands.
    """
    is_tired = one.heavy_round == in_round - 1 and one.score("str") < STRONG_ENOUGH
    return is_tired and weight_of(weapon_for(one, verb)) == "heavy"


def wields(one: Fighter, weapon_type: str) -> bool:
    """Say whether the weapon in their hand is of this type."""
    weapon = one.sheet.in_hand()
    return weapon is not None and weapon.type == weapon_type


def holds_off(wielder: Fighter, one: Fighter) -> bool:
    """Say whether the wielder's pole arm is holding this fighter off."""
    return wielder.tag in one.held_by and wielder.standing and wields(wielder, "polearm")


def strength_bonus(fight: TerrisiFight, one: Fighter) -> int:
    """Return what STR adds to their melee damage: by their sheet, or else by the house rules."""
    if one.sheet.str_bonus:
        return one.sheet.str_bonus
    table = fight.settings.str_bonus_table
    return at_strength(table, one.score("str"), otherwise=0) if table else 0


def damage_bonuses(
    fight: TerrisiFight, one: Fighter, weapon: Weapon, is_a_shot: bool
) -> tuple[tuple[str, int], ...]:
    """Return all that they add to the damage of a hit with this weapon, each with its reason."""
    return (
        ("STR", 0 if is_a_shot else strength_bonus(fight, one)),
        (weapon.name, weapon.damage),
        ("runes", weapon.rune_bonus),
        ("momentum", one.momentum if weapon.type == "flail" else 0),
        *one.modifiers("damage"),
    )


def weapon_blow(fight: TerrisiFight, one: Fighter, order: Order, weapon: Weapon) -> Blow:
    """Return the blow that this attack would land, with all that adds to its damage."""
    bonuses = damage_bonuses(fight, one, weapon, is_a_shot=order.verb == "shoot")
    unarmed = weapon is FIST or weapon is KICK
    return Blow(fight[order.target], one, bonuses, weapon, unarmed=unarmed, area=order.detail)


@cached_until_lineup_changes
def _flail_bearers(fight: TerrisiFight) -> list[Fighter]:
    """Return those who own a flail, or still have momentum from one."""
    return [
        one
        for one in fight
        if one.momentum or any(weapon.type == "flail" for weapon in one.sheet.weapons)
    ]


def update_flail_momentum(draft: TerrisiDraft) -> None:
    """Wind up each flail at the end of a round, or let it lose its momentum.

    Each whole round without an attack or a block adds 1. Using it or putting it away loses all.
    """
    for one in _flail_bearers(draft.fight):
        verb = one.order.verb if one.order and one.declared else ""
        could_use_it = one.committed or not one.helpless
        used_it = could_use_it and (verb in ATTACKS or verb == "block")
        if used_it or not wields(one, "flail"):
            momentum = 0
        elif one.helpless or one.late:
            momentum = one.momentum
        else:
            momentum = one.momentum + 1
        if momentum != one.momentum:
            draft.emit(MomentumChanged(who=one.tag, momentum=momentum))
