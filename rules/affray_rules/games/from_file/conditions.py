"""Giving conditions as a game file has them, and ending those that have lost what held them."""

from collections.abc import Mapping

from affray_rules.engine.census import census
from affray_rules.engine.conditions import impose
from affray_rules.engine.events.time import ConditionBegan, ConditionEnded
from affray_rules.engine.fight import Condition
from affray_rules.engine.model import named
from affray_rules.words import folded

from .binding import binding_of
from .creature import Creature, FileDraft, FileFight, rules_of
from .schema.abilities import Breaker, Trait
from .schema.formula import Value, work_out


def with_modifiers(
    draft: FileDraft, bearer: Creature, condition: Condition, more: Mapping[str, Value]
) -> Condition:
    """Return a condition with these modifiers and the game's own, where it has none of its own.

    Dice that add to a roll are kept, to be rolled each time. Those that add to a stat are rolled.
    """
    rule = bearer.rules.condition.get(folded(condition.name))
    numbers, dice = dict(condition.modifiers), dict(condition.dice)
    for stat, figure in {**(rule.modifiers if rule else {}), **more}.items():
        if stat in numbers or stat in dice:
            continue
        amount = figure if isinstance(figure, int) else work_out(figure, bearer.figures())
        if isinstance(amount, str) and stat in bearer.rules.modifiable_rolls:
            dice[stat] = amount
        else:
            numbers[stat] = draft.amount(None, f"{condition.name} {stat}", amount)
    return condition.replace(modifiers=numbers, dice=dice)


def give_condition(draft: FileDraft, one: Creature, name: str) -> None:
    """Give them a condition until it is cleared, unless they are immune to it."""
    if not shrugs_off(draft, one, name):
        impose(draft, one, with_modifiers(draft, one, Condition(name=name), {}))


def shrugs_off(draft: FileDraft, one: Creature, condition: str) -> bool:
    """Say whether they are immune to a condition. If so, the log says it too."""
    is_immune = one.is_immune_to(condition)
    if is_immune:
        draft.remark(one, f"{one.name} cannot be {condition}", "dim", depth=1)
    return is_immune


def give_by_the_gm(draft: FileDraft, people: list[Creature], given: list[Condition]) -> None:
    """Give each their condition, even if they are immune to it, and see to whoever keeps it up."""
    fight = draft.fight
    if tag := given[0].held_by:
        _keep_up_another(draft, fight[tag], given[0].name)
    for one, condition in zip(people, given, strict=True):
        impose(draft, one, with_modifiers(draft, one, condition, {}))
        if one.is_immune_to(condition.name):
            warning = f"By their sheet {one.name} cannot be {condition.name}"
            draft.remark(one, warning, "warn", depth=1)


def _keep_up_another(draft: FileDraft, holder: Creature, name: str) -> None:
    """Have someone keep a condition up, in place of any others if they can keep only one."""
    sustaining = holder.rules.sustaining_condition
    kept = {folded(condition.name) for _, condition in kept_up_by(draft.fight, holder)}
    if kept and folded(name) not in kept:
        make_room_to_sustain(draft, holder)
    if not holder.has(sustaining):
        impose(draft, holder, Condition(name=sustaining))


def kept_up_by(fight: FileFight, holder: Creature) -> list[tuple[Creature, Condition]]:
    """Return each condition that someone is keeping up, after its bearer."""
    bearers = census(fight).with_conditions()
    return [(one, c) for one in bearers for c in one.conditions if c.held_by == holder.tag]


def make_room_to_sustain(draft: FileDraft, holder: Creature) -> None:
    """End all that someone keeps up, if their game lets them keep up only one thing."""
    sustaining = holder.rules.sustaining_condition
    if holder.has(sustaining) and holder.rules.condition[sustaining].one_at_a_time:
        end_condition(draft, holder, sustaining)
        end_loose_conditions(draft)


def end_condition(draft: FileDraft, one: Creature, name: str | None) -> None:
    """End their condition of this name, if they have one."""
    if name and (condition := named(one.conditions, name)):
        draft.emit(ConditionEnded(who=one.tag, name=condition.name))
        if beneath := binding_of(condition).beneath:
            for tied in conditions_tied_to(one, condition):
                draft.emit(ConditionEnded(who=one.tag, name=tied.name))
            for older in beneath:
                draft.emit(ConditionBegan(who=one.tag, condition=older))


def conditions_tied_to(one: Creature, condition: Condition) -> list[Condition]:
    """Return those of their conditions that end with this one."""
    return [c for c in one.conditions if folded(binding_of(c).tied_to) == folded(condition.name)]


def break_conditions(draft: FileDraft, one: Creature, breaker: Breaker) -> None:
    """End those of their conditions that this breaks, as damage does a sleep."""
    for condition in one.conditions:
        if breaker in binding_of(condition).broken_by:
            end_condition(draft, one, condition.name)


def end_with_its_trait(draft: FileDraft, one: Creature, trait: Trait) -> None:
    """End the condition that grants a trait, if the trait is good for only one use."""
    if trait.ends_itself and (condition := condition_granting(one, trait.name)):
        end_condition(draft, one, condition.name)


def condition_granting(one: Creature, trait: str) -> Condition | None:
    """Return the condition from which they have the trait of this name, if there is one."""
    return next((each for each in one.conditions if named(binding_of(each).grants, trait)), None)


def end_loose_conditions(draft: FileDraft) -> None:
    """End each condition that has lost what held it, and then any that it held in its turn."""
    fight = draft.fight
    while loose := [
        (one, condition)
        for one in census(fight).with_conditions()
        for condition in one.conditions
        if _is_loose(fight, one, condition)
    ]:
        for one, condition in loose:
            if condition in one.conditions:
                end_condition(draft, one, condition.name)


def _is_loose(fight: FileFight, one: Creature, condition: Condition) -> bool:
    sustaining = rules_of(fight).sustaining_condition
    if condition.held_by and not fight[condition.held_by].has(sustaining):
        return True
    if sustaining and folded(condition.name) == sustaining:
        if one.gone or one.why_turn_is_lost:
            return True
        # A spell is over once it has nobody left to work on.
        return bool(condition.carries) and all(c.gone for c, _ in kept_up_by(fight, one))
    binding = binding_of(condition)
    if binding.holds and (fight[binding.giver].gone or fight[binding.giver].why_turn_is_lost):
        return True
    return bool(binding.tied_to) and not one.has(binding.tied_to)
