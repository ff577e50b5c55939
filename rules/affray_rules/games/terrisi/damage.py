"""From a won exchange to wounds, and from wounds to death."""

from typing import NamedTuple

from affray_rules.engine.events.action import Struck
from affray_rules.engine.fight import GM, Status
from affray_rules.engine.harm import become, restore, wound
from affray_rules.text import working

from .armor import protection, wear_armor
from .fighter import Fighter, TerrisiDraft
from .morale import face_morale, losses_calling_for_morale
from .sheet import Weapon


class Blow(NamedTuple):
    """All that is known of a hit before the dice give its margin."""

    target: Fighter
    by: Fighter | None = None
    bonuses: tuple[tuple[str, int], ...] = ()
    weapon: Weapon | None = None
    source: str = "margin"
    unarmed: bool = False
    spell: bool = False
    area: str = ""

    @property
    def magic(self) -> bool:
        return self.weapon is not None and self.weapon.enchanted

    def working(self, margin: int) -> dict[str, int]:
        defences = [("toughness", self.target.score("toughness")), *protection(self.target)]
        return working((self.source, margin), *self.bonuses, *((n, -by) for n, by in defences))

    @property
    def edge(self) -> int:
        """What the margin is added to."""
        target = self.target
        defence = target.score("toughness") + target.sheet.protection
        return sum([amount for _, amount in self.bonuses]) - defence


def wounds_from(margin: int, edge: int) -> int:
    return max(0, margin + edge)


def land(draft: TerrisiDraft, blow: Blow, margin: int) -> None:
    target, edge = blow.target, blow.edge
    wounds = wounds_from(margin, edge)
    draft.emit(
        Struck(
            who=target.tag,
            by=blow.by.tag if blow.by else GM,
            working=blow.working(margin),
            wounds=wounds,
            stopped=wounds_from(margin, edge + target.sheet.protection) - wounds,
            spell=blow.spell,
        )
    )
    if target.sheet.armor and not blow.spell:
        wear_armor(draft, target, blow.magic, blow.area)
    lose_wounds(draft, target, wounds, blow.by, unarmed=blow.unarmed)


def felled(one: Fighter, unarmed: bool) -> Status:
    return "unconscious" if unarmed and one.health > -one.sheet.wounds else "dead"


def lose_wounds(
    draft: TerrisiDraft, one: Fighter, amount: int, by: Fighter | None, unarmed: bool = False
) -> None:
    shaken = amount in losses_calling_for_morale(one)
    wound(draft, one, amount, by)
    if amount and one.health <= 0 and one.status != "dead":
        status = felled(one, unarmed)
        if not (status == "unconscious" and one.status == "dying"):
            become(draft, one, status)
    elif shaken:
        face_morale(draft, one)


def heal_wounds(draft: TerrisiDraft, one: Fighter, amount: int) -> None:
    knocked_out = one.status == "unconscious" and one.health <= 0
    restore(draft, one, amount)
    spent = one.sheet.drain and one.own("str") <= 1  # An aided caster wakes only with sleep.
    if knocked_out and one.health > 0 and not spent:
        become(draft, one, "fighting")
