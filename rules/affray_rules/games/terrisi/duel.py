"""All that one fighter could do to another this round, and which of it is best."""

from collections.abc import Iterator
from typing import NamedTuple

from affray_rules.dice.distribution import Distribution
from affray_rules.dice.expression import parse_dice
from affray_rules.engine.fight import Cast, Order
from affray_rules.engine.model import first_of_each_name
from affray_rules.engine.orders import PASS, armed_for
from affray_rules.games.shared.arms import others_to_try
from affray_rules.tactics.weighing import (
    ANY_AMOUNT,
    Choice,
    Option,
    best,
    mean_up_to,
    roughly,
    worth_of_harm,
)

from .exchange import exchange
from .fighter import Fighter, TerrisiFight
from .magic import cannot_cast, spell_blow
from .moves import DODGE, attack_forbidden, holders_of
from .odds import dying_chance, resist_chance, winning_margins
from .sheet import Spell
from .weapons import attacks_due, holds_off, wields

CLOSE = Order(verb="close")
A_ROUND_LATER = 0.7
"""What a blow is worth when they must first spend a round getting to the foe."""
EXCHANGES_WORKED_OUT = 3


class Hit(NamedTuple):
    """One chance to wound: so likely to be tried, for these margins plus the edge."""

    chance: float
    margins: Distribution
    edge: int


class Casting(NamedTuple):
    """An action of one spell or two."""

    order: Order
    hits: list[Hit]  # Of its last spell.
    dying: float  # The chance that its drain leaves the caster at 0.


def _mean(hits: list[Hit], most: int = ANY_AMOUNT) -> float:
    return sum(chance * mean_up_to(margins, edge, most) for chance, margins, edge in hits)


def _share(hits: list[Hit], health: int) -> float:
    return min(1, _mean(hits, health) / health)


def _dealt(fight: TerrisiFight, one: Fighter, order: Order, answer: Order) -> list[Hit]:
    """Attacks after the first few are taken to be like the last of those."""
    one, due, hits = one.copy(), attacks_due(fight, one, order), []
    for made in range(min(EXCHANGES_WORKED_OUT, due)):
        one.attacks_made = made
        both = exchange(fight, one, order, PASS if made else answer)
        if both.standoff or not both.attacker.blow:
            return []
        hits.append(Hit(1, winning_margins(both)[0], both.attacker.blow.edge))
    return hits + hits[-1:] * (due - len(hits))


def _taken(fight: TerrisiFight, one: Fighter, order: Order, foe: Fighter, verb: str) -> float:
    """What the foe would deal them with this move, if this were their own order."""
    attack = Order(verb=verb, target=one.tag)
    if attack_forbidden(fight, foe, attack, fight.round):
        return 0
    return _mean(_dealt(fight.with_changed(one), foe, attack, order))


def _spell_hit(caster: Fighter, spell: Spell, foe: Fighter) -> Hit:
    lands = float(1 - resist_chance(foe, spell.level))
    return Hit(lands, roughly(parse_dice(str(spell.damage))), spell_blow(caster, spell, foe).edge)


def moves_against(fight: TerrisiFight, one: Fighter, foe: Fighter) -> Iterator[Order]:
    """The attacks that no rule forbids. A foe's weapon is what it fights with, however feeble."""
    sheet = one.sheet
    weapons = ("", *others_to_try(sheet.weapons, sheet.wielding))
    moves = [(verb, weapon) for weapon in weapons for verb in ("attack", "thrust", "watch")]
    is_unarmed = sheet.player or all(weapon.shoots for weapon in sheet.weapons)
    for verb, weapon in (*moves, ("shoot", ""), *[("punch", ""), ("kick", "")] * is_unarmed):
        order = Order(verb=verb, target=foe.tag, weapon=weapon)
        if not attack_forbidden(fight, armed_for(one, order), order, fight.round):
            yield order


def casting(*spells: Spell) -> Order:
    return Order(verb="cast", casts=tuple(Cast(spell=each.name, targets=()) for each in spells))


def life_of(caster: Fighter) -> int:
    """What being drained to 0 costs: their own health, and as much again for a friend's round."""
    return 2 * caster.sheet.wounds


class Duel:
    """It is worked out once, and then serves whatever health the foe has left."""

    def __init__(self, fight: TerrisiFight, one: Fighter, foe: Fighter, facing: str) -> None:
        """`facing` is the move with which the foe is attacking them, if any."""
        self._life, self._chosen = life_of(one), dict[int, Choice]()
        self._threat = _taken(fight, one, PASS, foe, facing or "attack")
        answer = Order(verb=facing, target=one.tag) if facing else PASS
        self._blows: list[tuple[Order, list[Hit], float]] = []
        for order in moves_against(fight, one, foe):
            armed = armed_for(one, order)
            more_taken = _taken(fight, armed, order, foe, facing) - self._threat if facing else 0
            self._blows.append((order, _dealt(fight, armed, order, answer), more_taken))
        if one.out_of_reach or foe.out_of_reach or holds_off(foe, one):
            once_in = Order(verb="kick" if wields(one, "ranged") else "thrust", target=foe.tag)
            hits = [hit._replace(chance=A_ROUND_LATER) for hit in _dealt(fight, one, once_in, PASS)]
            self._blows.append((DODGE if foe in holders_of(fight, one) else CLOSE, hits, 0))
        known = first_of_each_name(one.sheet.spells)
        harmful = [spell for spell in known if spell.damage and not cannot_cast(one)]
        hits_of = {spell.name: [_spell_hit(one, spell, foe)] for spell in harmful}

        def cast(*spells: Spell) -> Casting:
            return Casting(
                casting(*spells), hits_of[spells[-1].name], float(dying_chance(one, *spells))
            )

        self._spells = [
            (cast(first), [cast(first, second) for second in harmful if not one.sheet.bard])
            for first in harmful
        ]

    def choose(self, health: int) -> Choice:
        if health not in self._chosen:
            self._chosen[health] = self._choose(max(1, health))
        return self._chosen[health]

    def _choose(self, health: int) -> Choice:
        blows = [Option(order, _share(hits, health), cost) for order, hits, cost in self._blows]
        worth = worth_of_harm(self._threat, blows)
        # Against a foe who is worth a great deal, a caster who drops loses the whole fight.
        stake = max(worth, self._life)
        casts = [
            Option(action.order, share, stake * action.dying)
            for first, pairs in self._spells
            for action, share in self._actions_from(first, pairs, health)
        ]
        return best([*(blows or [Option(DODGE, 0)]), *casts], worth)

    def _actions_from(
        self, first: Casting, pairs: list[Casting], health: int
    ) -> Iterator[tuple[Casting, float]]:
        """This spell alone, and with each second one that is worth its drain."""
        yield first, (done := _share(first.hits, health))
        survives = 1 - (_mean(first.hits, health) - _mean(first.hits, health - 1))
        lives = 1 - first.dying
        for pair in pairs if done and lives else ():
            # It could be cast next round instead, so all that it gains is that round.
            more, risk = _share(pair.hits, health), pair.dying - first.dying
            if max(1, self._threat) * min(1, more / done) > risk * self._life:
                yield pair, min(1, done + lives * survives * more)
