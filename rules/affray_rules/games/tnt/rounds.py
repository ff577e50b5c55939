"""A round: declarations, initiative, scrolls, then actions from the lowest number up."""

from affray_rules.engine.census import census
from affray_rules.engine.events.time import Ordered
from affray_rules.engine.fight import DECLARE, Order, Turn
from affray_rules.engine.orders import PASS, confirm, declarations, lost_its_target, must_declare
from affray_rules.engine.turns import begin_turn, end_turn, turn_order
from affray_rules.engine.turns import pending as listed

from .attacks import attacks_due, make_attack
from .delver import Delver, TntDraft, TntFight
from .initiative import lacks_a_number, roll_initiative
from .magic import magic_forbidden, use_magic


def forbids(one: Delver, order: Order) -> str:
    if order.verb == "shoot" and not one.sheet.bow():
        return f"{one.name} has no ranged weapon"
    return magic_forbidden(one, order) if order.casts else ""


def _still_to_act(one: Delver) -> bool:
    able = one.status == "fighting" or one.last_blow
    return able and not (one.done or one.late) and (one.order or PASS).verb != "pass"


def pending(fight: TntFight) -> list[Turn]:
    if waiting := declarations(fight):
        return waiting
    if lacks_a_number(fight) or (not fight.under_way and any(map(_still_to_act, fight))):
        return [Turn("initiative")]
    turns = [
        Turn("scrolls" if one.order.verb == "read" else "action", one.tag)
        for one in turn_order(fight)
        if one.order and _still_to_act(one)
    ]
    return sorted(turns, key=lambda turn: turn.phase != "scrolls")


def is_due(fight: TntFight, turn: Turn) -> bool:
    if not turn.who:
        return turn.phase == "initiative" and turn in listed(fight)
    one = fight[turn.who]
    return must_declare(fight, one) if turn.phase == DECLARE else _still_to_act(one)


def order_at_their_moment(fight: TntFight, one: Delver) -> Order:
    """If their target has dropped they are offered another."""
    order = one.order or PASS
    spell_lost = not one.spells_cast and any(
        fight[t].gone for c in order.casts for t in c.targets[:1]
    )
    if not spell_lost and not (order.target and lost_its_target(fight, order)):
        return order
    foe = next((foe.tag for foe in census(fight).foes_of(one)), "")
    if not foe:
        return PASS
    if spell_lost:
        was_hostile = fight[order.casts[0].targets[0]].side != one.side
        order = order.replace(
            casts=(order.casts[0].replace(targets=(foe,)),) if was_hostile else ()
        )
    if order.target and lost_its_target(fight, order):
        order = order.replace(target=foe, finish=False)
    return order if order.target or order.casts else PASS


def what_is_left(one: Delver, order: Order) -> Order:
    """A spell cast along with an attack goes first."""
    return order.replace(casts=()) if one.spells_cast and order.casts else order


def play(draft: TntDraft, turn: Turn) -> None:
    if turn.phase == DECLARE:
        confirm(draft)
    elif turn.phase == "initiative":
        roll_initiative(draft)
    else:
        _act(draft, draft.fight[turn.who])


def _act(draft: TntDraft, one: Delver) -> None:
    fight = draft.fight
    begin_turn(draft, one)
    order = order_at_their_moment(fight, one)
    if order is not one.order and order is not PASS:
        draft.emit(Ordered(who=one.tag, order=order, stands=not order.casts, why="new target"))
    order = what_is_left(one, order)
    if why := forbids(one, order) or ("their target is down" if order is PASS else ""):
        draft.remark(one, f"{one.name} stops: {why}", "dim")
    elif order.casts:
        use_magic(draft, one, order)
        if order.target and (one.status == "fighting" or one.last_blow):
            return
    elif order.target:
        make_attack(draft, one, order)
        has_more = one.attacks_made < attacks_due(one)
        if has_more and (not lost_its_target(fight, order) or any(census(fight).foes_of(one))):
            return
    end_turn(draft, one)
