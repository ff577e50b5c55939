"""What the panes say about a Terrisi fighter."""

from collections.abc import Iterator
from typing import NamedTuple

from affray_rules.dice.sources import DiceMode
from affray_rules.engine.fight import Names
from affray_rules.engine.orders import format_order
from affray_rules.engine.panes import (
    Card,
    Figure,
    Panel,
    Panes,
    Preview,
    Row,
    stat_on_a_card,
    supply_on_a_card,
)
from affray_rules.games.shared.purse import format_purse
from affray_rules.text import (
    Gauge,
    Line,
    Span,
    accent,
    bad,
    dim,
    format_gear,
    format_stat,
    good,
    joined,
    line,
    sentence_case,
    warn,
)

from . import preview
from .events import points_key
from .experience import current_value, learnable, price
from .fear import fear_roll, fear_to_face
from .fighter import Fighter, TerrisiFight, attribute_label
from .morale import morale_roll, rolls_morale, wounds_to_morale
from .moves import attack_bonus, guard_bonus
from .sheet import ATTRIBUTES, HouseRules, TerrisiSheet
from .weapons import (
    FIST,
    damage_bonuses,
    holds_off,
    is_recovering,
    strength_bonus,
    weight_dice,
    weight_of,
)


class Progress(NamedTuple):
    """How near an attribute, a skill or a spell is to its next rise."""

    label: str
    points: int
    price: int | None  # None if it can rise no further.


def _stat_lines(fight: TerrisiFight, one: Fighter) -> list[Line]:
    """Return their attributes and other figures, each against its base where the two differ."""
    sheet = one.sheet
    items = [
        format_stat(attribute_label(name), one.score(name), sheet.base(name))
        for name in ATTRIBUTES
        if name != "toughness"
    ]
    armor = f" {sheet.protection:+}" if sheet.protection else ""
    items.append(line(format_stat("Toughness", one.score("toughness"), sheet.toughness), armor))
    items += [format_stat("Wounds", one.health, sheet.wounds), format_stat("Target", sheet.target)]
    items += [format_stat(name, one.score(name), base) for name, base in sheet.attributes.items()]
    if sheet.attacks > 1:
        items.append(format_stat("Attacks", sheet.attacks))
    if bonus := strength_bonus(fight, one):
        items.append(format_stat("STR bonus", bonus))
    if sheet.dalthwin:
        items.append(line("Dalthwin"))
    if sheet.bard:
        items.append(line(f"bard ({sheet.bard})"))
    return items


def _weapon_lines(sheet: TerrisiSheet) -> list[Line]:
    """Return their weapons and any shield, with a mark on what is in hand."""
    in_hand = sheet.in_hand()
    items = []
    if in_hand is None:
        items.append(format_gear("Fists", f"{FIST.damage:+}", in_hand=True))
    for weapon in sheet.weapons:
        items.append(format_gear(weapon.name, weapon.summary(), in_hand=weapon is in_hand))
    if sheet.shield:
        items.append(line("shield"))
    if sheet.prefers:
        items.append(line(dim("prefers "), sheet.prefers))
    return items


def _dice_effects(fight: TerrisiFight, one: Fighter) -> Iterator[Span]:
    """Yield all that adds dice to their rolls, or takes dice away."""
    verb = one.order.verb if one.order and one.declared and fight.running else ""
    _, attack_dice = attack_bonus(fight, verb, their_verb="")
    guard_dice = sum(dice for _, dice in guard_bonus(one, verb, their_verb=""))
    if move_dice := attack_dice + guard_dice:
        yield good(f"+{move_dice} WS this round ({verb})")
    weapon = one.sheet.in_hand()
    _, dice_for_weight = weight_dice(weapon)
    if dice_for_weight:
        yield Span(f"{dice_for_weight:+} WS while wielded ({weight_of(weapon)})")
    if one.morale_rolls:
        yield warn(f"-{one.morale_rolls} morale dice, this fight")
    for when, (why, dice) in (("this round", one.carried), ("next round", one.earned)):
        if dice:
            yield good(f"+{dice} WS {when} ({why})")


def _other_effects(fight: TerrisiFight, one: Fighter) -> Iterator[Span]:
    """Yield all else that helps or hinders them for the time being."""
    if one.momentum:
        yield good(f"+{one.momentum} flail damage, until it is used")
    if is_recovering(one, "attack", fight.round):
        yield warn("no attack this round (heavy weapon)")
    if one.out_of_reach:
        yield warn("out of reach, until someone closes")
    if one.sheet.drain:
        yield warn(f"-{one.sheet.drain} STR (drain), until sleep")
    if one.status == "dying":
        yield bad(f"dies after round {one.status_round + 1} without aid")
    if one.song:
        yield accent(f"{one.song.cast.spell} takes hold next round")


def _effects_in_force(fight: TerrisiFight, one: Fighter) -> list[Line]:
    """Return what the rules are doing to them just now, each with how long it lasts."""
    holders = (fight[tag] for tag in one.held_by if holds_off(fight[tag], one))
    holds = (warn(f"held off by {holder.name}, until a won dodge") for holder in holders)
    effects = (*_dice_effects(fight, one), *_other_effects(fight, one), *holds)
    return [line(effect) for effect in effects]


def _progress_made(one: Fighter) -> list[Progress]:
    """Return their progress in everything for which they have any points."""
    progress = []
    for sort, name in learnable(one):
        if points := one.sheet.points.get(points_key(sort, name)):
            label = attribute_label(name) if sort == "attribute" else name
            progress.append(Progress(label, points, price(sort, current_value(one, sort, name))))
    return progress


def _experience_lines(one: Fighter) -> list[Line]:
    """Return the Sheet pane's paragraph of points, which is empty until they have some."""
    items = [
        line(dim(f"{name} {points}/{cost or 'max'}")) for name, points, cost in _progress_made(one)
    ]
    return [line(dim("Experience:")), *items] if items else []


def _progress_figure(progress: Progress) -> Figure:
    label, points, cost = progress
    if cost is None:
        return Figure(label, f"{points}, and can rise no further")
    return Figure(label, f"{points} of {cost}", Gauge(points, cost))


def _fear_line(fight: TerrisiFight, one: Fighter) -> Line:
    """Give the odds of their next fear roll, or else say how their last one went."""
    if fear_to_face(fight, one):
        roll = fear_roll(fight, one)
        state = warn("frozen") if one.status == "frozen" else warn("fear")
        return line(state, f" {roll.pool.dice}d6 ", preview.format_chance(roll))
    if one.status == "frozen":
        return line(warn("frozen"), " this round")
    return line(good(f"passed fear {one.braved}")) if one.braved else ()


def _morale_line(fight: TerrisiFight, one: Fighter) -> Line:
    """Say when they will next roll morale, and with what odds."""
    if one.sheet.fearless:
        return line(dim("fearless"))
    if not rolls_morale(fight, one) or one.health <= 1:
        return ()
    loss = wounds_to_morale(one)
    if loss > 1:
        when = line(dim(f"morale at {one.health - loss}:"))
    elif one.morale_rolls:
        when = line(f"held {one.morale_rolls}; ", warn("next"))
    else:
        when = line(warn("next hit:"))
    roll = morale_roll(fight, one)
    return line(when, f" {roll.pool.dice}d6 ", preview.format_chance(roll))


class TerrisiPanes(Panes[Fighter, HouseRules]):
    has_all_five = True

    def order(self, fight: TerrisiFight, one: Fighter, names: Names) -> Line:
        reach = "out of reach" if one.out_of_reach else ""
        return joined([format_order(fight, one, names), dim(reach)])

    def sheet(self, fight: TerrisiFight, one: Fighter) -> list[list[Line]]:
        sheet = one.sheet
        return [
            _stat_lines(fight, one),
            _weapon_lines(sheet),
            _effects_in_force(fight, one),
            [format_gear(spell.name, spell.summary()) for spell in sheet.spells],
            [line(dim(f"{name} "), f"{rating}%") for name, rating in sheet.skills.items()],
            [format_gear(item.name, ", ".join(item.enchantments())) for item in sheet.items],
            format_purse(sheet),
            _experience_lines(one),
        ]

    def armor(self, fight: TerrisiFight, one: Fighter) -> list[Row]:
        return [
            (
                line(piece.name, accent(" ✦" if piece.enchanted else "")),
                line(f"{piece.protection:+}" if piece.hp_left else dim("+0")),
                Gauge(piece.hp_left, piece.hp),
                line(f"{piece.hp_left}/{piece.hp}" if piece.hp_left else bad("broken")),
            )
            for piece in one.sheet.armor
        ]

    def notes(self, fight: TerrisiFight, one: Fighter) -> dict[str, Line]:
        if one.status == "fled":
            return {"morale": line(warn("fled"), f" in round {one.status_round}")}
        if not one.standing:
            return {}
        causes = accent(f"causes fear {one.sheet.fear}" if one.sheet.fear else "")
        fear = joined([causes, _fear_line(fight, one)])
        return {"fear": fear, "morale": _morale_line(fight, one)}

    def off_the_sheet(self, fight: TerrisiFight, one: Fighter) -> list[Line]:
        armor = [format_gear(piece.name, piece.summary()) for piece in one.sheet.armor]
        fear = accent(f"causes fear {one.sheet.fear}") if one.sheet.fear else dim("causes no fear")
        return [*armor, line("" if one.sheet.player else fear), _morale_line(fight, one)]

    def before_the_start(self, fight: TerrisiFight) -> Line:
        """Say, before a party's first fight, that STR adds nothing unless the GM gives a table."""
        players = [one.sheet for one in fight if one.sheet.player]
        is_settled = any(sheet.points or sheet.str_bonus for sheet in players)
        if is_settled or fight.settings.str_bonus_table or not players:
            return ()
        return line(
            dim("The rulebook gives no STR bonuses, so none counts: :setting str_bonus_table")
        )

    def preview(self, fight: TerrisiFight, mode: DiceMode = "app") -> Preview:
        return preview.preview(fight)

    def card(self, fight: TerrisiFight, one: Fighter) -> Card:
        sheet, weapon = one.sheet, one.sheet.in_hand()
        # STR is what a caster spends, so theirs has a gauge.
        is_a_caster = bool(sheet.spells or sheet.drain)
        figures = [
            stat_on_a_card(sentence_case(attribute_label(name)), one.score(name), sheet.base(name))
            for name in ATTRIBUTES
            if name != "str" or not is_a_caster
        ]
        figures += [Figure("Target", str(sheet.target)), Figure("Armor", f"{sheet.protection:+}")]
        supplies = [supply_on_a_card(piece.name, piece.hp_left, piece.hp) for piece in sheet.armor]
        if is_a_caster:
            supplies.insert(0, supply_on_a_card("STR", one.score("str"), sheet.strength))
        weapons = []
        for each in (weapon or FIST, *(other for other in sheet.weapons if other is not weapon)):
            damage = sum(amount for _, amount in damage_bonuses(fight, one, each, each.shoots))
            weapons.append(Figure(each.name, f"{damage:+} damage"))
        spells = [Figure(spell.name, spell.summary()) for spell in sheet.spells]
        remarks = [each.text for each in (*_dice_effects(fight, one), *_other_effects(fight, one))]
        if any(holds_off(fight[tag], one) for tag in one.held_by):
            remarks.append("held off by a pole arm")
        return Card("Wounds", figures, supplies, [*weapons, *spells], remarks)

    def printed(self, fight: TerrisiFight, one: Fighter) -> list[Panel]:
        sheet, weapon = one.sheet, one.sheet.in_hand()
        fighting = [
            Figure("In hand", weapon.name if weapon else "Fists"),
            Figure("Attacks", str(sheet.attacks)),
            Figure("Target number", str(sheet.target)),
            Figure("Protection", f"{sheet.protection:+}"),
        ]
        if bonus := strength_bonus(fight, one):
            fighting.append(Figure("Strength bonus", f"{bonus:+}"))
        if sheet.shield:
            fighting.append(Figure("Shield", "+2 dice to block"))
        if sheet.fear:
            fighting.append(Figure("Causes fear", str(sheet.fear)))
        in_a_fight = ("wielding", "attacks", "target", "str_bonus", "shield", "fear")
        skills = [Figure(name, f"{rating}%") for name, rating in sheet.skills.items()]
        progress = list(map(_progress_figure, _progress_made(one)))
        return [
            Panel("In a fight", fighting, instead_of=in_a_fight),
            Panel("Skills", skills, instead_of=("skills",)),
            Panel("Points toward the next rise", progress, instead_of=("points",)),
        ]
