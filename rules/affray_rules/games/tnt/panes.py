"""What the panes say about a delver or a monster."""

from affray_rules import limits
from affray_rules.dice.sources import DiceMode
from affray_rules.engine.event import Event
from affray_rules.engine.events.action import Struck
from affray_rules.engine.fight import DECLARE, Names, Order
from affray_rules.engine.news import News
from affray_rules.engine.orders import (
    PASS,
    armed_for,
    format_declaration,
    format_order,
    intended_order,
)
from affray_rules.engine.panes import Panes, Preview, Row
from affray_rules.engine.step import Step
from affray_rules.games.shared.purse import format_purse
from affray_rules.text import (
    Line,
    accent,
    dim,
    format_gear,
    format_stat,
    good,
    joined,
    line,
    percent,
    strong,
    warn,
)

from .attacks import attack_of, attacks_due
from .card import card_of, describe_cost, printed_panels
from .damage import armor_absorbs, armor_factor
from .delver import Delver, TntFight
from .initiative import initiative_modifiers, initiative_roll, still_to_roll
from .levels import xp_for_next_level
from .magic import turns_to_regenerate
from .odds import attack_odds, order_odds
from .rounds import forbids, rest_of_order, retargeted_order
from .saving_rolls import save_chance, total_needed
from .sheet import ATTRIBUTES, HouseRules

HEADING = tuple(line(dim(word)) for word in ("move", "dice", "hit", "deals", "kill"))
MOST_INITIATIVE_ROLLS = 12  # The preview gives the dice of only so many who are to roll.


def _level_lines(one: Delver) -> list[Line]:
    """Return their level, their experience, and any raises that they have to choose."""
    sheet = one.sheet
    xp = f"xp {sheet.xp:,}"
    if needed := xp_for_next_level(sheet.level):
        xp += f"/{needed:,}"
    raises = [line(good(f"level {level} raise to choose")) for level in sheet.raises]
    return [line(f"Level {sheet.level} {sheet.kindred} {sheet.role}"), line(dim(xp)), *raises]


def _gear_lines(one: Delver) -> list[Line]:
    """Return their weapons, with a mark on the one in hand, and any staff or regeneration."""
    sheet = one.sheet
    items = [
        format_gear(weapon.name, weapon.summary(), in_hand=weapon is sheet.in_hand())
        for weapon in sheet.weapons
    ]
    if sheet.prefers:
        items.append(line(dim("prefers "), sheet.prefers))
    if sheet.staff:
        items.append(line("magic staff"))
    if turns := turns_to_regenerate(one):
        items.append(line(dim(f"regenerates 1 CON in {turns} turns")))
    return items


def _delver_paragraphs(fight: TntFight, one: Delver) -> list[list[Line]]:
    """Return the Sheet pane of someone who is not a monster."""
    sheet = one.sheet
    attributes = [
        format_stat(name.upper(), one.score(name), getattr(sheet, name)) for name in ATTRIBUTES
    ]
    return [
        _level_lines(one),
        [
            *attributes,
            format_stat("Adds", one.adds),
            *_attack_lines(one),
            format_stat("Weight", sheet.load),
            line(dim("L1 LK save "), percent(save_chance(total_needed(one, "lk", level=1)))),
        ],
        _gear_lines(one),
        [
            format_gear(spell.name, f"L{spell.level}, {describe_cost(fight, one, spell)}")
            for spell in sheet.spells
        ],
        [format_gear(scroll.name, scroll.summary()) for scroll in sheet.scrolls],
        format_purse(sheet),
    ]


def _attack_lines(one: Delver) -> list[Line]:
    attack = attack_of(one)
    items = [
        line(format_stat("To hit", attack.chance), "%"),
        line(dim("Damage "), strong(str(attack))),
    ]
    if attacks_due(one) > 1:
        items.append(format_stat("Attacks", attacks_due(one)))
    return items


def _moves_side_by_side(fight: TntFight, one: Delver, planned: Order) -> list[Row]:
    """Return the table that compares an attack with a shot, if they could make either."""
    if not planned.aimed_at:
        return []
    rows: list[Row] = []
    for verb in ("attack", "shoot"):
        order = Order(verb=verb, target=planned.aimed_at)
        attack = attack_of(one, verb)
        if not forbids(one, order) and attack.damage.pool.dice <= limits.ODDS_DICE:
            hit, damage, kill = attack_odds(fight, one, order)
            cells = (verb, str(attack), percent(hit), f"{float(damage):.1f}", percent(kill))
            rows.append([line(cell) for cell in cells])
    return [HEADING, *rows] if len(rows) > 1 else []


def _preview_initiative(fight: TntFight) -> Preview:
    rolls = []
    for one in still_to_roll(fight)[:MOST_INITIATIVE_ROLLS]:
        roll = f"{one.name} {initiative_roll(one).pool}"
        if modifier := sum(amount for _, amount in initiative_modifiers(fight, one)):
            roll += f"{modifier:+}"
        rolls.append(roll)
    return Preview(line("Roll initiative, lowest first"), joined(rolls))


def _preview_declaration(fight: TntFight, one: Delver) -> Preview:
    order = intended_order(fight, one)
    one = armed_for(one, order)
    odds = order_odds(fight, one, order)
    return Preview(format_declaration(fight), odds, _moves_side_by_side(fight, one, order))


def _preview_action(fight: TntFight, one: Delver) -> Preview:
    order = retargeted_order(fight, one)
    if order is PASS:
        return Preview(line(strong(one.name), " stops, as their target is down"))
    count = f" ({one.attacks_made + 1} of {attacks_due(one)})" if attacks_due(one) > 1 else ""
    why_changed = warn(" (their target is down)" if order is not one.order else "")
    order = rest_of_order(one, order)
    what = line(strong(one.name), f" will {order.words(fight.names)}{count}", why_changed)
    return Preview(what, order_odds(fight, one, order))


class DelverPanes(Panes[Delver, HouseRules]):
    def order(self, fight: TntFight, one: Delver, names: Names) -> Line:
        last_blow = warn("last blow" if one.last_blow and not one.done else "")
        return joined([last_blow, format_order(fight, one, names)])

    def sheet(self, fight: TntFight, one: Delver) -> list[list[Line]]:
        sheet = one.sheet
        if not sheet.mr:
            return _delver_paragraphs(fight, one)
        rating = line(format_stat("MR", sheet.rating), dim(f" (book {sheet.mr})"))
        return [
            [rating, format_stat("Hits", one.health, sheet.health_max), *_attack_lines(one)],
            format_purse(sheet),
        ]

    def armor(self, fight: TntFight, one: Delver) -> list[Row]:
        total = armor_absorbs(fight, one)
        pieces = ", ".join(f"{piece.name} {piece.absorbs}" for piece in one.sheet.armor)
        if not total and not pieces:
            return []
        if pieces and armor_factor(fight, one) > 1:
            pieces += " ×2"
        return [(format_stat("absorbs", total), line(dim(pieces)))]

    def notes(self, fight: TntFight, one: Delver) -> dict[str, Line]:
        return {"saving rolls": line(accent(one.last_save))} if one.standing else {}

    def off_the_sheet(self, fight: TntFight, one: Delver) -> list[Line]:
        return [format_gear(piece.name, piece.summary()) for piece in one.sheet.armor]

    def brief_sheet(self, fight: TntFight, one: Delver) -> list[list[Line]]:
        if one.sheet.mr or not fight.running:
            return self.sheet(fight, one)
        level, figures, gear, _, *rest = _delver_paragraphs(fight, one)
        spells = [
            format_gear(spell.name, describe_cost(fight, one, spell)) for spell in one.sheet.spells
        ]
        return [figures, gear, spells, *rest, level]

    def preview(self, fight: TntFight, mode: DiceMode = "app") -> Preview:
        if not fight.turn.who:
            return _preview_initiative(fight)
        one = fight[fight.turn.who]
        if fight.turn.phase == DECLARE:
            return _preview_declaration(fight, one)
        return _preview_action(fight, one)

    def news(self, fight: TntFight, step: Step, event: Event, names: Names) -> News | None:
        if isinstance(event, Struck):
            return event.news(names)._replace(dealt=event.wounds + event.stopped)
        return event.news(names)

    card = staticmethod(card_of)
    printed = staticmethod(printed_panels)
