"""Moving the fight on, and the time after it."""

from math import inf
from typing import Any

from affray_rules.dice.expression import parse_dice
from affray_rules.engine import turns
from affray_rules.engine.conditions import expire
from affray_rules.engine.draft import Draft
from affray_rules.engine.events.action import FreelyRolled
from affray_rules.engine.events.roster import Configured, Noted, Titled
from affray_rules.engine.events.time import Delayed, Ended, InitiativeSet, TimePassed
from affray_rules.engine.fight import DECLARE, C, Combatant, Fight, S
from affray_rules.engine.model import Model
from affray_rules.errors import Refusal
from affray_rules.language.command import command
from affray_rules.language.editing import describe_differences, new_value
from affray_rules.language.reading import read
from affray_rules.language.shapes import shapes
from affray_rules.language.slots import Choice, Number, NumberOrDice, Option, Rest, Scope, Who
from affray_rules.text import Line, line, percent
from affray_rules.words import folded

MOST_NIGHTS = 1_000
MOST_INITIATIVE = 9_999
INITIATIVE_NUMBER = NumberOrDice("number", low=-MOST_INITIATIVE, high=MOST_INITIATIVE)


def _refuse_if_over(fight: Fight) -> None:
    if fight.ended:
        raise Refusal("The fight is over. Undo its end to play on.")


@command("start", topic="Play", about="Open round 1")
def start(draft: Draft) -> None:
    _refuse_if_over(draft.fight)
    if draft.fight.round:
        raise Refusal("The fight has already started.")
    if not turns.anyone_left(draft.fight):
        raise Refusal("Nobody is here to fight. Add someone first.")
    turns.open_round(draft)


@command("next", topic="Play", about="Play one beat")
def next_beat(draft: Draft) -> None:
    _refuse_if_over(draft.fight)
    if draft.fight.round:
        turns.play_beat(draft)
    else:
        start.run(draft)


@command("round", topic="Play", about="Play every beat left in this round")
def whole_round(draft: Draft) -> None:
    fight = draft.fight
    this_round = max(fight.round, 1)
    next_beat.run(draft)
    turns.update_turn(draft)
    while fight.round == this_round and turns.anyone_left(fight):
        turns.play_beat(draft)


@command("end", topic="Play", about="End the fight")
def end(draft: Draft) -> None:
    _refuse_if_over(draft.fight)
    draft.emit(Ended())


def refuse_during_fight(fight: Fight, what: str) -> None:
    """Refuse if a fight is running. `what` is what there is no time for, such as `to rest`."""
    if fight.running:
        raise Refusal(f"There is no time {what} in a fight: end it first.")


def pass_time(draft: Draft[C, S], time: TimePassed, rounds: float = inf) -> list[C]:
    """Let some time pass, and return those who rest in it.

    It ends each timed condition that has no more than so many rounds left.
    """
    refuse_during_fight(draft.fight, "to rest")
    draft.emit(time)
    last_round = draft.fight.round + rounds
    expire(draft, lambda each: bool(each.last_round or each.edge) and each.last_round <= last_round)
    return [one for one in draft.fight.everyone.values() if _gets_rest(one)]


def _gets_rest(one: Combatant) -> bool:
    """Say whether time restores them. It does for members of the party who sat the fight out."""
    if one.status == "dead":
        return False
    is_in_the_party = one.sheet.player and not one.dismissed
    return is_in_the_party or not one.gone


@command(
    "sleep",
    Number("nights", 1, MOST_NIGHTS, optional=True, asked=True, default=1),
    topic="Afterwards",
    about="A night's sleep for everyone, or so many nights'",
)
def sleep(draft: Draft, nights: int = 1) -> None:
    health = draft.fight.game.health
    sleepers = pass_time(draft, TimePassed(nights=nights))
    for one in sleepers:
        health.sleep(draft, one, nights)
    health.after_sleep(draft, sleepers)


class Turns(Number):
    """A number of turns. Someone who gives days instead is sent to `sleep`."""

    def take(self, scope: Scope, spare: int) -> Any:
        if any(folded(word.text).startswith(("day", "night", "week")) for word in scope.words):
            raise Refusal("A rest is less than a day. For longer, the command is: sleep 7")
        return super().take(scope, spare)


TURNS = Turns("turns", low=1)


@command("rest", TURNS, topic="Afterwards", about="Let some turns pass")
def rest(draft: Draft, count: int) -> None:
    for one in pass_time(draft, TimePassed(turns=count)):
        draft.fight.game.health.rest(draft, one, count)


def _preview_roll(fight: Fight, text: str) -> Line:
    """Give the mean of the dice, or their chance if they are rolled against a number."""
    dice = parse_dice(text)
    if dice.need is None:
        return line(f"averages {dice.mean():g}")
    return line(f"passes {percent(dice.chance())}")


@command(
    "roll",
    Rest("dice", example="2d6+3 falling rocks"),
    topic="Rolls",
    about="Roll any dice, in the log",
    odds=_preview_roll,
)
def roll(draft: Draft, text: str) -> None:
    expression = parse_dice(text)
    # Whoever asks the app to roll does not want to be asked for the faces, or to get them twice.
    draft.is_unasked = True
    label = expression.label if expression.label else "rolls"
    total = draft.amount(None, label, text)
    passed = None if expression.need is None else total >= expression.need
    draft.emit(FreelyRolled(dice=expression.format_with_labels(), total=total, passed=passed))


@command("log", Rest("text"), topic="Play", about="Write a note in the log")
def log(draft: Draft, text: str) -> None:
    draft.emit(Noted(text=text))


@command(
    "title",
    Rest("text", optional=True),
    topic="Play",
    about="Give the fight a title that the players see. Alone, it takes that away",
)
def title(draft: Draft, text: str | None) -> None:
    draft.emit(Titled(title=text or ""))


def _offer_settings(scope: Scope) -> list[Option]:
    model: type[Model] = scope.fight.game.settings
    return [Option(key, shape.about) for key, shape in shapes(model).items()]


@command(
    "setting",
    Choice("setting", _offer_settings),
    Rest("value"),
    topic="Play",
    about="Change a house rule for this fight",
)
def setting(draft: Draft, key: str, value: str) -> None:
    fight = draft.fight
    raw = fight.settings.to_dict()
    raw[key] = new_value(key, shapes(fight.game.settings)[key], raw[key], value)
    changed = read(fight.game.settings, raw, before=fight.settings)
    change = describe_differences(fight.settings, changed)
    if not change:
        change = f"{key} stays as it is"
    draft.emit(Configured(settings=changed.to_dict(), change=change, chosen=(key,)))


@command(
    "init",
    Who("who", many=True),
    INITIATIVE_NUMBER,
    topic="Play",
    about="Type an initiative number, or dice for each of them to roll",
)
def init(draft: Draft, people: list[Combatant], given: int | str) -> None:
    _refuse_if_over(draft.fight)
    for one in people:
        number = draft.amount(one, "initiative", given)
        INITIATIVE_NUMBER.in_range(number, f"{number:,}")
        next_acts_in = draft.fight.round + 1 if one.late else draft.fight.round
        draft.emit(InitiativeSet(who=one.tag, number=number, round=max(next_acts_in, 1)))


def _still_to_come(fight: Fight, one: Combatant) -> list[Combatant]:
    """Return the others who will act after this combatant in this round, in order."""
    order = turns.turn_order(fight)
    if one is not fight.active:
        order = order[order.index(one) :]
    takes_turns = fight.game.rounds.takes_turns
    return [
        other
        for other in order
        if other is not one and not other.done and not other.late and takes_turns(other)
    ]


@command(
    "delay",
    Who("who", by_key="active"),
    Who(
        "after",
        optional=True,
        asked=True,
        likely=lambda scope: _still_to_come(scope.fight, scope.subject)[::-1],
    ),
    topic="Orders",
    about="Act after someone else this round, or last",
)
def delay(draft: Draft, one: Combatant, after: Combatant | None) -> None:
    fight = draft.fight
    waiting = [turn.who for turn in turns.pending(fight) if turn.phase != DECLARE]
    if not fight.under_way or not fight.running:
        raise Refusal("Nobody can delay until the initiative order is known.")
    if one.tag not in waiting:
        raise Refusal(f"{one.name} has no turn left to delay this round.")
    later = [other.tag for other in _still_to_come(fight, one)]
    if not later or (after and after.tag not in later):
        whom = f"{after.name} does not come" if after else "Nobody comes"
        raise Refusal(f"{whom} after {one.name} this round.")
    draft.emit(Delayed(who=one.tag, after=after.tag if after else later[-1]))


COMMANDS = (start, next_beat, whole_round, end, sleep, rest, roll, log, title, setting)
INITIATIVE = (init, delay)
"""These commands are only for the games that have an initiative order."""
