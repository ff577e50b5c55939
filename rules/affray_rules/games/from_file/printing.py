"""The parts of a printed sheet that have a creature's own figures worked into them."""

from contextlib import suppress

from affray_rules.engine.panes import Figure, Panel
from affray_rules.errors import Refusal
from affray_rules.language.shapes import shapes
from affray_rules.text import Gauge, sentence_case

from .abilities.use import as_used_by
from .bonuses import as_it_stands, dice_added_to, summary_as_it_stands, with_dice_to_hit
from .creature import Creature
from .schema.abilities import Ability, Action, Spell
from .schema.counter import Counter
from .schema.formula import work_out
from .schema.game_file import Refill
from .schema.game_models import key_of
from .spell_slots import describe_spell

REFILLS: dict[Refill, str] = {
    "sleep": "back after a night's sleep",
    "half by sleep": "half are back after a night's sleep",
    "rest": "back after a rest",
    "round": "back each round",
    "turn start": "back as their turn starts",
    "never": "",
}


def printed_panels(one: Creature) -> list[Panel]:
    """Return their attacks, spells, traits and counters, with no formula left to work out."""
    sheet = one.sheet
    lists = {
        "attacks": [_describe_ability(one, attack) for attack in sheet.attacks],
        "list_of_spells": [describe_their_spell(one, spell) for spell in sheet.list_of_spells],
        "list_of_traits": [_describe_ability(one, trait) for trait in sheet.list_of_traits],
        "saves": _describe_saves(one),
        "counters": [_describe_counter(one, counter) for counter in sheet.counters],
    }
    panels = []
    for field, figures in lists.items():
        if figures:
            key = key_of(field, one.rules)
            panels.append(Panel(shapes(type(sheet))[key].label, figures, (key,), is_gear=True))
    if not sheet.temp_hp:
        panels.append(Panel("Temporary HP", [], instead_of=("temp_hp",)))  # An empty one hides it.
    return panels


def _describe_aim(ability: Ability) -> str:
    """Say how it reaches its targets, how many it catches, and what it answers."""
    parts: list[str] = [ability.reach or ""]
    if ability.catches > 1:
        parts.append(f"{ability.catches} targets")
    if isinstance(ability, Action) and ability.answers:
        parts.append(f"answers {ability.answers}")
    return " · ".join(filter(None, parts))


def _describe_ability(one: Creature, ability: Ability) -> Figure:
    """Describe an attack or a trait, with the figures that it has for them as they now are."""
    aim = _describe_aim(as_used_by(one, ability))
    return Figure(ability.name, summary_as_it_stands(one, ability), about=aim)


def describe_their_spell(one: Creature, spell: Spell) -> Figure:
    """Describe a spell at its own level, with the figures that it has for them as they now are."""
    level = f"level {spell.level}" if spell.level else "cantrip"
    if spell.at_will:
        level += ", at will"
    ready = as_it_stands(one, as_used_by(one, spell, spell.level))
    summary = with_dice_to_hit(one, ready, describe_spell(one, ready))
    return Figure(spell.name, f"{level}, {summary}", about=_describe_aim(ready))


def _bonuses_to_saves(one: Creature) -> dict[str, int]:
    """Return the bonus of each save on their sheet, and of any other that a formula works out."""
    rule = one.rules.save
    if rule and rule.bonus != "score":  # A bare score is on the sheet already.
        with suppress(Refusal):  # It may divide by a stat that is 0.
            bonuses = {name: one.save_bonus(name) for name in rule.abilities}
            return {name: bonus for name, bonus in bonuses.items() if isinstance(bonus, int)}
    return dict(one.sheet.saves)


def _describe_saves(one: Creature) -> list[Figure]:
    """Describe their saves, with whatever their conditions and traits add."""
    more = one.modifier("save") if "save" in one.rules.modifiable_rolls else 0
    dice = dice_added_to(one, "save")
    return [
        Figure(one.sheet.label_for_row("saves", name), f"{bonus + more:+}{dice}")
        for name, bonus in _bonuses_to_saves(one).items()
    ]


def _describe_counter(one: Creature, counter: Counter) -> Figure:
    parts = [counter.summary() if counter.recharge else REFILLS[counter.refill]]
    if counter.heals:
        with suppress(Refusal):  # It may divide by a stat that is 0.
            parts.append(f"each heals {work_out(counter.heals, one.figures())}")
    return Figure(
        sentence_case(counter.shown_name),
        f"{counter.left} of {counter.uses} left",
        Gauge(counter.left, counter.uses),
        " · ".join(filter(None, parts)),
    )
