"""What the panes say about a Terrisi fighter."""

from affray_rules.engine.fight import Names
from affray_rules.engine.orders import order_shown
from affray_rules.engine.panes import Figure, Panel, Panes, Preview, Row
from affray_rules.games.shared.purse import purse_shown
from affray_rules.text import (
    Gauge,
    Line,
    Span,
    accent,
    bad,
    carried,
    dim,
    good,
    joined,
    line,
    stat,
    warn,
)

from . import preview
from .armor import protection
from .events import points_key
from .experience import learnable, price, value_of
from .fear import fear_faced, fear_roll
from .fighter import Fighter, TerrisiFight, shown
from .morale import morale_roll, rolls_morale, wounds_to_morale
from .moves import attack_bonus, guard_bonus
from .sheet import ATTRIBUTES, HouseRules
from .weapons import holds_off, is_recovering, strength_bonus, weight_dice


def _stats(fight: TerrisiFight, one: Fighter) -> list[Line]:
    sheet, armor = one.sheet, sum(bonus for _, bonus in protection(one))
    items = [stat(shown(name), one.score(name), sheet.base(name)) for name in ATTRIBUTES]
    items[-1] = line(
        stat("Toughness", one.score("toughness"), sheet.toughness), f" {armor:+}" if armor else ""
    )
    items += [stat("Wounds", one.health, sheet.wounds), stat("Target", sheet.target)]
    items += [stat(name, one.score(name), base) for name, base in sheet.attributes.items()]
    if sheet.attacks > 1:
        items.append(stat("Attacks", sheet.attacks))
    if bonus := strength_bonus(fight, one):
        items.append(stat("STR bonus", bonus))
    traits = ("Dalthwin" if sheet.dalthwin else "", sheet.bard and f"bard ({sheet.bard})")
    return items + [line(trait) for trait in traits if trait]


def _in_force(fight: TerrisiFight, one: Fighter) -> list[Line]:
    (carried_why, carried_dice), (earned_why, earned_dice) = one.carried, one.earned
    holders = [fight[tag].name for tag in one.held_by if holds_off(fight[tag], one)]
    weight_why, weight = weight_dice(one.sheet.in_hand())
    verb = one.order.verb if one.order and one.declared and fight.running else ""
    move = sum(dice for _, dice in guard_bonus(one, verb, "")) + attack_bonus(fight, verb, "")[1]
    effects = (
        move and good(f"+{move} WS this round ({verb})"),
        weight and Span(f"{weight:+} WS while wielded ({weight_why.split()[0]})"),
        one.morale_rolls and warn(f"-{one.morale_rolls} morale dice, this fight"),
        carried_dice and good(f"+{carried_dice} WS this round ({carried_why})"),
        earned_dice and good(f"+{earned_dice} WS next round ({earned_why})"),
        one.momentum and good(f"+{one.momentum} flail damage, until it is used"),
        is_recovering(one, "attack", fight.round) and warn("no attack this round (heavy weapon)"),
        one.out_of_reach and warn("out of reach, until someone closes"),
        one.sheet.drain and warn(f"-{one.sheet.drain} STR (drain), until sleep"),
        one.status == "dying" and bad(f"dies after round {one.status_round + 1} without aid"),
        one.song and accent(f"{one.song.cast.spell} takes hold next round"),
        *(warn(f"held off by {name}, until a won dodge") for name in holders),
    )
    return [line(effect) for effect in effects if not isinstance(effect, int | None)]


def _points(one: Fighter) -> list[tuple[str, int, int | None]]:
    """Whatever has points: its name, the points, and the price of its next rise."""
    items = []
    for sort, name in learnable(one):
        if points := one.sheet.points.get(points_key(sort, name)):
            label = shown(name) if sort == "attribute" else name
            items.append((label, points, price(sort, value_of(one, sort, name))))
    return items


def _progress(one: Fighter) -> list[Line]:
    items = [line(dim(f"{name} {points}/{cost or 'max'}")) for name, points, cost in _points(one)]
    return [line(dim("Experience:")), *items] if items else []


def _fear(fight: TerrisiFight, one: Fighter) -> Line:
    if fear_faced(fight, one):
        roll = fear_roll(fight, one)
        state = warn("frozen") if one.status == "frozen" else warn("fear")
        return line(state, f" {roll.pool.dice}d6 ", preview.chance_shown(roll))
    if one.status == "frozen":
        return line(warn("frozen"), " this round")
    return line(good(f"passed fear {one.braved}")) if one.braved else ()


def _morale(fight: TerrisiFight, one: Fighter) -> Line:
    if not rolls_morale(one) or one.health <= 1:
        return line(dim("fearless" if one.sheet.fearless else ""))
    roll, loss = morale_roll(fight, one), wounds_to_morale(one)
    when = line(warn("next hit:") if loss == 1 else dim(f"morale at {one.health - loss}:"))
    if one.morale_rolls and loss == 1:
        when = line(f"held {one.morale_rolls}; ", warn("next"))
    return line(when, f" {roll.pool.dice}d6 ", preview.chance_shown(roll))


class TerrisiPanes(Panes[Fighter, HouseRules]):
    def order(self, fight: TerrisiFight, one: Fighter, names: Names) -> Line:
        return joined(
            [order_shown(fight, one, names), dim("out of reach" if one.out_of_reach else "")]
        )

    def sheet(self, fight: TerrisiFight, one: Fighter) -> list[list[Line]]:
        sheet = one.sheet
        weapons = [carried(w.name, w.summary(), w is sheet.in_hand()) for w in sheet.weapons]
        return [
            _stats(fight, one),
            ([carried("Fists", "+5", True)] if sheet.in_hand() is None else [])
            + weapons
            + ([line("shield")] if sheet.shield else []),
            _in_force(fight, one),
            [carried(spell.name, spell.summary()) for spell in sheet.spells],
            [line(dim(f"{name} "), f"{rating}%") for name, rating in sheet.skills.items()],
            [carried(item.name, ", ".join(item.marks())) for item in sheet.items],
            purse_shown(sheet),
            _progress(one),
        ]

    def armor(self, fight: TerrisiFight, one: Fighter) -> list[Row]:
        return [
            (
                line(piece.name, accent(" ✦" * piece.enchanted)),
                line(f"{piece.protection:+}" if piece.hp_left else dim("+0")),
                Gauge(piece.hp_left, piece.hp),
                line(f"{piece.hp_left}/{piece.hp}" if piece.hp_left else bad("broken")),
            )
            for piece in one.sheet.armor
        ]

    def nerve(self, fight: TerrisiFight, one: Fighter) -> Line:
        if one.status == "fled":
            return line(warn("fled"), f" in round {one.status_round}")
        if not one.standing:
            return ()
        causes = accent(f"causes fear {one.sheet.fear}" if one.sheet.fear else "")
        return joined([causes, _fear(fight, one), _morale(fight, one)])

    def preview(self, fight: TerrisiFight) -> Preview:
        return preview.preview(fight)

    def printed(self, fight: TerrisiFight, one: Fighter) -> list[Panel]:
        sheet, weapon = one.sheet, one.sheet.in_hand()
        fighting = [
            Figure("In hand", weapon.name if weapon else "Fists"),
            Figure("Attacks", str(sheet.attacks)),
            Figure("Target number", str(sheet.target)),
            Figure("Protection", f"{sum(bonus for _, bonus in protection(one)):+}"),
        ]
        if bonus := strength_bonus(fight, one):
            fighting.append(Figure("Strength bonus", f"{bonus:+}"))
        skills = [Figure(name, f"{rating}%") for name, rating in sheet.skills.items()]
        progress = [
            Figure(name, f"{points} of {cost}", Gauge(points, cost))
            if cost
            else Figure(name, f"{points}, and can rise no further")
            for name, points, cost in _points(one)
        ]
        return [
            Panel("In a fight", fighting, ("wielding", "attacks", "target", "str_bonus")),
            Panel("Skills", skills, ("skills",)),
            Panel("Points toward the next rise", progress, ("points",)),
        ]
