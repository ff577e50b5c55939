"""Traits that happen by themselves: as a turn starts or ends, or in answer to a blow."""

from typing import NamedTuple

from affray_rules.engine.census import census
from affray_rules.engine.harm import become
from affray_rules.engine.memo import cached_until_lineup_changes
from affray_rules.text import listed
from affray_rules.words import quote

from ..conditions import end_with_its_trait
from ..counters import spend
from ..creature import Creature, FileDraft, FileFight
from ..events import TraitWorked
from ..happenings import Happening
from ..schema.abilities import Trait, When
from .lasting import try_to_get_free
from .nearness import is_next_to
from .resolving import resolve
from .use import Manner, Use, lacks_what_it_needs, why_unaffected


class Firing(NamedTuple):
    """A trait that is about to work, whose it is, and on whom."""

    owner: Creature
    trait: Trait
    targets: list[Creature]

    @property
    def name(self) -> str:
        is_on_another = self.targets != [self.owner]
        return f"{self.owner.name}'s {self.trait.name}" if is_on_another else self.trait.name


def _firing(
    fight: FileFight, owner: Creature, trait: Trait, other: Creature | None = None
) -> Firing | None:
    """Return a trait with its targets: its owner, the `other`, or all whom it reaches.

    There is no firing if it cannot be paid for, or could work on none of them.
    """
    if trait.aimed_at == "self" or not trait.has_effects:
        found = [owner]
    elif other:
        found = [other]
    else:
        is_for_friends = trait.aimed_at == "friends"
        found = [
            one
            for one in fight
            if one.standing
            and (one.side == owner.side) == is_for_friends
            and (trait.reach != "melee" or is_for_friends or is_next_to(owner, one))
        ]
        if trait.catches > 1 and trait.reach != "melee":
            found = found[: trait.catches]
    use = Use.of(owner, trait, Manner())
    targets = [
        one
        for one in found
        if not (lacks_what_it_needs(trait, one) or why_unaffected(use, one))
        and (one is owner or not one.gone)
    ]
    return Firing(owner, trait, targets) if targets and owner.sheet.can_make(trait) else None


def fire(draft: FileDraft, firing: Firing, damage: int = 0) -> None:
    """Play a trait, or give its reminder if that is all that it has."""
    owner, trait, targets = firing
    if not trait.has_effects:
        draft.remark(owner, f"{owner.name}'s {trait.name}: {trait.note}", "warn", depth=1)
        return
    if trait.frees:
        try_to_get_free(draft, Use.of(owner, trait, Manner()))
        return
    others = [one for one in targets if one is not owner]
    draft.emit(TraitWorked(who=owner.tag, trait=trait.name, on=tuple(one.tag for one in others)))
    if others and trait.reach == "melee" and trait.when != "is hit":
        whom = listed(one.name for one in others)
        overrule = f"apart {quote(others[0].name)}"
        remark = f"Taken as next to it: {whom}. If not, undo and type: {overrule}"
        draft.remark(owner, remark, "dim", depth=1)
    if counter := owner.sheet.counter_of(trait):
        spend(draft, owner, counter, trait.cost)
    resolve(draft, Use.of(owner, trait, Manner())._replace(damage=damage), targets)
    end_with_its_trait(draft, owner, trait)


def answer_happenings(draft: FileDraft) -> None:
    """Play the traits that the blows so far have set off, and those that they set off in turn.

    A trait answers another trait only once, so that two which feed each other come to an end.
    """
    have_answered: set[tuple[str, str]] = set()
    is_an_echo = False
    while happenings := draft.unanswered:
        draft.unanswered = []
        for happening in happenings:
            for firing in _firings_for(draft.fight, happening):
                who = firing.owner.tag, firing.trait.name
                if is_an_echo and who in have_answered:
                    remark = f"{firing.name} would be set off again and again, so it stops here"
                    draft.remark(firing.owner, remark, "warn", depth=1)
                else:
                    have_answered.add(who)
                    fire(draft, firing, happening.damage)
        is_an_echo = True


def _firings_for(fight: FileFight, happening: Happening) -> list[Firing]:
    when, owner, other, damage, types, is_melee = happening
    firings = []
    for trait in owner.bearing.traits_for(when):
        if trait.set_off_by and set(trait.set_off_by).isdisjoint(types):
            continue
        if when == "damaged" and not (damage or trait.set_off_by):
            continue  # Only a type that it names sets it off through an immunity.
        if when == "is hit" and trait.reach and (trait.reach == "melee") != is_melee:
            continue
        answers_one = when in ("is hit", "damaged")
        if answers_one and other is None and trait.has_effects and trait.aimed_at != "self":
            continue
        if (trait.has_effects or trait.note) and not trait.survives:  # That is part of the blow.
            firings.append(_firing(fight, owner, trait, other if answers_one else None))
    return list(filter(None, firings))


def _own_firings(fight: FileFight, one: Creature, when: When) -> list[Firing]:
    """Return their own traits that would do something at this edge of their turn."""
    firings = []
    for trait in one.bearing.traits_for(when):
        is_ongoing = trait.aimed_at == "self" and trait.damage is not None
        can_work = one.standing or is_ongoing or (trait.lingers and one.may_rise)
        only_heals_them = trait.heal and trait.aimed_at == "self" and not trait.condition
        if trait.has_effects and can_work and (one.sheet.hurt or not only_heals_them):
            firings.append(_firing(fight, one, trait))
    return list(filter(None, firings))


@cached_until_lineup_changes
def _with_auras_on_their_sheets(fight: FileFight) -> list[Creature]:
    return [
        one
        for one in fight
        if any(trait.when == "foe's turn start" for trait in one.sheet.list_of_traits)
    ]


def auras_on(fight: FileFight, one: Creature) -> list[tuple[Creature, Trait]]:
    """Return their foes' traits that reach them as their turn starts, each after its owner."""
    owners = {
        c.tag: c for c in (*_with_auras_on_their_sheets(fight), *census(fight).with_conditions())
    }
    return [
        (owner, trait)
        for owner in owners.values()
        if owner.side != one.side and owner.standing
        for trait in owner.bearing.traits_for("foe's turn start")
        if trait.reach != "melee" or is_next_to(owner, one)
    ]


def firings_as_turn_starts(fight: FileFight, one: Creature) -> list[Firing]:
    """Return the traits that work as their turn starts: their own, and then their foes' auras."""
    firings = _own_firings(fight, one, "turn start") if one.bearing.traits else []
    for owner, trait in auras_on(fight, one) if one.standing else ():
        if trait.has_effects and (firing := _firing(fight, owner, trait, one)):
            firings.append(firing)
    return firings


def start_turn(draft: FileDraft, one: Creature, stopped: frozenset[str]) -> None:
    """Play the traits that work as their turn starts, but for their own that were `stopped`."""
    for firing in firings_as_turn_starts(draft.fight, one):
        if one.gone:
            break
        if firing.owner is one and firing.trait.name in stopped:
            harm = listed(firing.trait.stopped_by, "or")
            draft.remark(one, f"{firing.name} fails, after {harm}", "warn", depth=1)
        else:
            fire(draft, firing)
        if firing.owner is one and firing.trait.lingers and one.may_rise:
            become(draft, one, "dead", f"no {firing.trait.name} at 0 HP")
    answer_happenings(draft)


def end_turn(draft: FileDraft, one: Creature) -> None:
    """Play their traits that work as their turn ends, and give the reminders for that moment."""
    reminders = [
        Firing(one, trait, [one])
        for trait in one.bearing.traits_for("turn end")
        if trait.note and not trait.has_effects
    ]
    for firing in (*_own_firings(draft.fight, one, "turn end"), *reminders):
        if not one.gone:
            fire(draft, firing)
    answer_happenings(draft)


def let_the_doomed_die(draft: FileDraft) -> None:
    """Kill those who would have died as their next turn started, in a fight that has ended."""
    for one in draft.fight:
        trait = one.lingering_trait
        if trait and one.may_rise and trait.name in one.stopped:
            become(draft, one, "dead", f"no {trait.name} at 0 HP")
