"""What the next beat will do, and its odds, in words."""

from collections.abc import Sequence
from fractions import Fraction

from affray_rules import limits
from affray_rules.dice.pool import Roll
from affray_rules.engine.fight import DECLARE, Cast, Order
from affray_rules.engine.model import named
from affray_rules.engine.orders import PASS, armed_for, declaration_shown, intended
from affray_rules.engine.panes import Preview, Row
from affray_rules.engine.turns import as_turn_begins
from affray_rules.text import Line, bad, dim, joined, line, listed, percent, strong, warn

from . import odds
from .action_odds import action_odds
from .exchange import SAID, Exchange, Side, defending, exchange, slipping_past
from .fear import fear_roll, must_face_fear
from .fighter import Fighter, TerrisiFight
from .moves import GUARDS, attack_forbidden
from .weapons import ATTACKS

HEADING = tuple(line(dim(word)) for word in ("move", "dice", "win", "lose", "deals", "takes"))


def chance_shown(roll: Roll) -> Line:
    chance = roll.chance()
    return line(percent(chance) if chance else bad("cannot pass"))


def _too_many(both: Exchange) -> bool:
    return any(side.roll and side.roll.pool.dice > limits.ODDS_DICE for side in both)


def _dice(side: Side) -> str:
    return f"{side.roll.pool.dice}d6" if side.roll else "0"


def _harm_shown(harm: odds.Harm, hits: Fraction) -> list[Line]:
    if not harm.wounds:
        return [line(bad("cannot wound" if hits else "cannot succeed"))]
    return [
        line(f"{float(harm.wounds):.1f} wounds"),
        line(f"drop {percent(harm.drop)}" if harm.drop else ""),
        line(f"morale {percent(harm.morale)}" if harm.morale else ""),
    ]


def _answer(fight: TerrisiFight, target: Fighter) -> Order:
    return PASS if target.helpless or target.late else intended(fight, target)


def exchange_shown(fight: TerrisiFight, both: Exchange, answer: Order) -> Line:
    """The chances of the first exchange, and the harm of the whole action."""
    if both.standoff:
        return line(warn("both watch, so nobody rolls"))
    dice = f"{_dice(both.attacker)} v {_dice(both.defender)}"
    if _too_many(both):
        return line(dice, dim(" · too many dice for odds"))
    action = action_odds(fight, both, answer)
    win, tie, lose, *_ = action
    outcomes = f"win {percent(win)} tie {percent(tie)} lose {percent(lose)}"
    if both.attacker.order.verb == "shoot" or both.defender.roll is None:
        outcomes = f"hit {percent(win)}"
    if both.attacker.blow is None:
        return joined([dice, outcomes])
    first, *more = _harm_shown(action.dealt, win)
    count = f"{action.exchanges} blows: " if action.exchanges > 1 else ""
    return joined([dice, outcomes, line(count if action.whole else "first blow: ", first), *more])


def cast_shown(fight: TerrisiFight, caster: Fighter, cast: Cast, die: int | None = None) -> Line:
    if not (spell := named(caster.sheet.spells, cast.spell)):
        return ()
    if die and caster.song:
        spell = spell.replace(level=caster.song.level)
    targets = [fight[tag] for tag in cast.targets[:3]]
    parts: list[Line] = [
        line(f"{one.name} resists {percent(odds.resist_chance(one, spell.level, die))}")
        for one in targets
    ]
    if spell.damage and len(targets) == 1:
        lands = 1 - odds.resist_chance(targets[0], spell.level, die)
        parts += _harm_shown(odds.spell_harm(caster, spell, targets[0], die), lands)
    return joined(parts)


def casts_shown(fight: TerrisiFight, caster: Fighter, casts: Sequence[Cast]) -> Line:
    """All the spells of an action, and the chance that their drain together is too much."""
    spells = [spell for cast in casts if (spell := named(caster.sheet.spells, cast.spell))]
    dying = odds.dying_chance(caster, *spells) if spells else 0
    each = (
        line(f"{cast.spell}: " if casts[1:] else "", cast_shown(fight, caster, cast))
        for cast in casts
    )
    return joined([bad(f"drained to 0: {percent(dying)}" if dying else ""), *each])


def _threat(fight: TerrisiFight, one: Fighter) -> tuple[Fighter, Order] | None:
    for foe in fight:
        if foe.standing and not foe.helpless:
            order = intended(fight, foe)
            if order.target == one.tag and order.verb in ATTACKS:
                return foe, order
    return None


def _guard(fight: TerrisiFight, one: Fighter, verb: str) -> Exchange | None:
    """The first attack that is coming at them, if they met it with this move."""
    if not (threat := _threat(fight, one)):
        return None
    foe, attack = threat
    guard = Order(verb=verb)
    attacker = exchange(fight, foe, attack, answer=guard).attacker
    return Exchange(attacker, defending(one, guard, foe, attack))


def order_odds(fight: TerrisiFight, one: Fighter, order: Order) -> Line:
    if order.casts:
        return casts_shown(fight, one, order.casts[one.spells_cast :] or order.casts)
    if order.verb in ATTACKS:
        why = attack_forbidden(fight, one, order, fight.round)
        if why:
            return line(warn(why))
        return exchange_shown(
            fight, exchange(fight, one, order), _answer(fight, fight[order.target])
        )
    slipping = slipping_past(fight, one) if order.verb == "dodge" else None
    met = _guard(fight, one, order.verb) if order.verb in GUARDS else None
    if met and not (slipping and fight.under_way):
        return line(f"{met.attacker.fighter.name} attacks: ", exchange_shown(fight, met, order))
    if slipping:
        holder = slipping.defender.fighter
        return line(f"past {holder.name}: ", exchange_shown(fight, slipping, PASS))
    return ()


def _row(verb: str, side: Side, win: Fraction, lose: Fraction, *harms: odds.Harm) -> Row:
    wounds = (f"{float(harm.wounds):.1f}" if harm.wounds else "-" for harm in harms)
    return [line(cell) for cell in (verb, _dice(side), percent(win), percent(lose), *wounds)]


def moves_side_by_side(fight: TerrisiFight, one: Fighter, planned: Order) -> list[Row]:
    threat = _threat(fight, one)
    target = planned.target if planned.verb in ATTACKS else threat[0].tag if threat else ""
    rows: list[Row] = []
    bare_handed = [planned.verb] * (planned.verb in ("punch", "kick"))
    for verb in (*bare_handed, "attack", "thrust", "watch", "shoot") if target else ():
        order = Order(verb=verb, target=target)
        if not attack_forbidden(fight, one, order, fight.round):
            both = exchange(fight, one, order)
            if not both.standoff and not _too_many(both):
                win, _, lose, dealt, taken, *_ = action_odds(
                    fight, both, _answer(fight, fight[target])
                )
                rows.append(_row(verb, both.attacker, win, lose, dealt, taken))
    for verb in GUARDS:
        if (met := _guard(fight, one, verb)) and not _too_many(met):
            lose, _, win, taken, dealt, *_ = action_odds(fight, met, Order(verb=verb))
            rows.append(_row(verb, met.defender, win, lose, dealt, taken))
    return [HEADING, *rows] if rows else []


def preview(fight: TerrisiFight) -> Preview:
    if not fight.turn.who:
        afraid = must_face_fear(fight)
        chances = (line(f"{one.name} ", chance_shown(fear_roll(fight, one))) for one in afraid[:8])
        return Preview(line(f"Roll fear for {listed(one.name for one in afraid)}"), joined(chances))
    one = fight[fight.turn.who]
    if one.song and fight.turn.phase == "songs":
        what = line(strong(one.name), f"'s {one.song.cast.spell} takes hold")
        return Preview(what, cast_shown(fight, one, one.song.cast, one.song.die))
    order = intended(fight, one)
    if fight.turn.phase == DECLARE:
        what, one = declaration_shown(fight), armed_for(one, order)
        fight = fight.with_changed(one) if order.weapon else fight
        return Preview(what, order_odds(fight, one, order), moves_side_by_side(fight, one, order))
    words = f"will {order.replace(casts=order.casts[one.spells_cast :][:1]).words(fight.names)}"
    if order.verb in ATTACKS:
        words = f"{SAID[order.verb]} {fight.names(order.target)}{' again' * bool(one.attacks_made)}"
        answers = exchange(fight, one, order).defender.blow is not None
        fight = as_turn_begins(fight, [one.tag] + ([order.target] if answers else []))
    else:
        fight = as_turn_begins(fight, [one.tag])
    return Preview(line(strong(one.name), f" {words}"), order_odds(fight, fight[one.tag], order))
