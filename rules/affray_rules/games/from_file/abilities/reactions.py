"""Deciding whether someone reacts at a moment, and paying for it if they do.

At the table, a reaction is only offered. The command `react` then has the step decided again,
with the reaction `told` to its owner. In a forecast everyone takes those that are worth it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from affray_rules.engine.events.action import Attacked, Offered
from affray_rules.engine.memo import cached_until_lineup_changes
from affray_rules.engine.model import named
from affray_rules.errors import Refusal
from affray_rules.words import quote

from ..counters import spend
from ..creature import Creature, FileDraft, FileFight, Told
from ..events import Reacted, Reacting, Spent
from ..schema.abilities import Action, Occasion, Spell
from .costs import Cost, cost_of, is_held_back, levels_that_serve
from .use import Manner, Use, names_used_by

REACTION = "reaction"
BLOW = "blow"
"""In the command `react`, this word stands before the number of an attack in its step."""


class Prospect(NamedTuple):
    """What a reaction would do at one moment."""

    words: str = ""  # If empty, it could be used but would change nothing.
    worth: float = 1.0  # Of several moments in a step, `react` takes the one that is worth most.
    is_wise: bool = True  # A decent table would take it.


Judge = Callable[[Use], Prospect | None]
"""Says what a reaction would do at the moment in hand, or gives None if it is not for that."""


def reactions_of(one: Creature) -> list[Action]:
    """Return their attacks and spells that answer something."""
    return [each for each in (*one.sheet.attacks, *one.sheet.list_of_spells) if each.answers]


@cached_until_lineup_changes
def those_with_reactions(fight: FileFight) -> dict[str, list[Action]]:
    """Return everyone's reactions by their tag. Whoever has none is left out."""
    return {one.tag: found for one in fight if (found := reactions_of(one))}


def may_react(draft: FileDraft, one: Creature) -> bool:
    """Say quickly whether there is any point in asking about their reactions."""
    return bool(one.told) or one.tag in those_with_reactions(draft.fight)


def cost_of_reacting(one: Creature, action: Action, level: int = 0) -> Cost:
    """Return what a reaction costs them now, or refuse with the reason that they cannot take it."""
    if one.why_turn_is_lost:
        raise Refusal(f"{one.name} is {one.why_turn_is_lost}, and cannot react.")
    if action.takes == REACTION and REACTION in one.spent:
        raise Refusal(f"{one.name} has used their reaction. It comes back as their turn begins.")
    return cost_of(one, action, level)


def _affordable(one: Creature, action: Action, level: int = 0) -> tuple[Use, Cost] | None:
    try:
        cost = cost_of_reacting(one, action, level)
    except Refusal:
        return None
    return Use.of(one, action, Manner(), cost.slot), cost


def _blow_in_hand(draft: FileDraft) -> int:
    """Return how many attacks the step has had so far."""
    return sum(isinstance(event, Attacked) for event in draft.events)


def react_if_due(draft: FileDraft, one: Creature, occasion: Occasion, judge: Judge) -> Use | None:
    """Pay for a reaction that they take at this moment, and return its use. Offer any others."""
    for told in one.told:
        if use := _take_as_told(draft, one, told, occasion, judge):
            return use
    for action in those_with_reactions(draft.fight).get(one.tag, ()):
        if action.answers != occasion:
            continue
        if draft.STOPS_FOR_THE_GM:
            _offer(draft, one, action, judge)
        elif use := _take_if_wise(draft, one, action, judge):
            return use
    return None


def _action_told(one: Creature, told: Told) -> Action | None:
    return named(reactions_of(one), told.ability) or told.borrowed


def is_promised_elsewhere(one: Creature, action: Action) -> bool:
    """Say whether something needs their reaction, which they are to use on another in this step."""
    to_come = (_action_told(one, told) for told in one.told)
    return action.takes == REACTION and any(each and each.takes == REACTION for each in to_come)


def _take_as_told(
    draft: FileDraft, one: Creature, told: Told, occasion: Occasion, judge: Judge
) -> Use | None:
    action = _action_told(one, told)
    if not action or action.answers != occasion or told.blow not in (0, _blow_in_hand(draft)):
        return None
    found = _affordable(one, action, told.level)
    if not found or judge(found[0]) is None:
        return None
    draft.emit(Reacting(who=one.tag, ability=told.ability, blow=told.blow, used=True))
    return _pay_for(draft, *found)


def _take_if_wise(draft: FileDraft, one: Creature, action: Action, judge: Judge) -> Use | None:
    found = _affordable(one, action)
    prospect = judge(found[0]) if found else None
    if not (found and prospect and prospect.words and prospect.is_wise):
        return None
    use, cost = found
    return None if is_held_back(draft.fight, one, cost) else _pay_for(draft, use, cost)


def _pay_for(draft: FileDraft, use: Use, cost: Cost) -> Use:
    one, action = use.user, use.effects
    level = cost.slot if isinstance(action, Spell) and cost.slot > action.level else 0
    is_a_reaction = cost.takes == REACTION
    draft.emit(Reacted(who=one.tag, ability=action.name, level=level, is_a_reaction=is_a_reaction))
    if is_a_reaction:
        draft.emit(Spent(who=one.tag, what=REACTION))
    if cost.counter:
        spend(draft, one, cost.counter, cost.uses)
    return use


def _levels_to_offer(one: Creature, action: Action) -> Iterator[int]:
    """Yield 0 for the lowest slot that serves, and then each higher one that would do more."""
    yield 0
    if isinstance(action, Spell) and "slot" in names_used_by(action):
        yield from [level for level, _ in levels_that_serve(one, action)][1:]


def _offer(draft: FileDraft, one: Creature, action: Action, judge: Judge) -> None:
    """Note each way in which a reaction could change this moment."""
    if is_promised_elsewhere(one, action):
        return
    blow = _blow_in_hand(draft)
    offered = set()
    for level in _levels_to_offer(one, action):
        found = _affordable(one, action, level)
        prospect = judge(found[0]) if found else None
        if prospect and prospect.words and prospect.words not in offered:
            offered.add(prospect.words)
            words = [quote(one.name), quote(action.name), *([level] if level else [])]
            words += [BLOW, blow] if blow > 1 else []
            draft.emit(
                Offered(
                    who=one.tag,
                    ability=action.name,
                    effect=f"at level {level} {prospect.words}" if level else prospect.words,
                    command=" ".join(map(str, ["react", *words])),
                    blow=blow,
                    worth=round(prospect.worth),
                )
            )
