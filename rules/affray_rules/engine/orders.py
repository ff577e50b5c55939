"""Orders, for games in which everyone declares before anyone acts."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from affray_rules.dice.sources import RandomDice
from affray_rules.engine.census import census
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.time import Confirmed, Ordered
from affray_rules.engine.fight import DECLARE, C, Combatant, Fight, Names, Order, S, Turn
from affray_rules.engine.memo import cached_until_event
from affray_rules.engine.parts import Rounds
from affray_rules.engine.turns import turn_order
from affray_rules.errors import Refusal
from affray_rules.text import Line, counted, dim, joined, line, strong, warn

PASS = Order(verb="pass")
REAL_CHANCE = 0.001
"""When nobody has even this chance of hurting anyone, it is a stalemate."""


class Intent(NamedTuple):
    """What someone will do if the GM just confirms."""

    order: Order
    suggested: bool = False
    why: str = ""  # The rule that forbids their standing order this round.


class DeclaringRounds(Rounds[C, S]):
    passing_verbs: frozenset[str] = frozenset()
    """Orders for one round, after which the standing order returns."""
    fallback = PASS
    """What a forbidden standing order becomes."""

    def can_act(self, one: C) -> bool:
        return one.present and one.status == "fighting" and not one.late

    @abstractmethod
    def suggest(self, fight: Fight[C, S], one: C) -> Order:
        """What a sensible player would do. It is never an order that a rule forbids."""

    @abstractmethod
    def forbids(self, fight: Fight[C, S], one: C, order: Order, in_round: int) -> str:
        """The rule against this order, if there is one."""

    @abstractmethod
    def headway(self, fight: Fight[C, S], one: C) -> float:
        """The chance that the order that they have, or will take, brings the end any nearer."""

    def aimed_at(self, fight: Fight[C, S], one: C) -> str:
        return intended(fight, one).aimed_at

    def stalemate(self, fight: Fight[C, S]) -> str:
        bearers = census(fight).with_conditions()
        if any(c.last_round or c.edge for one in bearers if one.standing for c in one.conditions):
            return ""  # It may be all that stands in the way, and it will end.
        slim = False
        for chance in (self.headway(fight, one) for one in fight if one.standing):
            if chance >= REAL_CHANCE:
                return ""
            slim |= chance > 0
        outlook = "a wound is all but impossible" if slim else "nobody can be hurt"
        return f"with these orders, {outlook}"

    def too_late(self, fight: Fight[C, S], one: C, order: Order) -> bool:
        """Whether a new order has to wait for the next round."""
        return one.committed

    def stands(self, order: Order) -> bool:
        return not order.casts and order.verb not in self.passing_verbs


def _rounds_of(fight: Fight[C, S]) -> DeclaringRounds[C, S]:
    return fight.game.rounds  # type: ignore[return-value]


def lost_its_target(fight: Fight, order: Order) -> bool:
    if order.target:
        target: Combatant = fight.everyone[order.target]
        return not target.standing and (target.gone or not order.finish)
    return bool(order.casts) and all(
        fight[tag].gone for cast in order.casts for tag in cast.targets
    )


def must_declare(fight: Fight[C, S], one: C) -> bool:
    if one.declared and (fight.under_way or not (one.order and lost_its_target(fight, one.order))):
        return False
    return not one.done and _rounds_of(fight).can_act(one)


@cached_until_event
def undeclared(fight: Fight[C, S]) -> list[C]:
    """Who has still to declare: the player characters, then the rest."""
    waiting = [one for one in turn_order(fight) if must_declare(fight, one)]
    return sorted(waiting, key=lambda one: not one.sheet.player)


def declarations(fight: Fight) -> list[Turn]:
    return [Turn(DECLARE, one.tag) for one in undeclared(fight)]


def intent_now(fight: Fight[C, S], one: C) -> Intent:
    """What they would confirm if they were the next to declare."""
    rounds, order = _rounds_of(fight), one.order
    if order is None or order.suggested or lost_its_target(fight, order):
        order = rounds.suggest(fight, one)
        return Intent(order, suggested=order is not one.order and order != one.order)
    why = rounds.forbids(fight, one, order, fight.round or 1)
    return Intent(rounds.fallback, why=why) if why else Intent(order)


def _declare(draft: Draft, one: Combatant, intent: Intent) -> None:
    order, suggested, why = intent
    if suggested or why:
        stands = suggested and bool(order.target) and _rounds_of(draft.fight).stands(order)
        draft.emit_routine(Ordered, who=one.tag, order=order, stands=stands, why=why)
    else:
        draft.emit_routine(Confirmed, who=one.tag)


class _Intents:
    """Each heeds those who declare before. They are worked out only as far as anyone asks."""

    def __init__(self, fight: Fight) -> None:
        self._made: dict[str, Intent] = {}
        self._coming = self._in_turn(Draft(fight.copy(), RandomDice()))

    def _in_turn(self, draft: Draft) -> Iterator[tuple[str, Intent]]:
        for one in undeclared(draft.fight):
            intent = intent_now(draft.fight, one)
            yield one.tag, intent
            _declare(draft, one, intent)

    def get(self, tag: str) -> Intent:
        while tag not in self._made:
            self._made.update([next(self._coming)])
        return self._made[tag]


_intents = cached_until_event(_Intents)


def intent_of(fight: Fight, one: Combatant) -> Intent | None:
    """None for someone who has declared, or cannot."""
    return _intents(fight).get(one.tag) if must_declare(fight, fight[one.tag]) else None


def intended(fight: Fight, one: Combatant) -> Order:
    """Their order for this round, declared or not."""
    intent = intent_of(fight, one)
    return intent.order if intent else one.order or PASS


def armed_for(one: C, order: Order) -> C:
    """As they will be once they have taken up the order's weapon."""
    if order.weapon:
        one = one.copy()
        one.sheet = one.sheet.holding(order.weapon)
    return one


def confirmed_together(fight: Fight[C, S]) -> list[C]:
    """A player character declares alone; all the others at once."""
    active = fight[fight.turn.who]
    if active.sheet.player:
        return [active]
    return [one for one in undeclared(fight) if not one.sheet.player]


def confirm(draft: Draft) -> None:
    fight = draft.fight
    for one in confirmed_together(fight) if draft.STOPS_FOR_THE_GM else undeclared(fight):
        _declare(draft, one, intent_now(fight, one))


def must_wait(fight: Fight[C, S], one: C, order: Order) -> bool:
    return fight.round == 0 or one.late or _rounds_of(fight).too_late(fight, one, order)


def give(draft: Draft[C, S], one: C, order: Order) -> None:
    fight, rounds = draft.fight, _rounds_of(draft.fight)
    if fight.ended:
        raise Refusal("The fight is over. Undo its end to give more orders.")
    if one.status == "dead" and not rounds.takes_turns(one):
        raise Refusal(f"{one.name} is dead, and takes no orders.")
    if order.target == one.tag:
        raise Refusal(f"{one.name} cannot {order.verb} themselves.")
    for tag in filter(None, (order.target, *(t for cast in order.casts for t in cast.targets))):
        if fight[tag].gone:
            raise Refusal(f"{fight[tag].name} is {fight[tag].status}: choose another target.")
    if order.target and not fight[order.target].standing:
        order = order.replace(finish=True)
    waits = must_wait(fight, one, order)
    if reason := rounds.forbids(fight, one, order, fight.round + waits):
        raise Refusal(f"{reason}.")
    why = "from next round" if waits and fight.round else ""
    draft.emit(Ordered(who=one.tag, order=order, stands=rounds.stands(order), waits=waits, why=why))


def format_order(fight: Fight, one: Combatant, names: Names) -> Line:
    """A question mark follows an order that is only suggested."""
    if fight.ended or not one.standing or (fight.winner is not None and not one.declared):
        return ()
    if intent := intent_of(fight, one):
        words = intent.order.words(names)
        return line(warn(words) if intent.why else dim(words + ("?" if intent.suggested else "")))
    now = one.order.words(names) if one.order and _rounds_of(fight).can_act(one) else ""
    then = f"then {one.next_order.words(names)}" if one.next_order else ""
    return joined([dim(now) if one.done else now, dim(then)], ", ")


def format_declaration(fight: Fight) -> Line:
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
