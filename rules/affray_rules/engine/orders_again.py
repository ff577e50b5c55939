"""Playing a past beat again, in a game in which everyone declares before anyone acts."""

from affray_rules.dice.sources import RandomDice
from affray_rules.engine.draft import Draft
from affray_rules.engine.event import Event
from affray_rules.engine.events.amending import TurnMissed
from affray_rules.engine.events.time import Confirmed, Ordered, TurnEnded
from affray_rules.engine.fight import DECLARE, C, Combatant, Fight, Order, S
from affray_rules.engine.model import Raw
from affray_rules.engine.orders import (
    PASS,
    Intent,
    armed_for,
    confirmed_together,
    declare,
    intent_now,
    lost_its_target,
    must_declare,
    rounds_of,
)
from affray_rules.engine.playing_again import Given, PastBeat, PlayingAgain, why_gone
from affray_rules.words import quote

IDLE = PASS.replace(suggested=True)
"""The order of someone whose target has fallen, in a round that the table has already played."""


class DeclaringAgain(PlayingAgain[C, S]):
    """Everyone declares what they declared before, unless the amendment changed their order."""

    def play(self, draft: Draft[C, S], past: PastBeat) -> None:
        turn = draft.fight.turn
        if turn.phase == DECLARE:
            _declare_again(draft, past)
        elif turn.phase in self.opening_phases:
            super().play(draft, past)
        elif past.is_replaced:
            if past.ends_the_turn:  # If not, their next blow follows in a step of its own.
                self.pass_over(draft)
        elif why := _why_aimless(draft.fight, past):
            self.pass_over(draft, why)
        else:
            _return_to_the_past_order(draft, past)
            if rounds_of(draft.fight).is_due(draft.fight, turn):
                super().play(draft, past)

    def choice_instead(self, past: PastBeat, given: Given) -> Event | None:
        """Return the order that a command gives, for this beat alone, even in mid-turn."""
        one = past.before.active
        if not (one and one.order) or past.before.turn.phase in self.opening_phases:
            return None
        trial = Draft(past.before.copy(), RandomDice())
        trial.fight[one.tag].committed = False
        trial.fight[one.tag].order = one.order.replace(casts=())
        given.run(trial)
        match trial.events:
            case [Ordered(who=one.tag, order=action)]:
                return Ordered(who=one.tag, order=_with_next_action(one, one.order, action))
        return None

    def choice_to_keep(self, past: PastBeat) -> Raw:
        order = _order_followed(past)
        return order.to_short_dict() if order else {}

    def resume(self, draft: Draft[C, S], choice: Raw) -> bool:
        fight, order = draft.fight, Order.model_validate(choice)
        one = fight[fight.turn.who]
        is_their_order = one.order and _next_action(one, one.order) == _next_action(one, order)
        if not is_their_order or _lost_target(fight, order):
            return False
        rounds_of(fight).play(draft, fight.turn)
        return True

    def is_owed(self, fight: Fight[C, S], one: C, past: PastBeat) -> bool:
        """Say whether they acted in another's beat, as by striking back, or have a new order."""
        then = past.before.everyone.get(one.tag)
        if then is None:
            return False
        missed = {event.who for event in past.events if isinstance(event, TurnMissed)}
        played = {event.who for event in past.events if isinstance(event, TurnEnded)}
        # A beat can also be spent on finding that a rule forbids the order, which says why.
        played |= {event.who for event in past.events if isinstance(event, Ordered) and event.why}
        was_owed_before = one.tag in played - missed
        if was_owed_before or _actions_taken(then) > _actions_taken(one):
            return then.order is None or not _lost_target(fight, then.order)
        has_a_new_order = one.tag in past.redirected and one.order != then.order
        return has_a_new_order and rounds_of(past.before).can_act(then)

    def why_not_played(self, fight: Fight[C, S], past: PastBeat) -> str:
        one = fight[past.before.turn.who]
        if why := _why_aimless(fight, past):
            return why
        if one.done:
            return f"{one.name} had already acted"
        if one.order and rounds_of(fight).can_act(one):
            return f"{one.name} was to {one.order.words(fight.names)}"
        return f"{one.name} could not act"

    def command_for(self, past: PastBeat) -> str:
        fight = past.before
        orders = [event for event in past.events if isinstance(event, Ordered)]
        if fight.turn.phase == DECLARE and len(orders) == 1:
            who, given = orders[0].who, orders[0].order
            return self.command_giving(fight, fight[who], given.instead_of or given)
        order = _order_followed(past)
        if fight.turn.phase in self.opening_phases or order is None:
            return ""
        one = fight[fight.turn.who]
        return self.command_giving(fight, one, _next_action(one, order))

    def command_giving(self, fight: Fight, one: Combatant, order: Order) -> str:
        """Return the command that gives someone this order, or an empty string if no one can."""
        words = [order.verb, one.name]
        if len(order.casts) > 1 or (order.casts and order.target):
            return ""
        for cast in order.casts:
            words += [cast.spell, *map(fight.names, cast.targets), str(cast.power or "")]
        if order.target:
            words += [fight.names(order.target), order.detail]
        return " ".join(quote(word) for word in words if word)


def _actions_taken(one: Combatant) -> int:
    return one.attacks_made + one.spells_cast


def _lost_target(fight: Fight, order: Order) -> str:
    """Return the tag of an order's target if they have fallen, or are not in this fight at all."""
    if absent := [tag for tag in order.all_targets() if tag not in fight.everyone]:
        return absent[0]
    return order.aimed_at if lost_its_target(fight, order) else ""


def _next_action(one: Combatant, order: Order) -> Order:
    """Return the part of an order that their next beat carries out: one spell, or all else."""
    if one.spells_cast < len(order.casts):
        verb = "cast" if order.target else order.verb
        return Order(verb=verb, casts=(order.casts[one.spells_cast],))
    return Order(verb=order.verb, target=order.target, area=order.detail)


def _with_next_action(one: Combatant, order: Order, action: Order) -> Order:
    """Return their order with another action next. One spell takes the place of one spell."""
    if not action.casts or action.target:
        return action
    cast_already, to_come = order.casts[: one.spells_cast], order.casts[one.spells_cast :]
    base = order if to_come and order.target else action
    return base.replace(casts=(*cast_already, *action.casts, *to_come[1:]))


def _order_given_in(past: PastBeat) -> Order | None:
    """Return the order that an amendment gave someone for just this beat of theirs, if one did."""
    orders = (event for event in past.events if isinstance(event, Ordered) and not event.why)
    return next((event.order for event in orders if event.who == past.before.turn.who), None)


def _order_followed(past: PastBeat) -> Order | None:
    """Return the order that was carried out in a past beat."""
    one = past.before.active
    return _order_given_in(past) or (one.order if one else None)


def _keeps_own_order(past: PastBeat) -> bool:
    """Say whether the actor of a past beat is to follow the order that they now have."""
    return past.before.turn.who in past.redirected and not _order_given_in(past)


def _why_aimless(fight: Fight, past: PastBeat) -> str:
    """Say what has become of the target of a past beat, if they have fallen."""
    order = _order_followed(past)
    if order is None or _keeps_own_order(past) or _lost_target(past.before, order):
        return ""
    target = _lost_target(fight, order)
    return why_gone(fight, target, past.before) if target else ""


def _return_to_the_past_order(draft: Draft, past: PastBeat) -> None:
    """Give someone the order that they followed in a past beat, unless it is not to stand."""
    fight = draft.fight
    one, order = fight[fight.turn.who], _order_followed(past)
    if not (order and one.order) or _keeps_own_order(past) or _lost_target(fight, order):
        return
    differs = _next_action(one, order) != _next_action(one, one.order)
    is_allowed = not rounds_of(fight).forbids(fight, one, order, fight.round)
    if (differs or _order_given_in(past)) and is_allowed and one.spells_cast <= len(order.casts):
        draft.emit(Ordered(who=one.tag, order=order))


def _declare_again(draft: Draft, past: PastBeat) -> None:
    """Have those who declared in a past beat do so again. With no such beat, the rules say who."""
    fight = draft.fight
    declared = {e.who: e for e in past.events if isinstance(e, Ordered | Confirmed)}
    tags = declared if past.events else [one.tag for one in confirmed_together(fight)]
    for one in (fight[tag] for tag in tags if tag in fight.everyone):
        if not must_declare(fight, one):
            continue
        then = past.before.everyone.get(one.tag)
        event = declared.get(one.tag)
        order = then.order if then and (event or then.declared) else None
        if isinstance(event, Ordered) and not event.why:
            order = event.order
        can_choose_anew = one.tag in past.redirected or one.tag in past.yet_to_act
        if order and order.instead_of:
            can_choose_anew = one.tag in past.redirected
            order = order.instead_of
        elif order is None and one.tag in past.set_aside:
            order = Order.model_validate(past.set_aside[one.tag])
        if order and _lost_target(fight, order) and not can_choose_anew:
            draft.emit(Ordered(who=one.tag, order=IDLE.replace(instead_of=order)))
        else:
            declare(draft, one, _intent_again(fight, one, order, past))


def _intent_again(fight: Fight, one: Combatant, order: Order | None, past: PastBeat) -> Intent:
    """Return what they declare now, given the order that they declared before, if any."""
    if order is None or one.tag in past.redirected or _lost_target(fight, order):
        return intent_now(fight, one)
    rounds = rounds_of(fight)
    if why := rounds.forbids(fight, armed_for(one, order), order, fight.round):
        return intent_now(fight, one) if order.suggested else Intent(rounds.fallback, why=why)
    return Intent(order, suggested=order != one.order)
