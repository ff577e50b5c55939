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
    """The rounds of a game in which each round opens with everyone declaring an order."""

    passing_verbs: frozenset[str] = frozenset()
    """The verbs of orders that last for one round, after which the standing order returns."""
    fallback = PASS
    """The order that someone takes when a rule forbids their standing order."""

    def can_act(self, one: C) -> bool:
        """Say whether this combatant can carry out an order in this round."""
        return one.present and one.status == "fighting" and not (one.late or one.is_surprised)

    @abstractmethod
    def suggest(self, fight: Fight[C, S], one: C) -> Order:
        """Return the order that a sensible player would give. No rule may forbid it."""

    @abstractmethod
    def forbids(self, fight: Fight[C, S], one: C, order: Order, in_round: int) -> str:
        """Say which rule forbids this order in that round, or return an empty string."""

    @abstractmethod
    def headway(self, fight: Fight[C, S], one: C) -> float:
        """Return the chance that the order they have, or will take, brings the end nearer."""

    def foreseen(self, fight: Fight[C, S]) -> list[C]:
        coming = super().foreseen(fight)
        if fight.turn.phase == DECLARE:  # The foes declare together, after the players.
            return [one for one in coming if one.sheet.player]
        return coming

    def aimed_at(self, fight: Fight[C, S], one: C) -> str:
        return intended_order(fight, one).aimed_at

    def stalemate(self, fight: Fight[C, S]) -> str:
        bearers = census(fight).with_conditions()
        if any(c.last_round or c.edge for one in bearers if one.standing for c in one.conditions):
            return ""  # It may be all that stands in the way, and it will end.
        has_a_slim_chance = False
        for chance in (self.headway(fight, one) for one in fight if one.standing):
            if chance >= REAL_CHANCE:
                return ""
            if chance > 0:
                has_a_slim_chance = True
        outlook = "a wound is all but impossible" if has_a_slim_chance else "nobody can be hurt"
        return f"with these orders, {outlook}"

    def too_late(self, fight: Fight[C, S], one: C, order: Order) -> bool:
        """Say whether a new order has to wait for the next round."""
        return one.committed

    def stands(self, order: Order) -> bool:
        """Say whether this order carries on from round to round."""
        return not order.casts and order.verb not in self.passing_verbs


def rounds_of(fight: Fight[C, S]) -> DeclaringRounds[C, S]:
    """Return the game's rounds, with the type that every caller of this module gives them."""
    return fight.game.rounds  # type: ignore[return-value]


def lost_its_target(fight: Fight, order: Order) -> bool:
    """Say whether an order has nobody left to be carried out on."""
    if order.target:
        target: Combatant = fight.everyone[order.target]
        return not target.standing and (target.gone or not order.finish)
    return bool(order.casts) and all(
        fight[tag].gone for cast in order.casts for tag in cast.targets
    )


def must_declare(fight: Fight[C, S], one: C) -> bool:
    """Say whether they have yet to declare in this round.

    Until the round is under way, someone whose order has lost its target declares again.
    """
    if one.declared:
        if fight.under_way or one.order is None:
            return False
        if not lost_its_target(fight, one.order):
            return False
    return not one.done and rounds_of(fight).can_act(one)


@cached_until_event
def undeclared(fight: Fight[C, S]) -> list[C]:
    """Return those who have yet to declare: the player characters, then the rest."""
    waiting = [one for one in turn_order(fight) if must_declare(fight, one)]
    return sorted(waiting, key=lambda one: not one.sheet.player)


def declarations(fight: Fight) -> list[Turn]:
    """Return a beat for each combatant who has yet to declare."""
    return [Turn(DECLARE, one.tag) for one in undeclared(fight)]


def intent_now(fight: Fight[C, S], one: C) -> Intent:
    """Return what they would confirm if they were the next to declare."""
    rounds = rounds_of(fight)
    order = one.order
    if order is None or order.suggested or lost_its_target(fight, order):
        order = rounds.suggest(fight, one)
        is_new = order is not one.order and order != one.order  # The first test is far quicker.
        return Intent(order, suggested=is_new)
    why = rounds.forbids(fight, one, order, fight.round or 1)
    return Intent(rounds.fallback, why=why) if why else Intent(order)


def declare(draft: Draft, one: Combatant, intent: Intent) -> None:
    """Have a combatant declare what they intend."""
    order, suggested, why = intent
    if suggested or why:
        stands = suggested and bool(order.target) and rounds_of(draft.fight).stands(order)
        draft.emit_routine(Ordered, who=one.tag, order=order, stands=stands, why=why)
    else:
        draft.emit_routine(Confirmed, who=one.tag)


class _Intents:
    """The intents of those who have yet to declare, worked out only as far as anyone asks.

    Each heeds those who declare before, so they declare in turn on a copy of the fight.
    """

    def __init__(self, fight: Fight) -> None:
        self._known: dict[str, Intent] = {}
        self._coming = self._declare_in_turn(Draft(fight.copy(), RandomDice()))

    def _declare_in_turn(self, draft: Draft) -> Iterator[tuple[str, Intent]]:
        for one in undeclared(draft.fight):
            intent = intent_now(draft.fight, one)
            yield one.tag, intent
            declare(draft, one, intent)

    def get(self, tag: str) -> Intent:
        while tag not in self._known:
            declarer, intent = next(self._coming)
            self._known[declarer] = intent
        return self._known[tag]


_intents = cached_until_event(_Intents)


def intent_of(fight: Fight, one: Combatant) -> Intent | None:
    """Return what they will declare when their turn comes, or None if they have none to come."""
    return _intents(fight).get(one.tag) if must_declare(fight, fight[one.tag]) else None


def intended_order(fight: Fight, one: Combatant) -> Order:
    """Return their order for this round, whether or not they have declared it yet."""
    intent = intent_of(fight, one)
    if intent:
        return intent.order
    return one.order or PASS


def armed_for(one: C, order: Order) -> C:
    """Return the combatant as they will be once they have taken up the order's weapon."""
    if order.weapon:
        one = one.copy()
        one.sheet = one.sheet.holding(order.weapon)
    return one


def confirmed_together(fight: Fight[C, S]) -> list[C]:
    """Return those who declare in this beat: one player character, or all the others at once."""
    active = fight[fight.turn.who]
    if active.sheet.player:
        return [active]
    return [one for one in undeclared(fight) if not one.sheet.player]


def confirm(draft: Draft) -> None:
    """Play a beat of declarations. In a forecast, everyone declares in the one beat."""
    fight = draft.fight
    declaring = confirmed_together(fight) if draft.STOPS_FOR_THE_GM else undeclared(fight)
    for one in declaring:
        declare(draft, one, intent_now(fight, one))


def must_wait(fight: Fight[C, S], one: C, order: Order) -> bool:
    """Say whether an order that is given now takes effect only in the next round."""
    return fight.round == 0 or one.late or rounds_of(fight).too_late(fight, one, order)


def give(draft: Draft[C, S], one: C, order: Order) -> None:
    """Give a combatant the GM's order, or refuse it with the reason."""
    fight = draft.fight
    rounds = rounds_of(fight)
    if fight.ended:
        raise Refusal("The fight is over. Undo its end to give more orders.")
    if one.status == "dead" and not rounds.takes_turns(one):
        raise Refusal(f"{one.name} is dead, and takes no orders.")
    if order.target == one.tag:
        raise Refusal(f"{one.name} cannot {order.verb} themselves.")
    for tag in order.all_targets():
        if fight[tag].gone:
            raise Refusal(f"{fight[tag].name} is {fight[tag].status}: choose another target.")
    if order.target and not fight[order.target].standing:
        order = order.replace(finish=True)
    waits = must_wait(fight, one, order)
    in_round = fight.round + 1 if waits else fight.round
    if reason := rounds.forbids(fight, one, order, in_round):
        raise Refusal(f"{reason}.")
    why = "from next round" if waits and fight.round else ""
    draft.emit(Ordered(who=one.tag, order=order, stands=rounds.stands(order), waits=waits, why=why))


def _in_the_pane(fight: Fight, order: Order, names: Names) -> str:
    """Return an order's words. Where tags stand for names, a spell has only its name and those."""
    if names is fight.names or order.target or not order.casts:
        return order.words(names)
    first, *others = order.casts
    return f"{first.spell} {','.join(map(names, first.targets))}" + ("+" if others else "")


def format_order(fight: Fight, one: Combatant, names: Names) -> Line:
    """Return someone's order for the Turn order pane. A mere suggestion has a question mark."""
    if fight.ended or not one.standing or (fight.winner is not None and not one.declared):
        return ()
    if intent := intent_of(fight, one):
        words = _in_the_pane(fight, intent.order, names)
        if intent.why:
            return line(warn(words))
        return line(dim(f"{words}?" if intent.suggested else words))
    is_to_act = rounds_of(fight).can_act(one)
    now = _in_the_pane(fight, one.order, names) if one.order and is_to_act else ""
    then = f"then {one.next_order.words(names)}" if one.next_order else ""
    return joined([dim(now) if one.done else now, dim(then)], ", ")


def format_declaration(fight: Fight) -> Line:
    """Return the line that says what Space will declare."""
    active = fight[fight.turn.who]
    intent = intent_of(fight, active) or Intent(PASS)
    others = len(confirmed_together(fight)) - 1
    return line(
        strong(active.name),
        f" will {intent.order.words(fight.names)}",
        warn(f" ({intent.why})" if intent.why else ""),
        f", and {counted(others, 'more order')} as listed" if others > 0 else "",
    )
