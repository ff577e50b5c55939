"""The names that one game file gives things, and validators for the fields that must use them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import AfterValidator, ValidationInfo

from affray_rules.dice.expression import parse_dice
from affray_rules.engine.model import Raw
from affray_rules.errors import Refusal, hint, quoted
from affray_rules.language.reading import items_in
from affray_rules.words import folded, plain_key

from .formula import SAMPLE_NUMBER, fill_in, names_in, work_out

UNTYPED = "untyped"
HEALTH_NAMES = ("hp", "health")
"""What a formula in any game calls someone's full health, and the health that they have left."""
CASTING_NAMES = ("slot", "caster_level", "spell_modifier", "spell_dc")
"""What an ability's formulas call the level of the slot, and the figures of its caster."""
DAMAGE_DEALT = "damage"
"""What they call the damage that has just been dealt, or that has set a trait off."""


class Vocabulary(NamedTuple):
    """The names that one game file defines, against which the rest of the file is checked."""

    stats: list[str]  # All that a formula can name.
    numbers: list[str]  # The stats that are plain numbers, and so can be lowered.
    abilities: list[str]
    damage_types: list[str]
    conditions: list[str]

    @staticmethod
    def from_rules(raw: Raw) -> "Vocabulary":
        """Collect a file's names. It is read loosely, so that one fault does not hide others."""
        stats = _as_table(raw.get("stats"))
        nameable = dict.fromkeys((*HEALTH_NAMES, *stats))
        conditions = raw.get("condition")
        return Vocabulary(
            stats=[name for name in nameable if name != "initiative"],
            numbers=[
                name
                for name, stat in stats.items()
                if name not in ("hp", "initiative") and not _holds_dice(stat)
            ],
            abilities=_as_words(_as_table(raw.get("save")).get("abilities")),
            damage_types=_as_words(raw.get("damage_types")),
            conditions=list(map(folded, conditions)) if isinstance(conditions, dict) else [],
        )


def _as_table(value: object) -> Raw:
    """Return a table with plain keys, or an empty one if the value is no table."""
    if not isinstance(value, dict):
        return {}
    return {plain_key(key): item for key, item in value.items()}


def _as_words(value: object) -> list[str]:
    """Return the items of a list, or of a text that lists them, with their case folded."""
    items = value if isinstance(value, list) else items_in(str(value or ""))
    return [folded(str(item)) for item in items]


def _holds_dice(stat: object) -> bool:
    """Say whether a stat's default is dice. A stat is written as a table, or as its default."""
    default = _as_table(stat).get("default", stat)
    return isinstance(default, str) and "d" in default.lower()


def _validator(check: Callable[[str, Vocabulary], str]) -> AfterValidator:
    """Make a pydantic validator of a function that needs the vocabulary, and may refuse."""

    def validate(text: int | str, info: ValidationInfo) -> int | str:
        if isinstance(text, int):
            return text
        assert isinstance(info.context, Vocabulary)
        try:
            return check(text, info.context)
        except Refusal as refusal:
            raise ValueError(str(refusal)) from None

    return AfterValidator(validate)


def formula(*extra_names: str) -> AfterValidator:
    """Make a validator for a formula that may name the stats and `extra_names`.

    Among those, `target.` stands for each stat of the target, and `save.` for each ability's save.
    """

    def check(text: str, vocabulary: Vocabulary) -> str:
        families = {"target.": vocabulary.stats, "save.": vocabulary.abilities}
        known = list(vocabulary.stats)
        for extra in extra_names:
            if extra in families:
                known += [extra + member for member in families[extra]]
            else:
                known.append(extra)
        if unknown := [name for name in names_in(text) if name not in known]:
            faults = (f"{quoted(name)} is no stat. {hint(name, known)}" for name in unknown)
            raise Refusal(" ".join(faults))
        fill_in(text, lambda name: SAMPLE_NUMBER)  # This refuses faulty dice or arithmetic.
        return text.casefold()

    return _validator(check)


def one_of(what: str, choices: Callable[[Vocabulary], Sequence[str]]) -> AfterValidator:
    """Make a validator for a name that must be among the choices, which a refusal calls `what`."""

    def check(text: str, vocabulary: Vocabulary) -> str:
        for choice in choices(vocabulary):
            if plain_key(choice) == plain_key(text):
                return choice
        raise Refusal(f"{quoted(text)} is no {what}. {hint(text, choices(vocabulary))}")

    return _validator(check)


def check_damage_types(damage: str, types: Sequence[str]) -> str:
    """Refuse a label that is no type of damage. In a game with no types, any label will do."""
    dice = parse_dice(damage)
    if dice.need is not None:
        raise Refusal("is not rolled against a number: leave out the vs.")
    for part in dice.parts:
        if types and part.label and folded(part.label) not in (*types, UNTYPED):
            raise Refusal(f"{quoted(part.label)} is no type of damage. {hint(part.label, types)}")
    return damage


def _check_typed_damage(text: str, vocabulary: Vocabulary) -> str:
    dice = work_out(text, dict.fromkeys(vocabulary.stats, SAMPLE_NUMBER))
    check_damage_types(str(dice), vocabulary.damage_types)
    return text


TYPED_DAMAGE = _validator(_check_typed_damage)
