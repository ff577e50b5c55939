"""What resistances, armor and temporary HP do to damage, and dealing what is left."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from affray_rules.dice.expression import Expression
from affray_rules.dice.terms import Sum
from affray_rules.engine.events.action import Struck
from affray_rules.engine.fight import GM
from affray_rules.engine.harm import wound
from affray_rules.text import listed, working
from affray_rules.words import folded

from . import checks
from .conditions import break_conditions, end_with_its_trait
from .counters import lower_stat, spend, stat_left
from .creature import Creature, FileDraft
from .events import StatChanged, TraitStopped
from .happenings import Happening, note
from .health import apply_zero_rules, heal
from .saving_throws import Save, make_save
from .schema.abilities import USUAL_DC, Trait
from .schema.ability_faults import CRITICAL
from .schema.defences import NONMAGICAL
from .schema.formula import work_out
from .schema.game_file import ArmorRule
from .schema.influence import ALL
from .schema.vocabulary import DAMAGE_DEALT, UNTYPED

Amounts = Mapping[str, int]
"""Amounts of damage by type. Damage that has no type is under the empty string."""


class DamageSource(NamedTuple):
    """Who deals some damage, and how."""

    by: Creature | None = None
    magic: bool = False
    critical: bool = False
    aimed: bool = False  # It came from an attack roll, or a blow that always lands.
    meets_armor: bool = True
    is_attack: bool = True  # If not, a defence against nonmagical attacks does nothing to it.

    @property
    def is_mundane(self) -> bool:
        """Whether a defence against nonmagical attacks works against it."""
        return self.is_attack and not self.magic


FROM_NOBODY = DamageSource()
A_DEFENCE = re.compile(
    r"armor|(immune|resisted|vulnerable|resisted and vulnerable)( \(not magic\))?"
)
"""Matches the reasons, in the working of a blow, for what its target's defences did to it."""


class Defence(NamedTuple):
    """What someone's sheet, traits and conditions do to one type of damage."""

    immune: bool = False
    resists: bool = False
    vulnerable: bool = False

    @staticmethod
    def against(kind: str, one: Creature, is_mundane: bool) -> "Defence":
        """Return someone's defence against this type of damage, from a nonmagical attack or not."""
        sheet, bearing = one.sheet, one.bearing
        words = (kind, f"{NONMAGICAL} {kind}") if is_mundane else (kind,)
        immune, resists, vulnerable = (
            any(word in types for word in words)
            for types in (sheet.immune, sheet.resist, sheet.vulnerable)
        )
        if bearing.influences:
            absorbs = bearing.first_with("absorbs", kind)
            immune = immune or bool(absorbs or bearing.first_with("immune", ALL, *words))
            resists = resists or bool(bearing.first_with("resist", ALL, *words))
        return Defence(immune, resists, vulnerable)

    def apply_to(self, amount: int) -> int:
        """Return what this much damage comes to, after the defence."""
        if self.immune:
            return 0
        if self.resists:
            amount //= 2
        if self.vulnerable:
            amount *= 2
        return amount

    def __str__(self) -> str:
        if self.immune:
            return "immune"
        if self.resists:
            return "resisted and vulnerable" if self.vulnerable else "resisted"
        return "vulnerable" if self.vulnerable else ""


def dice_by_type(damage: Expression) -> dict[str, Sum]:
    """Return one sum of dice for each type in some damage.

    A part that has no type takes the next type after it, or else the last type before it.
    """
    kinds = [folded(part.label) for part in damage.parts]
    last_kind = next(filter(None, reversed(kinds)), "")
    sums: dict[str, Sum] = {}
    for index, part in enumerate(damage.parts):
        kind = next(filter(None, kinds[index:]), last_kind)
        if kind == UNTYPED:
            kind = ""
        sums[kind] = Sum.of([sums[kind], part.dice]) if kind in sums else part.dice
    return {kind: damage.scaled(dice) for kind, dice in sums.items()}


def roll_damage(
    draft: FileDraft,
    roller: Creature | None,
    dice: Mapping[str, Sum],
    targets: Sequence[Creature] = (),
    source: DamageSource = FROM_NOBODY,
    is_unknown: bool = False,
) -> dict[str, int]:
    """Roll the dice for each type of damage. No amount is less than 0.

    One total can be called for all the types that the targets take alike.
    """
    if len(dice) == 1:
        [(kind, only_dice)] = dice.items()
        total = draft.total(roller, label_of_damage([kind]), only_dice, is_unknown=is_unknown)
        return {kind: max(0, total.amount)}
    alike = _types_taken_alike(dice, targets, source)
    amounts: dict[str, int] = {}
    called: list[str] = []
    for kind in (each for each in dice if each not in called):
        group = alike[kind]
        first_rolled = next((each for each in group if dice[each].terms), kind)
        total = draft.total(
            roller,
            label_of_damage([kind]),
            dice[kind],
            whole=Sum.of(dice[each] for each in group),
            is_a_later_part=kind != first_rolled,
        )
        if total.is_called:
            called += group
            amounts = {each: n for each, n in amounts.items() if each not in group}
        amounts[kind] = max(0, total.amount)
    if called and len(called) < len(dice):
        remark = f"The total was taken as the {label_of_damage(called)} alone, as the type matters"
        draft.remark(roller, remark, "warn", depth=1)
    return amounts


def label_of_damage(kinds: list[str]) -> str:
    """Return what the log calls damage of these types, such as "fire damage"."""
    return f"{listed(filter(None, kinds))} damage".lstrip()


def _types_taken_alike(
    kinds: Iterable[str], targets: Sequence[Creature], source: DamageSource
) -> dict[str, list[str]]:
    """Return, for each of these types of damage, all those that would do just what it does."""
    groups: dict[Hashable, list[str]] = {}
    for kind in kinds:
        key = tuple(
            (Defence.against(kind, one, source.is_mundane), _is_singled_out(kind, one) and kind)
            for one in targets
        )
        groups.setdefault(key, []).append(kind)
    return {kind: group for group in groups.values() for kind in group}


def _is_singled_out(kind: str, one: Creature) -> bool:
    """Say whether a trait of theirs heeds this type of damage, as a troll's heeds fire."""
    traits = one.bearing.traits
    return any(kind in (*trait.stopped_by, *trait.set_off_by, *trait.absorbs) for trait in traits)


def armor_of(one: Creature) -> tuple[Sum, int | None]:
    """Return what their armor takes off a blow, and, if it soaks, how much more it can stop."""
    armor = one.rules.armor
    if not armor:
        return Sum(), None
    durability = stat_left(one, armor.wearing_stat) if armor.wearing_stat else None
    if durability == 0:
        return Sum(), None
    soak_left = durability if armor.wears == "soaks" else None
    return one.work_out(armor.subtracts), soak_left


def stopped_by_armor(amount: int, armor: int, soak_left: int | None) -> int:
    """Return how much of this damage is stopped by armor that came to `armor`."""
    if soak_left is not None:
        armor = min(armor, soak_left)
    return max(0, min(amount, armor))


def divisor_after_save(one: Creature, ability: str, passed: bool, half_on_a_pass: bool) -> int:
    """Return what their save leaves some damage to be divided by, or 0 if it leaves none."""
    if not half_on_a_pass:
        return 0 if passed else 1
    if one.bearing.first_with("evades", ability) and not one.why_turn_is_lost:
        return 0 if passed else 2
    return 2 if passed else 1


def after_a_save(
    draft: FileDraft, one: Creature, amounts: Amounts, ability: str, passed: bool, half: bool
) -> Amounts:
    """Return what their save leaves of some damage: all of it, half of each type, or nothing."""
    divisor = divisor_after_save(one, ability, passed, half)
    if amounts and half and divisor != (2 if passed else 1):
        share = "half" if divisor else "none"
        evasion = one.bearing.first_with("evades", ability)
        draft.remark(one, f"{evasion}: {one.name} takes {share}", depth=1)
    return {kind: amount // divisor for kind, amount in amounts.items()} if divisor else {}


def after_defences(one: Creature, amounts: Amounts, source: DamageSource) -> int:
    """Return what some damage would come to against their defences, before any armor."""
    return sum(
        Defence.against(kind, one, source.is_mundane).apply_to(n) for kind, n in amounts.items()
    )


def strike(draft: FileDraft, one: Creature, amounts: Amounts, source: DamageSource) -> int:
    """Deal damage through their defences and armor, log the arithmetic, and return the rest."""
    sheet = one.sheet
    terms: list[tuple[str, int]] = []
    total = 0
    types_taken = []
    for kind, amount in amounts.items():
        defence = Defence.against(kind, one, source.is_mundane)
        reason = str(defence)
        if reason and defence != Defence.against(kind, one, is_mundane=False):
            reason += " (not magic)"
        defended = defence.apply_to(amount)
        terms += [(kind or "damage", amount), (reason, defended - amount)]
        total += defended
        if defended:
            types_taken.append(kind)

    armor_dice, soak_left = armor_of(one) if source.meets_armor and total else (Sum(), None)
    stopped = stopped_by_armor(total, draft.total(one, "armor", armor_dice).amount, soak_left)
    wounds = total - stopped
    draft.emit(
        Struck(
            who=one.tag,
            by=source.by.tag if source.by else GM,
            working=working(*terms, ("armor", -stopped)) or {"damage": 0},
            wounds=wounds,
            stopped=stopped,
            spell=not source.aimed,
            critical=source.critical,
        )
    )
    if amounts.get("") and (sheet.resist or sheet.immune or sheet.vulnerable):
        draft.remark(one, "This damage has no type, so no resistance applied", "warn", depth=1)
    armor = one.rules.armor
    if armor and armor.wearing_stat and armor_dice != Sum():
        lower_stat(draft, one, armor.wearing_stat, _wear_from_blow(one, armor, stopped, wounds))
    take_damage(draft, one, wounds, source, types_taken)
    if one.bearing.traits and not one.gone:
        _note_what_struck(draft, one, amounts, source, wounds)
    return wounds


def damage_before_defences(terms: Mapping[str, int]) -> Amounts:
    """Return the amounts that `strike` was given, from the working that it logged."""
    return {
        "" if reason == "damage" else reason: amount
        for reason, amount in terms.items()
        if not A_DEFENCE.fullmatch(reason)
    }


def _note_what_struck(
    draft: FileDraft, one: Creature, amounts: Amounts, source: DamageSource, wounds: int
) -> None:
    """Have them absorb any damage that heals them, and note any that they were immune to."""
    for kind, amount in amounts.items():
        if amount and (trait := one.bearing.first_with("absorbs", kind)):
            draft.remark(one, f"{one.name}'s {trait}", depth=1)
            heal(draft, one, amount)
    if not wounds and any(amounts.values()):
        note(draft, Happening("damaged", one, source.by, 0, tuple(amounts)))


def _wear_from_blow(one: Creature, armor: ArmorRule, stopped: int, wounds: int) -> int:
    """Return what their armor loses to a blow of which it stopped some, and let `wounds` by."""
    if armor.wears == "every hit":
        return 1
    if armor.wears == "soaks":
        return stopped
    if wounds <= 0:
        return 0
    return 1 if armor.wears == "when pierced" else stat_left(one, armor.wearing_stat)


def take_damage(
    draft: FileDraft, one: Creature, amount: int, source: DamageSource, types: Sequence[str] = ()
) -> None:
    """Take damage that nothing more reduces off their temporary HP, and then off their health."""
    before = one.copy()
    temp_hp = one.sheet.temp_hp
    absorbed = min(amount, temp_hp)
    if absorbed:
        _set_temp_hp(draft, one, temp_hp - absorbed)
    lost = min(amount - absorbed, max(0, one.health))
    past_zero = amount - absorbed - lost
    if amount and one.bearing.traits:
        harms = {*types, CRITICAL} if source.critical else set(types)
        _stop_traits(draft, one, harms)
        if 0 < lost == one.health and _survives(draft, one, amount, harms):
            lost, past_zero = lost - 1, 0

    # Damage that the GM deals is credited to whoever has the turn, but never to a friend.
    credited = source.by
    if credited is None and draft.fight.active is not one:
        credited = draft.fight.active
    if credited and credited.side == one.side and one.rules.has_attacks:
        credited = None
    wound(draft, one, lost, by=credited)

    if one.status != "dead":
        apply_zero_rules(draft, one, before, past_zero, source.critical)
    if amount and one.conditions:
        break_conditions(draft, one, "damage")
    if amount and not one.gone:
        note(draft, Happening("damaged", one, source.by, amount, tuple(types)))
    if before.standing and not one.standing:
        note(draft, Happening("drops", one, source.by))
        if source.by:
            note(draft, Happening("kills", source.by, one))
    if one.status == "dead" and before.status != "dead":
        note(draft, Happening("dies", one, source.by))
    if amount and one.standing:
        triggers = ["damaged"]
        if one.at_half and not before.at_half:
            triggers.append("half health")
        if past_zero:
            triggers.append("spilled")
        checks.roll_triggered(draft, one, *triggers, damage=amount)


def _set_temp_hp(draft: FileDraft, one: Creature, new: int) -> None:
    old = one.sheet.temp_hp
    draft.emit(
        StatChanged(who=one.tag, stat="temp_hp", old=old, new=new, field="temp_hp", value=new)
    )


def give_temp_hp(draft: FileDraft, one: Creature, amount: int) -> None:
    """Give temporary HP, unless they have as many already."""
    if amount > one.sheet.temp_hp:
        _set_temp_hp(draft, one, amount)
    else:
        draft.remark(one, f"{one.name} keeps their {one.sheet.temp_hp} temp HP", "dim", depth=1)


def lose_temp_hp(draft: FileDraft, one: Creature) -> None:
    if one.sheet.temp_hp:
        _set_temp_hp(draft, one, 0)


def _stop_traits(draft: FileDraft, one: Creature, harms: set[str]) -> None:
    """Note which of their traits these harms will keep from working as their turn starts."""
    for trait in one.bearing.traits_for("turn start"):
        if not harms.isdisjoint(trait.stopped_by) and trait.name not in one.stopped:
            draft.emit(TraitStopped(who=one.tag, trait=trait.name))


def traits_to_survive_by(one: Creature) -> list[Trait]:
    """Return their traits that could keep them at 1 HP."""
    return [t for t in one.bearing.traits_for("drops") if t.survives and one.sheet.can_make(t)]


def _survives(draft: FileDraft, one: Creature, damage: int, harms: set[str]) -> bool:
    """Play any trait that can keep them at 1 HP against this blow, and say whether one has."""
    for trait in traits_to_survive_by(one):
        if trait.most_damage and damage > trait.most_damage:
            continue
        if stoppers := harms.intersection(trait.stopped_by):
            draft.remark(one, f"No {trait.name}: {listed(sorted(stoppers))}", "dim", depth=1)
            continue
        if trait.save:
            dc = int(work_out(trait.dc or USUAL_DC, one.figures() | {DAMAGE_DEALT: damage}))
            if not make_save(draft, one, Save(trait.save, dc), "dropping").passed:
                continue
        draft.remark(one, f"{trait.name}: {one.name} keeps 1 HP", "warn", depth=1)
        if counter := one.sheet.counter_of(trait):
            spend(draft, one, counter, trait.cost)
        end_with_its_trait(draft, one, trait)
        return True
    return False
