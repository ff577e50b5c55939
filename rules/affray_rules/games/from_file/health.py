"""What happens as health reaches 0, and as it is given back."""

from affray_rules.engine.fight import Status
from affray_rules.engine.harm import become, restore
from affray_rules.text import listed

from . import checks
from .counters import lower_stat, stat_left
from .creature import Creature, FileDraft
from .schema.abilities import Trait
from .schema.influence import FULL_HEALTH


def apply_zero_rules(
    draft: FileDraft, one: Creature, before: Creature, past_zero: int, is_critical: bool
) -> None:
    """Apply the game's rules for reaching 0 HP, and for any damage that went past it."""
    zero = one.rules.zero
    if zero.spills_into:
        lower_stat(draft, one, zero.spills_into, past_zero)
    if one.lingering_trait:
        match_status_to_health(draft, one, before)
        return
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
        if trait := one.lingering_trait:
            become(draft, one, "unconscious", _format_lingering(one, trait))
        else:
            become(draft, one, status_at_zero(draft, one))
    elif (
        before.health <= 0 < one.health
        and one.status in ("dying", "unconscious")
        and not is_at_zero(one)
    ):
        become(draft, one, "fighting")


def _format_lingering(one: Creature, trait: Trait) -> str:
    if trait.name in one.stopped:
        return "it dies as its turn starts"
    unless = f", unless it takes {listed(trait.stopped_by, 'or')}" if trait.stopped_by else ""
    return f"it rises as its turn starts{unless}"


def damage_to_fell(one: Creature) -> int:
    """Return how much damage would put them down."""
    amount = one.sheet.temp_hp + max(0, one.health)
    if stat := one.rules.zero.spills_into:
        amount += stat_left(one, stat)
    return amount


def healable(one: Creature) -> int:
    """Return how much health they could be given back."""
    if one.bearing.first_with("no_healing"):
        return 0
    return max(0, one.sheet.hurt + min(0, one.modifier(FULL_HEALTH)))


def heal(draft: FileDraft, one: Creature, amount: int) -> None:
    """Give back this much health, counted from 0, which gets them up if they were down there."""
    before = one.copy()
    if amount > 0 and one.sheet.hurt and one.status != "dead":
        amount = min(amount + max(0, -one.health), healable(one))
        if not amount:
            why = one.bearing.first_with("no_healing") or "their full HP is lowered"
            draft.remark(one, f"{one.name} cannot be healed: {why}", "warn", depth=1)
            return
    restore(draft, one, amount)
    match_status_to_health(draft, one, before)
