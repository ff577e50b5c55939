"""Orders, for games in which everyone declares before anyone acts."""

from abc import abstractmethod
from collections import Counter
from typing import Any, NamedTuple

from affray_rules.engine.draft import Draft
from affray_rules.engine.events.time import Confirmed, Ordered
from affray_rules.engine.fight import C, Combatant, Fight, Names, Order, Turn, cached_until_event
from affray_rules.engine.game import Game
from affray_rules.engine.turns import DECLARE, turn_order
from affray_rules.errors import Refusal
from affray_rules.text import Line, counted, dim, joined, line, strong, warn

PASS = Order(verb="pass")


class Intent(NamedTuple):
    """What someone will do if the GM just confirms."""

    order: Order
    suggested: bool = False
    why: str = ""  # The rule that forbids their standing order this round.


class DeclaringGame(Game[C]):
    passing_verbs: frozenset[str] = frozenset()
    """Orders for one round, after which the standing order returns."""
    fallback = PASS
    """What a forbidden standing order becomes."""

    def can_act(self, one: C) -> bool:
        return one.present and one.status == "fighting" and not one.late

    @abstractmethod
    def suggest(self, fight: Fight[C], one: C, foe: C) -> Order:
        """What a sensible player would do about this foe."""

    @abstractmethod
    def forbids(self, fight: Fight[C], one: C, order: Order, in_round: int) -> str:
        """The rule against this order, if there is one."""

    @abstractmethod
    def makes_headway(self, fight: Fight[C], one: C) -> bool:
        """Whether they can still bring the end any nearer, with the order that they have."""

    def aimed_at(self, fight: Fight[C], one: C) -> str:
        return intended(fight, one).aimed_at

    def stalemate(self, fight: Fight[C]) -> str:
        moving = any(self.makes_headway(fight, one) for one in fight if one.standing)
        return "" if moving else "with these orders, nobody can be hurt"

    def too_late(self, fight: Fight[C], one: C, order: Order) -> bool:
        """Whether a new order has to wait for the next round."""
        return one.committed

    def stands(self, order: Order) -> bool:
        return not order.casts and order.verb not in self.passing_verbs


def _game(fight: Fight[C]) -> DeclaringGame[C]:
    assert isinstance(fight.game, DeclaringGame)
    return fight.game


def lost_its_target(fight: Fight, order: Order) -> bool:
    if order.casts and not order.target:
        return all(fight[tag].gone for cast in order.casts for tag in cast.targets)
    if not order.target:
        return False
    target: Combatant = fight[order.target]
    return target.gone or not (target.standing or order.finish)


@cached_until_event
def undeclared(fight: Fight) -> list[Any]:
    """Who has still to declare: the player characters, then the rest."""
    game = _game(fight)
    waiting = [
        one
        for one in turn_order(fight)
        if game.can_act(one)
        and not one.done
        and not (one.declared and (fight.under_way or not lost_its_target(fight, one.order)))
    ]
    return sorted(waiting, key=lambda one: not one.sheet.player)


def declarations(fight: Fight) -> list[Turn]:
    return [Turn(DECLARE, one.tag) for one in undeclared(fight)]


class _Melee:
    """Who is set on whom."""

    def __init__(self, fight: Fight) -> None:
        self.standing: list[Combatant] = [one for one in fight if one.standing]
        self.engaged: Counter[str] = Counter()
        self.attacker: dict[str, Combatant] = {}
        for one in self.standing:
            if one.order and one.order.target and fight[one.order.target].side != one.side:
                self.add(one, one.order.target)

    def add(self, one: Combatant, target: str) -> None:
        self.engaged[target] += 1
        self.attacker.setdefault(target, one)

    def foe_for(self, one: Combatant) -> Combatant | None:
        """Answer an attacker, or else take on the least engaged foe in sight."""
        side = one.side
        return self.attacker.get(one.tag) or min(
            (other for other in self.standing if other.side != side),
            key=lambda foe: (foe.sheet.hidden, self.engaged[foe.tag]),
            default=None,
        )


def suggestion(fight: Fight[C], one: C, melee: _Melee | None = None) -> Order:
    melee = melee or _Melee(fight)
    if (foe := melee.foe_for(one)) is None:
        return PASS
    order = _game(fight).suggest(fight, one, fight[foe.tag])
    if order.target == foe.tag:
        melee.add(one, foe.tag)
    return order


class _Intents:
    """Worked out in the order of declaring, and only as far as anyone asks."""

    def __init__(self, fight: Fight) -> None:
        self._fight = fight
        self._melee: _Melee | None = None
        self._waiting = {one.tag: one for one in undeclared(fight)}
        self._made: dict[str, Intent] = {}

    def get(self, tag: str) -> Intent | None:
        while tag in self._waiting:
            one = self._waiting.pop(next(iter(self._waiting)))
            self._made[one.tag] = self._intent(one)
        return self._made.get(tag)

    def _intent(self, one: Combatant) -> Intent:
        fight, game, order = self._fight, _game(self._fight), one.order
        suggested = order is None or lost_its_target(fight, order)
        if order is None or suggested:
            self._melee = self._melee or _Melee(fight)
            order = suggestion(fight, one, self._melee)
        why = game.forbids(fight, one, order, max(fight.round, 1))
        return Intent(game.fallback, why=why) if why else Intent(order, suggested)


_intents = cached_until_event(_Intents)


def intent_of(fight: Fight, one: Combatant) -> Intent | None:
    """None for someone who has declared, or cannot."""
    return _intents(fight).get(one.tag)


def intended(fight: Fight, one: Combatant) -> Order:
    """Their order for this round, declared or not."""
    intent = None if one.declared and fight.under_way else intent_of(fight, one)
    return intent.order if intent else one.order or PASS


def confirmed_together(fight: Fight[C]) -> list[C]:
    """A player character declares alone; all the others at once."""
    active = fight[fight.turn.who]
    if active.sheet.player:
        return [active]
    return [one for one in undeclared(fight) if not one.sheet.player]


def confirm(draft: Draft) -> None:
    fight = draft.fight
    planned = [
        (one, intent) for one in confirmed_together(fight) if (intent := intent_of(fight, one))
    ]
    for one, (order, suggested, why) in planned:
        if suggested or why:
            stands = suggested and bool(order.target) and _game(fight).stands(order)
            draft.emit(Ordered(who=one.tag, order=order, stands=stands, why=why))
        else:
            draft.emit(Confirmed(who=one.tag))


def must_wait(fight: Fight[C], one: C, order: Order) -> bool:
    return fight.round == 0 or one.late or _game(fight).too_late(fight, one, order)


def give(draft: Draft[C], one: C, order: Order) -> None:
    fight, game = draft.fight, _game(draft.fight)
    if fight.ended:
        raise Refusal("The fight is over. Undo its end to give more orders.")
    if one.status == "dead" and not game.takes_turns(one):
        raise Refusal(f"{one.name} is dead, and takes no orders.")
    if order.target == one.tag:
        raise Refusal(f"{one.name} cannot {order.verb} themselves.")
    for tag in filter(None, (order.target, *(t for cast in order.casts for t in cast.targets))):
        if fight[tag].gone:
            raise Refusal(f"{fight[tag].name} is {fight[tag].status}: choose another target.")
    if order.target and not fight[order.target].standing:
        order = order.replace(finish=True)
    waits = must_wait(fight, one, order)
    if reason := game.forbids(fight, one, order, fight.round + waits):
        raise Refusal(f"{reason}.")
    why = "from next round" if waits and fight.round else ""
    draft.emit(Ordered(who=one.tag, order=order, stands=game.stands(order), waits=waits, why=why))


def order_shown(fight: Fight, one: Combatant, names: Names) -> Line:
    """A question mark follows an order that is only suggested."""
    if fight.ended or not one.standing or (fight.winner is not None and not one.declared):
        return ()
    if intent := intent_of(fight, one):
        words = intent.order.words(names)
        return line(warn(words) if intent.why else dim(words + ("?" if intent.suggested else "")))
    now = one.order.words(names) if one.order and _game(fight).can_act(one) else ""
    then = f"then {one.next_order.words(names)}" if one.next_order else ""
    return joined([dim(now) if one.done else now, dim(then)], ", ")


def declaration_shown(fight: Fight) -> Line:
    active, together = fight[fight.turn.who], confirmed_together(fight)
    intent = intent_of(fight, active) or Intent(PASS)
    others = (
        f", and {counted(len(together) - 1, 'more order')} as listed" if len(together) > 1 else ""
    )
    return line(
        strong(active.name),
        f" will {intent.order.words(fight.names)}",
        warn(f" ({intent.why})" if intent.why else ""),
        others,
    )
