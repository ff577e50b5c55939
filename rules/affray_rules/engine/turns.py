"""Rounds and turns. The game lists the beats still to come, and this walks through them."""

from collections.abc import Iterator
from typing import Any

from affray_rules.dice.cups import StreamCup
from affray_rules.engine.conditions import expire, expire_at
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
from affray_rules.engine.fight import C, Combatant, Fight, Turn, remembered
from affray_rules.engine.table import Table
from affray_rules.errors import Refusal

DECLARE = "declare"
ROUND_END = Turn("end")


@remembered
def pending(fight: Fight) -> list[Turn]:
    return fight.game.pending(fight) if fight.running else []


@remembered
def turn_order(fight: Fight) -> list[Any]:
    return fight.game.turn_order(fight)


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
        coming += [one.tag for one in turn_order(fight) if fight.game.takes_turns(one)]
    return [tag for tag in dict.fromkeys(coming) if tag != fight.turn.who]


def anyone_left(fight: Fight) -> bool:
    return any(map(fight.game.takes_turns, fight))


def open_round(table: Table) -> None:
    table.emit(RoundBegan(round=table.fight.round + 1, decided=table.fight.winner is not None))
    table.fight.game.open_round(table)


def play_beat(table: Table) -> None:
    fight = table.fight
    if not anyone_left(fight):
        raise Refusal("Nobody is left to act. Add someone, or end the fight.")
    if fight.turn != ROUND_END:
        fight.game.play(table, fight.turn)
    if not pending(fight) and anyone_left(fight):
        _turn_the_round(table)
    settle(table)


def settle(table: Table) -> None:
    """After any change: announce the result, and see that the turn is with someone who has one."""
    fight = table.fight
    if not fight.running:
        return
    lost_the_last_turn = fight.under_way and fight.active and not fight.active.standing
    if lost_the_last_turn and not pending(fight) and anyone_left(fight):
        _turn_the_round(table)
    _announce(table)
    beats = pending(fight)
    turn = fight.turn if _keeps_the_turn(fight, beats) else beats[0] if beats else ROUND_END
    if turn != fight.turn:
        if fight.turn in beats and fight.active and fight.active.began:
            _take_back_turn(table, fight.active)
        table.emit(TurnPassed(phase=turn.phase, to=turn.who))
    if fight.under_way and fight.active and turn.phase != DECLARE:
        begin_turn(table, fight.active)


def _keeps_the_turn(fight: Fight, beats: list[Turn]) -> bool:
    """Once a round's first turn is used, the turn stays with its owner whatever the list does."""
    if fight.turn not in beats:
        return False
    if fight.turn == beats[0] or fight.turn.phase == DECLARE:
        return True
    used = fight.disturbed or fight.delays or any(c.committed for c in fight.everyone.values())
    return fight.under_way and bool(used)


def _take_back_turn(table: Table, one: Combatant) -> None:
    for tag, condition in one.lapsed:
        table.emit(ConditionBegan(who=tag, condition=condition))
    table.emit(TurnTakenBack(who=one.tag))


def get_under_way(table: Table) -> None:
    if not table.fight.under_way:
        table.emit(GotUnderWay())


def begin_turn(table: Table, one: Combatant) -> bool:
    """Begin their turn, or take it up after a delay. Say whether that ended a condition."""
    if one.began and not one.delayed:
        return False
    begins = not one.began
    table.emit(TurnBegan(who=one.tag, announced=table.fight.game.announces_turns))
    return begins and expire_at(table, "start", one)


def as_turn_begins(fight: Fight[C], tags: list[str]) -> Fight[C]:
    """The fight once these turns have begun, so that odds leave out what ends just then."""
    if not any(c.edge == "start" and c.of in tags for one in fight for c in one.conditions):
        return fight
    table = Table(fight.copy(), StreamCup())
    for tag in tags:
        begin_turn(table, table.fight[tag])
    return table.fight


def end_turn(table: Table, one: Combatant) -> None:
    if not one.done:
        table.emit(TurnEnded(who=one.tag))
        expire_at(table, "end", one)


def _turn_the_round(table: Table) -> None:
    fight = table.fight
    fight.game.close_round(table)

    def missed_their_turn(tag: str, edge: str | None) -> bool:
        one = fight[tag]
        return not (one.late or one.done or (one.began and edge == "start"))

    # Whoever took no beat (they passed, fell or left) has had their turn by the round's end.
    expire(
        table,
        lambda c: (
            c.last_round <= fight.round
            and (missed_their_turn(c.of, c.edge) if c.of else c.last_round > 0)
        ),
    )
    _announce(table)
    open_round(table)


def _announce(table: Table) -> None:
    fight = table.fight
    verdict, winner = _verdict(fight)
    if verdict != fight.verdict:
        table.emit(Announced(verdict=verdict, winner=winner))


def _verdict(fight: Fight) -> tuple[str, str | None]:
    sides = {one.side for one in fight if one.standing}
    if len(sides) < 2 and len({one.side for one in fight.everyone.values()}) > 1:
        if any(fight[t.who].gone for t in pending(fight) if t.who):
            return "", None  # One of the fallen has a last blow still to come.
        return (f"Victory: {min(sides)}", min(sides)) if sides else ("Nobody is left standing", "")
    # Orders given one by one can look like a stalemate, so one is only found as a round opens.
    looking = len(sides) > 1 and (fight.turn.phase == "opening" or fight.verdict)
    reason = fight.game.stalemate(fight) if looking and fight.round > 1 else ""
    return (f"Stalemate: {reason}" if reason else ""), None
