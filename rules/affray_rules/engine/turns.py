"""Rounds and turns. The game lists the beats still to come, and this walks through them."""

from collections.abc import Iterator

from affray_rules.dice.sources import RandomDice
from affray_rules.engine.census import census
from affray_rules.engine.conditions import expire, expire_at
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.time import (
    Announced,
    ConditionBegan,
    GotUnderWay,
    RoundBegan,
    TurnBegan,
    TurnEnded,
    TurnPassed,
    TurnTakenBack,
)
from affray_rules.engine.fight import DECLARE, C, Combatant, Fight, S, Turn
from affray_rules.engine.memo import cached_until_event
from affray_rules.errors import Refusal

ROUND_END = Turn("end")


@cached_until_event
def pending(fight: Fight) -> list[Turn]:
    return fight.game.rounds.pending(fight) if fight.running else []


@cached_until_event
def next_beat(fight: Fight) -> Turn | None:
    """The first of `pending`. The list is made again only when it runs out, or is outdated."""
    beats: list[Turn] = fight.memo.beats
    while beats:
        if fight.game.rounds.is_due(fight, beats[-1]):
            return beats[-1]
        beats.pop()
    beats += reversed(pending(fight))
    return beats[-1] if beats else None


@cached_until_event
def turn_order(fight: Fight[C]) -> list[C]:
    return fight.game.rounds.turn_order(fight)


def with_delays(fight: Fight[C], order: list[C]) -> list[C]:
    if not fight.delays:
        return order
    here = {one.tag for one in order}
    waits_for = {who: after for who, after in fight.delays if who in here and after in here}

    def with_followers(tag: str) -> Iterator[C]:
        yield fight[tag]
        for who, after in waits_for.items():
            if after == tag:
                yield from with_followers(who)

    return [each for one in order if one.tag not in waits_for for each in with_followers(one.tag)]


def up_next(fight: Fight) -> list[str]:
    """Who follows the active combatant, this round and into the next."""
    coming = [turn.who for turn in pending(fight) if turn.who]
    if fight.running and fight.turn.who:
        coming += [one.tag for one in turn_order(fight) if fight.game.rounds.takes_turns(one)]
    return [tag for tag in dict.fromkeys(coming) if tag != fight.turn.who]


def anyone_left(fight: Fight) -> bool:
    return any(census(fight).standing.values()) or any(map(fight.game.rounds.takes_turns, fight))


def can_still_be_saved(fight: Fight) -> bool:
    """Whether one of the winners is dying, so that a won fight should go on."""
    return any(one.side == fight.winner for one in census(fight).dying())


def open_round(draft: Draft) -> None:
    draft.emit_routine(
        RoundBegan, round=draft.fight.round + 1, decided=draft.fight.winner is not None
    )
    draft.fight.game.rounds.open_round(draft)


def play_beat(draft: Draft) -> None:
    fight = draft.fight
    if not anyone_left(fight):
        raise Refusal("Nobody is left to act. Add someone, or end the fight.")
    if fight.turn != ROUND_END:
        fight.game.rounds.play(draft, fight.turn)
    finish_beat(draft)


def finish_beat(draft: Draft) -> None:
    fight = draft.fight
    fight.game.rounds.after_change(draft)
    if not next_beat(fight) and anyone_left(fight):
        _turn_the_round(draft)
    settle(draft)


def settle(draft: Draft) -> None:
    """After any change: announce the result, and see that the turn is with someone who has one."""
    fight = draft.fight
    fight.game.rounds.after_change(draft)
    if not fight.running:
        return
    active = fight.active
    lost_their_turn = fight.under_way and active and not active.standing
    if lost_their_turn and not next_beat(fight) and anyone_left(fight):
        _turn_the_round(draft)
    _announce(draft)
    turn = next_beat(fight) or ROUND_END
    if turn != fight.turn:
        is_pending = fight.game.rounds.is_due(fight, fight.turn) and fight.turn in pending(fight)
        if not (is_pending and _keeps_the_turn(fight)):
            if is_pending and fight.active and fight.active.began:
                _take_back_turn(draft, fight.active)
            draft.emit_routine(TurnPassed, phase=turn.phase, to=turn.who)
    if fight.under_way and fight.turn.phase != DECLARE and (active := fight.active):
        begin_turn(draft, active)


def _keeps_the_turn(fight: Fight) -> bool:
    """Once a round's first turn is used, the turn stays with its owner whatever the list does."""
    if fight.turn.phase == DECLARE:
        return True
    used = fight.disturbed or fight.delays or any(c.committed for c in fight.everyone.values())
    return fight.under_way and bool(used)


def _take_back_turn(draft: Draft, one: Combatant) -> None:
    for tag, condition in one.lapsed:
        draft.emit(ConditionBegan(who=tag, condition=condition))
    draft.emit(TurnTakenBack(who=one.tag))


def get_under_way(draft: Draft) -> None:
    if not draft.fight.under_way:
        draft.emit_routine(
            GotUnderWay,
        )


def begin_turn(draft: Draft, one: Combatant) -> bool:
    """Begin their turn, or take it up after a delay. Say whether that ended a condition."""
    if one.began and not one.delayed:
        return False
    begins = not one.began
    draft.emit_routine(TurnBegan, who=one.tag, announced=draft.fight.game.rounds.announces_turns)
    ended_one = begins and expire_at(draft, "start", one)
    if begins:
        draft.fight.game.rounds.turn_began(draft, one)
    return ended_one


def as_turn_begins(fight: Fight[C, S], tags: list[str]) -> Fight[C, S]:
    """The fight once these turns have begun, so that odds leave out what ends just then."""
    if not any(c.edge == "start" and c.of in tags for one in fight for c in one.conditions):
        return fight
    draft = Draft(fight.copy(), RandomDice())
    for tag in tags:
        begin_turn(draft, draft.fight[tag])
    return draft.fight


def end_turn(draft: Draft, one: Combatant) -> None:
    if not one.done:
        draft.emit_routine(TurnEnded, who=one.tag)
        expire_at(draft, "end", one)


def _turn_the_round(draft: Draft) -> None:
    fight = draft.fight
    fight.game.rounds.close_round(draft)

    def missed_their_turn(tag: str, edge: str | None) -> bool:
        one = fight[tag]
        return not (one.late or one.done or (one.began and edge == "start"))

    # Whoever took no beat (they passed, fell or left) has had their turn by the round's end.
    expire(
        draft,
        lambda c: (
            c.last_round <= fight.round
            and (missed_their_turn(c.of, c.edge) if c.of else c.last_round > 0)
        ),
    )
    _announce(draft)
    open_round(draft)


def _announce(draft: Draft) -> None:
    fight = draft.fight
    verdict, winner = _verdict(fight, draft.STOPS_FOR_THE_GM or not fight.disturbed)
    if verdict != fight.verdict:
        draft.emit(Announced(verdict=verdict, winner=winner))


def _verdict(fight: Fight, may_be_stuck: bool) -> tuple[str, str | None]:
    counted = census(fight)
    sides = counted.sides_standing()
    if len(sides) < 2 and len(counted.standing) > 1:
        if any(fight[t.who].gone for t in pending(fight) if t.who):
            return "", None  # One of the fallen has a last blow still to come.
        return (f"Victory: {min(sides)}", min(sides)) if sides else ("Nobody is left standing", "")
    # Orders given one by one can look like a stalemate, so one is only found as a round opens.
    looking = may_be_stuck and len(sides) > 1 and (fight.turn.phase == "opening" or fight.verdict)
    reason = fight.game.rounds.stalemate(fight) if looking and fight.round > 1 else ""
    return (f"Stalemate: {reason}" if reason else ""), None
