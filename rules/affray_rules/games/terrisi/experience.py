"""Each use earns a point, and points buy rises."""

from affray_rules import limits
from affray_rules.commands.overrule import rewrite
from affray_rules.dice.pool import Roll
from affray_rules.engine.model import named
from affray_rules.errors import Refusal
from affray_rules.text import counted

from .events import Learnt, Practised, Rose, points_key
from .fighter import Fighter, TerrisiDraft, TerrisiFight, shown
from .sheet import ATTRIBUTES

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


def learnable(one: Fighter) -> list[tuple[Learnt, str]]:
    """Everything of theirs that can earn points."""
    sheet = one.sheet
    return [
        *(("attribute", name) for name in (*ATTRIBUTES, *sheet.attributes)),
        *(("skill", name) for name in sheet.skills),
        *(("spell", spell.name) for spell in sheet.spells),
    ]


def keeps_points(fight: TerrisiFight, one: Fighter) -> bool:
    who = fight.settings.experience
    return who == "everyone" or (who == "players" and one.sheet.player)


def practise(draft: TerrisiDraft, one: Fighter, sort: Learnt, name: str) -> None:
    if not keeps_points(draft.fight, one):
        return
    draft.emit(Practised(who=one.tag, what=points_key(sort, name)))
    _buy_rises(draft, one, sort, name)


def award(draft: TerrisiDraft, one: Fighter, sort: Learnt, name: str, points: int) -> None:
    """Give points by the GM's word, with every rise that they buy."""
    if not keeps_points(draft.fight, one):
        rule = draft.fight.settings.experience
        raise Refusal(f'{one.name} keeps no points while the house rule experience is "{rule}".')
    key, was = points_key(sort, name), value_of(one, sort, name)
    had, what = one.sheet.points.get(key, 0), shown(name) if sort == "attribute" else key
    if (total := had + points) > limits.NUMBER:
        raise Refusal(f"{one.name} would have {total:,} points; the limit is {limits.NUMBER:,}.")
    change = f"awarded {counted(points, 'point')} for {what}: {had:,} → {total:,}"
    rewrite(draft, one, one.sheet.replace(points=one.sheet.points | {key: total}), change)
    _buy_rises(draft, one, sort, name)
    if (now := value_of(one, sort, name)) != was:
        left = counted(one.sheet.points[key], "point")
        draft.remark(one, f"{what} {was} → {now}, with {left} left", depth=1)
    if price(sort, now) is None:
        draft.remark(one, f"{what} can rise no further", "warn", depth=1)


def _buy_rises(draft: TerrisiDraft, one: Fighter, sort: Learnt, name: str) -> None:
    key, value = points_key(sort, name), value_of(one, sort, name)
    while (cost := price(sort, value)) and one.sheet.points[key] >= cost:
        value += 1
        draft.emit(Rose(who=one.tag, sort=sort, name=name, to=value, price=cost))


def use(draft: TerrisiDraft, one: Fighter, attribute: str, roll: Roll) -> int:
    """Roll an attribute. Every roll of it is a use."""
    result = draft.roll(one, roll)
    if roll.pool.dice:
        practise(draft, one, "attribute", attribute)
    return result
