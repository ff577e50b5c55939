"""Using an attack or casting a spell: paying for it, announcing it, and having it resolved."""

from collections.abc import Sequence
from functools import partial

from affray_rules.dice.expression import parse_dice
from affray_rules.engine.events.action import Attacked, SpellCast
from affray_rules.text import listed
from affray_rules.words import quote

from ..binding import binding_of
from ..conditions import (
    break_conditions,
    condition_granting,
    end_with_its_trait,
    make_room_to_sustain,
)
from ..counters import spend
from ..creature import Creature, FileDraft
from ..events import Aimed, Spent
from ..schema.abilities import Action, Attack, Spell, Trait
from . import prospects
from .costs import A_SLOT, Cost, cost_of
from .lasting import keep_the_spell_going
from .nearness import aim_of
from .reactions import may_react, react_if_due, those_with_reactions
from .resolving import play_reaction, resolve
from .triggers import answer_happenings
from .use import Manner, Use, as_used_by


def act(
    draft: FileDraft,
    one: Creature,
    action: Action,
    targets: Sequence[Creature],
    manner: Manner,
    level: int = 0,
) -> None:
    """Use an attack or a spell on these targets, and pay its cost, if it has one, just once."""
    cost = cost_of(one, action, level)
    use = Use.of(one, action, manner, cost.slot)
    attacks_before = one.attacks_made
    if action.aimed_at == "self":
        targets = [one]
    if cost.takes != "reaction":
        _set_on(draft, use, targets[0])
    health_before = list(map(_health_of, targets))
    if isinstance(action, Spell):
        _cast(draft, use, targets, cost)
    else:
        if not action.rolls_to_hit:
            how = f"uses {action.name}{_on_whom(one, targets)}"
            draft.emit(Attacked(who=one.tag, target=targets[0].tag, verb="use", how=how))
        resolve(draft, use, targets)
    if isinstance(action, Attack) and action.by_the_point:
        cost = cost._replace(uses=max(0, sum(map(_health_of, targets)) - sum(health_before)))
    if cost.counter:
        # What it set off may have changed the counter.
        counter = next(each for each in one.sheet.counters if each.name == cost.counter.name)
        spend(draft, one, counter, min(cost.uses, counter.left))
    _spend_the_time(draft, one, action, cost, attacks_before)
    answer_happenings(draft)
    for target, before in zip(targets, health_before, strict=True):
        if _health_of(target) < before and target.side != one.side and may_react(draft, target):
            judge = partial(prospects.of_striking_back, one)
            if reaction := react_if_due(draft, target, "damage", judge):
                play_reaction(draft, reaction, one)
                answer_happenings(draft)


def _health_of(one: Creature) -> int:
    """Return their hit points with their temporary ones, so that any damage shows as a drop."""
    return one.health + one.sheet.temp_hp


def _on_whom(one: Creature, targets: Sequence[Creature]) -> str:
    if len(targets) == 1 and targets[0] is one:
        return ""
    return f" on {listed(target.name for target in targets)}"


def _set_on(draft: FileDraft, use: Use, target: Creature) -> None:
    """Note that someone is now set on a foe, and whether from afar."""
    one = use.user
    if use.effects.rolls_to_hit and not isinstance(use.effects, Spell):
        from_afar = use.reach == "ranged"  # A weapon is melee, unless its sheet says not.
    elif aim_of(one) == target.tag and not one.keeps_away:
        from_afar = False  # A breath or a spell does not take them away from that foe.
    else:
        from_afar = use.reach != "melee"
    is_as_before = aim_of(one) == target.tag and one.keeps_away == from_afar
    if target.side != one.side and not is_as_before:
        draft.emit(Aimed(who=one.tag, target=target.tag, from_afar=from_afar))


def _cast(draft: FileDraft, use: Use, targets: Sequence[Creature], cost: Cost) -> None:
    """Cast a spell, or have one act again that is still going."""
    one, spell = use.user, use.effects
    assert isinstance(spell, Spell)
    verb = "works" if cost.is_repeat else "casts"
    aside = " again" if cost.is_repeat else f" at level {cost.slot}" * (cost.slot > spell.level)
    how = f"{verb} {spell.name}{aside}{_on_whom(one, targets)}"
    tags = tuple(target.tag for target in targets)
    draft.emit(SpellCast(who=one.tag, spell=spell.name, how=how, targets=tags))
    if cost.is_uncounted:
        remark = f"{one.name}'s sheet has no slots, so none is spent"
        draft.remark(one, remark, "dim", depth=1)
    if spell.save and spell.dc is None and one.sheet.dc_of_spells is None:
        remark = f"The DC is taken as {use.dc}. To give one: set {quote(one.name)} spell_dc 13"
        draft.remark(one, remark, "warn", depth=1)
    if use.is_kept_up and not cost.is_repeat:
        make_room_to_sustain(draft, one)
    if not cost.is_repeat and (_is_countered(draft, one, cost.slot) or _is_answered(draft, use)):
        return
    if not spell.rolls_to_hit:  # The roll to hit still has what this breaks, such as invisibility.
        break_conditions(draft, one, "attacking")
    resolve(draft, use, targets)
    if not cost.is_repeat:
        keep_the_spell_going(draft, use)


def _is_answered(draft: FileDraft, spell: Use) -> bool:
    """Play the first reaction that any foe takes to a spell, and say whether that stops it."""
    judge = partial(prospects.of_countering, spell)
    fight = draft.fight
    # A forecast of a horde cannot look at everyone, and in it nobody is told to react.
    people = (
        fight if draft.STOPS_FOR_THE_GM else map(fight.__getitem__, those_with_reactions(fight))
    )
    for foe in people:
        is_able = foe.side != spell.user.side and may_react(draft, foe)
        if is_able and (reaction := react_if_due(draft, foe, "a spell", judge)):
            for trait in reaction.effects.grants:
                if trait.stops_spell is not None:  # There is no need to wait for the next spell.
                    return _stops(draft, foe, trait, spell.slot)
            play_reaction(draft, reaction, spell.user)
            return not spell.user.standing
    return False


def _stops(draft: FileDraft, roller: Creature, trait: Trait, level: int) -> bool:
    """Roll for a trait that stops spells, if it has to be, and say whether it stops this level."""
    dice = parse_dice(str(trait.stops_spell)).whole
    highest, _ = dice.bounds()
    if highest < level:  # Only now can the dice matter.
        highest = draft.total(roller, f"level that {trait.name} stops", dice).amount
    verdict = "stops it" if level <= highest else f"fails: it reaches level {highest}, not {level}"
    draft.remark(roller, f"{trait.name} {verdict}", "warn", depth=1)
    return level <= highest


def _is_countered(draft: FileDraft, caster: Creature, level: int) -> bool:
    """Play any trait that can stop their spell of this level, and say whether one has."""
    for trait in caster.bearing.traits:
        if trait.stops_spell is None:
            continue
        condition = condition_granting(caster, trait.name)
        roller = draft.fight[binding_of(condition).giver] if condition else caster
        is_stopped = _stops(draft, roller, as_used_by(caster, trait), level)
        end_with_its_trait(draft, caster, trait)
        if is_stopped:
            return True
    return False


def _spend_the_time(
    draft: FileDraft, one: Creature, action: Action, cost: Cost, attacks_before: int
) -> None:
    """Note which part of their turn something took. Only an action uses the turn up.

    The engine knows a used action by `attacks_made`. So that count is put back after a bonus
    action's attacks, and is raised to 1 after an action that made none.
    """
    if cost.takes != "action":
        draft.emit(Spent(who=one.tag, what=cost.takes, attacks_made=attacks_before))
    elif not one.attacks_made:
        draft.emit(Spent(who=one.tag, what=cost.takes, attacks_made=1))
    elif one.sheet.player and one.sheet.multiattack and not _is_a_swing(one, action):
        draft.emit(Spent(who=one.tag, what=cost.takes))
    if cost.is_a_new_spell and one.rules.one_slot_a_turn:
        draft.emit(Spent(who=one.tag, what=A_SLOT))
    if action.once_a_round:
        draft.emit(Spent(who=one.tag, what=action.name))


def _is_a_swing(one: Creature, action: Action) -> bool:
    """Say whether an action counts as one attack of a multiattack, and not the whole turn."""
    is_a_weapon = isinstance(action, Attack) and action.rolls_to_hit
    return is_a_weapon or action.name in one.sheet.multiattack
