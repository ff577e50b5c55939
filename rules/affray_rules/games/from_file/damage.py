"""What resistances, armor and temporary HP do to damage, and what happens at 0 HP."""

from collections.abc import Mapping
from typing import NamedTuple

from affray_rules.dice.expression import Expression
from affray_rules.dice.terms import Sum
from affray_rules.engine.events.action import Struck
from affray_rules.engine.fight import GM, Status
from affray_rules.engine.harm import become, restore, wound
from affray_rules.text import working
from affray_rules.words import folded

from . import checks
from .counters import lower_stat, stat_left
from .creature import Creature, FileDraft
from .events import StatChanged
from .schema.defences import NONMAGICAL
from .schema.game_file import ArmorRule
from .schema.sheet import FileSheet
from .schema.vocabulary import UNTYPED

Amounts = Mapping[str, int]
"""Amounts of damage by type. Damage that has no type is under the empty string."""


class DamageSource(NamedTuple):
    """Who deals some damage, and how."""

    by: Creature | None = None
    magic: bool = False
    critical: bool = False
    aimed: bool = False  # It came from an attack roll, or a blow that always lands.
    meets_armor: bool = True


class Defence(NamedTuple):
    """What someone's sheet does to one type of damage."""

    immune: bool = False
    resists: bool = False
    vulnerable: bool = False

    @staticmethod
    def against(kind: str, sheet: FileSheet, magic: bool) -> "Defence":
        """Return a sheet's defence against this type of damage, from a magic source or not."""

        def covers(types: tuple[str, ...]) -> bool:
            return kind in types or (not magic and f"{NONMAGICAL} {kind}" in types)

        return Defence(covers(sheet.immune), covers(sheet.resist), covers(sheet.vulnerable))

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


def roll_damage(draft: FileDraft, roller: Creature | None, dice: Mapping[str, Sum]) -> Amounts:
    """Roll the dice for each type of damage. No amount is less than 0."""
    amounts = {}
    for kind, dice_of_kind in dice.items():
        label = f"{kind} damage" if kind else "damage"
        amounts[kind] = max(0, draft.total(roller, label, dice_of_kind).amount)
    return amounts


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


def strike(draft: FileDraft, one: Creature, amounts: Amounts, source: DamageSource) -> None:
    """Deal damage through their defences and then their armor, and log the arithmetic."""
    sheet = one.sheet
    terms: list[tuple[str, int]] = []
    total = 0
    for kind, amount in amounts.items():
        defence = Defence.against(kind, sheet, source.magic)
        reason = str(defence)
        if defence != Defence.against(kind, sheet, magic=True):
            reason += " (not magic)"
        defended = defence.apply_to(amount)
        terms += [(kind or "damage", amount), (reason, defended - amount)]
        total += defended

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
    take_damage(draft, one, wounds, source)


def _wear_from_blow(one: Creature, armor: ArmorRule, stopped: int, wounds: int) -> int:
    """Return what their armor loses to a blow of which it stopped some, and let `wounds` by."""
    if armor.wears == "every hit":
        return 1
    if armor.wears == "soaks":
        return stopped
    if wounds <= 0:
        return 0
    return 1 if armor.wears == "when pierced" else stat_left(one, armor.wearing_stat)


def take_damage(draft: FileDraft, one: Creature, amount: int, source: DamageSource) -> None:
    """Take damage that nothing more reduces off their temporary HP, and then off their health."""
    before = one.copy()
    temp_hp = one.sheet.temp_hp
    absorbed = min(amount, temp_hp)
    if absorbed:
        left = temp_hp - absorbed
        draft.emit(
            StatChanged(
                who=one.tag, stat="temp_hp", old=temp_hp, new=left, field="temp_hp", value=left
            )
        )
    lost = min(amount - absorbed, max(0, one.health))
    past_zero = amount - absorbed - lost

    # Damage that the GM deals is credited to whoever has the turn, but never to a friend.
    credited = source.by
    if credited is None and draft.fight.active is not one:
        credited = draft.fight.active
    if credited and credited.side == one.side and one.rules.has_attacks:
        credited = None
    wound(draft, one, lost, by=credited)

    if one.status != "dead":
        _apply_zero_rules(draft, one, before, past_zero, source.critical)
    if amount and one.standing:
        triggers = ["damaged"]
        if one.at_half and not before.at_half:
            triggers.append("half health")
        if past_zero:
            triggers.append("spilled")
        checks.roll_triggered(draft, one, *triggers, damage=amount)


def _apply_zero_rules(
    draft: FileDraft, one: Creature, before: Creature, past_zero: int, is_critical: bool
) -> None:
    """Apply the game's rules for reaching 0 HP, and for any damage that went past it."""
    zero = one.rules.zero
    if zero.spills_into:
        lower_stat(draft, one, zero.spills_into, past_zero)
    is_deadly = False
    if zero.killed_by and past_zero:
        deadly_amount, _ = one.work_out(zero.killed_by).bounds()
        is_deadly = past_zero >= deadly_amount
    if is_deadly and status_at_zero(draft, one) != "dead":
        become(draft, one, "dead", f"{past_zero} damage past 0")
    elif not is_at_zero(before):
        match_status_to_health(draft, one, before)
    elif past_zero and one.status in ("dying", "unconscious"):
        _fail_dying_checks(draft, one, is_critical)


def _fail_dying_checks(draft: FileDraft, one: Creature, is_critical: bool) -> None:
    """Count damage at 0 HP as a failure of each check, such as a death save, that says so."""
    for check in checks.called_for(one, "dying"):
        if check.damage_fails:
            become(draft, one, "dying")
            if is_critical:
                checks.count_result(draft, one, check, new_failures=2, why="a critical hit")
            else:
                checks.count_result(draft, one, check, new_failures=1, why="damage at 0")


def status_at_zero(draft: FileDraft, one: Creature) -> Status:
    """Return what becomes of them when they have nothing left to take damage with."""
    return draft.fight.settings.players_at_zero if one.sheet.player else one.rules.zero.foes


def is_at_zero(one: Creature) -> bool:
    """Say whether they have nothing left to take damage with."""
    if stat := one.rules.zero.spills_into:
        return stat_left(one, stat) <= 0
    return one.health <= 0


def match_status_to_health(draft: FileDraft, one: Creature, before: Creature) -> None:
    """Fell them if their health has just run out, or get them up if it has just come back."""
    if is_at_zero(one) and not is_at_zero(before) and one.status != "dead":
        become(draft, one, status_at_zero(draft, one))
    elif (
        before.health <= 0 < one.health
        and one.status in ("dying", "unconscious")
        and not is_at_zero(one)
    ):
        become(draft, one, "fighting")


def heal(draft: FileDraft, one: Creature, amount: int) -> None:
    """Give back this much health, which gets them up if they were down at 0 HP."""
    before = one.copy()
    restore(draft, one, amount)
    match_status_to_health(draft, one, before)
