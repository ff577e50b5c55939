"""Spells and attacks that are reactions: offering them to the GM, and countering a spell."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from affray_rules.dice.expression import parse_dice
from affray_rules.engine.memo import cached_until_lineup_changes
from affray_rules.words import quote

from ..binding import binding_of
from ..conditions import condition_granting, end_with_its_trait
from ..creature import Creature, FileDraft, FileFight
from ..schema.abilities import Action, Effects, Occasion, Spell
from ..schema.game_models import defensive_stats
from .costs import can_pay_for, cost_of, slots_on
from .use import as_used_by


class Offer(NamedTuple):
    """A reaction that someone could use, in words that end with the command for it.

    It is found before the blow that may fell them, and told after it, where it stays in view.
    """

    owner: Creature
    words: str


def _answers_of(one: Creature) -> list[Action]:
    return [each for each in (*one.sheet.attacks, *one.sheet.list_of_spells) if each.answers]


@cached_until_lineup_changes
def _those_with_answers(fight: FileFight) -> list[Creature]:
    return list(filter(_answers_of, fight))


def _ready_for(draft: FileDraft, one: Creature, occasion: Occasion) -> Iterator[Action]:
    """Yield their reactions to this occasion that they can use now. A forecast gets none."""
    if not draft.STOPS_FOR_THE_GM or one.why_turn_is_lost or "reaction" in one.spent:
        return
    for action in _answers_of(one):
        if action.answers == occasion and can_pay_for(one, action):
            yield action


def _command_for(one: Creature, action: Action, target: Creature) -> str:
    who, what, whom = quote(one.name), quote(action.name), quote(target.name)
    if not isinstance(action, Spell):
        return f"attack {who} {whom} {what}"
    return f"cast {who} {what}" if target is one else f"cast {who} {what} {whom}"


def remind_of(draft: FileDraft, offers: Iterable[Offer]) -> None:
    for offer in offers:
        draft.remark(offer.owner, offer.words, "warn", depth=1)


def offers_to_turn_a_hit(draft: FileDraft, target: Creature, margin: int) -> list[Offer]:
    """Return the target's reactions to a hit, but for any whose bonus would be too small."""
    offers = []
    for action in _ready_for(draft, target, "a hit"):
        modifiers = as_used_by(target, action).modifiers
        bonuses = [modifiers.get(stat) for stat in defensive_stats(target.rules)]
        bonus = sum(each for each in bonuses if isinstance(each, int))
        if not bonus or bonus > margin:
            command = f"insert -1 {_command_for(target, action, target)}"
            offers.append(Offer(target, f"{action.name} could turn this hit: {command}"))
    return offers


def offers_to_ward_off(draft: FileDraft, target: Creature, effects: Effects) -> list[Offer]:
    """Return any reaction whose condition these effects spare, as Magic Missile does a Shield."""
    offers = []
    for action in _ready_for(draft, target, "a hit") if effects.spares else ():
        if action.condition in effects.spares:
            command = f"insert -1 {_command_for(target, action, target)}"
            offers.append(Offer(target, f"{action.name} could stop this: {command}"))
    return offers


def offers_to_strike_back(draft: FileDraft, one: Creature, foe: Creature) -> list[Offer]:
    """Return someone's reactions to the damage that a foe has just dealt them."""
    return [
        Offer(one, f"{one.name} could answer: {_command_for(one, action, foe)}")
        for action in _ready_for(draft, one, "damage")
    ]


def offers_to_counter(draft: FileDraft, caster: Creature, level: int) -> list[Offer]:
    """Return one foe's counterspell, with the lowest slot that is sure to stop this level."""
    for foe in _those_with_answers(draft.fight):
        for action in _ready_for(draft, foe, "a spell") if foe.side != caster.side else ():
            command = f"insert -1 {_command_for(foe, action, caster)}"
            slots = (n for n, counter in slots_on(foe.sheet).items() if counter.left and n >= level)
            if cost_of(foe, action).slot < level and (slot := next(slots, None)):
                command += f" {slot}"
            return [Offer(foe, f"{action.name} could stop this: {command}")]
    return []


def is_countered(draft: FileDraft, caster: Creature, level: int) -> bool:
    """Play any trait that can stop their spell of this level, and say whether one has."""
    for trait in caster.bearing.traits:
        if trait.stops_spell is None:
            continue
        dice = parse_dice(str(as_used_by(caster, trait).stops_spell)).whole
        highest, _ = dice.bounds()
        if highest < level:  # Only now can the dice matter.
            condition = condition_granting(caster, trait.name)
            roller = draft.fight[binding_of(condition).giver] if condition else caster
            highest = draft.total(roller, f"level that {trait.name} stops", dice).amount
        verb = "stops" if level <= highest else "fails to stop"
        draft.remark(caster, f"{trait.name} {verb} it", "warn", depth=1)
        end_with_its_trait(draft, caster, trait)
        if level <= highest:
            return True
    return False
