"""The conditions that abilities give: how long they last, and shaking them off."""

from affray_rules.engine.conditions import impose, last_round_of
from affray_rules.engine.fight import Condition
from affray_rules.engine.harm import become
from affray_rules.engine.model import named

from ..binding import Binding, binding_of
from ..conditions import (
    condition_granting,
    conditions_tied_to,
    end_condition,
    give_condition,
    kept_up_by,
    shrugs_off,
    with_modifiers,
)
from ..creature import Creature, FileDraft, FileFight
from ..events import ShruggedOff
from ..saving_throws import Save, make_save
from ..schema.abilities import Effects, Spell, Trait
from ..schema.formula import work_out
from ..schema.influence import FULL_HEALTH, MAGIC
from .use import Use, mark_of


def give_its_condition(draft: FileDraft, use: Use, target: Creature) -> None:
    """Give the condition of some effects that have landed, and those that go with it."""
    effects = use.effects
    name = effects.condition
    if not name or shrugs_off(draft, target, name):
        return
    had = named(target.conditions, name) if effects.stacks else None
    if had:
        grants = tuple(_stacked(trait, binding_of(had)) for trait in effects.grants)
        use = use._replace(effects=effects.replace(grants=grants))
    condition = _timed(draft.fight, use, target, name)
    amounts = {stat: use.amount(figure) for stat, figure in effects.modifiers.items()}
    condition = with_modifiers(draft, target, condition, amounts)
    if had:
        sums = {stat: n + had.modifiers.get(stat, 0) for stat, n in condition.modifiers.items()}
        condition = condition.replace(modifiers=had.modifiers | sums)
    impose(draft, target, condition)
    for other in effects.also:
        if not (target.has(other) or shrugs_off(draft, target, other)):
            binding = Binding(giver=use.user.tag, source=use.source, tied_to=name)
            tied = Condition(name=other, terms=f"while {name}", carries=binding.to_short_dict())
            impose(draft, target, with_modifiers(draft, target, tied, {}))

    if FULL_HEALTH in amounts and target.sheet.health_max + target.modifier(FULL_HEALTH) <= 0:
        become(draft, target, "dead", "their full HP is down to 0")


def _stacked(trait: Trait, had: Binding) -> Trait:
    """Return a granted trait, with the damage that it already does added to its own."""
    before = named(had.grants, trait.name)
    if not (before and before.damage and trait.damage):
        return trait
    return trait.replace(damage=work_out(f"{before.damage} + {trait.damage}", {}))


def _timed(fight: FileFight, use: Use, bearer: Creature, name: str) -> Condition:
    """Return a condition of this name, with all that the effects say of how it ends."""
    effects, user = use.effects, use.user
    condition = Condition(name=name)
    terms = []
    if effects.until:
        whose = user if effects.until.startswith("my") else bearer
        edge = "start" if effects.until.endswith("starts") else "end"
        # The end of a turn that is under way is not that of their next.
        is_under_way = fight.active is whose and not _starts_a_turn(use)
        last_round = fight.round + 1 if edge == "end" and is_under_way else 0
        condition = condition.replace(edge=edge, of=whose.tag, last_round=last_round)
        terms.append(condition.ending(fight.names))
    elif effects.rounds:
        last_round = last_round_of(fight, effects.rounds + 1)
        condition = condition.replace(edge="start", of=user.tag, last_round=last_round)
        terms.append(f"for {effects.length}" if effects.length else f"to round {last_round}")
    binding = _bind(use)
    had = named(bearer.conditions, name)
    if had and effects.holds and binding_of(had).holds:
        is_anothers = binding_of(had).giver != user.tag
        held = (had, *conditions_tied_to(bearer, had)) if is_anothers else binding_of(had).beneath
        binding = binding.replace(beneath=held)
    if binding.worsens and fight.active is bearer:
        binding = binding.replace(first_round=fight.round + 1)
    terms += _other_endings(binding, "" if user is bearer else user.name)
    if use.is_kept_up:
        condition = condition.replace(held_by=user.tag)
    if not (terms or binding.grants or use.slot):
        return condition
    return condition.replace(terms=", ".join(terms), carries=binding.to_short_dict())


def _starts_a_turn(use: Use) -> bool:
    return isinstance(use.effects, Trait) and use.effects.when in ("turn start", "foe's turn start")


def _bind(use: Use) -> Binding:
    """Return what a condition has to keep of the use that gives it."""
    effects = use.effects
    # A trait goes on working after this use, so it takes the DC and the magic along.
    grants = tuple(
        trait.replace(dc=trait.dc or use.own_dc, magic=trait.magic or use.is_magic)
        for trait in effects.grants
    )
    return Binding.model_construct(
        giver=use.user.tag,
        source=use.source,
        slot=use.slot,
        magic=use.is_magic,
        save=(effects.save or "") if effects.save_ends else "",
        dc=use.own_dc if effects.save_ends else 0,
        once=effects.once,
        worsens=effects.worsens or "",
        broken_by=effects.broken_by,
        escape=use.number(effects.escape or 0),
        holds=effects.holds,
        grants=grants,
    )


def _other_endings(binding: Binding, giver: str) -> list[str]:
    """Put in words the ways in which a condition can end before its time."""
    words = []
    if binding.holds and giver:
        words.append(f"held by {giver}")
    if binding.escape:
        words.append(f"escape DC {binding.escape}")
    if binding.save:
        or_worse = f", or else {binding.worsens}" if binding.worsens else ""
        words.append(f"DC {binding.dc} {binding.save.upper()} ends it{or_worse}")
    return words + [f"ends on {breaker}" for breaker in binding.broken_by]


def keep_the_spell_going(draft: FileDraft, use: Use) -> None:
    """Give a caster what shows that their spell lasts: a condition of its name, and concentration.

    A spell that gives conditions needs none of its own name, and is over if it gave none.
    """
    fight, caster, spell = draft.fight, use.user, use.effects
    assert isinstance(spell, Spell)
    gives_conditions = any(part.condition for part in spell.parts())
    lasts = spell.concentration or (spell.rounds and not spell.has_effects)
    time = Effects.model_construct(name=spell.name, rounds=spell.rounds, length=spell.length)
    if (spell.again or (lasts and not gives_conditions)) and not caster.has(spell.name):
        impose(draft, caster, _timed(fight, use._replace(effects=time), caster, spell.name))
    if use.is_kept_up and kept_up_by(fight, caster):
        binding = Binding(giver=caster.tag, source=spell.name).to_short_dict()
        sustaining = caster.rules.sustaining_condition
        impose(draft, caster, Condition(name=sustaining, terms=f"on {spell.name}", carries=binding))


def saves_to_end(fight: FileFight, one: Creature) -> list[tuple[Condition, Save]]:
    """Return each of their conditions that a save can end as their turn ends, with that save."""
    found = []
    for condition in one.conditions:
        binding = binding_of(condition)
        if binding.save and binding.first_round <= fight.round:
            against = (condition.name, MAGIC) if binding.magic else (condition.name,)
            found.append((condition, Save(binding.save, binding.dc, against)))
    return found


def try_to_get_free(draft: FileDraft, use: Use) -> None:
    """Roll the save of a trait that frees its bearer from the condition that grants it."""
    one = use.user
    if condition := condition_granting(one, use.source):
        save = use.save._replace(against=(condition.name, *use.save.against))
        if make_save(draft, one, save, condition.name).passed:
            end_condition(draft, one, condition.name)
        if use.effects.note:
            draft.remark(one, use.effects.note, "warn", depth=1)


def shake_off(draft: FileDraft, one: Creature) -> None:
    """Roll the saves that can end their conditions. A condition that worsens has only one."""
    for condition, save in saves_to_end(draft.fight, one):
        binding = binding_of(condition)
        passed = make_save(draft, one, save, condition.name).passed
        if passed or binding.worsens:
            end_condition(draft, one, condition.name)
        if passed and binding.once:
            draft.emit(ShruggedOff(who=one.tag, ability=mark_of(binding.giver, binding.source)))
        if not passed and binding.worsens:
            give_condition(draft, one, binding.worsens)
