"""Playing a past turn again, with the attack that was made in it."""

from affray_rules.engine.event import evolve
from affray_rules.engine.events.action import Attacked
from affray_rules.engine.events.amending import TurnMissed
from affray_rules.engine.events.time import TurnEnded
from affray_rules.engine.model import named
from affray_rules.engine.orders import PASS
from affray_rules.engine.playing_again import DAMAGE, PastBeat, PlayingAgain, fate_of, why_gone
from affray_rules.words import quote

from . import rounds
from .creature import Creature, FileDraft, FileFight, rules_of
from .events import Aimed, Chose
from .schema.sheet import FileSettings
from .tactics import Plan, available_moves, plan_for


class FilePlayingAgain(PlayingAgain[Creature, FileSettings]):
    """A turn's upkeep and checks follow the rules as things now stand. Its attack is as it was."""

    def purpose_of(self, fight: FileFight, who: str, label: str) -> str:
        roller = fight.everyone.get(who)
        if roller and named(roller.sheet.attacks, label):
            return "to hit"
        if label in rules_of(fight).damage_types:  # Format 2 labelled damage by its type alone.
            return DAMAGE
        return super().purpose_of(fight, who, label)

    def play(self, draft: FileDraft, past: PastBeat) -> None:
        fight = draft.fight
        one = fight.active
        if one is None:
            super().play(draft, past)
            return
        if one.has_upkeep:
            rounds.play_upkeep(draft, one)
        if TurnEnded(who=one.tag) not in past.events and not one.why_turn_is_lost:
            return  # That beat was only their upkeep.
        choice = None if past.is_replaced else _choice_in(past)
        if choice is None:
            if not past.is_replaced and _could_not_act(fight, one, past.before):
                self.pass_over(draft)
            else:
                rounds.take_turn(draft, one, None)
        elif why := _why_not(fight, one, choice, past):
            self.pass_over(draft, why)
        else:
            rounds.take_turn(draft, one, _plan_of(fight, one, choice))

    def pass_over(self, draft: FileDraft, why: str = "") -> None:
        one = draft.fight.active
        if one is None:
            rounds.pass_the_lairs(draft)
            return
        if one.has_upkeep:
            rounds.play_upkeep(draft, one)
        if why or not (one.why_turn_is_lost or one.attacks_made):
            draft.emit(TurnMissed(who=one.tag, why=why))
        rounds.finish_turn(draft, one)

    def command_for(self, past: PastBeat) -> str:
        if not (choice := _choice_in(past)):
            return ""
        names = past.before.names
        first, *others = choice.targets
        targets = ",".join(f"@{tag}" for tag in choice.targets) if others else quote(names(first))
        return f"attack {quote(names(choice.who))} {targets} {quote(choice.move)}"


def _choice_in(past: PastBeat) -> Chose | None:
    """Return the attack that was chosen in a beat, if one was."""
    for place, event in enumerate(past.events):
        if isinstance(event, Chose):
            return event
        if isinstance(event, Aimed | Attacked):  # Format 2 did not keep the choice.
            fight = past.before.copy()
            for earlier in past.events[:place]:
                evolve(fight, earlier)
            plan = plan_for(fight, fight[event.who])
            return rounds.choice_of(fight[event.who], plan) if plan else None
    return None


def _could_not_act(fight: FileFight, one: Creature, before: FileFight) -> bool:
    """Say whether a turn in which they could do nothing is one that they could now have used."""
    then = before[one.tag]
    if one.why_turn_is_lost or then.attacks_made or then.order == PASS:
        return False
    if then.why_turn_is_lost:
        return True
    return bool(rounds.coming_attack(fight, one) and not rounds.coming_attack(before, then))


def _why_not(fight: FileFight, one: Creature, choice: Chose, past: PastBeat) -> str:
    """Say why the attack that they chose can no longer be made, or return an empty string."""
    if not one.standing:
        return fate_of(one)
    if one.why_turn_is_lost:
        return f"{one.name} was {one.why_turn_is_lost}"
    if rounds.has_attacked(one):
        return f"{one.name} had already attacked"
    if one.order == PASS:
        return f"{one.name} was to pass"
    if not _targets_left(fight, choice):
        return why_gone(fight, choice.targets[0], past.before)
    if not named(available_moves(one.sheet), choice.move):
        return f"{one.name} had no {choice.move} to use"
    return ""


def _targets_left(fight: FileFight, choice: Chose) -> list[Creature]:
    return [fight[tag] for tag in choice.targets if tag in fight.everyone and fight[tag].standing]


def _plan_of(fight: FileFight, one: Creature, choice: Chose) -> Plan | None:
    move = named(available_moves(one.sheet), choice.move)
    return Plan(move, _targets_left(fight, choice)) if move else None
