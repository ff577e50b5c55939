"""Each use earns a point, and points buy rises."""

from affray_rules.dice.pool import Roll
from affray_rules.engine.draft import Draft
from affray_rules.engine.fight import Fight
from affray_rules.engine.model import named

from .events import Learnt, Practised, Rose, points_key
from .fighter import Fighter, house_rules

# The price of one rise, by the highest current value that it applies to.
PRICES: dict[Learnt, dict[int, int]] = {
    "skill": {10: 10, 20: 12, 30: 15, 40: 20, 50: 25, 60: 30, 70: 35, 80: 40, 94: 50},
    "attribute": {4: 20, 7: 25, 10: 30, 12: 40},
    "spell": {1: 10, 2: 15, 3: 20, 4: 30},
}


def price(sort: Learnt, value: int) -> int | None:
    """None at the cap."""
    return next((cost for most, cost in PRICES[sort].items() if value <= most), None)


def value_of(one: Fighter, sort: Learnt, name: str) -> int:
    if sort == "spell":
        spell = named(one.sheet.spells, name)
        return spell.level if spell else 0
    return one.sheet.skills[name] if sort == "skill" else one.sheet.base(name)


def keeps_points(fight: Fight[Fighter], one: Fighter) -> bool:
    who = house_rules(fight).experience
    return who == "everyone" or (who == "players" and one.sheet.player)


def practise(draft: Draft[Fighter], one: Fighter, sort: Learnt, name: str) -> None:
    if not keeps_points(draft.fight, one):
        return
    key = points_key(sort, name)
    draft.emit(Practised(who=one.tag, what=key))
    value = value_of(one, sort, name)
    while (cost := price(sort, value)) and one.sheet.points[key] >= cost:
        value += 1
        draft.emit(Rose(who=one.tag, sort=sort, name=name, to=value, price=cost))


def use(draft: Draft[Fighter], one: Fighter, attribute: str, roll: Roll) -> int:
    """Roll an attribute. Every roll of it is a use."""
    result = draft.roll(one, roll)
    if roll.pool.dice:
        practise(draft, one, "attribute", attribute)
    return result
