"""One attack or shot, and whatever answers it. The dice and the odds both start from here."""

from typing import NamedTuple

from affray_rules.dice.pool import Roll
from affray_rules.engine.events.action import Attacked, Missed
from affray_rules.engine.fight import Order
from affray_rules.engine.orders import PASS, intended, lost_its_target
from affray_rules.engine.turns import begin_turn, end_turn

from .counting import COMBAT
from .damage import Blow, land
from .events import Guarded, HeavySwung, HeldOff
from .experience import use
from .fighter import Fighter, TerrisiDraft, TerrisiFight
from .moves import (
    DODGE,
    GUARDS,
    attack_bonus,
    attack_forbidden,
    carries,
    guard_bonus,
    holders_of,
)
from .outcomes import Acted
from .weapons import (
    MELEE,
    attacks_due,
    blow_of,
    holds_off,
    weapon_for,
    weight_dice,
    weight_of,
)

SHOT_NEEDS = 5
SAID = {
    "attack": "attacks",
    "thrust": "thrusts at",
    "watch": "watches, then strikes at",
    "punch": "punches",
    "kick": "kicks",
    "shoot": "shoots at",
}


class Side(NamedTuple):
    fighter: Fighter
    order: Order
    roll: Roll | None = None  # With none, they count 0.
    blow: Blow | None = None  # With none, winning wounds nobody.


class Exchange(NamedTuple):
    attacker: Side
    defender: Side

    @property
    def standoff(self) -> bool:
        """Two who watch each other roll nothing."""
        watching = self.attacker.order.verb == self.defender.order.verb == "watch"
        return watching and self.defender.blow is not None


def can_strike(fight: TerrisiFight, one: Fighter, order: Order) -> bool:
    return (
        not (one.helpless or one.late or one.done or lost_its_target(fight, order))
        and one.attacks_made < attacks_due(fight, one, order)
        and not attack_forbidden(fight, one, order, fight.round)
    )


def exchange(
    fight: TerrisiFight, one: Fighter, order: Order, answer: Order | None = None
) -> Exchange:
    """`answer` supposes another order for the target than the one that they have."""
    target = fight[order.target]
    answer = answer or (PASS if target.helpless or target.late else intended(fight, target))
    if order.verb == "shoot":
        roll = one.dice("bs", "shot", COMBAT, target.sheet.target, need=SHOT_NEEDS)
        shooter = Side(one, order, roll, blow_of(fight, one, order, weapon_for(one, "shoot")))
        guards = answer.verb in GUARDS
        return Exchange(
            shooter, defending(target, answer, one, order) if guards else Side(target, PASS)
        )
    attacker = _attacking(fight, one, order, answer)
    if answer.verb in MELEE and answer.target == one.tag and can_strike(fight, target, answer):
        return Exchange(attacker, _attacking(fight, target, answer, order))
    if target.helpless or (one.attacks_made and fight.settings.extra_attacks == "unopposed"):
        return Exchange(attacker, Side(target, PASS))
    return Exchange(attacker, defending(target, answer, one, order))


def _attacking(fight: TerrisiFight, one: Fighter, order: Order, answer: Order) -> Side:
    weapon = weapon_for(one, order.verb)
    roll = one.dice(
        "ws",
        order.verb,
        COMBAT,
        fight[order.target].sheet.target,
        attack_bonus(fight, order.verb, answer.verb),
        weight_dice(weapon),
        one.carried,
        ("later attack", one.attacks_made),
    )
    return Side(one, order, roll, blow_of(fight, one, order, weapon))


def defending(one: Fighter, order: Order, attacker: Fighter, attack: Order) -> Side:
    roll = one.dice(
        "ws",
        order.verb if order.verb in GUARDS else "defence",
        COMBAT,
        attacker.sheet.target,
        *guard_bonus(one, order.verb, attack.verb),
        weight_dice(one.sheet.in_hand()),
        one.carried,
    )
    return Side(one, order, roll)


def fight_exchange(draft: TerrisiDraft, one: Fighter, order: Order) -> None:
    fight = draft.fight
    both = exchange(fight, one, order)
    if both.defender.blow and begin_turn(draft, fight[order.target]):
        both = exchange(fight, one, order)
    attacker, defender = both
    if both.standoff:
        draft.emit(Acted(who=one.tag, act="standoff", other=defender.fighter.tag))
    else:
        _swing(draft, attacker, _said(both))
        _swing(draft, defender, "")
        ours, theirs = _roll(draft, attacker), _roll(draft, defender)
        _settle(draft, attacker, defender, ours, theirs)
    for side in both:
        if side.blow and (both.standoff or not can_strike(fight, side.fighter, side.order)):
            end_turn(draft, side.fighter)


def _said(both: Exchange) -> str:
    (one, order, *_), target = both.attacker, both.defender.fighter
    area = f" ({order.detail})" if order.detail else ""
    back = ", who strikes back" if both.defender.blow else ""
    if both.defender.roll is None and order.verb != "shoot":
        back = ", who is helpless" if target.helpless else ", unopposed"
    return f"{SAID[order.verb]} {target.name}{area}{' again' * bool(one.attacks_made)}{back}"


def _swing(draft: TerrisiDraft, side: Side, how: str) -> None:
    if side.blow:
        one = side.fighter
        draft.emit(Attacked(who=one.tag, target=side.order.target, verb=side.order.verb, how=how))
        if weight_of(side.blow.weapon) == "heavy":
            draft.emit(HeavySwung(who=one.tag))


def _roll(draft: TerrisiDraft, side: Side) -> int:
    attribute = "bs" if side.order.verb == "shoot" else "ws"
    return use(draft, side.fighter, attribute, side.roll) if side.roll else 0


def _settle(draft: TerrisiDraft, attacker: Side, defender: Side, ours: int, theirs: int) -> None:
    one, target, margin = attacker.fighter, defender.fighter, ours - theirs
    on_target = attacker.roll is not None and attacker.roll.passes(ours)
    if margin > 0 and on_target:
        _hit(draft, attacker, margin)
    else:
        told = margin < 0 and defender.blow
        why = "" if told else _why_not(attacker, defender, margin)
        draft.emit(Missed(who=one.tag, target=target.tag, why=why))
    if defender.blow and margin < 0:
        _hit(draft, defender, -margin)
    elif not defender.blow:
        _guarded(draft, defender, attacker, won=margin < 0)
    else:
        draft.emit(Missed(who=target.tag, target=one.tag))


def _guarded(draft: TerrisiDraft, side: Side, other: Side, won: bool) -> None:
    one, move = side.fighter, side.order.verb
    if move in GUARDS:
        bonus = carries(one, move, other.order.verb) if won else 0
        draft.emit(Guarded(who=one.tag, move=move, carries=bonus, against=other.fighter.tag))
        if won and move == "dodge" and holds_off(other.fighter, one):
            draft.emit(HeldOff(who=one.tag, by=other.fighter.tag, held=False))


def slipping_past(fight: TerrisiFight, one: Fighter) -> Exchange | None:
    """A dodge against a pole arm whose wielder has not attacked them. Nobody can be wounded."""
    holder = next((h for h in holders_of(fight, one) if h.tag not in one.dodged), None)
    if holder is None:
        return None
    answer = intended(fight, holder)
    answer = answer if answer.verb in GUARDS else PASS
    wielder = Side(holder, PASS) if holder.helpless else defending(holder, answer, one, DODGE)
    return Exchange(defending(one, DODGE, holder, PASS), wielder)


def slip_past(draft: TerrisiDraft, both: Exchange) -> None:
    dodger, wielder = both
    one, holder = dodger.fighter, wielder.fighter
    draft.emit(Acted(who=one.tag, act="slip", other=holder.tag))
    margin = _roll(draft, dodger) - _roll(draft, wielder)
    if margin <= 0:
        draft.remark(one, f"{one.name} is still held off", depth=1)
    _guarded(draft, dodger, wielder, won=margin > 0)
    _guarded(draft, wielder, dodger, won=margin < 0)


def _why_not(attacker: Side, defender: Side, margin: int) -> str:
    if defender.roll is None or margin > 0:
        return f"{attacker.fighter.name} misses"
    if margin == 0:
        return "A tie: nobody is hit"
    how = f"{defender.order.verb}s" if defender.order.verb in GUARDS else "fends it off"
    return f"{defender.fighter.name} {how}"


def _hit(draft: TerrisiDraft, side: Side, margin: int) -> None:
    assert side.blow is not None
    one, target = side.fighter, side.blow.target
    land(draft, side.blow, margin)
    polearm = side.blow.weapon and side.blow.weapon.type == "polearm"
    if polearm and target.standing and not holds_off(one, target):
        draft.emit(HeldOff(who=target.tag, by=one.tag))
