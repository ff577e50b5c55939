"""What a weapon's weight and type do."""

from affray_rules.engine.fight import Order
from affray_rules.engine.memo import cached_until_lineup_changes

from .damage import Blow
from .events import MomentumChanged
from .fighter import Fighter, TerrisiDraft, TerrisiFight
from .sheet import Weapon, at_strength

MELEE = frozenset({"attack", "thrust", "watch", "punch", "kick"})
ATTACKS = MELEE | {"shoot"}
FIST, KICK = Weapon(name="fist", damage=5), Weapon(name="kick", damage=7)
WEIGHT_DICE = {"light": 1, "normal": 0, "heavy": -1}
STRONG_ENOUGH = 10


def weapon_for(one: Fighter, verb: str) -> Weapon:
    if verb in ("punch", "kick"):
        return FIST if verb == "punch" else KICK
    return (one.sheet.bow() if verb == "shoot" else one.sheet.in_hand()) or FIST


def weight_of(weapon: Weapon | None) -> str:
    """Bare hands and bows have none."""
    if weapon is None or weapon is FIST or weapon is KICK or weapon.shoots:
        return ""
    return weapon.weight


def weight_dice(weapon: Weapon | None) -> tuple[str, int]:
    weight = weight_of(weapon)
    return f"{weight} weapon", WEIGHT_DICE.get(weight, 0)


def attacks_due(fight: TerrisiFight, one: Fighter, order: Order) -> int:
    weapon = weapon_for(one, order.verb)
    if order.verb == "shoot":
        shots = at_strength(weapon.shots_by_str, one.score("str"), weapon.shots)
        return within_reason(shots + one.modifier("shots"))
    is_light = weight_of(weapon) == "light"
    quicker = is_light and weight_of(fight[order.target].sheet.in_hand()) in ("normal", "heavy")
    return within_reason(one.sheet.attacks + one.modifier("attacks")) + quicker


def within_reason(attacks: int) -> int:
    return min(max(1, attacks), 50)


def is_recovering(one: Fighter, verb: str, in_round: int) -> bool:
    """A heavy weapon strikes every other round, in all but the strongest hands."""
    is_tired = one.heavy_round == in_round - 1 and one.score("str") < STRONG_ENOUGH
    return is_tired and weight_of(weapon_for(one, verb)) == "heavy"


def wields(one: Fighter, weapon_type: str) -> bool:
    weapon = one.sheet.in_hand()
    return weapon is not None and weapon.type == weapon_type


def holds_off(wielder: Fighter, one: Fighter) -> bool:
    return wielder.tag in one.held_by and wielder.standing and wields(wielder, "polearm")


def strength_bonus(fight: TerrisiFight, one: Fighter) -> int:
    table = fight.settings.str_bonus_table
    return one.sheet.str_bonus or (at_strength(table, one.score("str"), 0) if table else 0)


def blow_of(fight: TerrisiFight, one: Fighter, order: Order, weapon: Weapon) -> Blow:
    bonuses = (
        ("STR", 0 if order.verb == "shoot" else strength_bonus(fight, one)),
        (weapon.name, weapon.damage),
        ("runes", weapon.rune_bonus),
        ("momentum", one.momentum if weapon.type == "flail" else 0),
        *one.modifiers("damage"),
    )
    target, unarmed = fight[order.target], weapon is FIST or weapon is KICK
    return Blow(target, one, bonuses, weapon, unarmed=unarmed, area=order.detail)


@cached_until_lineup_changes
def _with_flails(fight: TerrisiFight) -> list[Fighter]:
    return [c for c in fight if c.momentum or any(w.type == "flail" for w in c.sheet.weapons)]


def swing_flails(draft: TerrisiDraft) -> None:
    """At the round's end: each whole round without an attack or a block adds momentum."""
    for one in _with_flails(draft.fight):
        verb = one.order.verb if one.order and one.declared else ""
        used = verb in ATTACKS | {"block"} and (one.committed or not one.helpless)
        if used or not wields(one, "flail"):
            momentum = 0
        else:
            momentum = one.momentum + (not one.helpless and not one.late)
        if momentum != one.momentum:
            draft.emit(MomentumChanged(who=one.tag, momentum=momentum))
