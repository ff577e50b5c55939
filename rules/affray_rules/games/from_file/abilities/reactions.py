"""Reminding the GM of a spell or an attack that someone could use as a reaction."""

from collections.abc import Iterator

from affray_rules.engine.memo import cached_until_lineup_changes
from affray_rules.errors import Refusal
from affray_rules.words import quote

from ..creature import Creature, FileDraft, FileFight
from ..schema.abilities import Action, Occasion, Spell
from ..schema.game_models import defensive_stats
from .costs import cost_of
from .use import as_used_by


def _answers_of(one: Creature) -> list[Action]:
    return [each for each in (*one.sheet.attacks, *one.sheet.list_of_spells) if each.answers]


@cached_until_lineup_changes
def _those_with_answers(fight: FileFight) -> list[Creature]:
    return list(filter(_answers_of, fight))


def _ready_for(draft: FileDraft, one: Creature, occasion: Occasion) -> Iterator[Action]:
    """Yield the reactions that they could pay for just now. A forecast has nobody to remind."""
    if not draft.STOPS_FOR_THE_GM or one.why_turn_is_lost or "reaction" in one.spent:
        return
    for action in _answers_of(one):
        try:
            cost_of(one, action)
        except Refusal:
            continue
        if action.answers == occasion:
            yield action


def _command_for(one: Creature, action: Action, target: Creature) -> str:
    who, what, whom = quote(one.name), quote(action.name), quote(target.name)
    if not isinstance(action, Spell):
        return f"attack {who} {whom} {what}"
    return f"cast {who} {what}" if target is one else f"cast {who} {what} {whom}"


def offer_to_turn_a_hit(draft: FileDraft, target: Creature, margin: int) -> None:
    """Offer the target's reactions to a hit, but for any whose bonus would be too small."""
    for action in _ready_for(draft, target, "a hit"):
        modifiers = as_used_by(target, action).modifiers
        bonuses = [modifiers.get(stat) for stat in defensive_stats(target.rules)]
        bonus = sum(each for each in bonuses if isinstance(each, int))
        if not bonus or bonus > margin:
            command = f"insert -1 {_command_for(target, action, target)}"
            draft.remark(target, f"{action.name} could turn this hit: {command}", "warn", depth=1)


def offer_to_strike_back(draft: FileDraft, one: Creature, foe: Creature) -> None:
    """Offer someone's reactions to the damage that a foe has just dealt them."""
    for action in _ready_for(draft, one, "damage"):
        command = _command_for(one, action, foe)
        draft.remark(one, f"{one.name} could answer: {command}", "warn", depth=1)


def offer_to_counter(draft: FileDraft, caster: Creature) -> None:
    """Offer the first reaction that any foe of a caster's has to a spell."""
    for foe in _those_with_answers(draft.fight):
        for action in _ready_for(draft, foe, "a spell") if foe.side != caster.side else ():
            command = f"undo, and {_command_for(foe, action, caster)}"
            draft.remark(foe, f"{foe.name} could stop it: {command}", "warn", depth=1)
            return
