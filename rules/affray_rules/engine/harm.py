"""Losing and regaining health, as far as all games agree."""

from affray_rules.engine.draft import Draft
from affray_rules.engine.events.action import Healed, StatusChanged, Wounded
from affray_rules.engine.fight import GM, Combatant, Status


def wound(draft: Draft, one: Combatant, amount: int, by: Combatant | None = None) -> None:
    """Take this much health from someone. With no `by`, it is the GM's doing."""
    if amount > 0:
        left = one.health - amount
        draft.emit_routine(Wounded, who=one.tag, by=by.tag if by else GM, amount=amount, left=left)


def restore(draft: Draft, one: Combatant, amount: int) -> None:
    """Give back health, or say in the log why not. It stops at full, and raises no dead."""
    if one.status == "dead":
        draft.remark(one, f"{one.name} is dead, and beyond healing", "dim", depth=1)
    elif amount <= 0:
        draft.remark(one, f"{one.name} is not healed: the amount came to 0", "dim", depth=1)
    elif one.sheet.hurt > 0:
        healed = min(amount, one.sheet.hurt)
        draft.emit(Healed(who=one.tag, amount=healed, left=one.health + healed))
    else:
        draft.remark(one, f"{one.name} has nothing to heal", "dim", depth=1)


def become(draft: Draft, one: Combatant, status: Status, why: str = "") -> None:
    """Give someone this status, unless they have it already."""
    if one.status != status:
        draft.emit_routine(StatusChanged, who=one.tag, status=status, why=why)
