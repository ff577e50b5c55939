"""The chance to hit, and the damage of a hit."""

from typing import NamedTuple

from affray_rules.dice.counting import FROM_1_TO_100
from affray_rules.dice.pool import Pool, Roll
from affray_rules.engine.events.action import Attacked, Missed
from affray_rules.engine.fight import Order
from affray_rules.text import working

from .damage import strike
from .delver import Delver, TntDraft
from .levels import attacks_at, base_to_hit
from .sheet import Weapon

BARE_HANDS = Weapon(name="bare hands", dice=1, blade=False)
MONSTER_BASE, CHOSEN_BONUS, BEST_CHANCE = 25, 5, 98


class Attack(NamedTuple):
    to_hit: Roll
    damage: Roll
    adds: list[tuple[str, int]]

    @property
    def chance(self) -> int:
        return self.to_hit.need or 0

    @property
    def bonus(self) -> int:
        return sum(amount for _, amount in self.adds)

    def __str__(self) -> str:
        return f"{self.damage.pool}{self.bonus:+}" if self.bonus else str(self.damage.pool)


def attacks_due(one: Delver) -> int:
    return attacks_at(one.sheet.role, one.sheet.level)


def attack_of(one: Delver, verb: str = "attack") -> Attack:
    sheet = one.sheet
    if sheet.mr:
        chance, dice = (
            [("base", MONSTER_BASE), ("rating", sheet.rating)],
            [("rating", sheet.monster_dice)],
        )
        adds = []
    else:
        weapon = (sheet.bow() if verb == "shoot" else sheet.in_hand()) or BARE_HANDS
        chosen = weapon.chosen and sheet.role == "warrior"
        vorpal = weapon.blade and not weapon.shoots and one.modifier("vorpal") > 0
        chance = [
            (sheet.role, base_to_hit(sheet.role, sheet.level)),
            ("adds", one.adds),
            ("chosen", CHOSEN_BONUS * chosen),
        ]
        dice = [(weapon.name, weapon.dice), ("vorpal", weapon.dice * vorpal), ("chosen", chosen)]
        adds = [(weapon.name, weapon.adds), ("half adds", int(one.adds / 2))]
    why, dice_why = working(*chance, *one.modifiers("to_hit")), working(*dice)
    need = min(max(sum(why.values()), 0), BEST_CHANCE)
    return Attack(
        Roll("to hit", Pool(1, 100, FROM_1_TO_100), why, need, low=True),
        Roll("damage", Pool(sum(dice_why.values())), dice_why),
        adds + one.modifiers("damage"),
    )


def make_attack(draft: TntDraft, one: Delver, order: Order) -> None:
    target, attack = draft.fight[order.target], attack_of(one, order.verb)
    verb = "shoots at" if order.verb == "shoot" else "attacks"
    count = f" ({one.attacks_made + 1} of {attacks_due(one)})" if attacks_due(one) > 1 else ""
    draft.emit(
        Attacked(
            who=one.tag, target=target.tag, verb=order.verb, how=f"{verb} {target.name}{count}"
        )
    )
    if attack.to_hit.passes(draft.roll(one, attack.to_hit)):
        strike(draft, target, [("dice", draft.roll(one, attack.damage)), *attack.adds], one)
    else:
        draft.emit(Missed(who=one.tag, target=target.tag, why=f"{one.name} misses"))
