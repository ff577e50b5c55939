"""What the panes say about a delver or a monster."""

from affray_rules import limits
from affray_rules.engine.fight import DECLARE, Names, Order
from affray_rules.engine.orders import PASS, armed_for, declaration_shown, intended, order_shown
from affray_rules.engine.panes import Figure, Panel, Panes, Preview, Row
from affray_rules.games.shared.purse import purse_shown
from affray_rules.text import (
    Gauge,
    Line,
    accent,
    carried,
    dim,
    good,
    joined,
    line,
    percent,
    stat,
    strong,
    warn,
)

from .attacks import attack_of, attacks_due
from .damage import absorbs, armor_factor
from .delver import Delver, TntFight
from .initiative import initiative_roll, lacks_a_number, slowed_by
from .levels import EXPERIENCE
from .magic import turns_to_regenerate
from .odds import attack_odds, order_odds
from .rounds import forbids, order_at_their_moment, what_is_left
from .saving import need_of, save_chance
from .sheet import ATTRIBUTES, HouseRules

HEADING = tuple(line(dim(word)) for word in ("move", "dice", "hit", "deals", "kill"))


def _how_it_came(one: Delver) -> str:
    """`3+32w` is a 3 on the die and 32 for weight; `5+6s` has 6 for a spell."""
    die, *more = one.initiative_why.items() or [("", 0)]
    if not die[0]:
        return "" if one.initiative is None else "typed"
    return (str(die[1]) if more else die[0]) + "".join(f"{n:+}{why[0]}" for why, n in more)


def _delver(one: Delver) -> list[list[Line]]:
    sheet = one.sheet
    next_level = EXPERIENCE[sheet.level : sheet.level + 1]
    every = turns_to_regenerate(one)
    return [
        [
            line(f"Level {sheet.level} {sheet.kindred} {sheet.role}"),
            line(dim(f"xp {sheet.xp:,}" + "".join(f"/{xp:,}" for xp in next_level))),
            *(line(good(f"level {level} raise to choose")) for level in sheet.raises),
        ],
        [stat(name.upper(), one.score(name), getattr(sheet, name)) for name in ATTRIBUTES]
        + [stat("Adds", one.adds), *_blow(one), stat("Weight", sheet.load)],
        [carried(w.name, w.summary(), w is sheet.in_hand()) for w in sheet.weapons]
        + ([line("magic staff")] if sheet.staff else [])
        + ([line(dim(f"regenerates 1 CON in {every} turns"))] if every else []),
        [carried(spell.name, spell.summary()) for spell in sheet.spells],
        [carried(scroll.name, scroll.summary()) for scroll in sheet.scrolls],
        purse_shown(sheet),
    ]


def _blow(one: Delver) -> list[Line]:
    attack = attack_of(one)
    return [
        line(stat("To hit", attack.chance), "%"),
        line(dim("Damage "), strong(str(attack))),
        *([stat("Attacks", attacks_due(one))] if attacks_due(one) > 1 else []),
    ]


def _moves(fight: TntFight, one: Delver, planned: Order) -> list[Row]:
    target = planned.aimed_at
    rows: list[Row] = []
    for order in (Order(verb=verb, target=target) for verb in ("attack", "shoot") if target):
        attack = attack_of(one, order.verb)
        if not forbids(one, order) and attack.damage.pool.dice <= limits.ODDS_DICE:
            hit, damage, kill = attack_odds(fight, one, order)
            cells = (order.verb, str(attack), percent(hit), f"{float(damage):.1f}", percent(kill))
            rows.append([line(cell) for cell in cells])
    return [HEADING, *rows] if len(rows) > 1 else []


def _progress(one: Delver) -> list[Figure]:
    xp, level = one.sheet.xp, one.sheet.level
    raises = [Figure(f"Level {reached}", "a raise to choose") for reached in one.sheet.raises]
    if level >= len(EXPERIENCE):
        return [Figure("Experience", f"{xp:,} xp"), *raises]
    needs = EXPERIENCE[level]
    return [Figure(f"To level {level + 1}", f"{xp:,} of {needs:,} xp", Gauge(xp, needs)), *raises]


class DelverPanes(Panes[Delver, HouseRules]):
    def order(self, fight: TntFight, one: Delver, names: Names) -> Line:
        last_blow = warn("last blow" if one.last_blow and not one.done else "")
        this_round = one.initiative_round == fight.round and fight.running
        return joined(
            [
                dim(_how_it_came(one) if this_round else ""),
                order_shown(fight, one, names),
                last_blow,
            ],
            " ",
        )

    def sheet(self, fight: TntFight, one: Delver) -> list[list[Line]]:
        sheet = one.sheet
        if not sheet.mr:
            return _delver(one)
        rating = line(stat("MR", sheet.rating), dim(f" (book {sheet.mr})"))
        return [
            [rating, stat("Hits", one.health, sheet.health_max), *_blow(one)],
            purse_shown(sheet),
        ]

    def armor(self, fight: TntFight, one: Delver) -> list[Row]:
        pieces = [f"{piece.name} {piece.absorbs}" for piece in one.sheet.armor]
        doubled = " ×2" * (armor_factor(fight, one) > 1 and bool(pieces))
        if not (total := absorbs(fight, one)) and not pieces:
            return []
        return [(stat("absorbs", total), line(dim(", ".join(pieces) + doubled)))]

    def nerve(self, fight: TntFight, one: Delver) -> Line:
        if one.status == "fled":
            return line(warn("fled"), f" in round {one.status_round}")
        if not one.standing:
            return ()
        luck = "" if one.sheet.mr else f"L1 LK save {percent(save_chance(need_of(one, 'lk', 1)))}"
        return joined(
            [
                warn("at half" if one.at_half else ""),
                accent(one.last_save) if one.last_save else dim(luck),
            ]
        )

    def preview(self, fight: TntFight) -> Preview:
        if not fight.turn.who:
            dice = (
                f"{one.name} {initiative_roll(one).pool}"
                + f"{sum(amount for _, amount in slowed_by(fight, one)):+}".removesuffix("+0")
                for one in lacks_a_number(fight)[:12]
            )
            return Preview(line("Roll initiative, lowest first"), joined(dice))
        one = fight[fight.turn.who]
        if fight.turn.phase == DECLARE:
            order = intended(fight, one)
            one = armed_for(one, order)
            odds = order_odds(fight, one, order)
            return Preview(declaration_shown(fight), odds, _moves(fight, one, order))
        order = order_at_their_moment(fight, one)
        if order is PASS:
            return Preview(line(strong(one.name), " stops, as their target is down"))
        count = f" ({one.attacks_made + 1} of {attacks_due(one)})" if attacks_due(one) > 1 else ""
        instead = warn(" (their target is down)" if order is not one.order else "")
        order = what_is_left(one, order)
        what = line(strong(one.name), f" will {order.words(fight.names)}{count}", instead)
        return Preview(what, order_odds(fight, one, order))

    def printed(self, fight: TntFight, one: Delver) -> list[Panel]:
        sheet, attack, weapon = one.sheet, attack_of(one), one.sheet.in_hand()
        fighting = [
            Figure("To hit", f"{attack.chance}%"),
            Figure("Damage", str(attack)),
            Figure("Attacks", str(attacks_due(one))),
            Figure("Armor absorbs", str(absorbs(fight, one))),
        ]
        if sheet.mr:
            return [Panel("In a fight", fighting)]
        fighting = [
            *([] if sheet.calling else [Figure("Class", sheet.role)]),
            Figure("In hand", weapon.name if weapon else "Fists"),
            Figure("Combat adds", f"{one.adds:+}"),
            *fighting,
            Figure("Weight carried", str(sheet.load)),
        ]
        return [
            Panel("In a fight", fighting, ("wielding",)),
            Panel("Progress", _progress(one), ("xp", "raises")),
        ]
