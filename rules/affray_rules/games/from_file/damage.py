"""What resistances, armor and temporary HP do to damage, and what happens at 0."""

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
from .schema.sheet import FileSheet
from .schema.vocabulary import UNTYPED

Amounts = Mapping[str, int]
"""Damage by its type, which is empty where it has none."""


class DamageSource(NamedTuple):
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
    def of(sheet: FileSheet, kind: str, magic: bool) -> "Defence":
        def covers(types: tuple[str, ...]) -> bool:
            return kind in types or (not magic and f"{NONMAGICAL} {kind}" in types)

        return Defence(covers(sheet.immune), covers(sheet.resist), covers(sheet.vulnerable))

    def leaves(self, amount: int) -> int:
        return 0 if self.immune else amount // (1 + self.resists) * (1 + self.vulnerable)

    def __str__(self) -> str:
        both = " and ".join(["resisted"] * self.resists + ["vulnerable"] * self.vulnerable)
        return "immune" if self.immune else both


def dice_by_type(damage: Expression) -> dict[str, Sum]:
    """Parts of one type are one sum. One with no type takes the next type, or else the last."""
    kinds = [folded(part.label) for part in damage.parts]
    last = next(filter(None, reversed(kinds)), "")
    found: dict[str, Sum] = {}
    for place, part in enumerate(damage.parts):
        kind = next(filter(None, kinds[place:]), last)
        kind = "" if kind == UNTYPED else kind
        found[kind] = Sum.of([found[kind], part.dice]) if kind in found else part.dice
    return {kind: damage.scaled(dice) for kind, dice in found.items()}


def roll_damage(draft: FileDraft, roller: Creature | None, dice: Mapping[str, Sum]) -> Amounts:
    return {
        kind: max(0, draft.total(roller, f"{kind} damage".lstrip(), each).amount)
        for kind, each in dice.items()
    }


def armor_of(one: Creature) -> tuple[Sum, int | None]:
    """What their armor takes off a blow, and the most that it has left to stop, if that counts."""
    armor = one.rules.armor
    left = stat_left(one, armor.wearing_stat) if armor and armor.wearing_stat else None
    if not armor or left == 0:
        return Sum(), None
    return one.work_out(armor.subtracts), left if armor.wears == "soaks" else None


def stopped_by_armor(amount: int, armor: int, most: int | None) -> int:
    return max(0, min(amount, armor, amount if most is None else most))


def strike(draft: FileDraft, one: Creature, amounts: Amounts, source: DamageSource) -> None:
    sheet, terms = one.sheet, list[tuple[str, int]]()
    for kind, amount in amounts.items():
        defence = Defence.of(sheet, kind, source.magic)
        plain = " (not magic)" * (defence != Defence.of(sheet, kind, magic=True))
        terms += [
            (kind or "damage", amount),
            (f"{defence}{plain}", defence.leaves(amount) - amount),
        ]
    total = sum(amount for _, amount in terms)
    dice, most = armor_of(one) if source.meets_armor and total else (Sum(), None)
    held = stopped_by_armor(total, draft.total(one, "armor", dice).amount, most)
    draft.emit(
        Struck(
            who=one.tag,
            by=source.by.tag if source.by else GM,
            working=working(*terms, ("armor", -held)) or {"damage": 0},
            wounds=total - held,
            stopped=held,
            spell=not source.aimed,
            critical=source.critical,
        )
    )
    if amounts.get("") and (sheet.resist or sheet.immune or sheet.vulnerable):
        draft.remark(one, "This damage has no type, so no resistance applied", "warn", depth=1)
    if (armor := one.rules.armor) and armor.wearing_stat and dice != Sum():
        pierced = total > held
        wear = {"every hit": 1, "when pierced": int(pierced), "soaks": held}
        lower_stat(
            draft,
            one,
            armor.wearing_stat,
            wear.get(armor.wears, pierced * stat_left(one, armor.wearing_stat)),
        )
    take_damage(draft, one, total - held, source)


def take_damage(draft: FileDraft, one: Creature, amount: int, source: DamageSource) -> None:
    """Take damage that nothing more reduces."""
    before, active = one.copy(), draft.fight.active
    if soaked := min(amount, had := one.sheet.temp_hp):
        left = had - soaked
        draft.emit(
            StatChanged(who=one.tag, stat="temp_hp", old=had, new=left, field="temp_hp", value=left)
        )
    lost = min(amount - soaked, max(0, one.health))
    by = source.by or (active if active is not one else None)
    is_friendly = by and by.side == one.side and one.rules.has_attacks
    wound(draft, one, lost, by=None if is_friendly else by)
    past_zero = amount - soaked - lost
    if one.status != "dead":
        _apply_zero_rules(draft, one, before, past_zero, source.critical)
    if amount and one.standing:
        halved = ["half health"] * (one.at_half and not before.at_half)
        checks.roll_triggered(
            draft, one, "damaged", *halved, *["spilled"] * bool(past_zero), damage=amount
        )


def _apply_zero_rules(
    draft: FileDraft, one: Creature, before: Creature, amount: int, critical: bool
) -> None:
    zero = one.rules.zero
    if zero.spills_into:
        lower_stat(draft, one, zero.spills_into, amount)
    deadly = one.work_out(zero.killed_by).bounds()[0] if zero.killed_by and amount else None
    if deadly is not None and amount >= deadly and status_at_zero(draft, one) != "dead":
        become(draft, one, "dead", f"{amount} damage past 0")
    elif not is_at_zero(before):
        match_status_to_health(draft, one, before)
    elif amount and one.status in ("dying", "unconscious"):
        for check in checks.called_for(one, "dying"):
            if check.damage_fails:
                become(draft, one, "dying")
                checks.count(
                    draft, one, check, 1 + critical, "a critical hit" if critical else "damage at 0"
                )


def status_at_zero(draft: FileDraft, one: Creature) -> Status:
    return draft.fight.settings.players_at_zero if one.sheet.player else one.rules.zero.foes


def is_at_zero(one: Creature) -> bool:
    """Whether they have nothing left to take damage with."""
    spare = one.rules.zero.spills_into
    return stat_left(one, spare) <= 0 if spare else one.health <= 0


def match_status_to_health(draft: FileDraft, one: Creature, before: Creature) -> None:
    """They fall when their health runs out, and get up when it comes back."""
    if is_at_zero(one) and not is_at_zero(before) and one.status != "dead":
        become(draft, one, status_at_zero(draft, one))
    elif (
        before.health <= 0 < one.health
        and one.status in ("dying", "unconscious")
        and not is_at_zero(one)
    ):
        become(draft, one, "fighting")


def heal(draft: FileDraft, one: Creature, amount: int) -> None:
    before = one.copy()
    restore(draft, one, amount)
    match_status_to_health(draft, one, before)
