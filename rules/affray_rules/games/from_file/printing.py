"""The parts of a printed sheet that have a creature's own figures worked into them."""

from contextlib import suppress

from affray_rules.dice.expression import parse_dice
from affray_rules.dice.terms import Sum
from affray_rules.engine.panes import Figure, Panel
from affray_rules.errors import Refusal
from affray_rules.language.shapes import shapes
from affray_rules.text import Gauge, sentence_case

from .abilities.use import as_used_by
from .creature import Creature
from .schema.abilities import Ability, Action, Attack, Spell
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
        "attacks": [describe_ability(one, attack) for attack in sheet.attacks],
        "list_of_spells": [_describe_spell(one, spell) for spell in sheet.list_of_spells],
        "list_of_traits": [describe_ability(one, trait) for trait in sheet.list_of_traits],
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


def _with_their_modifiers(one: Creature, attack: Attack) -> Attack:
    """Return an attack with what their conditions and traits add to its roll and its damage."""
    if "attack" in one.rules.modifiable_rolls and isinstance(attack.bonus, int):
        attack = attack.replace(bonus=attack.bonus + one.modifier("attack"))
    more = one.added_to_roll("damage")
    if attack.damage is not None and more != Sum():
        with suppress(Refusal):  # It may be a formula, of the damage that has been dealt.
            damage = parse_dice(str(attack.damage)).plus(more)
            attack = attack.replace(damage=damage.format_with_labels())
    return attack


def describe_ability(one: Creature, ability: Ability) -> Figure:
    """Describe an attack or a trait, with the figures that it has for them as they now are."""
    ready = as_used_by(one, ability)
    if isinstance(ready, Attack) and ready.rolls_to_hit:
        ready = _with_their_modifiers(one, ready)
    return Figure(ability.name, one.sheet.summary_of(ready), about=_describe_aim(ready))


def _describe_spell(one: Creature, spell: Spell) -> Figure:
    level = f"level {spell.level}" if spell.level else "cantrip"
    if spell.at_will:
        level += ", at will"
    about = _describe_aim(as_used_by(one, spell, spell.level))
    return Figure(spell.name, f"{level}, {describe_spell(one, spell)}", about=about)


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
